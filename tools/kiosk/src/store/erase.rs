//! Deletes reviews permanently: from the database, its index, its log and every backup.

use std::fs;
use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, params};

use super::backups::{DAMAGED_EXTENSION, TempDatabase};
use super::record::get_first_row_id;
use super::{DELETE_BATCH_SIZE, Signature, Store, connect, schema};
use crate::error::{Error, Result, add_path_context, refuse};
use crate::locale::message;
use crate::review::ReviewId;

/// rusqlite's default.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// What remains of a deleted review.
pub(crate) struct Tombstone {
    pub(crate) id: ReviewId,
    /// `None` if the review was not imported, or version 1 deleted it.
    pub(crate) signature: Option<Signature>,
}

/// Returns the time before which reviews have expired.
pub(crate) fn compute_cutoff(retention_days: u16) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(24 * i64::from(retention_days))
}

/// Returns the row id below which reviews have expired.
fn compute_cutoff_row_id(retention_days: Option<u16>) -> i64 {
    retention_days.map_or(i64::MIN, |days| get_first_row_id(compute_cutoff(days)))
}

/// Records `tombstones`, and deletes their reviews. A version 1 backup records only the ids.
pub(super) fn erase_reviews(database: &mut Connection, tombstones: &[Tombstone]) -> Result<()> {
    let has_signatures = schema::read_version(database, schema::MIGRATIONS)? >= 2;
    let transaction = database.transaction()?;
    for Tombstone { id, signature } in tombstones {
        for sql in [
            "INSERT OR IGNORE INTO erased (origin) VALUES (?)",
            "DELETE FROM reviews WHERE origin = ?",
        ] {
            transaction.prepare_cached(sql)?.execute([id.0])?;
        }
        if has_signatures && let Some(signature) = signature {
            let sql = "UPDATE erased SET signature = ? WHERE origin = ? AND signature IS NULL";
            let json = serde_json::json!(signature).to_string();
            transaction.prepare_cached(sql)?.execute(params![json, id.0])?;
        }
    }
    Ok(transaction.commit()?)
}

/// Returns false if the backup is damaged.
fn purge_backup(path: &Path, erased: &[Tombstone], cutoff_row_id: i64) -> Result<bool> {
    let purge = || {
        let mut backup = connect(path)?;
        if schema::read_version(&backup, schema::MIGRATIONS)? == 0 {
            return Ok(false);
        }
        erase_reviews(&mut backup, erased)?;
        backup.execute("DELETE FROM reviews WHERE id < ?", [cutoff_row_id])?;
        Ok(true)
    };
    purge().or_else(|error: Error| if error.is_corruption() { Ok(false) } else { Err(error) })
}

impl Store {
    /// Deletes the review `id` from the database and every backup, and records its tombstone.
    pub(crate) fn erase_review(&self, id: ReviewId) -> Result<()> {
        let signature = self.read(|database| Signature::find(database, id))?;
        erase_reviews(&mut self.writer.lock(), &[Tombstone { id, signature }])?;
        self.increment_revision();
        self.purge_copies(None)
            .or_else(|error| refuse(message!("error-copy-remains", cause = error.to_message())))
    }

    /// Returns the tombstones.
    pub(crate) fn list_erased(&self) -> Result<Vec<Tombstone>> {
        self.query_rows("SELECT origin, signature FROM erased", [], |row| {
            let json = row.get_ref(1)?.as_str_or_null()?;
            let signature = json.and_then(|json| serde_json::from_str(json).ok());
            Ok(Tombstone { id: ReviewId(row.get(0)?), signature })
        })
    }

    /// Returns how many reviews a retention of `retention_days` would delete now.
    pub(crate) fn count_expired(&self, retention_days: u16) -> Result<u32> {
        // The unary plus makes SQLite scan the index on `origin`, which is far smaller than the
        // table.
        let sql = "SELECT count(*) FROM reviews WHERE +id < ?";
        let cutoff_row_id = compute_cutoff_row_id(Some(retention_days));
        self.read(|database| Ok(database.query_row(sql, [cutoff_row_id], |row| row.get(0))?))
    }

    /// Deletes expired reviews from the database, and returns their count. Call
    /// [`Self::purge_copies`] afterwards.
    pub(crate) fn delete_expired(&self, retention_days: Option<u16>) -> Result<usize> {
        let sql = "DELETE FROM reviews WHERE id IN (SELECT id FROM reviews WHERE id < ? LIMIT ?)";
        let values = [compute_cutoff_row_id(retention_days), DELETE_BATCH_SIZE as i64];
        let mut deleted_count = 0;
        loop {
            match self.write(|transaction| Ok(transaction.execute(sql, values)?))? {
                0 => return Ok(deleted_count),
                batch_count => deleted_count += batch_count,
            }
        }
    }

    /// Removes erased and expired reviews from the write-ahead log and from every backup. A damaged
    /// backup can be neither purged nor restored, so it is renamed to `.damaged`.
    ///
    /// # Errors
    /// Returns the first failure, after trying every copy.
    pub(crate) fn purge_copies(&self, retention_days: Option<u16>) -> Result<()> {
        let _guard = self.backup_lock.lock();
        let erased = self.list_erased()?;
        for directory in [&self.directories.data, &self.directories.backups] {
            TempDatabase::remove_leftover(directory);
        }
        let purge = |path: &Path| -> Result<()> {
            if !purge_backup(path, &erased, compute_cutoff_row_id(retention_days))? {
                fs::rename(path, path.with_extension(DAMAGED_EXTENSION))?;
            }
            Ok(())
        };
        let mut result = self.truncate_log();
        for backup in self.list_backups()? {
            result = result.and(purge(&backup.path).map_err(add_path_context(&backup.path)));
        }
        result
    }

    /// The log keeps old pages until it is truncated. Waits for readers without holding the writer.
    fn truncate_log(&self) -> Result<()> {
        for _ in 0..250 {
            let writer = self.writer.lock();
            writer.busy_timeout(Duration::ZERO)?;
            let is_busy = writer
                .query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
            writer.busy_timeout(BUSY_TIMEOUT)?;
            drop(writer);
            if !is_busy? {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        refuse("another program is reading the database")
    }
}
