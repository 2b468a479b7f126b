//! The identity, the canonical form and the parent directory of a path.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Syncs the directory that contains `path`, so that a new file's name survives a power cut.
pub fn sync_parent_directory(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(get_parent_directory(path))?.sync_all() } else { Ok(()) }
}

pub(super) fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns the identity of a regular file or a directory. Opening a pipe could block.
pub(super) fn identify_file(path: &Path) -> Option<Handle> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() || metadata.is_dir())?;
    Handle::from_path(path).ok()
}

/// Canonicalizes the longest prefix of `path` that exists, and appends the rest.
pub(super) fn resolve_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.file_name() {
        Some(name) => resolve_path(get_parent_directory(path)).join(name),
        None => path.into(),
    })
}
