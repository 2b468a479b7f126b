//! Cross-fitting: the interface between the training pipeline and a kind of model, the validation
//! splits, and the out-of-fold scores.

mod splits;
mod trainer;
mod validation_scores;

pub(crate) use splits::{Split, ValidationSplits};
pub use trainer::Feature;
pub(crate) use trainer::{CalibrationSource, Folds, Trainer, fit_calibration};
pub(crate) use validation_scores::{ValidationScores, map_predictions};
