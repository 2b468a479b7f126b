//! The error type of file operations.

use std::io;
use std::path::{Path, PathBuf};

pub(super) type Result<T> = std::result::Result<T, FileError>;

/// A file could not be read or written, or must not be replaced.
#[derive(Debug, thiserror::Error)]
#[error("{}: {kind}", path.display())]
pub struct FileError {
    /// The path of the file.
    pub path: PathBuf,
    /// The cause.
    pub kind: FileErrorKind,
}

/// The cause of a [`FileError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The operating system reported an error.
    #[error(transparent)]
    Io(io::Error),
    /// The header, the checksum or the body of a checksummed file is invalid.
    #[error("it is damaged, or not lexmote's; delete it to start afresh")]
    Corrupt,
    /// The output is also an input.
    #[error("this is also an input, and would be lost; choose another name")]
    OutputIsInput,
    /// Standard output is redirected to an input.
    #[error("it is redirected to a file that is also an input; choose another file")]
    RedirectedToInput,
    /// Two outputs have the same path.
    #[error("it is also another output of this command; choose another name")]
    DuplicateOutput,
    /// The path of an output file is a directory.
    #[error("it is a directory; give the path of a file")]
    IsDirectory,
    /// The path of an output directory is a file, or has the extension of one.
    #[error("it names a file, but this output is a directory")]
    NotDirectory,
    /// The extension names another format than the one that would be written.
    #[error("cannot write {output} as .{found}; valid extensions: .{}", expected.join(", ."))]
    InvalidExtension {
        /// The description of the kind of output.
        output: &'static str,
        /// The extension of the path.
        found: String,
        /// The valid extensions.
        expected: &'static [&'static str],
    },
    /// The existing file is of another kind than the output that would replace it.
    #[error(
        "the existing file is not {output}, and would be lost; choose another name, or delete it"
    )]
    NotReplaceable {
        /// The description of the kind of output.
        output: &'static str,
    },
}

impl FileError {
    /// Creates the error for an I/O `error` on the file at `path`.
    pub fn from_io(path: &Path, error: io::Error) -> Self {
        FileErrorKind::Io(error).in_file(path)
    }
}

impl FileErrorKind {
    pub(super) fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.into(), kind: self }
    }
}
