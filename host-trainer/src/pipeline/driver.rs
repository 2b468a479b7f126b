//! The steps that every kind of model shares: fit folds, calibrate, score, refit and export.

use super::rejection::fit_rejection;
use super::thresholds::{HeldOutFolds, Threshold};
use crate::calibration::{Calibration, Logits};
use crate::cross_fit::{
    CalibrationSource, Feature, Folds, Trainer, ValidationScores, ValidationSplits, fit_calibration,
};
use crate::error::{OptionsError, Result};
use crate::export::{EncodeSections, ModelMetadata};
use crate::note::Note;
use crate::progress::{Progress, Step};
use crate::training_set::TrainingSet;

/// A trained model and its diagnostics.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The `.lxm` file.
    pub bytes: Vec<u8>,
    /// The diagnostics.
    pub notes: Vec<Note>,
    /// The input features of each ensemble member. Empty for the default model.
    pub features: Vec<Feature>,
    /// The logits of each split's validation rows.
    pub(super) validation_logits: Vec<Logits>,
    /// Whether those rows were new to any teacher too.
    pub(super) is_held_out: bool,
    /// Whether the model was distilled from a teacher.
    pub(super) has_teacher: bool,
}

/// Runs `trainer` on `splits`, and exports its final model with `metadata`. The card's scores are
/// those of the exported folds, as `lexmote_core` computes them.
pub(super) fn train_and_export<T: Trainer<Model: EncodeSections> + ?Sized>(
    trainer: &mut T,
    training_set: &TrainingSet<'_>,
    splits: &ValidationSplits,
    mut metadata: ModelMetadata<'_>,
    threshold: Option<Threshold>,
    progress: Progress<'_>,
) -> Result<Trained> {
    let folds = trainer.fit_folds(splits, &metadata, progress)?;

    progress(Step::Calibrating, 0.85);
    metadata.calibration = resolve_calibration(&folds, training_set);
    let scores = ValidationScores::compute(training_set, &metadata, &folds.models, splits)?;
    metadata.min_vocabulary_coverage = match folds.calibration {
        CalibrationSource::Logits(_) => scores.compute_coverage_threshold(),
        CalibrationSource::Fixed { min_vocabulary_coverage, .. } => min_vocabulary_coverage,
    };
    let reported_count = splits.count_reported();
    let held_out = HeldOutFolds { training_set, models: &folds.models, splits };
    let notes = if !folds.is_held_out {
        if let Some(Threshold::TargetPrecision(_)) = threshold {
            return Err(OptionsError::PrecisionWithoutHeldOutRows.into());
        }
        Vec::new()
    } else if metadata.is_multi_label() {
        held_out.fit_label_thresholds(&mut metadata, threshold, reported_count)?
    } else if let Some(params) = training_set.open_set {
        fit_rejection(&held_out, &mut metadata, params, threshold, reported_count)?
    } else {
        metadata.card.record_scores(&scores.logits[..reported_count], &training_set.targets);
        let reported = HeldOutFolds { splits: &splits[..reported_count], ..held_out };
        threshold.map_or(Ok(Vec::new()), |threshold| {
            reported.fit_min_probabilities(&mut metadata, threshold)
        })?
    };

    let model = fit_final_model(trainer, splits, folds.models, progress)?;
    Ok(Trained {
        bytes: metadata.encode_model(&model),
        notes: [trainer.list_notes(&metadata.calibration, &scores.logits), notes].concat(),
        features: trainer.list_features(),
        validation_logits: scores.logits,
        is_held_out: folds.is_held_out,
        has_teacher: false,
    })
}

/// Runs `trainer` on `splits`, and returns its final model and that model's calibration.
pub(super) fn train_without_export<T: Trainer>(
    trainer: &mut T,
    training_set: &TrainingSet<'_>,
    splits: &ValidationSplits,
    metadata: &ModelMetadata<'_>,
) -> Result<(T::Model, Calibration)> {
    let folds = trainer.fit_folds(splits, metadata, &|_, _| {})?;
    let calibration = resolve_calibration(&folds, training_set);
    Ok((fit_final_model(trainer, splits, folds.models, &|_, _| {})?, calibration))
}

fn resolve_calibration<Model>(folds: &Folds<Model>, training_set: &TrainingSet<'_>) -> Calibration {
    match &folds.calibration {
        CalibrationSource::Logits(logits) => {
            fit_calibration(training_set, &training_set.list_training_rows(), logits)
        }
        CalibrationSource::Fixed { calibration, .. } => calibration.clone(),
    }
}

/// Returns the model of all training rows. With a validation set, that is the first split's.
fn fit_final_model<T: Trainer + ?Sized>(
    trainer: &mut T,
    splits: &ValidationSplits,
    mut fold_models: Vec<T::Model>,
    progress: Progress<'_>,
) -> Result<T::Model> {
    if splits.has_validation_set {
        return Ok(fold_models.swap_remove(0));
    }
    progress(Step::Refitting, 0.9);
    trainer.refit(fold_models)
}
