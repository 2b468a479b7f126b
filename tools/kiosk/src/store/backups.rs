//! Complete copies of the database, named for their kind and time.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use lexmote_train::escape::quote_excerpt;
use rusqlite::Connection;
use serde::Serialize;

use super::Store;
use crate::calendar::to_day_number;
use crate::directories::{Folders, create_private_directory, create_private_file};
use crate::error::{Result, add_path_context, refuse};
use crate::locale::message;

/// Daily backups are kept for this many days, and the first of the month for this many months.
const KEPT_DAY_COUNT: usize = 7;
const KEPT_MONTH_COUNT: usize = 6;
const NAME_FORMAT: &str = "%Y-%m-%dT%H%M%S%z.sqlite";
/// The extension of a database or backup that was set aside because it cannot be read.
pub(super) const DAMAGED_EXTENSION: &str = "damaged";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum BackupKind {
    /// The only kind that is deleted automatically.
    Daily,
    Manual,
    BeforeRestore,
    BeforeMigration,
}

impl BackupKind {
    const ALL: [Self; 4] = [Self::Daily, Self::Manual, Self::BeforeRestore, Self::BeforeMigration];

    fn get_prefix(self) -> &'static str {
        match self {
            Self::Daily => "daily-",
            Self::Manual => "manual-",
            Self::BeforeRestore => "before-restore-",
            Self::BeforeMigration => "before-migration-",
        }
    }
}

pub(crate) struct Backup {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) kind: BackupKind,
    pub(crate) time: Timestamp,
}

impl Backup {
    /// Returns `None` if the file name is not that of a backup.
    pub(super) fn from_path(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_owned();
        let (kind, time) = BackupKind::ALL
            .into_iter()
            .find_map(|kind| Some((kind, name.strip_prefix(kind.get_prefix())?)))?;
        Some(Self { time: Timestamp::strptime(NAME_FORMAT, time).ok()?, name, path, kind })
    }
}

