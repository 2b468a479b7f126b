//! Stratified, grouped splits, which keep duplicates of held-out rows out of training.

mod folds;
mod groups;

pub use folds::{Strata, assign_folds, assign_weighted_folds, sample_holdout};
pub use groups::{compute_min_hashes, compute_text_key, group_duplicates, group_rows};
