//! Replaces the database's reviews with those of a backup.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, MAIN_DB};

use super::backfill::restart_backfill;
use super::backups::{
    Backup, BackupKind, DAMAGED_EXTENSION, TempDatabase, create_backup_path, write_backup,
};
use super::erase::erase_reviews;
use super::record::{COLUMNS, Provenance, StoredReview, get_first_row_id, insert_if_new};
use super::{FILE_SUFFIXES, Store, connect, schema};
use crate::directories::Folders;
use crate::error::{Result, add_path_context, refuse};
use crate::locale::message;

/// What a restore takes from the backup. Retention, deletions and the sharing of review text
/// are never reverted, and no station or topic is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RestoreScope {
    Reviews,
    /// Also the settings, the models, and the definitions of stations and topics.
    ReviewsAndSettings,
}

/// The last restore, to recognize a repeated request.
pub(super) struct LastRestore {
    backup: PathBuf,
    scope: RestoreScope,
    snapshot: PathBuf,
    /// The store's revision after the restore.
    revision: u64,
}

fn passes_integrity_check(database: &Connection) -> Result<bool> {
    Ok(database.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? == "ok")
}

/// Returns a checked copy of `backup`, migrated to the current version.
fn prepare_copy(backup: &Path, directories: &Folders) -> Result<TempDatabase> {
    let prepare = || {
        let source = connect(backup)?;
        if schema::read_version(&source, schema::MIGRATIONS)? == 0 {
            return refuse("the file is empty");
        }
        let copy = TempDatabase::copy_from(&source, &directories.data)?;
        let mut database = connect(&copy.0)?;
        if !passes_integrity_check(&database)? {
            return refuse(message!("error-damaged-backup"));
        }
        schema::migrate(&mut database, schema::MIGRATIONS)?;
        Ok(copy)
    };
    prepare().map_err(add_path_context(backup))
}

/// Copies to `target`, a backup, what a restore of `scope` keeps of the database at `source`.
fn copy_settings(source: &Path, target: &Connection, scope: RestoreScope) -> Result<()> {
    target.execute("ATTACH ? AS source", [source.to_string_lossy()])?;
    target.execute_batch(match scope {
        RestoreScope::Reviews => {
            "DELETE FROM main.settings; INSERT INTO main.settings SELECT * FROM source.settings;
             DELETE FROM main.models; INSERT INTO main.models SELECT * FROM source.models;
             REPLACE INTO main.stations SELECT * FROM source.stations;
             REPLACE INTO main.owner_topics SELECT * FROM source.owner_topics;"
        }
        RestoreScope::ReviewsAndSettings => {
            "UPDATE main.settings SET (keep_days, shares_review_text) =
                 (SELECT keep_days, shares_review_text FROM source.settings);
             INSERT OR IGNORE INTO main.stations SELECT * FROM source.stations;
             INSERT OR IGNORE INTO main.owner_topics SELECT * FROM source.owner_topics;"
        }
    })?;
    Ok(target.execute_batch("DETACH source")?)
}

/// Adds to `target` the reviews that customers wrote in `source` since `start`.
fn copy_reviews_since(
    source: &Connection,
    target: &mut Connection,
    start: Timestamp,
) -> Result<()> {
    let sql = format!("SELECT {COLUMNS} FROM reviews WHERE id >= ? AND source = 'kiosk'");
    let transaction = target.transaction()?;
    for stored in
        source.prepare(&sql)?.query_map([get_first_row_id(start)], StoredReview::from_row)?
    {
        insert_if_new(&transaction, &stored?.review, &Provenance::default())?;
    }
    Ok(transaction.commit()?)
}

