//! One row of any table.

use std::borrow::Cow;
use std::io::{BufRead, Read};

use super::encoding::create_row_error;
use super::sheets::Sheets;
use crate::error::{FormatError, ParseError};
use crate::limits;
use crate::note::Note;

/// Rows as a format's reader gives them.
pub(super) type Rows = Box<dyn Iterator<Item = Result<Row, ParseError>> + Send>;

/// What a format's reader found.
pub(super) struct Parsed {
    /// The columns' names, in formats that declare them.
    pub(super) names: Option<Vec<String>>,
    pub(super) rows: Rows,
    pub(super) notes: Vec<Note>,
    pub(super) separator: Option<u8>,
    /// The label columns that the format defines.
    pub(super) label_columns: Vec<usize>,
    /// The number of columns that are known to hold something, even if the sample has fewer.
    pub(super) min_width: usize,
    pub(super) sheets: Sheets,
}

impl Parsed {
    pub(super) fn new(
        names: Option<Vec<String>>,
        rows: impl Iterator<Item = Result<Row, ParseError>> + Send + 'static,
    ) -> Self {
        Self {
            names,
            rows: Box::new(rows),
            notes: Vec::new(),
            separator: None,
            label_columns: Vec::new(),
            min_width: 0,
            sheets: Sheets::default(),
        }
    }
}

/// One table row. `text` concatenates the cells, and `ends` has the end offset of each.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// As a spreadsheet numbers it; in JSON the record, and in other text formats the line.
    pub number: u64,
    pub(super) text: String,
    pub(super) ends: Vec<usize>,
    /// The columns whose cell joins several values, such as the items of a JSON list.
    pub(super) list_columns: Vec<usize>,
    /// The columns whose JSON value is an empty list or an empty string, rather than absent or null.
    pub(super) empty_columns: Vec<usize>,
    /// A JSON record as it was written.
    pub json: Option<serde_json::Map<String, serde_json::Value>>,
}

impl Row {
    pub(super) fn new(number: u64, cells: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let mut row = Self { number, ..Self::default() };
        for cell in cells {
            row.text.push_str(cell.as_ref());
            row.ends.push(row.text.len());
        }
        row
    }

    /// Returns the cell at index `column`, or an empty string past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        let start = column
            .checked_sub(1)
            .and_then(|previous| self.ends.get(previous))
            .copied()
            .unwrap_or(0);
        self.ends.get(column).map_or("", |&end| &self.text[start..end])
    }

    /// Returns the cells in order.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.ends.len()).map(|column| self.cell(column))
    }

    /// Returns the number of cells up to the last non-blank one.
    pub(super) fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    /// Returns the cell in `column`, with several values written as a JSON array.
    pub(crate) fn get_label_cell(&self, column: usize) -> Cow<'_, str> {
        let cell = self.cell(column);
        if self.list_columns.contains(&column) {
            cell.split('\n').collect::<serde_json::Value>().to_string().into()
        } else {
            cell.into()
        }
    }

    /// Returns whether this is a JSON record whose value in `column` is absent or null.
    pub(crate) fn is_null(&self, column: usize) -> bool {
        self.json.is_some() && self.cell(column).is_empty() && !self.empty_columns.contains(&column)
    }

    /// Returns whether every cell is empty or whitespace.
    pub fn is_blank(&self) -> bool {
        // 0x1A is the DOS end-of-file marker.
        self.text.chars().all(|character| character.is_whitespace() || character == '\x1A')
    }

    /// Returns the total size of the cells in bytes, with one separator each.
    pub fn byte_count(&self) -> usize {
        self.text.len() + self.ends.len()
    }
}

/// Returns the 1-based number and the trimmed text of each non-blank line of `reader`.
pub(crate) fn read_numbered_lines(
    mut reader: impl BufRead + Send,
) -> impl Iterator<Item = Result<(u64, String), ParseError>> + Send {
    let mut number = 0;
    let mut read_line = move || loop {
        let mut line = Vec::new();
        number += 1;
        match (&mut reader).take(limits::MAX_ROW_BYTES as u64 + 1).read_until(b'\n', &mut line)? {
            0 => return Ok(None),
            byte_count if byte_count > limits::MAX_ROW_BYTES => {
                return Err(ParseError::in_row(number, FormatError::RowTooLong));
            }
            _ => {}
        }
        let line = str::from_utf8(&line)
            .map_err(|_| create_row_error(number))?
            .trim_matches(|character: char| character.is_whitespace() || character == '\x1A');
        if !line.is_empty() {
            return Ok(Some((number, line.to_owned())));
        }
    };
    std::iter::from_fn(move || read_line().transpose())
}
