//! The ensemble's trainers: one that quantizes for export, and one that does not.

use rayon::prelude::*;

use super::estimator::EnsembleEstimator;
use super::fitted::FittedEnsemble;
use super::quantization_error;
use super::voting::VoteCombiner;
use crate::calibration::{Calibration, Logits};
use crate::cross_fit::{Feature, Folds, Trainer, ValidationSplits};
use crate::error::Result;
use crate::export::ensemble::QuantizedEnsemble;
use crate::export::{ByteBudget, ModelMetadata};
use crate::note::Note;
use crate::pipeline::driver::{Trained, train_and_export, train_without_export};
use crate::pipeline::thresholds::Threshold;
use crate::progress::{Progress, Step};

/// Trains and exports an ensemble, fitting its vote weights and calibration on `splits`.
///
/// # Errors
/// No feature remains, or the model exceeds `budget`.
pub(crate) fn train(
    estimator: EnsembleEstimator<'_>,
    splits: &ValidationSplits,
    metadata: ModelMetadata<'_>,
    budget: ByteBudget,
    threshold: Option<Threshold>,
    progress: Progress<'_>,
) -> Result<Trained> {
    let mut trainer = QuantizedTrainer { estimator, budget, cross_fit: None, final_model: None };
    train_and_export(&mut trainer, estimator.training_set, splits, metadata, threshold, progress)
}

/// Fits an unquantized ensemble with no size limit, and returns its calibrated logits for the test
/// rows of `estimator` and its input features.
pub(crate) fn predict_test_rows(
    estimator: EnsembleEstimator<'_>,
    splits: &ValidationSplits,
    metadata: &ModelMetadata<'_>,
) -> Result<(Logits, Vec<Feature>)> {
    let mut trainer = TestRowTrainer { estimator, cross_fit: None };
    let (mut logits, calibration) =
        train_without_export(&mut trainer, estimator.training_set, splits, metadata)?;
    calibration.apply(&estimator.training_set.targets, &mut logits);
    Ok((logits, trainer.list_features()))
}

/// An ensemble per validation split, the ensemble of all training rows, and the vote weights that
/// are fitted to the out-of-fold predictions.
struct CrossFit<'a> {
    /// One per split, followed by the final ensemble unless the first split has all training rows.
    ensembles: Vec<FittedEnsemble<'a>>,
    /// The index of the ensemble that is fitted to all training rows.
    final_index: usize,
    combiner: VoteCombiner,
    /// Each split's uncalibrated logits for its validation rows.
    validation_logits: Vec<Logits>,
}

impl<'a> CrossFit<'a> {
    /// Fits each ensemble within `byte_budget`, or without a size limit if it is `None`.
    fn new(
        estimator: EnsembleEstimator<'a>,
        splits: &ValidationSplits,
        byte_budget: Option<usize>,
    ) -> Result<Self> {
        let training_set = estimator.training_set;
        let all_rows = training_set.list_training_rows();
        let row_sets: Vec<_> = splits
            .iter()
            .map(|split| &split.training_rows)
            .chain((!splits.has_validation_set).then_some(&all_rows))
            .collect();
        let ensembles = row_sets
            .par_iter()
            .with_max_len(1)
            .map(|rows| estimator.fit(rows, byte_budget))
            .collect::<Result<Vec<_>>>()?;
        let outputs_by_split: Vec<Vec<Logits>> = ensembles
            .iter()
            .zip(splits.iter())
            .map(|(ensemble, split)| {
                ensemble.compute_member_outputs(&training_set.targets, &split.validation_rows)
            })
            .collect();
        let combiner =
            VoteCombiner::fit(estimator.config, &training_set.targets, &outputs_by_split);
        let validation_logits: Vec<Logits> = outputs_by_split
            .iter()
            .map(|outputs| combiner.combine_outputs(&training_set.targets, outputs))
            .collect();
        let final_index = if splits.has_validation_set { 0 } else { ensembles.len() - 1 };
        Ok(Self { ensembles, final_index, combiner, validation_logits })
    }

