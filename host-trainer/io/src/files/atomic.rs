//! Atomic file replacement: write a sibling temporary file, then rename it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::cleanup::{CleanupGuard, CleanupRegistry};
use super::error::{FileError, FileErrorKind, Result};
use super::paths::{get_parent_directory, identify_file};

/// A file that replaces the old one only when it is committed.
///
/// Create one with [`Outputs::create`](super::Outputs::create) for any path that a user chose.
pub struct AtomicFile {
    path: PathBuf,
    target: Target,
}

enum Target {
    Regular {
        /// Created at the first write, so that a kill before then leaves nothing behind.
        temporary: Option<TemporaryFile>,
        /// The path, with symbolic links resolved.
        destination: PathBuf,
    },
    /// A device or a pipe, which is written directly.
    Special(File),
}

struct TemporaryFile {
    file: NamedTempFile,
    _cleanup: CleanupGuard,
}

impl TemporaryFile {
    /// Creates an empty file in the directory of `destination`, with the same permissions.
    fn create(destination: &Path) -> io::Result<Self> {
        let registry = CleanupRegistry::lock();
        let file = tempfile::Builder::new()
            .prefix(".lexmote-")
            .make_in(get_parent_directory(destination), |path| File::create_new(path))?;
        if let Ok(metadata) = fs::metadata(destination) {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        let path = file.path().to_owned();
        Ok(Self { file, _cleanup: registry.register(move || _ = fs::remove_file(path)) })
    }
}

impl AtomicFile {
    /// Starts a file at a `path` that the program manages, such as a cache entry. It replaces an
    /// existing file of any kind.
    ///
    /// # Errors
    /// `path` is one of `inputs`, or its directory is not writable.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        if let Some(file) = identify_file(path)
            && inputs.iter().filter_map(|input| identify_file(input)).any(|input| input == file)
        {
            return Err(FileErrorKind::OutputIsInput.in_file(path));
        }
        let open_target = || -> io::Result<Target> {
            if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
                return Ok(Target::Special(File::create(path)?));
            }
            let destination = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            // Fail now if the directory is not writable, and not after the work is done.
            TemporaryFile::create(&destination)?;
            Ok(Target::Regular { temporary: None, destination })
        };
        let target = open_target().map_err(|error| FileError::from_io(path, error))?;
        Ok(Self { path: path.into(), target })
    }

    /// Syncs the written bytes and renames them over the destination.
    pub fn commit(self) -> Result<()> {
        let Target::Regular { temporary, destination } = self.target else { return Ok(()) };
        let replace = || {
            let temporary = temporary.map_or_else(|| TemporaryFile::create(&destination), Ok)?;
            temporary.file.as_file().sync_all()?;
            temporary.file.persist(&destination).map(drop).map_err(io::Error::from)
        };
        replace().map_err(|error| FileError::from_io(&self.path, error))
    }

    /// Writes `bytes` and commits the file.
    pub fn save(self, bytes: &[u8]) -> Result<()> {
        self.append(bytes)?.commit()
    }

    /// Appends `bytes` without committing the file.
    pub fn append(mut self, bytes: &[u8]) -> Result<Self> {
        let written = self.get_file().and_then(|file| file.write_all(bytes));
        written.map_err(|error| FileError::from_io(&self.path, error))?;
        Ok(self)
    }

    fn get_file(&mut self) -> io::Result<&mut File> {
        Ok(match &mut self.target {
            Target::Regular { temporary: Some(temporary), .. } => temporary.file.as_file_mut(),
            Target::Regular { temporary, destination } => {
                temporary.insert(TemporaryFile::create(destination)?).file.as_file_mut()
            }
            Target::Special(file) => file,
        })
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.get_file().and_then(|file| file.write(bytes));
        written.map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", self.path.display()))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
