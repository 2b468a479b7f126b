//! The trait that the default model and the ensemble implement for the training pipeline.

use serde::{Deserialize, Serialize};

use super::ValidationSplits;
use crate::calibration::{Calibration, Logits};
use crate::error::Result;
use crate::export::ModelMetadata;
use crate::note::Note;
use crate::progress::Progress;
use crate::training_set::TrainingSet;

/// Fits one kind of model to subsets of a training set. Its features are already extracted, and its
/// hyperparameters tuned. Calibration, scoring and export are the pipeline's.
pub(crate) trait Trainer {
    /// A fitted model, before calibration.
    type Model;

    /// Fits a model to the training rows of each of `splits`. `metadata` has its final size.
    fn fit_folds(
        &mut self,
        splits: &ValidationSplits,
        metadata: &ModelMetadata<'_>,
        progress: Progress<'_>,
    ) -> Result<Folds<Self::Model>>;

    /// Returns a model of all training rows, given the `fold_models` from [`Self::fit_folds`]. It
    /// is not called with a validation set, whose split already trains on all of them.
    fn refit(&mut self, fold_models: Vec<Self::Model>) -> Result<Self::Model>;

    /// Returns diagnostics, given the exported folds' `validation_logits`, to which `calibration`
    /// was applied.
    fn list_notes(&self, _calibration: &Calibration, _validation_logits: &[Logits]) -> Vec<Note> {
        Vec::new()
    }

    /// Returns the named input features of the final model.
    fn list_features(&self) -> Vec<Feature> {
        Vec::new()
    }
}

/// The result of [`Trainer::fit_folds`].
pub(crate) struct Folds<Model> {
    /// One per split.
    pub(crate) models: Vec<Model>,
    pub(crate) calibration: CalibrationSource,
    /// Whether nothing in `models` was fitted to the validation rows, as a teacher may have been.
    /// If not, the pipeline reports no scores.
    pub(crate) is_held_out: bool,
}

impl<Model> Folds<Model> {
    /// Creates held-out folds that are calibrated on their raw `validation_logits`.
    pub(crate) fn new(models: Vec<Model>, validation_logits: Vec<Logits>) -> Self {
        Self {
            models,
            calibration: CalibrationSource::Logits(validation_logits),
            is_held_out: true,
        }
    }
}

/// What determines a model's calibration.
pub(crate) enum CalibrationSource {
    /// The raw logits of each split's validation rows.
    Logits(Vec<Logits>),
    /// Values that the trainer has determined.
    Fixed { calibration: Calibration, min_vocabulary_coverage: u8 },
}

/// Fits a calibration to the raw `validation_logits` of a model of `training_rows`.
pub(crate) fn fit_calibration(
    training_set: &TrainingSet<'_>,
    training_rows: &[u32],
    validation_logits: &[Logits],
) -> Calibration {
    let targets = &training_set.targets;
    let class_counts = targets.count_rows_by_class(training_rows);
    Calibration::fit(validation_logits, targets, &class_counts, &training_set.logit_offsets)
}

/// An input feature of an ensemble member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// The name of the member's task.
    pub task: String,
    /// The member's zero-based index in the ensemble.
    pub member: usize,
    /// A term, a stylometric count, or `lexicon:score`.
    pub name: String,
    /// For a linear member, the label with the largest weight, and that weight's margin over the mean
    /// of the others.
    #[serde(rename = "favours")]
    pub top_label: Option<(String, f32)>,
}
