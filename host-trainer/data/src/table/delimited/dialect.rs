//! The separator and the quoting of delimited text.

use csv_core::{Reader, ReaderBuilder};

/// How cells are written.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// `None` for a table of one column.
    pub(super) separator: Option<u8>,
    pub(super) is_quoted: bool,
}

impl Dialect {
    pub(super) fn build_parser(self) -> Reader {
        // With no separator, any 0xFF fails the row as invalid UTF-8 anyway.
        ReaderBuilder::new()
            .delimiter(self.separator.unwrap_or(0xFF))
            .quoting(self.is_quoted)
            .build()
    }
}
