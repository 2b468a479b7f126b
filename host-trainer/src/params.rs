//! Checked parameter structs, which each stage and model family deserializes from a recipe's table.

use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use toml::Table;

use crate::error::RecipeError;

/// The parameters of one stage or model. Deserialization ignores the keys of other stages.
pub(crate) trait Params: DeserializeOwned {
    /// Checks every value.
    ///
    /// # Errors
    /// A value is out of range.
    fn validate(&self) -> Result<(), RecipeError> {
        Ok(())
    }

    /// Reads the parameters from `table`, and checks them.
    ///
    /// # Errors
    /// A value has the wrong type, or is out of range.
    fn from_table(table: &Table) -> Result<Self, RecipeError> {
        let params: Self = deserialize_table(table)?;
        params.validate()?;
        Ok(params)
    }
}

/// Deserializes `table`, without checking ranges.
pub(crate) fn deserialize_table<T: DeserializeOwned>(table: &Table) -> Result<T, RecipeError> {
    table.clone().try_into().map_err(|error: toml::de::Error| RecipeError::InvalidValue {
        cause: error.to_string().trim().replace('\n', " "),
    })
}

/// Checks that `value`, if the recipe key `key` has one, is in `range`.
pub(crate) fn check_range(
    key: &'static str,
    value: impl Into<Option<f32>>,
    range: RangeInclusive<f32>,
) -> Result<(), RecipeError> {
    match value.into() {
        Some(value) if !range.contains(&value) => {
            Err(RecipeError::OutOfRange { key, value, min: *range.start(), max: *range.end() })
        }
        _ => Ok(()),
    }
}

/// Checks that `count`, if the recipe key `key` has one, is from 1 to `max_count`.
pub(crate) fn check_count(
    key: &'static str,
    count: impl Into<Option<usize>>,
    max_count: usize,
) -> Result<(), RecipeError> {
    check_range(key, count.into().map(|count| count as f32), 1.0..=max_count as f32)
}
