//! Training on a large data set in bounded memory. The first shard selects the features, and the
//! remaining shards refine their weights.

use rayon::prelude::*;

use super::{LabelFitter, PrunedTable, StorageFormat, select_storage};
use crate::cross_fit::{Folds, Split, Trainer, ValidationScores, ValidationSplits};
use crate::error::Result;
use crate::export::ModelMetadata;
use crate::feature_extraction::{Corpus, FeatureConfig};
use crate::progress::{Progress, Step};
use crate::training_set::TrainingSet;

const MIN_SHARD_ROWS: usize = 100_000;
const MIN_SHARD_BYTES: usize = 16 << 20;
/// The minimum bytes of text in a shard for each feature of the model.
const MIN_SHARD_BYTES_PER_FEATURE: usize = 1024;

/// A round-robin partition of the training rows, which distributes duplicate texts across shards.
#[derive(Clone, Copy)]
pub(super) struct Shards<'a> {
    training_set: &'a TrainingSet<'a>,
    shard_count: usize,
}

impl<'a> Shards<'a> {
    /// Returns `None` if `training_set` is too small for two shards.
    pub(super) fn new(training_set: &'a TrainingSet<'a>, max_feature_count: usize) -> Option<Self> {
        let row_count = training_set.training_row_count();
        let text_bytes: usize = training_set.texts[..row_count].iter().map(|text| text.len()).sum();
        let min_shard_bytes = MIN_SHARD_BYTES.max(max_feature_count * MIN_SHARD_BYTES_PER_FEATURE);
        let shard_count = (row_count / MIN_SHARD_ROWS).min(text_bytes / min_shard_bytes);
        (shard_count > 1).then_some(Self { training_set, shard_count })
    }

    /// Returns `splits` with only the first shard of their training rows, and every row's text, which
    /// is empty if those splits do not use the row.
    pub(super) fn restrict_to_first_shard(self, splits: &[Split]) -> (Vec<Split>, Vec<&'a str>) {
        let restrict = |split: &Split| Split {
            training_rows: self.get_shard_rows(&split.training_rows, 0),
            validation_rows: split.validation_rows.clone(),
        };
        let splits: Vec<Split> = splits.iter().map(restrict).collect();
        let mut texts = vec![""; self.training_set.texts.len()];
        for split in &splits {
            for &row in split.training_rows.iter().chain(&split.validation_rows) {
                texts[row as usize] = self.training_set.get_filtered_text(row as usize);
            }
        }
        (splits, texts)
    }

    /// Returns every shard of `rows` except the first.
    fn list_remaining_shards(self, rows: &[u32]) -> impl Iterator<Item = Vec<u32>> {
        (1..self.shard_count).map(move |shard| self.get_shard_rows(rows, shard))
    }

    fn get_shard_rows(self, rows: &[u32], shard: usize) -> Vec<u32> {
        rows.iter().copied().skip(shard).step_by(self.shard_count).collect()
    }
}

/// Trains on the first shard as on any data set, and then refines the weights on the others.
pub(super) struct ShardedTrainer<'a> {
    pub(super) shards: Shards<'a>,
    /// The splits, with only the first shard of their training rows.
    pub(super) initial_splits: Vec<Split>,
    /// Has the corpus of `initial_splits`.
    pub(super) fitter: LabelFitter<'a>,
    pub(super) storages: Vec<StorageFormat>,
    pub(super) features: FeatureConfig,
}

impl ShardedTrainer<'_> {
    /// Fits `table` to each of `shards` in order, while extracting the features of the next.
    fn refine_weights(
        &self,
        table: &mut PrunedTable,
        mut shards: impl Iterator<Item = Vec<u32>> + Send,
    ) {
        let training_set = self.shards.training_set;
        let LabelFitter { inverse_regularization, seed, .. } = self.fitter;
        let settings = self.features.settings();
        let index = table.index().clone();
        let mut load_shard = || {
            let rows = shards.next()?;
            let texts = rows.iter().map(|&row| training_set.get_filtered_text(row as usize));
            let corpus = Corpus::from_slots(texts, &settings, index.borrow());
            Some((corpus, training_set.targets.select_rows(&rows)))
        };
        let mut next_shard = load_shard();
        while let Some((corpus, targets)) = next_shard {
            let fit_shard = || table.partial_fit(&corpus, &targets, inverse_regularization, seed);
            next_shard = rayon::join(fit_shard, &mut load_shard).1;
        }
    }
}

impl Trainer for ShardedTrainer<'_> {
    type Model = PrunedTable;

    fn fit_folds(
        &mut self,
        splits: &ValidationSplits,
        metadata: &ModelMetadata<'_>,
        progress: Progress<'_>,
    ) -> Result<Folds<PrunedTable>> {
        let Self { shards, initial_splits, fitter, storages, .. } = &*self;
        let training_set = shards.training_set;
        let mut tables =
            select_storage(fitter, training_set, metadata, initial_splits, storages)?.tables;
        progress(Step::FittingShards, 0.75);
        tables.par_iter_mut().zip(splits.par_iter()).for_each(|(table, split)| {
            self.refine_weights(table, shards.list_remaining_shards(&split.training_rows));
        });
        let scores = ValidationScores::compute(training_set, metadata, &tables, splits)?;
        Ok(Folds::new(tables, scores.logits))
    }

    fn refit(&mut self, mut fold_models: Vec<PrunedTable>) -> Result<PrunedTable> {
        let mut table = fold_models.swap_remove(0);
        let held_out_rows = self.initial_splits[0].validation_rows.clone();
        self.refine_weights(&mut table, std::iter::once(held_out_rows));
        Ok(table)
    }
}
