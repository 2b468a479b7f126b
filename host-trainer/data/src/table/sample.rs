//! The first rows of a table, which are read ahead to find its header and columns.

use crate::error::ParseError;
use std::collections::VecDeque;

const MAX_ROW_COUNT: usize = 5000;
const MAX_BYTES: usize = 4 << 20;
/// The number of rows that are read even if they exceed [`MAX_BYTES`].
const MIN_ROW_COUNT: usize = 8;
const MAX_BAD_ROW_COUNT: usize = 100;

/// How far to read ahead.
#[derive(Clone, Copy)]
pub(super) struct SampleLimit {
    row_count: usize,
    is_live: bool,
}

impl SampleLimit {
    pub(super) const FILE: Self = Self { row_count: MAX_ROW_COUNT, is_live: false };

    /// A row may span lines, so this takes half of the lines in `head`, to wait for no more.
    pub(super) fn for_live_stream(head: &[u8]) -> Self {
        let line_count = memchr::memchr_iter(b'\n', head).count();
        let row_count = (line_count / 2).max(line_count.min(20)).min(MAX_ROW_COUNT);
        Self { row_count, is_live: true }
    }
}

/// Good rows, and the errors of the bad rows among them.
pub(super) struct Sample<T> {
    pub(super) items: Vec<T>,
    pub(super) errors: VecDeque<ParseError>,
    /// Whether the input is a file, and has no more rows.
    pub(super) is_complete: bool,
}

impl<T> Sample<T> {
    /// Reads up to `limit`, and at least two good rows. Fails on a fatal error, if every row is
    /// bad, or if most rows of a file are.
    pub(super) fn read(
        input: &mut impl Iterator<Item = Result<T, ParseError>>,
        limit: SampleLimit,
        count_bytes: impl Fn(&T) -> usize,
    ) -> Result<Self, ParseError> {
        let mut sample = Self { items: Vec::new(), errors: VecDeque::new(), is_complete: false };
        let mut byte_count = 0;
        while !sample.is_full(limit, byte_count) {
            match input.next() {
                Some(Ok(item)) => {
                    byte_count += count_bytes(&item);
                    sample.items.push(item);
                }
                Some(Err(error)) if error.is_recoverable => sample.errors.push_back(error),
                Some(Err(error)) => return Err(error),
                None => {
                    sample.is_complete = !limit.is_live;
                    break;
                }
            }
        }
        let is_unreadable =
            sample.items.is_empty() || !limit.is_live && sample.errors.len() > sample.items.len();
        match sample.errors.pop_front_if(|_| is_unreadable) {
            Some(error) => Err(error.into_fatal()),
            None => Ok(sample),
        }
    }

    fn is_full(&self, limit: SampleLimit, byte_count: usize) -> bool {
        // One row past the limit shows whether a file has ended.
        let row_limit = limit.row_count + usize::from(!limit.is_live);
        self.errors.len() >= MAX_BAD_ROW_COUNT
            || self.items.len() >= 2 && self.items.len() + self.errors.len() >= row_limit
            || self.items.len() > MIN_ROW_COUNT && byte_count >= MAX_BYTES
    }
}
