//! Rasa's NLU training data: a YAML file, or a directory of YAML and JSON files.

mod entities;
mod yaml;

use std::io::Read;
use std::path::Path;

use walkdir::DirEntry;

use super::encoding::decode_utf8;
use super::row::{Parsed, Row};
use super::sample::SampleLimit;
use super::source::Source;
use super::{directory, json};
use crate::error::{DataError, DataErrorKind, FormatError, ParseError, RasaError};
use crate::note::Note;
use crate::{Format, ReadOptions, limits};

const INTENT_COLUMN: usize = 1;

/// Reads a YAML file, with a row for each example. Rows have the numbers of their lines.
pub(super) fn read(source: Source) -> Result<Parsed, ParseError> {
    let rows = read_yaml(source)?;
    if rows.is_empty() {
        return Err(ParseError::new(RasaError::NoExamples));
    }
    Ok(create_table(rows))
}

/// Reads every NLU file under `root`, in the order of their paths, and numbers the examples from 1.
/// Returns `None` if no file has any.
pub(super) fn read_directory(
    root: &Path,
    options: &ReadOptions,
) -> Result<Option<Parsed>, ParseError> {
    let options = ReadOptions { encoding: options.encoding.clone(), ..ReadOptions::default() };
    let mut rows = Vec::new();
    let mut paths = Vec::new();
    for entry in directory::list_files(root) {
        let entry = entry?;
        let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let file_rows = read_entry(&entry, &options)
            .map_err(|error| directory::create_file_error(name, error))?;
        paths.extend((!file_rows.is_empty()).then(|| name.to_owned()));
        rows.extend(file_rows);
    }
    rows.iter_mut().zip(1..).for_each(|(row, number)| row.number = number);
    let notes = vec![Note::RasaFiles { paths }];
    Ok((!rows.is_empty()).then(|| Parsed { notes, ..create_table(rows) }))
}

fn create_table(rows: Vec<Row>) -> Parsed {
    let names = vec!["text".into(), "intent".into()];
    Parsed {
        label_columns: vec![INTENT_COLUMN],
        ..Parsed::new(Some(names), rows.into_iter().map(Ok))
    }
}

/// Returns the examples in one file of a directory, which are none unless it is NLU data.
fn read_entry(entry: &DirEntry, options: &ReadOptions) -> Result<Vec<Row>, DataError> {
    let path = entry.path();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if !matches!(extension.to_str(), Some("yml" | "yaml" | "json")) {
        return Ok(Vec::new());
    }
    let source = Source::open(path, options)?;
    let rows = match source.format {
        Some(Format::Rasa) => read_yaml(source),
        Some(Format::Json)
            if memchr::memmem::find(&source.head, b"\"rasa_nlu_data\"").is_some() =>
        {
            read_json(source, options)
        }
        _ => Ok(Vec::new()),
    };
    rows.map_err(|error| error.in_file(path))
}

fn read_yaml(source: Source) -> Result<Vec<Row>, ParseError> {
    let mut bytes = Vec::new();
    source.into_strict_reader().take(limits::MAX_DECOMPRESSED_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::MAX_DECOMPRESSED_BYTES {
        return Err(ParseError::new(RasaError::TooLarge));
    }
    yaml::parse_examples(&decode_utf8(bytes)?)
}

/// Returns the text and the intent of each of `common_examples`. A file may have none.
fn read_json(source: Source, options: &ReadOptions) -> Result<Vec<Row>, ParseError> {
    let parsed = match json::read(source, options, None, SampleLimit::FILE) {
        Err(error)
            if matches!(error.kind(), DataErrorKind::Format(FormatError::UnclearSheet { .. })) =>
        {
            return Ok(Vec::new());
        }
        result => result?,
    };
    let names = parsed.names.unwrap_or_default();
    let [Some(text), Some(intent)] =
        ["text", "intent"].map(|key| names.iter().position(|name| name == key))
    else {
        return Ok(Vec::new());
    };
    parsed
        .rows
        .map(|row| row.map(|row| Row::new(row.number, [row.cell(text), row.cell(intent)])))
        .collect()
}
