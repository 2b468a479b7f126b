//! A column's name and content, from which its role is decided.

use crate::Table;
use crate::profiling::cells::{Content, Profile};
use crate::profiling::names::{ColumnName, is_question_code};

pub(super) struct Column {
    pub(super) index: usize,
    pub(super) name: ColumnName,
    pub(super) content: Content,
    pub(super) profile: Profile,
}

impl Column {
    /// Describes every column of `table` from its sample.
    pub(super) fn describe_all(table: &Table) -> Vec<Self> {
        (0..table.names.len()).map(|index| Self::describe(table, index)).collect()
    }

    pub(super) fn describe(table: &Table, index: usize) -> Self {
        let name = table.names[index].trim();
        // A survey tool puts the question under its code.
        let name = match table.extra_header.first() {
            Some(row) if name.is_empty() || is_question_code(name) => row.cell(index),
            _ => name,
        };
        let profile = Profile::new(table.sample.iter().map(|row| row.cell(index)));
        Self { index, name: ColumnName::parse(name), content: profile.get_content(), profile }
    }
}

/// The `columns` that satisfy `predicate`.
pub(super) fn filter_columns<'a>(
    columns: &[&'a Column],
    predicate: impl Fn(&Column) -> bool,
) -> Vec<&'a Column> {
    columns.iter().copied().filter(|column| predicate(column)).collect()
}

/// The `columns` that satisfy `predicate`, or all of them if none does.
pub(super) fn prefer_columns<'a>(
    columns: &[&'a Column],
    predicate: impl Fn(&Column) -> bool,
) -> Vec<&'a Column> {
    let preferred = filter_columns(columns, predicate);
    if preferred.is_empty() { columns.to_vec() } else { preferred }
}

/// The `columns` with the lowest rank. Those without a rank are dropped.
pub(super) fn select_best_ranked<'a, R: Ord>(
    columns: &[&'a Column],
    rank_column: impl Fn(&Column) -> Option<R>,
) -> Vec<&'a Column> {
    let best = columns.iter().filter_map(|column| rank_column(column)).min();
    filter_columns(columns, |column| best.is_some() && rank_column(column) == best)
}

pub(super) fn collect_indices(columns: &[&Column]) -> Vec<usize> {
    let mut indices: Vec<usize> = columns.iter().map(|column| column.index).collect();
    indices.sort_unstable();
    indices
}
