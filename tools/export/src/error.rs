//! The errors of an export.

use std::path::PathBuf;

use lexmote_io::files::FileError;

/// The number of conflicting paths that a message lists.
const MAX_LISTED_PATH_COUNT: usize = 5;

/// The result of an export.
pub type Result<T> = std::result::Result<T, Error>;

/// The reason that an export failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model is invalid.
    #[error(transparent)]
    Model(#[from] lexmote_core::Error),
    /// The library's name cannot be the prefix of identifiers.
    #[error(
        "invalid library name {name:?}; expected at most 32 characters of lower-case ASCII words \
         and digits joined by `_`, starting with a letter and not with `lexmote`"
    )]
    InvalidName {
        /// The name.
        name: String,
    },
    /// No prebuilt library has all of the required cargo features.
    #[error("no prebuilt library has the cargo features {}", features.join(", "))]
    UnsupportedFeatures {
        /// The required features.
        features: Vec<String>,
    },
    /// The export would replace files that no export wrote, or that were modified since.
    #[error(
        "{}: the export would replace files that it did not write, or that were modified: {}; \
         move them, or choose another directory",
        directory.display(),
        format_paths(paths)
    )]
    Conflict {
        /// The output directory.
        directory: PathBuf,
        /// The files, relative to `directory`.
        paths: Vec<PathBuf>,
    },
    /// The checksum file of an earlier export is malformed.
    #[error(
        "{}: line {line_number}: expected a SHA-256 digest and a path inside the directory",
        path.display()
    )]
    InvalidChecksums {
        /// The checksum file.
        path: PathBuf,
        /// The malformed line, counted from 1.
        line_number: usize,
    },
    /// A file or directory cannot be read, written or removed.
    #[error(transparent)]
    File(#[from] FileError),
}

fn format_paths(paths: &[PathBuf]) -> String {
    let listed_paths = paths.iter().take(MAX_LISTED_PATH_COUNT);
    let list = listed_paths.map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ");
    match paths.len().saturating_sub(MAX_LISTED_PATH_COUNT) {
        0 => list,
        omitted_count => format!("{list} and {omitted_count} more"),
    }
}
