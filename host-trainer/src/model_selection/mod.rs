//! Cross-validation and grid search.

mod checkpoints;
mod cross_validate;
mod folds;
mod grid;
mod grid_search;
mod merge;

pub use cross_validate::{CrossValidation, CrossValidationResult, Fold};
pub use folds::Folds;
pub use grid::{Axis, Combination, Grid, SkippedOption};
pub use grid_search::{GridSearchResults, Run};
