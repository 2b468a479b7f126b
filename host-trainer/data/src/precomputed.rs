//! Precomputed numeric features, joined to a data set by id.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::numbers::{NumberFormat, parse_number};
use super::{ReadOptions, Table};
use crate::error::{ColumnError, LabelError, ParseError, Result};
use crate::label_keys::{get_value_key, normalize_label};

/// The numeric columns of a table, indexed by row id.
pub(crate) struct PrecomputedFeatures {
    pub(crate) names: Vec<String>,
    pub(crate) values_by_id: FxHashMap<String, Vec<f32>>,
}

impl PrecomputedFeatures {
    /// Reads the table at `path`. The ids are in the column `id_column_name`, or else in the first.
    ///
    /// # Errors
    /// The table is unreadable, has no numeric column, has a non-numeric cell in a numeric column,
    /// or repeats an id with different values.
    pub(crate) fn read(path: &Path, id_column_name: &str) -> Result<Self> {
        let mut table = Table::open(path, &ReadOptions::default())?;
        let id_column = table
            .names
            .iter()
            .position(|name| normalize_label(name) == normalize_label(id_column_name))
            .unwrap_or(0);
        let has_numbers = |&column: &usize| {
            column != id_column
                && table
                    .sample
                    .iter()
                    .filter(|row| parse_number(row.cell(column)).is_some())
                    .count()
                    * 2
                    > table.sample.len()
        };
        let columns: Vec<usize> = (0..table.names.len()).filter(has_numbers).collect();
        if columns.is_empty() {
            return Err(ParseError::new(ColumnError::NoNumericColumn).in_file(path));
        }
        let names: Vec<String> =
            columns.iter().map(|&column| table.names[column].trim().into()).collect();
        let infer_format = |&column: &usize| {
            NumberFormat::infer(table.sample.iter().map(|row| row.cell(column))).map_err(|value| {
                let column = table.names[column].clone();
                ParseError::new(LabelError::AmbiguousComma { column, value }).in_file(path)
            })
        };
        let formats: Vec<NumberFormat> = columns.iter().map(infer_format).collect::<Result<_>>()?;
        let mut values_by_id = FxHashMap::default();
        while let Some(row) = table.next_row()? {
            if row.is_blank() {
                continue;
            }
            let create_error =
                |error: ColumnError| ParseError::in_row(row.number, error).in_file(path);
            let parse_value = |((&column, name), format): ((&usize, &String), &NumberFormat)| {
                let value = format
                    .parse(row.cell(column))
                    .map(|value| value as f32)
                    .filter(|value| value.abs() < 1e15);
                value.ok_or_else(|| {
                    create_error(ColumnError::NonNumericFeature { column: name.clone() })
                })
            };
            let values: Vec<f32> =
                columns.iter().zip(&names).zip(&formats).map(parse_value).collect::<Result<_>>()?;
            if *values_by_id
                .entry(get_value_key(row.cell(id_column)))
                .or_insert_with(|| values.clone())
                != values
            {
                return Err(create_error(ColumnError::DuplicateId {
                    id: row.cell(id_column).into(),
                }));
            }
        }
        Ok(Self { names, values_by_id })
    }
}
