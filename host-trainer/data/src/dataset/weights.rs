//! The weights of a data set's rows.

use super::Dataset;
use crate::error::{LabelError, Result, WeightError};
use crate::limits::MAX_WEIGHT;
use crate::numbers::NumberFormat;

impl Dataset {
    /// Returns each row's weight, which is positive, or `None` if the rows are unweighted.
    pub fn weights(&self) -> Option<&[f32]> {
        Some(self.weights.as_slice()).filter(|weights| !weights.is_empty())
    }

    /// Returns the data set with one of `weights` for each row. Rows of weight 0 move to the audit.
    ///
    /// # Errors
    /// There is not one weight for each row, a weight is negative or not finite, or all are 0.
    pub fn with_weights(mut self, weights: Vec<f32>) -> Result<Self> {
        if weights.len() != self.len() {
            return Err(self.create_error(WeightError::WeightCount {
                expected: self.len(),
                found: weights.len(),
            }));
        } else if let Some(row) = weights.iter().position(|&weight| !is_valid_weight(weight)) {
            return Err(self.create_row_error(
                row,
                WeightError::InvalidRowWeight { value: weights[row].to_string() },
            ));
        }
        let (kept_rows, zero_rows): (Vec<u32>, Vec<u32>) =
            (0..self.len() as u32).partition(|&row| weights[row as usize] > 0.0);
        if kept_rows.is_empty() {
            return Err(self.create_error(WeightError::AllZero));
        }
        self.audit.zero_weight =
            zero_rows.iter().map(|&row| self.row_number(row as usize)).collect();
        self.weights = weights;
        Ok(self.retain_rows(&kept_rows))
    }

    /// Parses `cells`, one for each row, from the weight column called `column`.
    pub(super) fn parse_weights(&self, column: &str, cells: &[String]) -> Result<Vec<f32>> {
        let format = NumberFormat::infer(cells.iter().map(String::as_str)).map_err(|value| {
            self.create_error(LabelError::AmbiguousComma { column: column.into(), value })
        })?;
        let parse_cell = |(row, cell): (usize, &String)| {
            let weight = format
                .parse(cell)
                .map(|weight| weight as f32)
                .filter(|&weight| is_valid_weight(weight));
            weight.ok_or_else(|| {
                self.create_row_error(row, WeightError::InvalidRowWeight { value: cell.clone() })
            })
        };
        cells.iter().enumerate().map(parse_cell).collect()
    }
}

fn is_valid_weight(weight: f32) -> bool {
    (0.0..=MAX_WEIGHT).contains(&weight)
}
