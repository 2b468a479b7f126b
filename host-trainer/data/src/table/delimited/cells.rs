//! Splits the lines of one record into cells.

use csv_core::{ReadRecordResult, Reader};

use super::dialect::Dialect;
use crate::limits;

/// The csv crate's parser with its output buffers. It is used without that crate's reader, since
/// only the raw bytes show what the parser has accepted leniently.
pub(super) struct CellParser {
    parser: Reader,
    pub(super) bytes: Vec<u8>,
    pub(super) byte_count: usize,
    pub(super) ends: Vec<usize>,
    pub(super) cell_count: usize,
}

impl CellParser {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self {
            parser: dialect.build_parser(),
            bytes: vec![0; 4096],
            byte_count: 0,
            ends: vec![0; limits::MAX_COLUMN_COUNT + 1],
            cell_count: 0,
        }
    }

    /// Discards the current record, finished or not.
    pub(super) fn clear(&mut self) {
        self.parser.reset();
        self.byte_count = 0;
        self.cell_count = 0;
    }

    /// Parses one line with its terminator. Returns false if the line ends inside a quoted cell.
    pub(super) fn parse_line(&mut self, mut line: &[u8]) -> bool {
        loop {
            let output = &mut self.bytes[self.byte_count..];
            let (result, input_length, byte_count, cell_count) =
                self.parser.read_record(line, output, &mut self.ends[self.cell_count..]);
            line = &line[input_length..];
            self.byte_count += byte_count;
            self.cell_count += cell_count;
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(self.bytes.len() * 2, 0),
                ReadRecordResult::InputEmpty => return false,
                _ => return true,
            }
        }
    }

    pub(super) fn cells(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        (0..self.cell_count).map(|index| {
            let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
            &self.bytes[start..self.ends[index]]
        })
    }
}
