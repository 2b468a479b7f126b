//! JSON lines, arrays and documents as tables.

mod annotations;
mod documents;
mod records;

use std::io::BufReader;

use annotations::Export;
use records::{Record, RecordReader};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::Source;
use super::row::{Parsed, Row};
use super::sample::{Sample, SampleLimit};
use super::sheets::Sheets;
use crate::error::{FormatError, ParseError};
use crate::note::Note;
use crate::{ReadOptions, limits};

type Object = Map<String, Value>;

/// Returns whether `head` starts as an object, or as an array of objects or of arrays.
pub(super) fn is_json(head: &[u8]) -> bool {
    matches!(
        head.trim_ascii_start(),
        [b'{', b'"' | b' ' | b'\r' | b'\n', ..]
            | [b'[', b'{' | b' ' | b'\r' | b'\n', ..]
            | [b'[', b'[', b'"' | b'0'..=b'9', ..]
    )
}

/// The columns are the keys of the first records, with nested ones written `outer.inner`.
/// `list_path` chooses among the lists of a document.
pub(super) fn read(
    source: Source,
    options: &ReadOptions,
    list_path: Option<&str>,
    limit: SampleLimit,
) -> Result<Parsed, ParseError> {
    // An array is never live, and its lines do not count its records.
    let limit =
        if source.head.trim_ascii_start().starts_with(b"[") { SampleLimit::FILE } else { limit };
    let reader = RecordReader::new(BufReader::with_capacity(1 << 16, source.into_strict_reader()));
    let mut reader = reader.map(|record| record.map(convert_spacy_pair)).fuse();
    let Sample { items: mut sample, errors, .. } =
        Sample::read(&mut reader, limit, |record: &Record| record.byte_count)?;
    let mut sheets = Sheets::default();
    if let [Record { value: Value::Object(document), .. }] = &sample[..]
        && !is_single_record(document, options)
        && let Some(values) = documents::extract_records(document, list_path, &mut sheets)?
    {
        let records = values.into_iter().zip(1..);
        sample = records.map(|(value, number)| Record { number, value, byte_count: 0 }).collect();
    }
    let objects: Vec<&Object> =
        sample.iter().filter_map(|record| record.value.as_object()).collect();
    let schema = Schema::new(&objects, options);
    // Rows that are arrays, as in pandas' `values` orient, have no keys and may have a header.
    let names = (sample.is_empty() || !objects.is_empty()).then(|| schema.names.clone());
    let mut notes = Vec::from_iter(sheets.describe("list"));
    if schema.is_truncated {
        notes.push(Note::TooManyKeys);
    }
    let mut label_columns = schema.label_columns.clone();
    if sheets.selected.as_deref() == Some(documents::RASA_EXAMPLES_PATH) {
        label_columns.extend(schema.index_by_name.get("intent"));
    }

    let mut records: Vec<_> =
        sample.into_iter().map(Ok).chain(errors.into_iter().map(Err)).collect();
    records.sort_by_key(|record| {
        record.as_ref().map_or_else(|error| error.row, |record| Some(record.number))
    });
    let rows = records.into_iter().chain(reader).map(move |record| schema.build_row(record?));
    Ok(Parsed { notes, label_columns, sheets, ..Parsed::new(names, rows) })
}

/// Returns whether the only object of a file is a row, even if it has lists such as `spans`.
fn is_single_record(object: &Object, options: &ReadOptions) -> bool {
    let text_paths = options.text.iter().chain(&options.preferred.text).map(String::as_str);
    text_paths.chain(["text"]).any(|path| resolve_path(object, path).is_some_and(Value::is_string))
        || annotations::is_label_studio_task(object)
}

/// Converts spaCy's `["Good", {"cats": {...}}]` to an object with a `text` key.
fn convert_spacy_pair(mut record: Record) -> Record {
    if let Some([text @ Value::String(_), Value::Object(annotations)]) =
        record.value.as_array_mut().map(Vec::as_mut_slice)
    {
        let text_entry = [("text".to_owned(), text.take())];
        record.value =
            text_entry.into_iter().chain(std::mem::take(annotations)).collect::<Object>().into();
    }
    record
}

/// Maps the keys of records to columns.
#[derive(Default)]
struct Schema {
    names: Vec<String>,
    index_by_name: FxHashMap<String, usize>,
    /// Columns that the user named by a path into a list, such as `messages.0.content`.
    path_columns: Vec<usize>,
    export: Option<Export>,
    /// The columns that `export` fills.
    label_columns: Vec<usize>,
    /// Whether there were more keys than [`limits::MAX_COLUMN_COUNT`].
    is_truncated: bool,
}

