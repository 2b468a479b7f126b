//! The kinds of file that commands write, and how an existing file of each kind is recognized.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use lexmote_core::model::format::MAGIC;

use super::error::{FileError, FileErrorKind, Result};

/// Extensions that name no format, and so suit every kind.
const GENERIC_EXTENSIONS: [&str; 3] = ["new", "out", "tmp"];

/// A kind of output file.
#[derive(Clone, Copy, Debug)]
pub struct OutputKind {
    /// A noun phrase for error messages, such as "a model".
    pub description: &'static str,
    /// The lower-case extensions that it may be written with. A path may also have none.
    pub extensions: &'static [&'static str],
    /// Returns whether the content of an existing file is of this kind, and so may be replaced.
    pub matches: fn(&File) -> io::Result<bool>,
}

impl OutputKind {
    /// An `.lxm` model.
    pub const MODEL: Self = Self {
        description: "a model",
        extensions: &["lxm", "bin", "model"],
        matches: |file| Ok(read_prefix(file, MAGIC.len())? == MAGIC),
    };

    /// The state from which a stream resumes.
    pub const STREAM_STATE: Self = Self {
        description: "a stream's state",
        extensions: &["state"],
        matches: |file| Ok(read_prefix(file, 64)?.starts_with(super::checksummed::MAGIC)),
    };

    /// The HTML report of an evaluation or a grid search.
    pub const REPORT: Self = Self {
        description: "a lexmote report",
        extensions: &["html", "htm"],
        matches: |file| {
            let page = read_prefix(file, 64 << 20)?;
            Ok(page.trim_ascii_start().starts_with(b"<!doctype html>")
                && memchr::memmem::rfind(&page, b"Made by lexmote").is_some())
        },
    };

    /// The CSV file of an evaluation's predictions.
    pub const PREDICTIONS: Self = Self {
        description: "a table of evaluated predictions",
        extensions: &["csv", "txt"],
        matches: |file| {
            Ok(read_prefix(file, 64)?.starts_with(b"row,task,label,predicted,abstained,"))
        },
    };

    /// Checks that `path` has an extension that this kind can be written with.
    ///
    /// # Errors
    /// The extension names another format. The message lists the valid ones.
    pub fn check_extension(&self, path: &Path) -> Result<()> {
        let Some(extension) = path.extension() else { return Ok(()) };
        let mut valid_extensions = self.extensions.iter().chain(&GENERIC_EXTENSIONS);
        if valid_extensions.any(|valid| extension.eq_ignore_ascii_case(valid)) {
            return Ok(());
        }
        let found = extension.display().to_string();
        Err(FileErrorKind::InvalidExtension {
            output: self.description,
            found,
            expected: self.extensions,
        }
        .in_file(path))
    }

    /// Checks that `path` is no regular file, is empty, or holds a file of this kind.
    ///
    /// # Errors
    /// The existing file is of another kind, or cannot be read.
    pub fn check_replaceable(&self, path: &Path) -> Result<()> {
        if !path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Ok(());
        }
        let matches = File::open(path).and_then(|file| (self.matches)(&file));
        if matches.map_err(|error| FileError::from_io(path, error))? {
            return Ok(());
        }
        Err(FileErrorKind::NotReplaceable { output: self.description }.in_file(path))
    }
}

/// Reads the first `max_len` bytes of `file`, or all of a shorter file.
pub fn read_prefix(mut file: &File, max_len: usize) -> io::Result<Vec<u8>> {
    let mut prefix = Vec::new();
    file.rewind()?;
    file.take(max_len as u64).read_to_end(&mut prefix)?;
    Ok(prefix)
}
