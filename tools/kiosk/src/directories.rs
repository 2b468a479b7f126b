//! A kiosk's directories, and files that only the current user can read.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::error::{Result, add_path_context, refuse};

/// A kiosk's directories. Those that it creates are accessible only to the current user.
#[derive(Clone, Debug)]
pub struct Folders {
    /// Holds the database, the passphrase's hash and the TLS certificate.
    pub data: PathBuf,
    /// Holds the backups; preferably on another disk.
    pub backups: PathBuf,
}

impl Folders {
    /// Uses `data` as the data directory, and its subdirectory `backups` for backups.
    pub fn at(data: &Path) -> Self {
        Self { data: data.into(), backups: data.join("backups") }
    }

    pub(crate) fn get_database_path(&self) -> PathBuf {
        self.data.join("reviews.sqlite")
    }

    /// Fails if the data directory has no database, or cannot be read.
    pub(crate) fn check_database_exists(&self) -> Result<()> {
        let path = self.get_database_path();
        if path.try_exists().map_err(add_path_context(&path))? {
            return Ok(());
        }
        refuse(format!(
            "there is no kiosk in {}; pass --data with the directory that the kiosk prints when \
             it starts",
            self.data.display()
        ))
    }

    /// Creates the data directory, and locks it until the returned file is closed. Fails if another
    /// process holds the lock.
    pub(crate) fn acquire_lock(&self) -> Result<File> {
        create_private_directory(&self.data)?;
        let path = self.data.join("lock");
        let file = File::create(&path).map_err(add_path_context(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::Error(error)) => Err(add_path_context(&path)(error)),
            Err(TryLockError::WouldBlock) => refuse(format!(
                "a kiosk is already running on {}; stop it, or pass another --data",
                self.data.display()
            )),
        }
    }
}

/// Creates `directory` and its parents, accessible only to the current user.
pub(crate) fn create_private_directory(directory: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory).map_err(add_path_context(directory))
}

/// Creates an empty file at `path` with mode 0600, unless it exists. The directory may be
/// world-readable, and both SQLite and an atomic replacement preserve an existing file's mode.
pub(crate) fn create_private_file(path: &Path) -> Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop).map_err(add_path_context(path))
}

/// Atomically and durably writes `bytes` to `path`. A new file gets mode 0600.
pub(crate) fn write_private_file(path: &Path, bytes: &[u8]) -> Result<()> {
    create_private_file(path)?;
    lexmote_train::files::AtomicFile::create(path, &[])?.save(bytes)?;
    lexmote_train::files::sync_parent_directory(path).map_err(add_path_context(path))
}
