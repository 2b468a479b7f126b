//! The hyperparameters of the kernel models.

use lexmote_core::heads::ensemble::Kernel;
use serde::Deserialize;

use crate::error::RecipeError;
use crate::params::{Params, check_count, check_range};

/// The hyperparameters of an SVM with an RBF kernel.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(super) struct RbfSvmParams {
    /// The inverse regularization strength.
    pub(super) c: f32,
    /// The kernel's coefficient; by default, the inverse of the features' total variance.
    pub(super) gamma: Option<f32>,
    /// Whether every class has the same total weight in the loss.
    #[serde(rename = "balanced")]
    pub(super) is_balanced: bool,
}

impl Default for RbfSvmParams {
    fn default() -> Self {
        Self { c: 1.0, gamma: None, is_balanced: false }
    }
}

impl Params for RbfSvmParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_range("c", self.c, 1e-6..=1e6)?;
        check_range("gamma", self.gamma, 1e-9..=1e6)
    }
}

/// The hyperparameters of k-nearest neighbours.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(super) struct KnnParams {
    #[serde(rename = "neighbours")]
    pub(super) neighbor_count: usize,
    /// Whether every class has the same total weight in the votes.
    #[serde(rename = "balanced")]
    pub(super) is_balanced: bool,
}

impl Default for KnnParams {
    fn default() -> Self {
        Self { neighbor_count: 5, is_balanced: false }
    }
}

impl Params for KnnParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_count("neighbours", self.neighbor_count, Kernel::MAX_NEIGHBORS)
    }
}
