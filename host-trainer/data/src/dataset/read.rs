//! Builds a data set from a table or from examples.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Dataset, MultiLabelSource, select_rows};
use crate::error::{ColumnError, FormatError, LabelError, Result};
use crate::label_keys::{get_value_key, normalize_label};
use crate::labels::{LabelColumn, Spellings};
use crate::note::Note;
use crate::numbers::parse_number;
use crate::precomputed::PrecomputedFeatures;
use crate::split::compute_text_key;
use crate::stars::POLARITIES;
use crate::table::Row;
use crate::{Columns, Numbers, ReadOptions, StarScale, Table, limits};

/// The keys of what a row of totals starts with.
const TOTAL_NAMES: [&str; 7] =
    ["total", "totals", "grandtotal", "sum", "jumlah", "summe", "gesamt"];

/// The cells that can be parsed only once their whole column is known.
struct UnparsedCells {
    labels: Vec<Spellings>,
    /// Empty if there is no weight column.
    weights: Vec<String>,
}

impl Dataset {
    /// Reads a file or a directory in any supported format.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, if its columns are ambiguous, if one of `options` does not
    /// apply to it, or if no row has both a text and a label.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let mut table = Table::open(path.as_ref(), options)?;
        let columns = Columns::find(&mut table, options, true)?;
        let (text_columns, label_names) = columns.get_recorded_names(&table);
        let mut data = Self {
            path: table.path.clone(),
            text_columns,
            numbers: options.numbers,
            star_scale: options.star_scale,
            notes: table.notes.clone(),
            ..Self::default()
        };
        let cells = data.read_rows(&mut table, &columns, options)?;
        data.set_labels(&label_names, cells.labels, options)?;
        let usable_rows = data.find_usable_rows();
        let mut data = data.retain_rows(&usable_rows);
        if data.is_empty() {
            return Err(data.create_error(ColumnError::NoUsableRows));
        }
        if let Some(index) = columns.weight {
            let weights = data
                .parse_weights(&table.names[index], &select_rows(&cells.weights, &usable_rows))?;
            data = data.with_weights(weights)?;
        }
        data.check_numbers(options.is_for_training())?;
        Ok(data)
    }

    /// Creates a data set from `(text, label)` pairs.
    pub fn from_examples(
        examples: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        let mut labels = Spellings::default();
        let mut data = Self::from_texts(examples.into_iter().map(|(text, label)| {
            labels.push(label.as_ref());
            text
        }));
        let column = data.merge_spellings("label", labels, &ReadOptions::default());
        data.columns.push(column);
        let usable_rows = data.find_usable_rows();
        data.retain_rows(&usable_rows)
    }

    /// Creates a multi-label data set from `(text, labels)` pairs. A text may have no label.
    ///
    /// # Errors
    /// There are more than [`limits::MAX_TASK_COUNT`] distinct labels.
    pub fn from_multi_label_examples(
        examples: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item: AsRef<str>>)>,
    ) -> Result<Self> {
        let mut sets = Vec::new();
        let mut data = Self::from_texts(examples.into_iter().map(|(text, labels)| {
            sets.push(Some(labels.into_iter().map(|label| label.as_ref().into()).collect()));
            text
        }));
        data.set_label_sets(&sets, &ReadOptions::default())?;
        data.multi_label = Some(MultiLabelSource { column: "labels".into(), separator: None });
        let usable_rows = data.find_usable_rows();
        Ok(data.retain_rows(&usable_rows))
    }

    fn from_texts(texts: impl Iterator<Item: AsRef<str>>) -> Self {
        let mut data = Self {
            path: "the examples".into(),
            text_columns: vec!["text".into()],
            ..Self::default()
        };
        for (text, row_number) in texts.zip(1..) {
            data.push_text(row_number, |buffer| buffer.push_str(text.as_ref().trim()));
        }
        data
    }

    /// Appends every row of `table`, and returns its label and weight cells.
    fn read_rows(
        &mut self,
        table: &mut Table,
        columns: &Columns,
        options: &ReadOptions,
    ) -> Result<UnparsedCells> {
        let precomputed = options
            .join
            .as_ref()
            .map(|join| PrecomputedFeatures::read(&join.path, &join.id))
            .transpose()?;
        self.precomputed_feature_names =
            precomputed.as_ref().map(|precomputed| precomputed.names.clone()).unwrap_or_default();
        let mut labels: Vec<Spellings> =
            columns.labels.iter().map(|_| Spellings::default()).collect();
        let mut weights = Vec::new();
        let mut group_by_key = FxHashMap::default();
        let mut row_count = 0;
        let mut last_row = None;
        while let Some(row) = table.next_valid_row(&mut self.audit.invalid)? {
            row_count += 1;
            if row_count > limits::MAX_ROW_COUNT {
                return Err(self.create_error(FormatError::TooManyRows));
            } else if row.is_blank() {
                continue;
            } else if columns.is_header(&row, table) {
                self.audit.repeated_header.push(row.number);
                continue;
            }
            self.push_text(row.number, |text| columns.append_text(&row, text));
            for (spellings, &index) in labels.iter_mut().zip(&columns.labels) {
                if row.is_null(index) {
                    spellings.push_null();
                } else {
                    spellings.push(&row.get_label_cell(index));
                }
            }
            weights.extend(columns.weight.map(|index| row.cell(index).into()));
            if let Some((precomputed, index)) = precomputed.as_ref().zip(columns.id) {
                self.push_precomputed_features(precomputed, row.cell(index))?;
            }
            if let Some(index) = columns.group {
                let group_key =
                    Some(get_value_key(row.cell(index))).filter(|text| !text.is_empty());
                let next_group = group_by_key.len() as u32;
                self.groups
                    .push(group_key.map(|text| *group_by_key.entry(text).or_insert(next_group)));
            }
            last_row = Some(row);
        }
        if last_row.is_some_and(|row| is_total_row(&row, columns)) {
            self.audit.totals.extend(self.row_numbers.pop());
            self.spans.pop();
            labels.iter_mut().for_each(Spellings::pop);
        }
        Ok(UnparsedCells { labels, weights })
    }

    fn push_text(&mut self, row_number: u64, append: impl FnOnce(&mut String)) {
        let start = self.text.len();
        append(&mut self.text);
        self.spans.push(start..self.text.len());
        self.row_numbers.push(row_number);
    }

    fn push_precomputed_features(
        &mut self,
        precomputed: &PrecomputedFeatures,
        id: &str,
    ) -> Result<()> {
        let Some(values) = precomputed.values_by_id.get(&get_value_key(id)) else {
            let error = ColumnError::MissingId { id: id.into() };
            return Err(self.create_row_error(self.len() - 1, error));
        };
        self.precomputed_features.push(values.clone());
        Ok(())
    }

    /// Computes the text keys, audits the rows without a text or a label, and returns the others.
    fn find_usable_rows(&mut self) -> Vec<u32> {
        self.keys =
            self.spans.par_iter().map(|span| compute_text_key(&self.text[span.clone()])).collect();
        let mut usable_rows = Vec::new();
        for row in 0..self.len() {
            if self.spans[row].is_empty() {
                self.audit.without_text.push(self.row_numbers[row]);
            } else if self.columns.iter().all(|column| column.cells[row].is_none()) {
                self.audit.without_label.push(self.row_numbers[row]);
            } else {
                usable_rows.push(row as u32);
            }
        }
        usable_rows
    }

    /// Fails if ratings or bins apply to no label column, and notes how ratings are read.
    fn check_numbers(&mut self, is_training_file: bool) -> Result<()> {
        let mut values = self.columns.iter().flat_map(|column| &column.values);
        let column = self.columns[0].name.clone();
        let example = self.columns[0].values.first().cloned().unwrap_or_default();
        let error = match self.numbers {
            Numbers::Stars if self.columns.iter().any(LabelColumn::has_ratings) => {
                let is_inferred = is_training_file && self.star_scale.is_none();
                self.notes
                    .extend(self.columns.iter().filter(|_| is_inferred).filter_map(describe_scale));
                return Ok(());
            }
            Numbers::Stars
                if !is_training_file
                    && values
                        .clone()
                        .all(|value| POLARITIES.contains(&&*normalize_label(value))) =>
            {
                self.notes.push(Note::AlreadyPolarities);
                return Ok(());
            }
            Numbers::Stars => LabelError::NotRatings { column, example },
            Numbers::Bins(_)
                if is_training_file && !values.any(|value| parse_number(value).is_some()) =>
            {
                LabelError::NotScores { column, example }
            }
            _ => return Ok(()),
        };
        Err(self.create_error(error))
    }
}

/// Whether `row` starts with `Total`, and has numbers for labels and no other words.
fn is_total_row(row: &Row, columns: &Columns) -> bool {
    let mut cells = row.cells().filter(|cell| !cell.trim().is_empty());
    cells
        .next()
        .is_some_and(|first| TOTAL_NAMES.contains(&normalize_label(first).trim_end_matches(':')))
        && cells.all(|cell| parse_number(cell).is_some())
        && columns.labels.iter().any(|&index| parse_number(row.cell(index)).is_some())
}

fn describe_scale(column: &LabelColumn) -> Option<Note> {
    let scale = column.star_scale?.ok().filter(|&scale| scale != StarScale::Five)?;
    Some(Note::Scale { column: column.name.clone(), scale })
}
