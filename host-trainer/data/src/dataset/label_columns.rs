//! Converts the cells of the label columns to a column for each task.

use super::label_layout::LabelLayout;
use super::{Dataset, MultiLabelSource};
use crate::error::{LabelError, Result};
use crate::label_keys::{compare_label_keys, normalize_label};
use crate::label_lists::{parse_indicator, split_labels};
use crate::labels::{LabelColumn, Spellings};
use crate::limits;
use crate::missing::{is_missing, is_placeholder};
use crate::note::Note;
use crate::options::ReadOptions;

/// The maximum number of notes about the labels of one column.
const MAX_LABEL_NOTES: usize = 20;

/// The labels of one row of multi-label data, or `None` if the row was not labelled.
pub(super) type LabelSet = Option<Vec<String>>;

impl Dataset {
    /// Sets the tasks' columns from the cells of the label `columns`, which are called `names`.
    pub(super) fn set_labels(
        &mut self,
        names: &[String],
        columns: Vec<Spellings>,
        options: &ReadOptions,
    ) -> Result<()> {
        let separator = match self.resolve_label_layout(&columns, options)? {
            LabelLayout::Single => {
                self.check_named_labels(&columns, options)?;
                for (name, spellings) in names.iter().zip(columns) {
                    let column = self.merge_spellings(name, spellings, options);
                    self.columns.push(column);
                }
                return Ok(());
            }
            LabelLayout::IndicatorColumns => {
                self.set_indicator_columns(names, &columns, options)?;
                None
            }
            LabelLayout::IndicatorVectors => {
                self.set_label_sets(&collect_sets(&columns, options, list_set_positions), options)?;
                None
            }
            LabelLayout::Lists(separator) => {
                let sets = collect_sets(&columns, options, |cell| split_labels(cell, separator));
                self.set_label_sets(&sets, options)?;
                separator
            }
        };
        if self.columns.is_empty() {
            return Err(self.create_error(LabelError::NoLabels));
        }
        let is_inferred = options.resolve_multi_label().is_none();
        self.notes.push(Note::MultiLabel {
            label_count: self.columns.len(),
            separator,
            is_inferred,
        });
        self.multi_label = Some(MultiLabelSource { column: names.join(","), separator });
        Ok(())
    }

    pub(super) fn merge_spellings(
        &mut self,
        name: &str,
        spellings: Spellings,
        options: &ReadOptions,
    ) -> LabelColumn {
        let (column, notes) = spellings.merge(name, options);
        self.notes.extend(notes.into_iter().take(MAX_LABEL_NOTES));
        column
    }

    /// Creates an indicator column for each label in `sets`, which has an entry for each row.
    pub(super) fn set_label_sets(
        &mut self,
        sets: &[LabelSet],
        options: &ReadOptions,
    ) -> Result<()> {
        let mut items = Spellings::default();
        sets.iter().flatten().flatten().for_each(|label| items.push(label));
        self.check_named_labels(std::slice::from_ref(&items), options)?;
        let items = self.merge_spellings("", items, options);
        self.check_label_count(items.values.len())?;
        let create_column = |label: &String| {
            LabelColumn::from_indicators(label, sets.iter().map(|set| set.as_ref().map(|_| false)))
        };
        self.columns = items.values.iter().map(create_column).collect();
        let item_rows =
            sets.iter().enumerate().flat_map(|(row, set)| set.iter().flatten().map(move |_| row));
        for (row, label) in item_rows.zip(items.cells) {
            if let Some(label) = label {
                self.columns[label as usize].cells[row] = Some(1);
            }
        }
        Ok(())
    }

