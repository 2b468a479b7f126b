//! Schema versions, and the migrations between them.

use rusqlite::Connection;

use crate::error::{Result, refuse};

/// `LXMK`, SQLite's `application_id` for a kiosk's database.
const APPLICATION_ID: i32 = 0x4C58_4D4B;
/// The SQL that migrates to each version, from version 1. A released migration must not change.
pub(super) const MIGRATIONS: &[&str] =
    &[include_str!("1.sql"), include_str!("2.sql"), include_str!("3.sql")];

/// Returns the schema version, which is 0 for an empty database. Fails if `database` belongs to
/// another application, or is newer than `migrations`.
pub(super) fn read_version(database: &Connection, migrations: &[&str]) -> Result<usize> {
    let read_pragma = |name| database.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let version = read_pragma("user_version")? as usize;
    if read_pragma("application_id")? != APPLICATION_ID && read_pragma("schema_version")? != 0 {
        refuse("this is not a kiosk's database")
    } else if version > migrations.len() {
        refuse(format!(
            "a newer lexmote wrote this, in version {version}, and this one reads up to {}; upgrade it",
            migrations.len()
        ))
    } else {
        Ok(version)
    }
}

/// Applies the pending `migrations` in one transaction.
pub(super) fn migrate(database: &mut Connection, migrations: &[&str]) -> Result<()> {
    let pending = &migrations[read_version(database, migrations)?..];
    if pending.is_empty() {
        return Ok(());
    }
    let transaction = database.transaction()?;
    pending.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", migrations.len() as i32)?;
    Ok(transaction.commit()?)
}
