//! The input of an online model's update.

use super::vocabulary::OnlineVocabulary;
use crate::linalg::SparseEntry;
use crate::models::Estimator;
use crate::recipe::Recipe;

/// One labelled row, and the context needed to learn it.
pub(super) struct OnlineExample<'a> {
    /// The count of each term, by slot index.
    pub(super) row: &'a [SparseEntry],
    pub(super) vocabulary: &'a OnlineVocabulary,
    pub(super) class: usize,
    pub(super) class_count: usize,
    pub(super) recipe: &'a Recipe,
    pub(super) budget: usize,
}

impl OnlineExample<'_> {
    /// Returns the hyperparameters of the stream's model, which have the type `T`.
    pub(super) fn get_params<T: Estimator + Copy + Default>(&self) -> T {
        self.recipe.find_params().unwrap_or_default()
    }
}
