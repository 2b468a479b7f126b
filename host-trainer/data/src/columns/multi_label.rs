//! Finds the columns that could hold the labels of multi-label data.

use super::column::{Column, collect_indices, filter_columns};
use crate::label_lists::{BAR, MIN_INDICATOR_FRACTION, compute_indicator_fraction, split_labels};
use crate::profiling::cells::{Content, Profile};
use crate::profiling::names::LABEL_NOUNS;
use crate::profiling::vocabulary as words;
use crate::{Numbers, ReadOptions, Table};

/// The columns whose cells are lists of labels, and those whose cells are 0/1 indicators.
pub(super) struct MultiLabelCandidates<'a> {
    pub(super) lists: Vec<&'a Column>,
    /// Empty unless the data is known to be multi-label.
    indicators: Vec<&'a Column>,
    /// The columns that are called a label, whatever their cells.
    named: Vec<&'a Column>,
}

impl<'a> MultiLabelCandidates<'a> {
    /// Classifies `columns` by their cells in the sample of `table`.
    pub(super) fn find(table: &Table, columns: &[&'a Column], options: &ReadOptions) -> Self {
        let columns = filter_columns(columns, |column| !column.name.is_identifier());
        let separator =
            options.label_separator.or(options.preferred.label_separator).unwrap_or(BAR);
        let is_indicator = |column: &Column| {
            let cells = table.sample.iter().map(|row| (row.cell(column.index), 1));
            options.resolve_multi_label() == Some(true)
                && compute_indicator_fraction(cells) > MIN_INDICATOR_FRACTION
        };
        Self {
            lists: filter_columns(&columns, |column| has_label_lists(table, column, separator)),
            indicators: filter_columns(&columns, is_indicator),
            named: filter_columns(&columns, |column| column.name.contains_any(&[words::LABEL])),
        }
    }

    /// Returns the label columns, or `None` to leave the choice to the rules for single labels.
    pub(super) fn choose(&self, options: &ReadOptions) -> Option<Vec<usize>> {
        let named_lists = filter_columns(&self.lists, |column| {
            column.name.contains_any(&LABEL_NOUNS) || column.name.contains_any(&[words::LABEL_LIST])
        });
        let columns = match (options.resolve_multi_label(), &named_lists[..], &self.named[..]) {
            _ if options.numbers == Numbers::Stars => return None,
            (_, [list], [named]) if list.index == named.index => &named_lists,
            (Some(true), [_], _) => &named_lists,
            (Some(true), ..) if self.indicators.len() > 1 => &self.indicators,
            (Some(true), _, []) if self.lists.len() == 1 => &self.lists,
            _ => return None,
        };
        Some(collect_indices(columns))
    }
}

/// Returns whether some cells of `column` have several items, and the items recur as labels do.
fn has_label_lists(table: &Table, column: &Column, separator: char) -> bool {
    let cells = || table.sample.iter().map(|row| row.get_label_cell(column.index));
    if !cells().any(|cell| cell.contains([separator, '['])) {
        return false;
    }
    let lists: Vec<Vec<String>> =
        cells().map(|cell| split_labels(&cell, Some(separator))).collect();
    let items = Profile::new(lists.iter().flatten().map(String::as_str));
    lists.iter().any(|list| list.len() > 1)
        && (items.is_categorical() || column.name.contains_any(&[words::LABEL]))
        && items.get_content() != Content::Json
}
