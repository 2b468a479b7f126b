//! A directory for each class, and a file for each text.

use std::io::{self, Read};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::Source;
use super::archive::is_system_file;
use super::encoding::decode_utf8;
use super::row::{Parsed, Row};
use crate::error::{DataError, DataErrorKind, FormatError, ParseError};
use crate::{ReadOptions, limits};

/// Files count as rows in the order of their paths.
pub(super) fn read(root: &Path, options: &ReadOptions) -> Parsed {
    let options = ReadOptions { encoding: options.encoding.clone(), ..ReadOptions::default() };
    let files = list_files(root);
    let root = root.to_owned();
    let rows = files.zip(1..).map(move |(entry, number)| {
        let entry = entry?;
        let name = entry.path().strip_prefix(&root).unwrap_or(entry.path());
        let text = Source::open(entry.path(), &options)
            .and_then(|source| read_text(source).map_err(|error| error.in_file(name)))
            .map_err(|error| create_file_error(name, error))?;
        let class = name.iter().next().filter(|_| entry.depth() > 1).unwrap_or_default();
        Ok(Row::new(number, [&*name.to_string_lossy(), &text, &class.to_string_lossy()]))
    });
    Parsed::new(Some(["file", "text", "label"].map(String::from).to_vec()), rows)
}

/// Returns the files under `root` in the order of their paths, without hidden and system files.
pub(super) fn list_files(
    root: &Path,
) -> impl Iterator<Item = Result<DirEntry, ParseError>> + use<> {
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| {
            entry.depth() == 0 || !is_system_file(&entry.file_name().to_string_lossy())
        })
        .filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()))
        .map(|entry| entry.map_err(|error| ParseError::new(io::Error::other(error))))
}

/// Converts the `error` of the file `name`, relative to a directory, to an error of the directory.
pub(super) fn create_file_error(name: &Path, mut error: DataError) -> ParseError {
    error.path = name.into();
    ParseError::new(DataErrorKind::InDirectory(error))
}

fn read_text(source: Source) -> Result<String, ParseError> {
    let mut bytes = Vec::new();
    source.into_strict_reader().take(limits::MAX_ROW_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::MAX_ROW_BYTES {
        return Err(ParseError::new(FormatError::TextTooLong));
    }
    if bytes.contains(&0) {
        return Err(ParseError::new(FormatError::NotText));
    }
    decode_utf8(bytes)
}
