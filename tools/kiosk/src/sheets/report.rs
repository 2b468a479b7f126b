//! Accounts for every row of an import.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::locale::{Message, message};

/// Row numbers that a report lists for each outcome.
const MAX_LISTED_ROWS: usize = 10;

/// The result of importing a row. Each row has exactly one outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Added,
    Updated,
    AlreadyStored,
    Deleted,
    Expired,
    Empty,
    TooLong,
    Unreadable,
}

/// A cell that was left out of a review because it could not be parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum IgnoredCell {
    Date,
    Stars,
    Label,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct RowList {
    count: usize,
    /// The first [`MAX_LISTED_ROWS`] row numbers.
    row_numbers: Vec<u64>,
}

impl RowList {
    fn push(&mut self, row_number: u64) {
        self.count += 1;
        if self.row_numbers.len() < MAX_LISTED_ROWS {
            self.row_numbers.push(row_number);
        }
    }
}

/// The outcomes of an import's rows. A report is stored with its import and outlives deletions, so
/// it holds no text from the file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Report {
    row_count: usize,
    outcomes: BTreeMap<Outcome, RowList>,
    ignored_cells: BTreeMap<IgnoredCell, RowList>,
}

impl Report {
    pub(super) fn record_outcome(&mut self, outcome: Outcome, row_number: u64) {
        self.row_count += 1;
        self.outcomes.entry(outcome).or_default().push(row_number);
    }

    pub(super) fn record_ignored_cell(&mut self, cell: IgnoredCell, row_number: u64) {
        self.ignored_cells.entry(cell).or_default().push(row_number);
    }

    fn count_rows(&self, outcome: Outcome) -> usize {
        self.outcomes.get(&outcome).map_or(0, |rows| rows.count)
    }

    /// Returns the counts in one line.
    pub(crate) fn summarize(&self) -> Message {
        let added_count = self.count_rows(Outcome::Added);
        let updated_count = self.count_rows(Outcome::Updated);
        let stored_count = self.count_rows(Outcome::AlreadyStored);
        let skipped_count = self.row_count - added_count - updated_count - stored_count;
        let other_counts = [
            ("summary-updated", updated_count),
            ("summary-already-stored", stored_count),
            ("summary-skipped", skipped_count),
        ];
        std::iter::once(("summary-added", added_count))
            .chain(other_counts.into_iter().filter(|&(_, count)| count > 0))
            .map(|(id, count)| message!(id, count = count))
            .collect()
    }
}
