//! The hyperparameters of the linear models.

use serde::Deserialize;

use crate::error::RecipeError;
use crate::params::{Params, check_count, check_range};

/// The hyperparameters of logistic regression and the linear SVM.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct LinearParams {
    /// The inverse regularization strength.
    pub(crate) c: f32,
    /// Whether every class has the same total weight in the loss.
    #[serde(rename = "balanced")]
    pub(crate) is_balanced: bool,
}

impl Default for LinearParams {
    fn default() -> Self {
        Self { c: 1.0, is_balanced: false }
    }
}

impl Params for LinearParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_range("c", self.c, 1e-6..=1e6)
    }
}

/// The hyperparameters of SGD on the hinge loss.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct SgdParams {
    #[serde(rename = "rate")]
    pub(crate) learning_rate: f32,
    #[serde(rename = "epochs")]
    pub(crate) epoch_count: usize,
    /// The regularization strength.
    pub(crate) lambda: f32,
    /// Whether every class has the same total weight in the loss.
    #[serde(rename = "balanced")]
    pub(crate) is_balanced: bool,
}

impl Default for SgdParams {
    fn default() -> Self {
        Self { learning_rate: 0.01, epoch_count: 100, lambda: 1e-4, is_balanced: false }
    }
}

impl Params for SgdParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_range("rate", self.learning_rate, 1e-9..=100.0)?;
        check_count("epochs", self.epoch_count, 100_000)?;
        check_range("lambda", self.lambda, 0.0..=1e3)
    }
}
