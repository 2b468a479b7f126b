//! The parameters of an open-set model.

use serde::Deserialize;

use crate::error::RecipeError;
use crate::params::{Params, check_range};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct OpenSetParams {
    /// Whether the model rejects texts that are out of scope.
    #[serde(rename = "out-of-scope")]
    pub(crate) is_enabled: bool,
    /// The maximum fraction of the correctly classified held-out rows that the threshold rejects.
    #[serde(rename = "false-rejections")]
    pub(crate) max_false_rejection_rate: f32,
    /// The weight of a built-in background row, relative to the mean weight of the user's rows.
    #[serde(rename = "background-weight")]
    pub(crate) background_weight: f32,
}

impl OpenSetParams {
    /// The key that enables rejection, followed by those that apply only with it.
    pub(crate) const KEYS: [&str; 3] = ["out-of-scope", "false-rejections", "background-weight"];
}

impl Default for OpenSetParams {
    fn default() -> Self {
        Self { is_enabled: false, max_false_rejection_rate: 0.02, background_weight: 0.3 }
    }
}

impl Params for OpenSetParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_range("false-rejections", self.max_false_rejection_rate, 0.001..=0.5)?;
        check_range("background-weight", self.background_weight, 0.001..=10.0)
    }
}
