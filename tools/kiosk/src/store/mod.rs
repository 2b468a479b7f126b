//! The SQLite database: one writer, whose commits are durable on return, and a pool of readers.

mod backfill;
mod backups;
mod catalog;
mod days;
mod erase;
mod facets;
mod imports;
mod json;
mod models;
mod record;
mod restore;
mod reviews;
mod schema;
mod search;
mod settings;
mod signatures;
#[cfg(test)]
pub(crate) mod tests;
mod topic_counts;

use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use backups::BackupKind;
pub(crate) use days::{ReviewCounts, Scope};
pub(crate) use erase::{Tombstone, compute_cutoff};
pub(crate) use imports::{Annotations, ImportRecord, ImportedReview};
pub(crate) use models::ModelRecord;
use parking_lot::{FairMutex, Mutex, MutexGuard};
pub(crate) use record::StoredReview;
pub(crate) use restore::RestoreScope;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};
pub(crate) use search::{ReviewFilter, Search, TopicFilter};
pub(crate) use settings::Settings;
pub(crate) use signatures::{Signature, hash_first_line};
pub(crate) use topic_counts::TopicDay;

use crate::directories::{Folders, create_private_file};
use crate::error::{Error, Result, add_path_context};

/// Rows that a long job writes in one transaction, so that customers' reviews are not delayed.
pub(crate) const WRITE_BATCH_SIZE: usize = 200;
/// Rows that a long job deletes in one transaction. Secure deletion from the index is slow.
const DELETE_BATCH_SIZE: usize = 20;
/// The suffixes of the files that make up a database.
const FILE_SUFFIXES: [&str; 3] = ["-wal", "-shm", ""];

pub(crate) struct Store {
    pub(crate) directories: Folders,
    /// A fair mutex, so that other writers run between the batches of a long job.
    writer: FairMutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    /// Held while backups are made or changed. It is taken before the writer.
    backup_lock: Mutex<()>,
    /// Held during an import, its undo, or a restore. It is taken before `backup_lock`.
    import_lock: Mutex<()>,
    last_restore: Mutex<Option<restore::LastRestore>>,
    /// Incremented after every change to the database, except those of the backfill.
    revision: AtomicU64,
    _lock_file: File,
}

fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(path, flags)?;
    // Temporary tables stay in memory, so that no review is written to another directory.
    database.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
         PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216;",
    )?;
    facets::register_functions(&database)?;
    Ok(database)
}

fn run_transaction<T>(
    writer: &mut Connection,
    operation: impl FnOnce(&Transaction<'_>) -> Result<T>,
) -> Result<T> {
    let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let result = operation(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

impl Store {
    pub(crate) fn open(directories: &Folders) -> Result<Self> {
        Self::open_with(directories, directories.acquire_lock()?, schema::MIGRATIONS)
    }

    /// Opens the database and applies `migrations`, after backing up an outdated database.
    fn open_with(directories: &Folders, lock_file: File, migrations: &[&str]) -> Result<Self> {
        let path = directories.get_database_path();
        create_private_file(&path)?;
        let open = || {
            let mut writer = connect(&path)?;
            if (1..migrations.len()).contains(&schema::read_version(&writer, migrations)?) {
                backups::write_backup(&writer, directories, BackupKind::BeforeMigration)?;
            }
            schema::migrate(&mut writer, migrations)?;
            writer.pragma_update(None, "journal_mode", "WAL")?;
            Ok(writer)
        };
        let writer = open().map_err(|error: Error| match error.is_corruption() {
            true => format!("{error}; `lexmote kiosk restore BACKUP` replaces it"),
            false => error.to_string(),
        });
        let writer = writer.map_err(add_path_context(&path))?.into();
        lexmote_train::files::sync_parent_directory(&path)?;
        Ok(Self {
            directories: directories.clone(),
            writer,
            readers: Mutex::default(),
            backup_lock: Mutex::default(),
            import_lock: Mutex::default(),
            last_restore: Mutex::default(),
            revision: AtomicU64::default(),
            _lock_file: lock_file,
        })
    }

    /// Excludes other imports, undos and restores until the guard is dropped.
    pub(crate) fn lock_imports(&self) -> MutexGuard<'_, ()> {
        self.import_lock.lock()
    }

    /// Returns a number that differs after any change to the database, except by the backfill.
    pub(crate) fn get_revision(&self) -> u64 {
        self.revision.load(Ordering::SeqCst)
    }

    fn increment_revision(&self) {
        self.revision.fetch_add(1, Ordering::SeqCst);
    }

    /// Runs `operation` in a write transaction, and commits if it succeeds.
    fn write<T>(&self, operation: impl FnOnce(&Transaction<'_>) -> Result<T>) -> Result<T> {
        let mut writer = self.writer.lock();
        let change_count = writer.total_changes();
        let result = run_transaction(&mut writer, operation)?;
        if writer.total_changes() != change_count {
            self.increment_revision();
        }
        Ok(result)
    }

    /// Runs `operation` as [`Self::write`] does, but keeps the revision. It may change only what is
    /// derived from the reviews' texts.
    fn write_derived(&self, operation: impl FnOnce(&Transaction<'_>) -> Result<()>) -> Result<()> {
        run_transaction(&mut self.writer.lock(), operation)
    }

    /// Runs `operation` on a pooled read connection.
    fn read<T>(&self, operation: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle_reader = self.readers.lock().pop();
        let reader =
            idle_reader.map_or_else(|| connect(&self.directories.get_database_path()), Ok)?;
        let result = operation(&reader);
        self.readers.lock().push(reader);
        result
    }
}
