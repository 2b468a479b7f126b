//! A column of labels, with different spellings of one label merged.

use rustc_hash::FxHashMap;

use super::label_keys::{compare_label_keys, normalize_label, normalize_spaces};
use super::missing::LabelFilter;
use super::note::Note;
use super::numbers::{NumberFormat, parse_number};
use super::stars::{AmbiguousScale, Rating, StarScale};
use super::{Numbers, ReadOptions};

/// The classes of one label of multi-label data: absent, then present.
pub(crate) const INDICATOR_LABELS: [&str; 2] = ["0", "1"];

#[derive(Clone, Debug)]
pub(crate) struct LabelColumn {
    pub(crate) name: String,
    /// The distinct labels, sorted.
    pub(crate) values: Vec<String>,
    /// Each row's index in `values`.
    pub(crate) cells: Vec<Option<u32>>,
    /// Inferred from the whole file, so that every subset of the rows is read alike. The
    /// error is an ambiguous cell.
    pub(crate) number_format: Result<NumberFormat, String>,
    /// Inferred from the entire file. `None` if the column has no ratings, or they were not asked for.
    pub(crate) star_scale: Option<Result<StarScale, AmbiguousScale>>,
}

/// Collects a column's cells as they were written.
#[derive(Default)]
pub(crate) struct Spellings {
    index_by_spelling: FxHashMap<String, u32>,
    row_counts: Vec<usize>,
    cells: Vec<u32>,
    /// The indices of the cells that are absent or null in JSON, rather than empty.
    null_rows: Vec<usize>,
}

struct Spelling {
    key: String,
    text: String,
    index: usize,
}

impl Spellings {
    pub(crate) fn push(&mut self, cell: &str) {
        let index = self.index_by_spelling.get(cell).copied().unwrap_or_else(|| {
            self.index_by_spelling.insert(cell.into(), self.row_counts.len() as u32);
            self.row_counts.push(0);
            self.row_counts.len() as u32 - 1
        });
        self.row_counts[index as usize] += 1;
        self.cells.push(index);
    }

    /// Appends a cell that is absent or null in JSON.
    pub(crate) fn push_null(&mut self) {
        self.null_rows.push(self.cells.len());
        self.push("");
    }

    /// Returns each distinct cell, in order of first appearance.
    pub(crate) fn list_distinct(&self) -> Vec<&str> {
        let mut distinct = vec![""; self.row_counts.len()];
        for (spelling, &index) in &self.index_by_spelling {
            // The spelling of a removed cell reads as blank.
            if self.row_counts[index as usize] > 0 {
                distinct[index as usize] = spelling;
            }
        }
        distinct
    }

