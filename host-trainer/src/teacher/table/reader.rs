//! Reads the rows of a teacher's table, and converts their probabilities to logits.

use std::path::Path;

use rayon::prelude::*;

use super::TableEntry;
use super::columns::{TaskColumns, find_columns};
use crate::data::{Columns, Dataset, ReadOptions, Row, Table, TaskSpec};
use crate::error::{Error, Result, TeacherError, TeacherTableError};
use crate::escape::escape_spreadsheet_cell;
use crate::split::compute_text_key;
use crate::teacher::transfer_text::{is_empty_cell, is_sources_column, parse_source_keys};

/// Is added to each probability, so that a zero has a finite logit. It is `predict`'s resolution.
const PROBABILITY_FLOOR: f32 = 1e-4;
/// A lone probability above this is a percentage. The margin allows for rounding.
const MAX_FRACTION: f32 = 1.001;

pub(super) struct ParsedTable {
    /// The data's tasks, with the table's labels.
    pub(super) tasks: Vec<TaskSpec>,
    /// By ascending key.
    pub(super) entries: Vec<TableEntry>,
    pub(super) skipped_rows: Vec<u64>,
}

/// A row that has a text and probabilities.
struct ParsedRow {
    key: u64,
    text: String,
    source_keys: Vec<u64>,
    /// The values of each task's columns in turn, as written.
    values: Vec<f32>,
}

/// The roles of a table's columns.
struct Layout {
    text: Columns,
    tasks: Vec<TaskColumns>,
    sources: Option<usize>,
}

/// Reads the table at `path` for the `tasks` of `data`.
pub(super) fn read_table(
    path: &Path,
    data: &Dataset,
    mut tasks: Vec<TaskSpec>,
) -> Result<ParsedTable> {
    let create_error = |row: Option<u64>, cause| {
        Error::from(TeacherError::Table { path: path.into(), row, cause })
    };
    let options = ReadOptions {
        header: Some(true),
        preferred: data.column_names(),
        ..ReadOptions::default()
    };
    let mut table = Table::open(path, &options)?;
    let layout = Layout {
        tasks: find_columns(&table.names, &mut tasks).map_err(|cause| create_error(None, cause))?,
        text: Columns::find(&mut table, &options, false)?,
        sources: table.names.iter().position(|name| is_sources_column(name)),
    };
    let mut rows = Vec::new();
    let mut skipped_rows = Vec::new();
    while let Some(row) = table.next_valid_row(&mut skipped_rows)? {
        // Files that were labelled in parts and concatenated repeat the header.
        let is_header = (0..table.names.len())
            .all(|index| row.cell(index).trim_start_matches('\u{FEFF}') == table.names[index]);
        if is_header || row.is_blank() {
            continue;
        }
        match layout.parse_row(&row, &table.names) {
            Ok(Some(parsed)) => rows.push(parsed),
            Ok(None) => skipped_rows.push(row.number),
            Err(cause) => return Err(create_error(Some(row.number), cause)),
        }
    }
    if rows.is_empty() {
        return Err(create_error(None, TeacherTableError::NoRows));
    }
    Ok(ParsedTable { tasks, entries: layout.merge_rows(rows), skipped_rows })
}

