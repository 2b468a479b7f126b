//! Splits delimited text into records, a line at a time, so that the lines after a stray quote
//! can be read again.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use memchr::{memchr2, memmem};

use super::cells::CellParser;
use super::dialect::Dialect;
use super::stray_quotes::{QuotedSpan, RowModel};
use crate::error::{FormatError, ParseError};
use crate::limits;
use crate::table::encoding::create_row_error;
use crate::table::row::Row;

/// Reads records, and continues at the next line after one with a stray quote.
pub(super) struct RecordReader<R> {
    input: R,
    /// Lines that a stray quote had enclosed, to be read before `input`.
    unread: VecDeque<u8>,
    is_after_return: bool,
    has_unclosed_quote: bool,
    row_number: u64,
    /// The current record as it was written.
    raw: Vec<u8>,
    parser: CellParser,
    model: RowModel,
}

impl<R: BufRead> RecordReader<R> {
    pub(super) fn new(input: R, dialect: Dialect) -> Self {
        Self {
            input,
            unread: VecDeque::new(),
            is_after_return: false,
            has_unclosed_quote: false,
            row_number: 0,
            raw: Vec::new(),
            parser: CellParser::new(dialect),
            model: RowModel::new(dialect),
        }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.parser.cell_count
    }

    /// Returns whether the input has ended inside a quoted cell.
    pub(super) fn has_unclosed_quote(&self) -> bool {
        self.has_unclosed_quote
    }

    pub(super) fn read_row(&mut self) -> Result<Option<Row>, ParseError> {
        if !self.read_record()? {
            return Ok(None);
        }
        // Separators and quotes are ASCII, so cells are valid if the raw record is.
        let is_valid = encoding_rs::Encoding::utf8_valid_up_to(&self.raw) == self.raw.len();
        let text =
            str::from_utf8(&self.parser.bytes[..self.parser.byte_count]).ok().filter(|_| is_valid);
        Ok(Some(Row {
            number: self.row_number,
            text: text.ok_or_else(|| create_row_error(self.row_number))?.into(),
            ends: self.parser.ends[..self.parser.cell_count].to_vec(),
            ..Row::default()
        }))
    }

    /// Parses the next record. Returns false at the end of the input.
    pub(super) fn read_record(&mut self) -> Result<bool, ParseError> {
        self.parser.clear();
        if !self.read_first_line()? {
            return Ok(false);
        }
        if self.raw.len() > limits::MAX_ROW_BYTES {
            return Err(ParseError::in_row(self.row_number, FormatError::RowTooLong));
        }
        if !self.parser.parse_line(&self.raw) {
            let first_line_length = self.raw.len();
            if let Some(error) = self.read_continuation()? {
                self.unread_from(first_line_length);
                return Err(ParseError::recoverable(self.row_number, error));
            }
        }
        if self.parser.cell_count > limits::MAX_COLUMN_COUNT {
            return Err(ParseError::in_row(self.row_number, FormatError::TooManyColumns));
        }
        self.model.observe_row(self.parser.cells());
        Ok(true)
    }

    /// Reads the next line that is not empty into `raw`. A spreadsheet counts empty lines as rows.
    fn read_first_line(&mut self) -> io::Result<bool> {
        loop {
            self.raw.clear();
            let is_after_return = self.is_after_return;
            if !self.append_line()? {
                return Ok(false);
            }
            self.row_number += u64::from(!(is_after_return && self.raw == b"\n"));
            // Joined files have a byte-order mark on each header.
            if self.raw.starts_with(b"\xEF\xBB\xBF") {
                self.raw.drain(..3);
            }
            if self.raw.len() > 1 {
                return Ok(true);
            }
        }
    }

    /// Reads the rest of a record whose first line ends inside a quoted cell. Returns an error
    /// if that quote is stray.
    fn read_continuation(&mut self) -> io::Result<Option<FormatError>> {
        let mut span = QuotedSpan::new(self.parser.cell_count);
        self.model.score_opening_line(&mut span, &self.raw);
        loop {
            let line_start = self.raw.len();
            if !self.append_line()? {
                self.has_unclosed_quote = true;
                return Ok(Some(FormatError::StrayQuote));
            }
            if self.raw.len() > limits::MAX_ROW_BYTES {
                return Ok(Some(FormatError::UnclosedQuoteTooLong));
            }
            let line = &self.raw[line_start..];
            let is_closed = self.parser.parse_line(line);
            if is_closed {
                self.model.remember_values(self.parser.cells().enumerate().skip(span.column + 1));
            }
            self.model.score_line(&mut span, line, is_closed);
            let is_misquoted =
                |cell: &[u8]| memchr2(b'\n', b'\r', cell).is_some() && !self.is_quoted_in_raw(cell);
            if self.model.is_stray(&span, is_closed)
                || is_closed && self.parser.cells().any(is_misquoted)
            {
                return Ok(Some(FormatError::StrayQuote));
            }
            if is_closed {
                self.model.has_multiline_cells = true;
                return Ok(None);
            }
        }
    }

    /// Appends the bytes up to the next CR or LF to `raw`, and stops early past the row limit. The
    /// last line gets a terminator if it has none. Returns false at the end of the input.
    fn append_line(&mut self) -> io::Result<bool> {
        let start = self.raw.len();
        let mut input = (&mut self.unread).chain(&mut self.input);
        while self.raw.len() <= limits::MAX_ROW_BYTES {
            let bytes = input.fill_buf()?;
            if bytes.is_empty() {
                if self.raw.len() == start {
                    return Ok(false);
                }
                self.raw.push(b'\n');
                break;
            }
            let terminator = memchr2(b'\n', b'\r', bytes);
            let length = terminator.map_or(bytes.len(), |offset| offset + 1);
            self.raw.extend_from_slice(&bytes[..length]);
            input.consume(length);
            if terminator.is_some() {
                break;
            }
        }
        self.is_after_return = self.raw.ends_with(b"\r");
        Ok(true)
    }

    /// Returns the bytes of `raw` from `offset` to the input.
    fn unread_from(&mut self, offset: usize) {
        self.raw.drain(offset..).rev().for_each(|byte| self.unread.push_front(byte));
        self.is_after_return = self.raw.ends_with(b"\r");
    }

    /// Returns whether each cell of the record was written either verbatim or correctly quoted.
    pub(super) fn is_well_quoted(&self) -> bool {
        !self.raw.contains(&b'"')
            || self
                .parser
                .cells()
                .all(|cell| self.is_quoted_in_raw(cell) || memmem::find(&self.raw, cell).is_some())
    }

    fn is_quoted_in_raw(&self, cell: &[u8]) -> bool {
        let parts: Vec<&[u8]> = cell.split(|&byte| byte == b'"').collect();
        let quoted_cell = [b"\"", parts.join(b"\"\"".as_slice()).as_slice(), b"\""].concat();
        memmem::find(&self.raw, &quoted_cell).is_some()
    }
}
