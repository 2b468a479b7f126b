//! Errors in row weights and class weights.

use lexmote_io::escape::{format_excerpt, quote_excerpt};

use crate::limits::MAX_WEIGHT;

/// Why row weights or class weights are invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
    /// A row's weight is blank, negative or not a number.
    #[error("the weight {} is not a number from 0 to {MAX_WEIGHT:e}", quote_excerpt(value))]
    InvalidRowWeight {
        /// The cell.
        value: String,
    },
    /// No row has a positive weight.
    #[error("every row has a weight of 0")]
    AllZero,
    /// The weights are not one for each row.
    #[error("expected {expected} weights, one for each row, but found {found}")]
    WeightCount {
        /// The number of rows.
        expected: usize,
        /// The number of weights.
        found: usize,
    },
    /// A class weight is not a positive number.
    #[error(
        "the weight {weight} of {} is not a number above 0 and at most {MAX_WEIGHT:e}",
        quote_excerpt(label)
    )]
    InvalidClassWeight {
        /// The class.
        label: String,
        /// Its weight.
        weight: f32,
    },
    /// A weight is for a label that no task has.
    #[error("no class is called {}; the classes are {}", quote_excerpt(label), format_excerpt(&classes.join(", "), 200))]
    UnknownClass {
        /// The requested label.
        label: String,
        /// The valid labels.
        classes: Vec<String>,
    },
    /// A class has two weights.
    #[error("the class {} has two weights", quote_excerpt(label))]
    RepeatedClass {
        /// The class.
        label: String,
    },
}
