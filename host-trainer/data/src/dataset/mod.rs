//! Labelled texts in memory.

mod kept_rows;
mod label_columns;
mod label_layout;
mod read;
mod weights;

use std::path::{Path, PathBuf};

use super::{Audit, ColumnNames, Note, Numbers, StarScale};
use crate::error::{DataError, DataErrorKind, ParseError};
use crate::labels::{INDICATOR_LABELS, LabelColumn};

/// Texts with one or more columns of labels. Every row has a text and was labelled, although in
/// multi-label data its set of labels may be empty.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    path: PathBuf,
    /// All texts, concatenated. `spans` has the byte range of each.
    text: String,
    spans: Vec<std::ops::Range<usize>>,
    row_numbers: Vec<u64>,
    /// Equal for rows with the same tokens.
    pub keys: Vec<u64>,
    /// Each row's group, if the user gave any.
    pub groups: Vec<Option<u32>>,
    /// A column for each task. In multi-label data, each label is a column of indicators.
    pub(crate) columns: Vec<LabelColumn>,
    pub(crate) multi_label: Option<MultiLabelSource>,
    /// Each row's weight. It is empty if the rows are unweighted.
    weights: Vec<f32>,
    /// The keys of the text columns' names.
    pub text_columns: Vec<String>,
    /// The names of the precomputed features, if any were joined.
    pub precomputed_feature_names: Vec<String>,
    /// The values of the precomputed features in each row.
    precomputed_features: Vec<Vec<f32>>,
    /// What numbers in the label columns mean.
    pub(crate) numbers: Numbers,
    /// The rating scale, if an option or a model specifies it.
    pub(crate) star_scale: Option<StarScale>,
    notes: Vec<Note>,
    audit: Audit,
}

/// Where the labels of multi-label data came from.
#[derive(Clone, Debug)]
pub(crate) struct MultiLabelSource {
    /// The names of the label columns, joined by commas.
    pub(crate) column: String,
    pub(crate) separator: Option<char>,
}

impl Dataset {
    /// Returns a copy with only the row indices `rows`, in that order.
    pub fn select(&self, rows: &[u32]) -> Self {
        let mut data = self.select_without_texts(rows);
        for &row in rows {
            let start = data.text.len();
            data.text.push_str(self.text(row as usize));
            data.spans.push(start..data.text.len());
        }
        data
    }

    fn select_without_texts(&self, rows: &[u32]) -> Self {
        Self {
            path: self.path.clone(),
            row_numbers: select_rows(&self.row_numbers, rows),
            keys: select_rows(&self.keys, rows),
            groups: select_rows(&self.groups, rows),
            weights: select_rows(&self.weights, rows),
            multi_label: self.multi_label.clone(),
            columns: self.columns.iter().map(|column| column.select(rows)).collect(),
            text_columns: self.text_columns.clone(),
            precomputed_feature_names: self.precomputed_feature_names.clone(),
            precomputed_features: select_rows(&self.precomputed_features, rows),
            numbers: self.numbers,
            star_scale: self.star_scale,
            ..Self::default()
        }
    }

    /// Returns the number of rows.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Returns whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Returns the text at index `row`.
    pub fn text(&self, row: usize) -> &str {
        &self.text[self.spans[row].clone()]
    }

    /// Returns every text, in row order.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|row| self.text(row))
    }

    /// Returns the label at index `row` in the first label column, or `None` if it is missing. For
    /// multi-label data, it returns the first of the row's [labels](Self::labels).
    pub fn label(&self, row: usize) -> Option<&str> {
        if self.is_multi_label() {
            return self.labels(row).next();
        }
        let column = self.columns.first()?;
        Some(&column.values[column.cells[row]? as usize])
    }

    /// Returns the labels at index `row`: its set of labels in multi-label data, and otherwise its
    /// label in each column that has one.
    pub fn labels(&self, row: usize) -> impl Iterator<Item = &str> {
        self.columns
            .iter()
            .filter_map(move |column| self.get_label_name(column, column.cells[row]? as usize))
    }

    /// Returns the label that the value at `index` in `column` stands for, or `None` if it stands for
    /// the absence of a label.
    pub(crate) fn get_label_name<'a>(
        &self,
        column: &'a LabelColumn,
        index: usize,
    ) -> Option<&'a str> {
        let value = column.values[index].as_str();
        if self.is_multi_label() {
            (value == INDICATOR_LABELS[1]).then_some(&column.name)
        } else {
            Some(value)
        }
    }

    /// Returns whether each row has a set of labels, rather than one label for each task.
    pub fn is_multi_label(&self) -> bool {
        self.multi_label.is_some()
    }

    /// Returns the precomputed features of `row`, or an empty slice if there are none.
    pub fn get_precomputed_features(&self, row: usize) -> &[f32] {
        self.precomputed_features.get(row).map_or(&[], Vec::as_slice)
    }

    /// Feeds every field that affects training to `hasher`.
    pub fn update_digest(&self, hasher: &mut impl sha2::Digest) {
        let labels: Vec<_> = self
            .columns
            .iter()
            .map(|column| (&column.name, &column.values, &column.cells))
            .collect();
        let scale = self.star_scale.map(|scale| scale.to_string()).unwrap_or_default();
        let numeric_mode = format!("{:?}{scale}", self.numbers);
        hasher.update(
            postcard::to_vec(&(
                &self.spans,
                &self.groups,
                labels,
                &self.precomputed_feature_names,
                &self.precomputed_features,
                numeric_mode,
            ))
            .expect("sequences of known length serialize"),
        );
        hasher.update(&self.text);
        self.weights.iter().for_each(|weight| hasher.update(weight.to_le_bytes()));
        if let Some(source) = &self.multi_label {
            hasher.update(&source.column);
        }
    }

    /// Returns the row number in the source file for the index `row`.
    pub fn row_number(&self, row: usize) -> u64 {
        self.row_numbers[row]
    }

    /// Returns the names of the source file's text and label columns.
    pub fn column_names(&self) -> ColumnNames {
        let labels = match &self.multi_label {
            Some(source) => vec![source.column.clone()],
            None => self.columns.iter().map(|column| column.name.clone()).collect(),
        };
        ColumnNames {
            text: self.text_columns.clone(),
            labels,
            is_multi_label: self.is_multi_label(),
            label_separator: self.multi_label.as_ref().and_then(|source| source.separator),
        }
    }

    /// Returns the path of the source file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns what was detected about the file and should be shown to the user.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Returns the rows that were skipped, or kept despite a data quality problem.
    pub fn audit(&self) -> &Audit {
        &self.audit
    }

    /// Creates an error of `kind` with the data set's path.
    pub(crate) fn create_error(&self, kind: impl Into<DataErrorKind>) -> DataError {
        ParseError::new(kind).in_file(&self.path)
    }

    /// Creates an error of `kind` with the data set's path and the file row number of `row`.
    pub(crate) fn create_row_error(&self, row: usize, kind: impl Into<DataErrorKind>) -> DataError {
        ParseError::in_row(self.row_numbers[row], kind).in_file(&self.path)
    }
}

/// Returns the `values` at the indices `rows`. An optional column that is empty stays empty.
fn select_rows<T: Clone>(values: &[T], rows: &[u32]) -> Vec<T> {
    if values.is_empty() {
        return Vec::new();
    }
    rows.iter().map(|&row| values[row as usize].clone()).collect()
}
