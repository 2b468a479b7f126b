//! The hyperparameters of naive Bayes.

use serde::Deserialize;

use crate::error::RecipeError;
use crate::params::{Params, check_range};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct NaiveBayesParams {
    /// The additive smoothing of the feature counts.
    pub(crate) alpha: f32,
    /// Whether the class prior is uniform.
    #[serde(rename = "balanced")]
    pub(crate) is_balanced: bool,
}

impl Default for NaiveBayesParams {
    fn default() -> Self {
        Self { alpha: 1.0, is_balanced: false }
    }
}

impl Params for NaiveBayesParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_range("alpha", self.alpha, 1e-9..=1e6)
    }
}