    fn get_final_ensemble(&self) -> &FittedEnsemble<'a> {
        &self.ensembles[self.final_index]
    }

    /// Quantizes every ensemble, for a file with `metadata` within `budget`.
    fn quantize_ensembles(
        &self,
        metadata: &ModelMetadata<'_>,
        budget: ByteBudget,
    ) -> Result<Vec<QuantizedEnsemble>> {
        let quantize = |ensemble: &FittedEnsemble<'_>| {
            let mut quantized = ensemble.quantize(&self.combiner)?;
            quantized.add_coverage_tokens(metadata, budget, ensemble.list_frequent_tokens())?;
            Ok(quantized)
        };
        self.ensembles.par_iter().map(quantize).collect()
    }
}

/// Trains ensembles for export. The final one is fitted in parallel with the folds.
struct QuantizedTrainer<'a> {
    estimator: EnsembleEstimator<'a>,
    budget: ByteBudget,
    cross_fit: Option<CrossFit<'a>>,
    final_model: Option<QuantizedEnsemble>,
}

impl Trainer for QuantizedTrainer<'_> {
    type Model = QuantizedEnsemble;

    fn fit_folds(
        &mut self,
        splits: &ValidationSplits,
        metadata: &ModelMetadata<'_>,
        progress: Progress<'_>,
    ) -> Result<Folds<QuantizedEnsemble>> {
        let ByteBudget { total, reserved } = self.budget;
        let section_budget = total.saturating_sub(metadata.compute_overhead() + reserved);
        progress(Step::FittingMembers, 0.2);
        let cross_fit =
            self.cross_fit.insert(CrossFit::new(self.estimator, splits, Some(section_budget))?);
        progress(Step::Quantizing, 0.8);
        let mut models = cross_fit.quantize_ensembles(metadata, self.budget)?;
        self.final_model = models.pop_if(|_| !splits.has_validation_set);
        Ok(Folds::new(models, cross_fit.validation_logits.clone()))
    }

    fn refit(&mut self, _: Vec<QuantizedEnsemble>) -> Result<QuantizedEnsemble> {
        Ok(self.final_model.take().expect("the folds are fitted first"))
    }

    fn list_notes(&self, calibration: &Calibration, validation_logits: &[Logits]) -> Vec<Note> {
        let Some(cross_fit) = &self.cross_fit else { return Vec::new() };
        let mut notes = cross_fit.get_final_ensemble().list_notes();
        notes.extend(quantization_error::describe_error(
            self.estimator.config,
            self.estimator.training_set,
            &cross_fit.validation_logits,
            calibration,
            validation_logits,
        ));
        notes
    }

    fn list_features(&self) -> Vec<Feature> {
        self.cross_fit.as_ref().map_or_default(|fit| {
            fit.get_final_ensemble().list_features(&self.estimator.training_set.tasks)
        })
    }
}

/// Trains unquantized ensembles, each represented by its raw logits for the test rows.
struct TestRowTrainer<'a> {
    estimator: EnsembleEstimator<'a>,
    cross_fit: Option<CrossFit<'a>>,
}

impl TestRowTrainer<'_> {
    fn predict_test_rows(&self, index: usize) -> Logits {
        let cross_fit = self.cross_fit.as_ref().expect("the folds are fitted first");
        let EnsembleEstimator { training_set, features, .. } = self.estimator;
        let test_rows: Vec<u32> =
            (training_set.texts.len() as u32..features.row_count() as u32).collect();
        let outputs =
            cross_fit.ensembles[index].compute_member_outputs(&training_set.targets, &test_rows);
        cross_fit.combiner.combine_outputs(&training_set.targets, &outputs)
    }
}

impl Trainer for TestRowTrainer<'_> {
    type Model = Logits;

    fn fit_folds(
        &mut self,
        splits: &ValidationSplits,
        _: &ModelMetadata<'_>,
        _: Progress<'_>,
    ) -> Result<Folds<Logits>> {
        let cross_fit = self.cross_fit.insert(CrossFit::new(self.estimator, splits, None)?);
        let validation_logits = cross_fit.validation_logits.clone();
        let models = (0..splits.len()).map(|index| self.predict_test_rows(index)).collect();
        Ok(Folds::new(models, validation_logits))
    }

    fn refit(&mut self, fold_models: Vec<Logits>) -> Result<Logits> {
        Ok(self.predict_test_rows(fold_models.len()))
    }

    fn list_features(&self) -> Vec<Feature> {
        self.cross_fit.as_ref().map_or_default(|fit| {
            fit.get_final_ensemble().list_features(&self.estimator.training_set.tasks)
        })
    }
}
