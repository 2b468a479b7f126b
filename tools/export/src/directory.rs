//! Writes an export into a directory without destroying the user's files.
//!
//! A checksum file lists what the last export wrote. Only a file that still matches its checksum is
//! replaced or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use lexmote_io::escape::encode_hex;
use lexmote_io::files::{AtomicFile, FileError};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

/// The name of the checksum file, which has the format of `sha256sum`.
const CHECKSUM_FILE: &str = ".lexmote-export.sha256";

/// Pairs of a relative path and a digest.
type Checksums = BTreeSet<(String, String)>;

/// The effects of an export on the files of an earlier one that it does not have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// The obsolete files that were unmodified, and were removed.
    pub removed_paths: Vec<PathBuf>,
    /// The obsolete files that the user has modified, which were kept.
    pub kept_paths: Vec<PathBuf>,
}

/// The state of a path in the output directory.
#[derive(PartialEq)]
enum Entry {
    Missing,
    /// A regular file, with its digest.
    File(String),
    /// A directory, a symbolic link or a special file.
    Other,
}

/// Writes `files` into `directory`, and removes the obsolete files of an earlier export.
pub(crate) fn write_files(directory: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<Changes> {
    let checksum_path = directory.join(CHECKSUM_FILE);
    let old_checksums = read_checksums(&checksum_path)?;
    let new_checksums: Checksums =
        files.iter().map(|(path, bytes)| (path.clone(), compute_digest(bytes))).collect();
    let mut outdated_paths = Vec::new();
    let mut conflicts = Vec::new();
    for (path, new_digest) in &new_checksums {
        match read_entry(&directory.join(path))? {
            Entry::File(digest) if digest == *new_digest => {}
            Entry::File(digest) if old_checksums.contains(&(path.clone(), digest.clone())) => {
                outdated_paths.push(path);
            }
            Entry::Missing => outdated_paths.push(path),
            _ => conflicts.push(path.into()),
        }
    }
    if !conflicts.is_empty() {
        return Err(Error::Conflict { directory: directory.into(), paths: conflicts });
    }

    // After an interruption, every file matches its old or its new checksum.
    write_checksums(&checksum_path, &(&old_checksums | &new_checksums))?;
    for path in outdated_paths {
        write_file(&directory.join(path), &files[path])?;
    }
    let obsolete_checksums =
        old_checksums.into_iter().filter(|(path, _)| !files.contains_key(path)).collect();
    let changes = remove_unmodified_files(directory, &obsolete_checksums)?;
    write_checksums(&checksum_path, &new_checksums)?;
    Ok(changes)
}

/// Removes each file that matches one of `checksums`, and the directories that become empty.
fn remove_unmodified_files(directory: &Path, checksums: &Checksums) -> Result<Changes> {
    let mut changes = Changes::default();
    for relative_path in checksums.iter().map(|(path, _)| path).collect::<BTreeSet<_>>() {
        let path = directory.join(relative_path);
        match read_entry(&path)? {
            Entry::Missing => {}
            Entry::File(digest) if checksums.contains(&(relative_path.clone(), digest.clone())) => {
                fs::remove_file(&path).map_err(to_file_error(&path))?;
                // Removal fails at the first directory that is not empty.
                let mut parents =
                    path.ancestors().skip(1).take_while(|&parent| parent != directory);
                _ = parents.try_for_each(fs::remove_dir);
                changes.removed_paths.push(relative_path.into());
            }
            _ => changes.kept_paths.push(relative_path.into()),
        }
    }
    Ok(changes)
}

/// Returns the SHA-256 of `bytes` in hexadecimal. It reads CRLF in a text as LF, because Git may
/// convert line endings.
fn compute_digest(bytes: &[u8]) -> String {
    let text = str::from_utf8(bytes).map(|text| text.replace("\r\n", "\n"));
    encode_hex(&Sha256::digest(text.as_ref().map_or(bytes, String::as_bytes)))
}

fn read_entry(path: &Path) -> Result<Entry> {
    let entry = match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_file() => {
            fs::read(path).map(|bytes| Entry::File(compute_digest(&bytes)))
        }
        Ok(_) => Ok(Entry::Other),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Entry::Missing),
        Err(error) => Err(error),
    };
    entry.map_err(to_file_error(path))
}

/// Reads the checksum file at `path`, which need not exist.
///
/// # Errors
///
/// [`Error::InvalidChecksums`] if a line is malformed or names a path outside the directory.
fn read_checksums(path: &Path) -> Result<Checksums> {
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        result => result.map_err(to_file_error(path))?,
    };
    let is_inside_directory = |file: &str| {
        Path::new(file).components().all(|component| matches!(component, Component::Normal(_)))
    };
    let parse_line = |(index, line): (usize, &str)| match line.split_once("  ") {
        Some((digest, file)) if is_inside_directory(file) => Ok((file.into(), digest.into())),
        _ => Err(Error::InvalidChecksums { path: path.into(), line_number: index + 1 }),
    };
    text.trim_start_matches('\u{feff}').trim_end().lines().enumerate().map(parse_line).collect()
}

fn write_checksums(path: &Path, checksums: &Checksums) -> Result<()> {
    let lines = checksums.iter().map(|(file, digest)| format!("{digest}  {file}\n"));
    write_file(path, lines.collect::<String>().as_bytes())
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent).map_err(to_file_error(parent))?;
    }
    Ok(AtomicFile::create(path, &[])?.save(bytes)?)
}

fn to_file_error(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| FileError::from_io(path, error).into()
}