    /// Returns each distinct cell with its row count, in no particular order.
    pub(crate) fn iter_counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.index_by_spelling
            .iter()
            .map(|(spelling, &index)| (spelling.as_str(), self.row_counts[index as usize]))
    }

    /// Returns each row's index in [`Self::list_distinct`], or `None` if its cell is null.
    pub(crate) fn iter_indices(&self) -> impl Iterator<Item = Option<usize>> {
        let cells = self.cells.iter().enumerate();
        cells.map(|(row, &index)| {
            self.null_rows.binary_search(&row).is_err().then_some(index as usize)
        })
    }

    /// Returns the first row whose cell is `spelling`, or 0 if there is none.
    pub(crate) fn find_first_row(&self, spelling: &str) -> usize {
        let index = self.index_by_spelling.get(spelling);
        self.cells.iter().position(|cell| Some(cell) == index).unwrap_or(0)
    }

    /// Removes the last cell.
    pub(crate) fn pop(&mut self) {
        if let Some(index) = self.cells.pop() {
            self.row_counts[index as usize] -= 1;
        }
    }

    /// Whether any cell is `label`, in any spelling.
    pub(crate) fn contains(&self, label: &str) -> bool {
        let label_key = normalize_label(label);
        self.index_by_spelling.keys().any(|spelling| normalize_label(spelling) == label_key)
    }

    /// Drops missing values and gives each label its most common spelling. Also returns a note on
    /// each ambiguous label and each that had several spellings.
    pub(crate) fn merge(self, name: &str, options: &ReadOptions) -> (LabelColumn, Vec<Note>) {
        let mut spellings = self.sort_spellings();
        let filter =
            LabelFilter::new(spellings.iter().map(|spelling| spelling.text.as_str()), options);
        let mut notes: Vec<Note> = spellings
            .iter()
            .filter_map(|spelling| filter.describe_default(&spelling.text))
            .collect();
        notes.dedup();
        spellings.retain(|spelling| filter.accepts(&spelling.text));

        // JSON and pandas write integers as `5.0`.
        let has_fractions = spellings.iter().any(|spelling| {
            spelling.key.contains(['.', ',']) && parse_number(&spelling.key).is_some()
        });
        let mut values = Vec::new();
        let mut value_indices = vec![None; self.row_counts.len()];
        for variants in spellings.chunk_by(|left, right| left.key == right.key) {
            let Spelling { key, text, .. } = &variants[0];
            let value = if !has_fractions && key.parse::<i64>().is_ok() { key } else { text };
            for variant in variants {
                value_indices[variant.index] = Some(values.len() as u32);
            }
            notes.extend(describe_variants(variants, value));
            values.push(value.clone());
        }
        let counted =
            || spellings.iter().map(|spelling| (&*spelling.text, self.row_counts[spelling.index]));
        let has_ratings = options.numbers == Numbers::Stars
            && counted().any(|(text, _)| Rating::parse(text).is_some());
        let column = LabelColumn {
            name: normalize_spaces(name),
            cells: self.cells.iter().map(|&index| value_indices[index as usize]).collect(),
            number_format: NumberFormat::infer(values.iter().map(String::as_str)),
            star_scale: has_ratings.then(|| StarScale::infer_from_counts(counted())),
            values,
        };
        (column, notes)
    }

    /// By key, and then most common first.
    fn sort_spellings(&self) -> Vec<Spelling> {
        let mut spellings: Vec<Spelling> = (self.index_by_spelling.iter())
            .filter(|&(_, &index)| self.row_counts[index as usize] > 0)
            .map(|(text, &index)| Spelling {
                key: normalize_label(text),
                text: normalize_spaces(text),
                index: index as usize,
            })
            .collect();
        spellings.sort_by(|left, right| {
            compare_label_keys(&left.key, &right.key)
                .then(self.row_counts[right.index].cmp(&self.row_counts[left.index]))
                .then(right.text.cmp(&left.text))
        });
        spellings
    }
}

fn describe_variants(variants: &[Spelling], value: &str) -> Option<Note> {
    let most_common = &variants[0].text;
    let others = variants.iter().filter(|variant| variant.text != *most_common);
    let mut others: Vec<String> = others.map(|variant| variant.text.clone()).collect();
    others.dedup();
    (!others.is_empty()).then(|| Note::MergedSpellings {
        most_common: most_common.clone(),
        others,
        label: value.into(),
    })
}

impl LabelColumn {
    /// Creates the column of one label of multi-label data, from whether each row has that label.
    pub(crate) fn from_indicators(
        label: &str,
        indicators: impl Iterator<Item = Option<bool>>,
    ) -> Self {
        Self {
            name: normalize_spaces(label),
            values: INDICATOR_LABELS.map(String::from).into(),
            cells: indicators.map(|indicator| indicator.map(u32::from)).collect(),
            number_format: NumberFormat::infer([]),
            star_scale: None,
        }
    }

    /// For a column from [`Self::from_indicators`], returns whether `row` has the label.
    pub(crate) fn get_indicator(&self, row: usize) -> Option<bool> {
        Some(self.values[self.cells[row]? as usize] == INDICATOR_LABELS[1])
    }

    /// A copy with only `rows`, and only the labels that they have.
    pub(crate) fn select(&self, rows: &[u32]) -> Self {
        let mut new_indices = vec![None; self.values.len()];
        for index in rows.iter().filter_map(|&row| self.cells[row as usize]) {
            new_indices[index as usize] = Some(0);
        }
        let mut values = Vec::new();
        for (new_index, value) in new_indices.iter_mut().zip(&self.values) {
            if new_index.is_some() {
                *new_index = Some(values.len() as u32);
                values.push(value.clone());
            }
        }
        let get_cell = |&row: &u32| new_indices[self.cells[row as usize]? as usize];
        Self {
            name: self.name.clone(),
            values,
            cells: rows.iter().map(get_cell).collect(),
            number_format: self.number_format.clone(),
            star_scale: self.star_scale,
        }
    }

    /// Whether any label is a rating on some scale.
    pub(crate) fn has_ratings(&self) -> bool {
        self.values.iter().any(|value| Rating::parse(value).is_some())
    }

    /// The first row whose label is `values[value_index]`.
    pub(crate) fn find_first_row(&self, value_index: usize) -> usize {
        self.cells.iter().position(|&cell| cell == Some(value_index as u32)).unwrap_or(0)
    }
}