impl Schema {
    fn new(records: &[&Object], options: &ReadOptions) -> Self {
        let mut schema = Self { export: Export::detect(records), ..Self::default() };
        for record in records {
            visit_leaves(record, "", &mut |name, _| {
                if schema.names.len() < limits::MAX_COLUMN_COUNT {
                    schema.add_column(name);
                }
                schema.is_truncated |= schema.names.len() == limits::MAX_COLUMN_COUNT
                    && !schema.index_by_name.contains_key(name);
            });
        }
        for name in schema.export.as_ref().map(Export::get_column_names).unwrap_or_default() {
            let column = schema.add_column(&name);
            schema.label_columns.push(column);
        }
        let requested =
            [&options.text, &options.labels, &options.preferred.text, &options.preferred.labels];
        for path in requested.into_iter().flatten().chain(&options.group) {
            let has_value = |record: &&Object| {
                resolve_path(record, path).is_some_and(|value| !value.is_object())
            };
            if !schema.index_by_name.contains_key(path) && records.iter().any(has_value) {
                let column = schema.add_column(path);
                schema.path_columns.push(column);
            }
        }
        schema
    }

    /// Returns the index of the column `name`, which is added if it is new.
    fn add_column(&mut self, name: &str) -> usize {
        self.index_by_name.get(name).copied().unwrap_or_else(|| {
            self.index_by_name.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    fn build_row(&self, record: Record) -> Result<Row, ParseError> {
        let (cells, json) = match record.value {
            Value::Object(object) => (self.get_cells(&object), Some(object)),
            Value::Array(items) if self.names.is_empty() => {
                (items.iter().map(Cell::from_value).collect(), None)
            }
            _ => {
                return Err(ParseError::recoverable(record.number, FormatError::MixedJsonRecords));
            }
        };
        let find_columns =
            |shape| (0..cells.len()).filter(|&column| cells[column].shape == shape).collect();
        Ok(Row {
            json,
            list_columns: find_columns(Shape::List),
            empty_columns: find_columns(Shape::Empty),
            ..Row::new(record.number, cells.iter().map(|cell| &cell.text))
        })
    }

    fn get_cells(&self, record: &Object) -> Vec<Cell> {
        let mut cells = vec![Cell::default(); self.names.len()];
        // The name of a key that is not in the sample goes past the last column, for a CSV writer to see.
        let mut unknown_key = None;
        visit_leaves(record, "", &mut |name, value| match self.index_by_name.get(name) {
            Some(&column) => cells[column] = Cell::from_value(value),
            None => unknown_key = Some(Cell { text: name.to_owned(), shape: Shape::Other }),
        });
        for &column in &self.path_columns {
            cells[column] =
                resolve_path(record, &self.names[column]).map(Cell::from_value).unwrap_or_default();
        }
        if let Some(export) = &self.export {
            for (index, &column) in self.label_columns.iter().enumerate() {
                cells[column] = Cell::from_value(&export.get_labels(record, index).into());
            }
        }
        cells.extend(unknown_key);
        cells
    }
}

#[derive(Clone, Default)]
struct Cell {
    text: String,
    shape: Shape,
}

/// What the text of a cell does not show about its JSON value.
#[derive(Clone, Copy, Default, PartialEq)]
enum Shape {
    /// A list of several items.
    List,
    /// An empty list or an empty string.
    Empty,
    #[default]
    Other,
}

impl Cell {
    fn from_value(value: &Value) -> Self {
        let shape = match value {
            Value::Array(items) if items.len() > 1 => Shape::List,
            Value::Array(items) if items.is_empty() => Shape::Empty,
            Value::String(text) if text.is_empty() => Shape::Empty,
            _ => Shape::Other,
        };
        Self { text: format_cell(value), shape }
    }
}

/// Calls `visit` with the path of each value that is not an object.
fn visit_leaves(object: &Object, prefix: &str, visit: &mut impl FnMut(&str, &Value)) {
    for (key, value) in object {
        match value {
            Value::Object(inner) => visit_leaves(inner, &format!("{prefix}{key}."), visit),
            _ if prefix.is_empty() => visit(key, value),
            _ => visit(&format!("{prefix}{key}"), value),
        }
    }
}

/// Follows a path of keys and list indices, written `a.0.b` or `a[0].b`.
fn resolve_path<'a>(object: &'a Object, path: &str) -> Option<&'a Value> {
    let mut segments = path.split(['.', '[', ']']).filter(|segment| !segment.is_empty());
    let first = object.get(segments.next()?)?;
    segments.try_fold(first, |value, segment| match value {
        Value::Array(items) => items.get(segment.parse::<usize>().ok()?),
        _ => value.get(segment),
    })
}

/// Formats a value as a cell. The items of a list go on separate lines.
fn format_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(format_cell).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}