/// Returns an unused path. If this second's name is taken, waits for the next second.
pub(super) fn create_backup_path(directories: &Folders, kind: BackupKind) -> Result<PathBuf> {
    create_private_directory(&directories.backups)?;
    loop {
        let name = format!("{}{}", kind.get_prefix(), Timestamp::now().strftime(NAME_FORMAT));
        let path = directories.backups.join(name);
        if !path.exists() {
            return Ok(path);
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A temporary copy, removed on drop. Its name is fixed, so a crash leaves at most one.
pub(super) struct TempDatabase(pub(super) PathBuf);

impl TempDatabase {
    const NAME: &str = "draft";

    pub(super) fn remove_leftover(directory: &Path) {
        drop(Self(directory.join(Self::NAME)));
    }

    pub(super) fn copy_from(database: &Connection, directory: &Path) -> Result<Self> {
        Self::remove_leftover(directory);
        let copy = Self(directory.join(Self::NAME));
        create_private_file(&copy.0)?;
        let path = std::path::absolute(&copy.0)?;
        let name = path.to_str().ok_or_else(|| add_path_context(&path)("the path is not UTF-8"))?;
        database.execute("VACUUM INTO ?", [name])?;
        Ok(copy)
    }
}

impl Drop for TempDatabase {
    fn drop(&mut self) {
        for path in [self.0.clone(), self.0.with_file_name(format!("{}-journal", Self::NAME))] {
            let _ = fs::remove_file(path);
        }
    }
}

/// Writes a backup of `database` atomically, and returns its path.
pub(super) fn write_backup(
    database: &Connection,
    directories: &Folders,
    kind: BackupKind,
) -> Result<PathBuf> {
    let path = create_backup_path(directories, kind)?;
    let copy = TempDatabase::copy_from(database, &directories.backups)?;
    File::options().write(true).open(&copy.0)?.sync_all()?;
    fs::rename(&copy.0, &path)?;
    lexmote_train::files::sync_parent_directory(&path)?;
    Ok(path)
}

impl Store {
    fn list_backup_directory(&self) -> Result<Vec<PathBuf>> {
        match fs::read_dir(&self.directories.backups) {
            Ok(entries) => Ok(entries.filter_map(|entry| Some(entry.ok()?.path())).collect()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(add_path_context(&self.directories.backups)(error)),
        }
    }

    /// Returns the backups, newest first.
    pub(crate) fn list_backups(&self) -> Result<Vec<Backup>> {
        let paths = self.list_backup_directory()?;
        let mut backups: Vec<_> = paths.into_iter().filter_map(Backup::from_path).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.time));
        Ok(backups)
    }

    /// Returns the sorted names of the damaged files, which may still hold deleted reviews.
    pub(crate) fn list_damaged_files(&self) -> Result<Vec<String>> {
        let mut paths = self.list_backup_directory()?;
        paths.retain(|path| path.extension().is_some_and(|suffix| suffix == DAMAGED_EXTENSION));
        paths.sort();
        Ok(paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect())
    }

    /// Deletes a file that [`Self::list_damaged_files`] returns, with its write-ahead log.
    pub(crate) fn delete_damaged_file(&self, name: &str) -> Result<()> {
        if !self.list_damaged_files()?.iter().any(|damaged| damaged == name) {
            return refuse(message!("error-no-damaged-file", name = quote_excerpt(name)));
        }
        for suffix in super::FILE_SUFFIXES {
            let path = self.directories.backups.join(format!("{name}{suffix}"));
            if path.exists() {
                fs::remove_file(&path).map_err(add_path_context(&path))?;
            }
        }
        Ok(())
    }

    /// Writes a backup without blocking new reviews. Deletes nothing.
    pub(crate) fn back_up(&self, kind: BackupKind) -> Result<()> {
        let _guard = self.backup_lock.lock();
        self.read(|database| write_backup(database, &self.directories, kind)).map(drop)
    }

    /// Deletes the daily backups that are no longer kept.
    pub(crate) fn prune_daily_backups(&self) -> Result<()> {
        let _guard = self.backup_lock.lock();
        let mut backups = self.list_backups()?;
        backups.retain(|backup| backup.kind == BackupKind::Daily);
        let days: Vec<_> = backups.iter().map(|backup| to_day_number(backup.time)).collect();
        let kept_indices = select_kept_indices(&days);
        for (index, backup) in backups.iter().enumerate() {
            if !kept_indices.contains(&index) {
                fs::remove_file(&backup.path).map_err(add_path_context(&backup.path))?;
            }
        }
        Ok(())
    }
}

/// Given the backups' days, newest first, selects the last backup of each recent day and the first
/// of each recent month.
fn select_kept_indices(days: &[i32]) -> HashSet<usize> {
    let days: Vec<_> = days.iter().enumerate().collect();
    let by_day = days.chunk_by(|left, right| left.1 == right.1).take(KEPT_DAY_COUNT);
    let by_month =
        days.chunk_by(|left, right| left.1 / 100 == right.1 / 100).take(KEPT_MONTH_COUNT);
    by_day.map(|group| group[0].0).chain(by_month.map(|group| group[group.len() - 1].0)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_seven_days_and_first_backup_of_six_months() {
        let year =
            (1..=12).rev().flat_map(|month| (1..=28).rev().map(move |day| month * 100 + day));
        let days: Vec<i32> = [1228, 1228].into_iter().chain(year).collect();
        let kept_indices = super::select_kept_indices(&days);
        let mut kept: Vec<i32> = kept_indices.iter().map(|&index| days[index]).collect();
        kept.sort_unstable();
        let week = [1222, 1223, 1224, 1225, 1226, 1227, 1228];
        assert_eq!(kept, [&[701, 801, 901, 1001, 1101, 1201][..], &week].concat());
    }
}
