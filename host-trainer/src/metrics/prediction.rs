//! One prediction, paired with its true class.

use lexmote_core::Probability;
use serde::{Deserialize, Serialize};

/// The prediction for one labelled row and one task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prediction {
    /// The test fold, numbered from 1 across all repeats; 0 outside cross-validation.
    pub fold: usize,
    /// The row's index in the data set.
    pub row: usize,
    /// The index of the true label.
    pub true_class: usize,
    /// The most probable class, even if the model abstained.
    pub predicted_class: usize,
    /// The probability of each of the model's classes.
    pub probabilities: Vec<Probability>,
    /// Whether the model returned `unknown`.
    pub abstained: bool,
}

impl Prediction {
    /// Returns the probability of `class`, or zero if the model lacks it.
    pub fn probability(&self, class: usize) -> Probability {
        self.probabilities.get(class).copied().unwrap_or_default()
    }

    /// Returns whether the predicted class is the true class.
    pub fn is_correct(&self) -> bool {
        self.true_class == self.predicted_class
    }
}