    /// Creates a label for each of `columns`, in sorted order. A blank cell is a missing value,
    /// unless no cell says that a label is absent.
    fn set_indicator_columns(
        &mut self,
        names: &[String],
        columns: &[Spellings],
        options: &ReadOptions,
    ) -> Result<()> {
        self.check_label_count(columns.len())?;
        let labels = strip_common_parent(names);
        let mut spellings = Spellings::default();
        labels.iter().for_each(|label| spellings.push(label));
        self.check_named_labels(&[spellings], options)?;
        let has_negatives = columns
            .iter()
            .flat_map(Spellings::list_distinct)
            .any(|cell| parse_indicator(cell) == Some(false));
        let blank = (!has_negatives).then_some(false);
        for (label, column) in labels.into_iter().zip(columns) {
            if contains_label(&options.drop_labels, label) {
                continue;
            }
            let parse_cell = |cell: &str| match parse_indicator(cell) {
                None if cell.trim().is_empty() => Ok(blank),
                None if !is_placeholder(cell.trim()) => {
                    let error =
                        LabelError::InvalidIndicator { value: cell.into(), column: label.into() };
                    Err(self.create_row_error(column.find_first_row(cell), error))
                }
                indicator => Ok(indicator),
            };
            let values: Vec<Option<bool>> =
                column.list_distinct().into_iter().map(parse_cell).collect::<Result<_>>()?;
            let indicators =
                column.iter_indices().map(|index| index.map_or(blank, |index| values[index]));
            self.columns.push(LabelColumn::from_indicators(label, indicators));
        }
        self.columns.sort_by(|left, right| {
            compare_label_keys(&normalize_label(&left.name), &normalize_label(&right.name))
        });
        Ok(())
    }

    fn check_label_count(&self, label_count: usize) -> Result<()> {
        if label_count > limits::MAX_TASK_COUNT {
            return Err(self.create_error(LabelError::TooManyLabels { label_count }));
        }
        Ok(())
    }

    /// Fails if the `options` of a training set keep or drop a label that is not among `labels`, or
    /// do both to one label. Other files are read with those options, and may lack such a label.
    fn check_named_labels(&self, labels: &[Spellings], options: &ReadOptions) -> Result<()> {
        if !options.is_for_training() {
            return Ok(());
        }
        let is_absent = |label: &&String| !labels.iter().any(|column| column.contains(label));
        let is_dropped = |label: &&String| contains_label(&options.drop_labels, label);
        let error = if let Some(label) = options.keep_labels.iter().find(is_absent).cloned() {
            LabelError::UnknownKeptLabel { label }
        } else if let Some(label) = options.drop_labels.iter().find(is_absent).cloned() {
            LabelError::UnknownDroppedLabel { label }
        } else if let Some(label) = options.keep_labels.iter().find(is_dropped).cloned() {
            LabelError::KeptAndDropped { label }
        } else {
            return Ok(());
        };
        Err(self.create_error(error))
    }
}

fn contains_label(labels: &[String], label: &str) -> bool {
    labels.iter().any(|other| normalize_label(other) == normalize_label(label))
}

/// Returns the union of the labels that `split` finds in each row's cells of `columns`. A row is
/// unlabelled if each of its cells is null, or is a missing value such as `n/a`.
fn collect_sets(
    columns: &[Spellings],
    options: &ReadOptions,
    split: impl Fn(&str) -> Vec<String>,
) -> Vec<LabelSet> {
    let parse_cell = |cell: &str| {
        let is_unlabelled = is_missing(cell)
            && !cell.trim().is_empty()
            && !contains_label(&options.keep_labels, cell);
        (!is_unlabelled).then(|| split(cell))
    };
    let mut sets: Vec<LabelSet> = vec![None; columns[0].iter_indices().count()];
    for column in columns {
        let distinct: Vec<LabelSet> = column.list_distinct().into_iter().map(parse_cell).collect();
        for (set, index) in sets.iter_mut().zip(column.iter_indices()) {
            if let Some(labels) = index.and_then(|index| distinct[index].as_ref()) {
                set.get_or_insert_default().extend_from_slice(labels);
            }
        }
    }
    sets
}

/// Returns the positions, from 0, at which the indicator vector in `cell` is set.
fn list_set_positions(cell: &str) -> Vec<String> {
    let items = split_labels(cell, None).into_iter().enumerate();
    items
        .filter(|(_, item)| parse_indicator(item) == Some(true))
        .map(|(position, _)| position.to_string())
        .collect()
}

/// Removes the path that all `names` share, as `cats.` in the keys of a JSON object.
fn strip_common_parent(names: &[String]) -> Vec<&str> {
    let parent = &names[0][..names[0].rfind('.').map_or(0, |offset| offset + 1)];
    let children =
        names.iter().map(|name| name.strip_prefix(parent).filter(|child| !child.is_empty()));
    children.collect::<Option<_>>().unwrap_or_else(|| names.iter().map(String::as_str).collect())
}