impl Layout {
    /// Returns `None` if `row` has no text, or no probabilities for a task. Beside other
    /// probabilities, an empty cell is zero.
    fn parse_row(
        &self,
        row: &Row,
        names: &[String],
    ) -> Result<Option<ParsedRow>, TeacherTableError> {
        let create_cell_error = |column: usize| TeacherTableError::InvalidProbability {
            column: names[column].clone(),
            value: row.cell(column).into(),
        };
        let mut values = Vec::new();
        let mut has_value = false;
        let mut is_complete = true;
        for task in &self.tasks {
            let max_value = if let TaskColumns::Single { .. } = task { 100.0 } else { 1e9 };
            let start = values.len();
            for &column in task.list_indices() {
                let cell = row.cell(column).trim();
                let value = if is_empty_cell(cell) { Some(0.0) } else { parse_probability(cell) };
                let value = value.filter(|value| (0.0..=max_value).contains(value));
                values.push(value.ok_or_else(|| create_cell_error(column))?);
                has_value |= !is_empty_cell(cell);
            }
            if let TaskColumns::PerClass(_) = task {
                is_complete &= values[start..].iter().any(|&value| value > 0.0);
            }
        }
        let sources = self.sources.map_or("", |column| row.cell(column));
        let source_keys = parse_source_keys(sources)
            .ok_or_else(|| TeacherTableError::InvalidSourceKeys(sources.into()))?;
        let mut text = String::new();
        self.text.append_text(row, &mut text);
        if text.strip_prefix('\'').is_some_and(|rest| escape_spreadsheet_cell(rest) == text) {
            text.remove(0);
        }
        let is_usable = has_value && is_complete && !text.is_empty();
        Ok(is_usable.then(|| ParsedRow { key: compute_text_key(&text), text, source_keys, values }))
    }

    /// Averages the probabilities of each text's rows. The result does not depend on their order.
    fn merge_rows(&self, mut rows: Vec<ParsedRow>) -> Vec<TableEntry> {
        rows.par_sort_by(|a, b| {
            let order = (a.key, &a.text).cmp(&(b.key, &b.text));
            order.then_with(|| a.values.partial_cmp(&b.values).expect("values are finite"))
        });
        let has_percentages = rows.iter().any(|row| {
            let is_percentage = |(task, values): (&TaskColumns, &[f32])| {
                matches!(task, TaskColumns::Single { .. }) && values[0] > MAX_FRACTION
            };
            self.split_values(&row.values).any(is_percentage)
        });
        let merge_duplicates = |duplicates: &[ParsedRow]| {
            let distributions =
                duplicates.iter().map(|row| self.normalize_values(&row.values, has_percentages));
            let sums = distributions
                .reduce(|sums, values| {
                    sums.iter().zip(values).map(|(sum, value)| sum + value).collect()
                })
                .unwrap_or_default();
            let compute_logit =
                |sum: f32| libm::logf(sum / duplicates.len() as f32 + PROBABILITY_FLOOR);
            let mut source_keys: Vec<u64> =
                duplicates.iter().flat_map(|row| &row.source_keys).copied().collect();
            source_keys.sort_unstable();
            source_keys.dedup();
            TableEntry {
                key: duplicates[0].key,
                text: duplicates[0].text.clone(),
                source_keys,
                logits: sums.into_iter().map(compute_logit).collect(),
            }
        };
        rows.chunk_by(|a, b| a.key == b.key).map(merge_duplicates).collect()
    }

    /// Iterates over the tasks and their parts of `values`.
    fn split_values<'a>(
        &'a self,
        mut values: &'a [f32],
    ) -> impl Iterator<Item = (&'a TaskColumns, &'a [f32])> {
        self.tasks
            .iter()
            .filter_map(move |task| Some((task, values.split_off(..task.list_indices().len())?)))
    }

    /// Returns the probability of each class of each task, given the `values` of a row.
    fn normalize_values(&self, values: &[f32], has_percentages: bool) -> Vec<f32> {
        let mut probabilities = Vec::new();
        for (task, values) in self.split_values(values) {
            match *task {
                TaskColumns::PerClass(_) => {
                    let sum: f32 = values.iter().sum();
                    probabilities.extend(values.iter().map(|value| value / sum));
                }
                TaskColumns::Single { class, .. } => {
                    let probability =
                        (values[0] / if has_percentages { 100.0 } else { 1.0 }).min(1.0);
                    let mut pair = [1.0 - probability; 2];
                    pair[class] = probability;
                    probabilities.extend(pair);
                }
            }
        }
        probabilities
    }
}

/// Parses a number with a decimal point or comma, and an optional percent sign. A probability has no
/// thousands separator, so a comma is never ambiguous.
fn parse_probability(cell: &str) -> Option<f32> {
    let (number, divisor) = cell.strip_suffix('%').map_or((cell, 1.0), |number| (number, 100.0));
    Some(number.trim_end().replace(',', ".").parse::<f32>().ok()? / divisor)
}
