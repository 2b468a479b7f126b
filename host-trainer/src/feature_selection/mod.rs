//! Feature selection. [`select_features`] runs a recipe's selector.

mod genetic;
mod params;
pub(crate) mod scores;
mod selectors;
mod surrogate;

pub(crate) use params::SelectionParams;
pub use params::Selector;
pub(crate) use selectors::{
    DEFAULT_SUBSET_SIZE, argsort_descending, select_features, select_from_model,
};
