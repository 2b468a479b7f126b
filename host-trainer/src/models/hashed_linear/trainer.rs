//! Runs a [`TableFitter`] for the training pipeline, and selects the storage format.

use rayon::prelude::*;

use super::{PrunedTable, StorageFormat, TableFitter};
use crate::calibration::Logits;
use crate::cross_fit::{Folds, Split, Trainer, ValidationScores, ValidationSplits};
use crate::error::Result;
use crate::export::ModelMetadata;
use crate::progress::Progress;
use crate::training_set::TrainingSet;

/// Any trainer of the default model.
pub(crate) type BoxedTrainer<'a> = Box<dyn Trainer<Model = PrunedTable> + 'a>;

/// Trains the tables of `fitter`, in the storage format with the lowest validation loss.
pub(crate) struct TableTrainer<'a, Fitter> {
    pub(crate) training_set: &'a TrainingSet<'a>,
    pub(crate) fitter: Fitter,
    /// The candidate formats; after `fit_folds`, only the selected one.
    pub(crate) storages: Vec<StorageFormat>,
}

impl<Fitter: TableFitter> Trainer for TableTrainer<'_, Fitter> {
    type Model = PrunedTable;

    fn fit_folds(
        &mut self,
        splits: &ValidationSplits,
        metadata: &ModelMetadata<'_>,
        _: Progress<'_>,
    ) -> Result<Folds<PrunedTable>> {
        let selection =
            select_storage(&self.fitter, self.training_set, metadata, splits, &self.storages)?;
        self.storages = vec![selection.storage];
        Ok(Folds::new(selection.tables, selection.scores.logits))
    }

    fn refit(&mut self, fold_models: Vec<PrunedTable>) -> Result<PrunedTable> {
        drop(fold_models);
        let rows = self.training_set.list_training_rows();
        Ok(self.fitter.fit_tables(&rows, &self.storages)?.swap_remove(0))
    }
}

/// A storage format, its table for each split, and their uncalibrated scores.
pub(crate) struct StorageSelection {
    storage: StorageFormat,
    pub(super) tables: Vec<PrunedTable>,
    pub(crate) scores: ValidationScores,
}

/// Fits `splits` in each of `storages`, and returns the first with the lowest validation loss.
pub(crate) fn select_storage(
    fitter: &impl TableFitter,
    training_set: &TrainingSet<'_>,
    metadata: &ModelMetadata<'_>,
    splits: &[Split],
    storages: &[StorageFormat],
) -> Result<StorageSelection> {
    let mut tables_by_split = splits
        .par_iter()
        .map(|split| Ok(fitter.fit_tables(&split.training_rows, storages)?.into_iter()))
        .collect::<Result<Vec<_>>>()?;
    let mut candidates = Vec::new();
    for &storage in storages {
        let tables: Vec<_> = tables_by_split.iter_mut().filter_map(Iterator::next).collect();
        let scores = ValidationScores::compute(training_set, metadata, &tables, splits)?;
        let loss = Logits::compute_loss(&scores.logits, &training_set.targets);
        candidates.push((loss, StorageSelection { storage, tables, scores }));
    }
    let best = candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(best.expect("a budget allows at least one format").1)
}