/// Moves a damaged database to the backup directory, and returns its new path.
fn move_damaged_database(directories: &Folders) -> Result<PathBuf> {
    let target = create_backup_path(directories, BackupKind::BeforeRestore)?;
    let target = target.with_extension(DAMAGED_EXTENSION);
    for suffix in FILE_SUFFIXES {
        let source_path = format!("{}{suffix}", directories.get_database_path().display());
        let target_path = format!("{}{suffix}", target.display());
        if fs::exists(&source_path)? {
            // The backups may be on another disk.
            fs::copy(&source_path, &target_path)?;
            fs::File::options().write(true).open(&target_path)?.sync_all()?;
            fs::remove_file(&source_path)?;
        }
    }
    Ok(target)
}

impl Store {
    /// Restores `backup`, and returns the path of a snapshot of the earlier state. Repeating a
    /// restore with no change in between does nothing, and returns the same snapshot.
    pub(crate) fn restore(&self, backup: &Path, scope: RestoreScope) -> Result<PathBuf> {
        let _import_guard = self.lock_imports();
        let _backup_guard = self.backup_lock.lock();
        let mut last_restore = self.last_restore.lock();
        if let Some(last) = &*last_restore
            && (last.backup.as_path(), last.scope) == (backup, scope)
            && last.revision == self.get_revision()
        {
            return Ok(last.snapshot.clone());
        }
        let restore =
            self.install_copy(&prepare_copy(backup, &self.directories)?, backup, scope)?;
        Ok(last_restore.insert(restore).snapshot.clone())
    }

    fn install_copy(
        &self,
        copy: &TempDatabase,
        backup: &Path,
        scope: RestoreScope,
    ) -> Result<LastRestore> {
        let mut writer = self.writer.lock();
        let snapshot = write_backup(&writer, &self.directories, BackupKind::BeforeRestore)?;
        let mut database = connect(&copy.0)?;
        erase_reviews(&mut database, &self.list_erased()?)?;
        copy_settings(&self.directories.get_database_path(), &database, scope)?;
        restart_backfill(&database)?;
        // Undoing a restore must not lose the reviews that arrived after it.
        if let Some(Backup { kind: BackupKind::BeforeRestore, time, .. }) =
            Backup::from_path(backup.into())
        {
            copy_reviews_since(&writer, &mut database, time)?;
        }
        writer.restore(MAIN_DB, &copy.0, None::<fn(_)>)?;
        self.increment_revision();
        Ok(LastRestore { backup: backup.into(), scope, snapshot, revision: self.get_revision() })
    }

    /// Restores `backup` into a stopped kiosk, whose database may be missing or damaged. The
    /// backup's settings and models are used only if the kiosk has none. Returns the path at which
    /// the previous database is kept.
    pub(crate) fn recover(directories: &Folders, backup: &Path) -> Result<PathBuf> {
        let lock_file = directories.acquire_lock()?;
        let copy = prepare_copy(backup, directories)?;
        let path = directories.get_database_path();
        let is_damaged = path.exists()
            && match connect(&path).and_then(|database| passes_integrity_check(&database)) {
                Err(error) if error.is_corruption() => true,
                is_valid => !is_valid?,
            };
        let damaged_path = is_damaged.then(|| move_damaged_database(directories)).transpose()?;
        let store = Self::open_with(directories, lock_file, schema::MIGRATIONS)?;
        let scope = match store.is_configured()? {
            true => RestoreScope::Reviews,
            false => RestoreScope::ReviewsAndSettings,
        };
        let restore = store.install_copy(&copy, backup, scope)?;
        Ok(damaged_path.unwrap_or(restore.snapshot))
    }

    /// Returns whether a name, a language, a question, a staff alert or a model has been set.
    fn is_configured(&self) -> Result<bool> {
        let sql = "SELECT name <> '' OR language <> 'en' OR alert IS NOT NULL
                       OR languages IS NOT NULL OR questions IS NOT NULL
                       OR EXISTS (SELECT 1 FROM models) FROM settings";
        self.read(|database| Ok(database.query_row(sql, [], |row| row.get(0))?))
    }
}
