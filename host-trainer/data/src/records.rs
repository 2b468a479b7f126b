//! A table's texts with the cells beside them, for programs that keep more than a label.

use super::table::Row;
use super::{Columns, ReadOptions, Table};
use crate::error::Result;

/// An iterator over a table's rows, without blank rows and repeated headers.
pub struct Records {
    table: Table,
    columns: Columns,
}

/// One row of [`Records`].
pub struct Record {
    /// The joined text columns, which may be empty.
    pub text: String,
    row: Row,
}

impl Records {
    /// Finds the text columns as training does.
    pub fn new(mut table: Table, options: &ReadOptions) -> Result<Self> {
        Ok(Self { columns: Columns::find(&mut table, options, false)?, table })
    }

    /// Reads the text from `text_columns`, by index from 0, joined. The list may be empty.
    pub fn with_text_columns(table: Table, text_columns: Vec<usize>) -> Self {
        Self { table, columns: Columns { text: text_columns, ..Columns::default() } }
    }

    /// Every column's name, which is empty if the table has no header.
    pub fn names(&self) -> &[String] {
        &self.table.names
    }
}

impl Iterator for Records {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.table.next_row().transpose()? {
                Ok(row) if row.is_blank() || self.columns.is_header(&row, &self.table) => {}
                Ok(row) => {
                    let mut text = String::new();
                    self.columns.append_text(&row, &mut text);
                    return Some(Ok(Record { text, row }));
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl Record {
    /// Returns the row number in the file.
    pub fn number(&self) -> u64 {
        self.row.number
    }

    /// Returns the total size of the cells in bytes, with one separator each.
    pub fn byte_count(&self) -> usize {
        self.row.byte_count()
    }

    /// Returns the trimmed cell at index `column`, with no HTML decoded.
    pub fn get_raw_cell(&self, column: usize) -> &str {
        self.row.cell(column).trim()
    }

    /// Returns the trimmed cell at index `column`, or `None` if it is a missing value.
    pub fn cell(&self, column: usize) -> Option<&str> {
        Some(self.get_raw_cell(column)).filter(|cell| !super::is_missing(cell))
    }
}
