//! The plausible columns for each role, for programs that let the user confirm the choice.

use super::column::{Column, collect_indices, filter_columns, select_best_ranked};
use super::label::find_star_columns;
use super::text::{find_free_text_columns, find_text_columns};
use crate::Table;
use crate::error::ColumnRef;
use crate::profiling::cells::Content;
use crate::profiling::vocabulary as words;

/// The columns of a table of reviews that could fill each role, by index from 0, in file order.
///
/// A list with one entry is a clear choice, and a list with several is ambiguous.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnCandidates {
    /// The most plausible text columns. A comment column counts even if it has no comments.
    pub text: Vec<usize>,
    /// Every column that could be text, including titles and those in `text`.
    pub free_text: Vec<usize>,
    /// Star ratings.
    pub stars: Vec<usize>,
    /// Sentiment labels.
    pub sentiment: Vec<usize>,
    /// The date of the review.
    pub date: Vec<usize>,
}

impl ColumnCandidates {
    /// Ranks the columns of `table` by their names and first rows, with the rules of training.
    pub fn find(table: &Table) -> Self {
        let described = Column::describe_all(table);
        let columns: Vec<&Column> = described.iter().collect();
        let mut text = collect_indices(&find_text_columns(&columns, table.is_sample_complete));
        if text.is_empty() && columns.len() == 1 && !table.has_header {
            text.push(0);
        }
        let mut free_text =
            [collect_indices(&find_free_text_columns(&columns)), text.clone()].concat();
        free_text.sort_unstable();
        free_text.dedup();
        let others = filter_columns(&columns, |column| !text.contains(&column.index));
        Self {
            stars: collect_indices(&find_star_columns(&others)),
            sentiment: collect_indices(&select_best_ranked(&others, rank_sentiment)),
            date: collect_indices(&select_best_ranked(&others, rank_date)),
            text,
            free_text,
        }
    }
}

fn rank_sentiment(column: &Column) -> Option<usize> {
    let is_derived = column.name.contains_any(&[words::STATISTIC, words::SCORE]);
    let rank =
        [words::LABEL, words::SENTIMENT].iter().position(|list| column.name.contains_any(&[list]));
    rank.filter(|_| !column.name.is_prompt && !is_derived)
}

fn rank_date(column: &Column) -> Option<usize> {
    let name = &column.name;
    let has_dates = column.profile.count_cells(Content::Date) > 0;
    if name.is_reply() || name.contains_any(&[words::OTHER_EVENT, words::RESPONSE]) {
        None
    } else if name.contains_any(&[words::DATE]) && (has_dates || !name.is_prompt)
        || name.contains_any(&[words::EVENT_TIME]) && has_dates
    {
        Some(usize::from(!has_dates) * 2)
    } else if name.contains_any(&[words::TIME]) && has_dates {
        Some(1)
    } else {
        (column.content == Content::Date).then_some(3)
    }
}

impl Table {
    /// The name of each column. It is empty if the header leaves it blank or there is no header.
    pub fn column_names(&self) -> &[String] {
        &self.names
    }

    /// The column at `index` for a message: its name in quotes, or `column 3` if it has none.
    pub fn describe_column(&self, index: usize) -> String {
        self.get_column_ref(index).to_string()
    }

    pub(crate) fn get_column_ref(&self, index: usize) -> ColumnRef {
        ColumnRef { index, name: self.names[index].clone() }
    }
}
