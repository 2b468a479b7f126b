//! Tells a quoted cell with line breaks from rows that a stray quote has enclosed.
//!
//! Both can be valid CSV: a stray quote at the start of one cell is closed by a `12"` at the end
//! of a later one. The difference is that the enclosed lines look like the table's other rows.

use std::hash::Hasher;

use rustc_hash::{FxHashSet, FxHasher};

use super::cells::CellParser;
use super::dialect::Dialect;

/// Longer cells are text, and are not expected to recur.
const MAX_VALUE_BYTES: usize = 40;
const MAX_VALUE_COUNT: usize = 1 << 16;
/// Values are remembered from this many first rows, then from one row in [`SAMPLING_INTERVAL`].
const DENSE_ROW_COUNT: u64 = 256;
const SAMPLING_INTERVAL: u64 = 31;
/// A quote is stray once it encloses this many lines with a known value...
const MIN_MATCHING_LINES: usize = 2;
/// ...or this many with only the table's width.
const MIN_ALIGNED_LINES: usize = 8;
/// Before this many rows, too few values are known to require a match.
const MIN_KNOWN_ROWS: u64 = 10;
/// A table of one column has no width to go by. There a quote is stray if it follows this many
/// rows of one line each, and no longer ones...
const MIN_SINGLE_LINE_ROWS: u64 = 5;
/// ...and encloses this many lines.
const MIN_SINGLE_COLUMN_LINES: usize = 20;
/// Multiplies the minimum matching and aligned lines once a file has shown a real multi-line cell.
const MULTILINE_FACTOR: usize = 3;

/// Counts over the non-blank lines of one quoted cell.
#[derive(Default)]
pub(super) struct QuotedSpan {
    /// The column in which the quote opened.
    pub(super) column: usize,
    line_count: usize,
    /// Lines that would be rows of the table's width.
    aligned_count: usize,
    /// Aligned lines that also enclose a value known from the same column.
    matching_count: usize,
}

impl QuotedSpan {
    pub(super) fn new(column: usize) -> Self {
        Self { column, ..Self::default() }
    }
}

/// What the rows so far look like.
pub(super) struct RowModel {
    pub(super) has_multiline_cells: bool,
    separator: Option<u8>,
    row_count: u64,
    /// The majority width of rows with several cells, by Boyer-Moore voting.
    width: usize,
    width_votes: usize,
    value_hashes: FxHashSet<u64>,
    parser: CellParser,
}

impl RowModel {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self {
            has_multiline_cells: false,
            separator: dialect.separator,
            row_count: 0,
            width: 0,
            width_votes: 0,
            value_hashes: FxHashSet::default(),
            parser: CellParser::new(dialect),
        }
    }

    pub(super) fn observe_row<'a>(&mut self, cells: impl ExactSizeIterator<Item = &'a [u8]>) {
        self.row_count += 1;
        match cells.len() {
            0 | 1 => return,
            width if width == self.width => self.width_votes += 1,
            width if self.width_votes <= 1 => (self.width, self.width_votes) = (width, 1),
            _ => self.width_votes -= 1,
        }
        if self.row_count <= DENSE_ROW_COUNT || self.row_count.is_multiple_of(SAMPLING_INTERVAL) {
            self.remember_values(cells.enumerate());
        }
    }

    /// Takes pairs of a column index and a cell.
    pub(super) fn remember_values<'a>(&mut self, cells: impl Iterator<Item = (usize, &'a [u8])>) {
        let capacity = MAX_VALUE_COUNT.saturating_sub(self.value_hashes.len());
        self.value_hashes
            .extend(cells.filter_map(|(column, cell)| hash_value(column, cell)).take(capacity));
    }

    /// Scores the line that ends inside the quoted cell, as if the opening quote were absent.
    pub(super) fn score_opening_line(&mut self, span: &mut QuotedSpan, line: &[u8]) {
        // Quotes inside the cell are doubled, so the opening quote ends the last run of odd length.
        let mut runs = line.chunk_by(|left, right| (*left == b'"') == (*right == b'"')).rev();
        let mut offset = line.len();
        runs.any(|run| {
            offset -= run.len();
            run[0] == b'"' && run.len() % 2 == 1
        });
        self.score_line(span, &[&line[..offset], b"_", &line[offset..]].concat(), false);
    }

    /// Scores `line` as a row of its own. `is_closing` is whether it ends the record.
    pub(super) fn score_line(&mut self, span: &mut QuotedSpan, line: &[u8], is_closing: bool) {
        if line.trim_ascii().is_empty() {
            return;
        }
        span.line_count += 1;
        if self.separator.is_none_or(|separator| !line.contains(&separator)) {
            return;
        }
        self.parser.clear();
        if !self.parser.parse_line(line) || self.parser.cells().len() != self.width {
            return;
        }
        // Cells outside the quotes belong to the record under either reading, and prove nothing.
        let is_enclosed = |column: usize| {
            column < span.column && span.line_count > 1 || column > span.column && !is_closing
        };
        let is_known = |(column, cell)| {
            is_enclosed(column)
                && hash_value(column, cell).is_some_and(|hash| self.value_hashes.contains(&hash))
        };
        let is_matching = self.parser.cells().enumerate().any(is_known);
        // In prose, a space follows a comma or a semicolon, or the line ends, as in "Dear Sir,".
        let is_prose = self
            .parser
            .cells()
            .skip(1)
            .any(|cell| cell.starts_with(b" ") || cell.is_empty() && self.width == 2);
        span.matching_count += usize::from(is_matching);
        span.aligned_count +=
            usize::from(is_matching || !is_prose || is_closing && span.matching_count > 0);
    }

    /// Returns whether the lines scored so far are rows, rather than the text of one cell.
    pub(super) fn is_stray(&self, span: &QuotedSpan, is_closed: bool) -> bool {
        if self.separator.is_none() {
            return !self.has_multiline_cells
                && self.row_count >= MIN_SINGLE_LINE_ROWS
                && span.line_count >= MIN_SINGLE_COLUMN_LINES;
        }
        let factor = if self.has_multiline_cells { MULTILINE_FACTOR } else { 1 };
        let is_mostly_aligned = span.aligned_count * 4 >= span.line_count * 3;
        let is_fully_aligned = is_closed && span.aligned_count == span.line_count;
        is_fully_aligned
            && (span.matching_count >= factor
                || self.row_count < MIN_KNOWN_ROWS && !self.has_multiline_cells)
            || is_mostly_aligned && span.matching_count >= MIN_MATCHING_LINES * factor
            || is_mostly_aligned && span.aligned_count >= MIN_ALIGNED_LINES * factor
    }
}

/// Hashes a short cell with its column. All digits hash alike, so that ids and dates match.
fn hash_value(column: usize, cell: &[u8]) -> Option<u64> {
    if cell.is_empty() || cell.len() > MAX_VALUE_BYTES {
        return None;
    }
    let mut hasher = FxHasher::with_seed(column + 1);
    cell.iter().for_each(|&byte| hasher.write_u8(if byte.is_ascii_digit() { b'0' } else { byte }));
    Some(hasher.finish())
}
