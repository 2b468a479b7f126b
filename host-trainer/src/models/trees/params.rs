//! The hyperparameters of the tree models.

use serde::Deserialize;

use crate::error::{EnsembleError, RecipeError};
use crate::models::estimator::Estimator;
use crate::models::fitted_model::FittedModel;
use crate::params::{Params, check_count, check_range};
use crate::training_data::TrainingData;

const MAX_TREE_COUNT: usize = 10_000;
const MAX_DEPTH: usize = 10_000;
const MAX_LEAF_ROW_COUNT: usize = 1_000_000;

/// The hyperparameters of a single tree, bagging and a random forest.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(super) struct BaggingParams {
    /// By default 10 for bagging and 100 for a forest.
    #[serde(rename = "trees")]
    pub(super) tree_count: Option<usize>,
    #[serde(rename = "depth")]
    pub(super) max_depth: Option<usize>,
    #[serde(rename = "min-leaf")]
    pub(super) min_leaf_row_count: usize,
    /// Whether a tree tries one random threshold for each feature, instead of all thresholds.
    #[serde(rename = "random-splits")]
    pub(super) uses_random_splits: bool,
    /// Whether every class has the same total weight in the loss.
    #[serde(rename = "balanced")]
    pub(super) is_balanced: bool,
}

impl Default for BaggingParams {
    fn default() -> Self {
        Self {
            tree_count: None,
            max_depth: None,
            min_leaf_row_count: 1,
            uses_random_splits: false,
            is_balanced: false,
        }
    }
}

impl Params for BaggingParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_count("trees", self.tree_count, MAX_TREE_COUNT)?;
        check_count("depth", self.max_depth, MAX_DEPTH)?;
        check_count("min-leaf", self.min_leaf_row_count, MAX_LEAF_ROW_COUNT)
    }
}

/// The hyperparameters of gradient boosting.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(super) struct BoostingParams {
    #[serde(rename = "rate")]
    pub(super) learning_rate: f32,
    #[serde(rename = "trees")]
    pub(super) round_count: usize,
    #[serde(rename = "depth")]
    pub(super) max_depth: usize,
    #[serde(rename = "min-leaf")]
    pub(super) min_leaf_row_count: usize,
    /// Whether every class has the same total weight in the loss.
    #[serde(rename = "balanced")]
    pub(super) is_balanced: bool,
}

impl Default for BoostingParams {
    fn default() -> Self {
        Self {
            learning_rate: 0.1,
            round_count: 100,
            max_depth: 3,
            min_leaf_row_count: 1,
            is_balanced: false,
        }
    }
}

impl Params for BoostingParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_range("rate", self.learning_rate, 1e-9..=100.0)?;
        check_count("trees", self.round_count, MAX_TREE_COUNT)?;
        check_count("depth", self.max_depth, MAX_DEPTH)?;
        check_count("min-leaf", self.min_leaf_row_count, MAX_LEAF_ROW_COUNT)
    }
}

/// The hyperparameters of a Hoeffding tree, which only a stream trains.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) struct HoeffdingParams {
    #[serde(rename = "depth")]
    pub(crate) max_depth: Option<usize>,
}

impl Params for HoeffdingParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_count("depth", self.max_depth, MAX_DEPTH)
    }
}

impl Estimator for HoeffdingParams {
    fn fit(
        &self,
        _: &TrainingData,
        _: Option<usize>,
        _: u64,
    ) -> crate::error::Result<Box<dyn FittedModel>> {
        Err(EnsembleError::OnlineOnly { model: "hoeffding" }.into())
    }
}
