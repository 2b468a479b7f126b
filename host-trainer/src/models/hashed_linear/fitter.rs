//! Fits the unpruned model to a set of rows, and prunes it for each storage format.

use lexmote_core::features::FeatureKind;
use rayon::prelude::*;

use super::embedding::EmbeddingFitter;
use super::pruning::{FoldedModel, compute_row_sensitivities};
use super::{Problem, PrunedTable, StorageFormat, Supervision, TableBudget};
use crate::error::Result;
use crate::export::ModelMetadata;
use crate::feature_extraction::Corpus;
use crate::linalg::AffineMap;
use crate::targets::Targets;

/// The maximum row count for refitting a pruned model to the unpruned model's logits. Rows are
/// sorted by hash, so a prefix is a uniform sample.
const MAX_REFIT_ROWS: usize = 100_000;

/// Fits pruned tables with fixed hyperparameters.
pub(crate) trait TableFitter: Sync {
    /// Fits the labelled `rows` once, and returns a table for each of `storages`.
    fn fit_tables(&self, rows: &[u32], storages: &[StorageFormat]) -> Result<Vec<PrunedTable>>;
}

/// Fits tables to the labels, with no teacher. Other fitters build on its problems and its pruning.
pub(crate) struct LabelFitter<'a> {
    corpus: Corpus,
    /// Pretrained embeddings of the corpus, as further inputs.
    pub(super) embeddings: Option<EmbeddingFitter<'a>>,
    pub(crate) targets: &'a Targets,
    /// The bytes available for the perfect hash and the weights.
    table_bytes: usize,
    pub(crate) max_feature_count: usize,
    pub(crate) inverse_regularization: f32,
    pub(crate) seed: u64,
}

impl<'a> LabelFitter<'a> {
    /// Creates a fitter for `corpus`, whose leading rows are those of `targets`.
    pub(crate) fn new(
        corpus: Corpus,
        targets: &'a Targets,
        budget: &TableBudget,
        metadata: &ModelMetadata<'_>,
        inverse_regularization: f32,
        seed: u64,
    ) -> Self {
        Self {
            corpus,
            embeddings: None,
            targets,
            table_bytes: budget.compute_table_bytes(metadata),
            max_feature_count: budget.max_feature_count,
            inverse_regularization,
            seed,
        }
    }

    /// Returns the low-rank storage format for this fitter's budget and vocabulary, if one suits.
    pub(super) fn select_low_rank(&self) -> Option<StorageFormat> {
        let word_count =
            self.corpus.kinds.iter().filter(|&&kind| kind == FeatureKind::Token).count();
        StorageFormat::select_low_rank(self.targets, self.table_bytes, word_count)
    }

    /// Returns the unpruned problem of the labelled `rows`.
    pub(crate) fn build_problem<'r>(&'r self, rows: &'r [u32]) -> Problem<'r> {
        Problem::new(&self.corpus, self.targets, rows, self.max_feature_count)
    }

    /// Prunes `weights`, a solution of `problem`, for each of `storages`, and refits each table to
    /// the unpruned logits of `refit_rows`. `sample_weights` is each row's weight in a feature's
    /// saliency; a row beyond its end has weight 1.
    pub(crate) fn prune_and_refit(
        &self,
        problem: &Problem<'_>,
        weights: &AffineMap,
        sample_weights: &[f32],
        refit_rows: &[u32],
        storages: &[StorageFormat],
    ) -> Vec<PrunedTable> {
        let add_weight = |&row: &u32| {
            let sample_weight = sample_weights.get(row as usize).copied().unwrap_or(1.0);
            (row, sample_weight * problem.targets.get_row_weight(row as usize))
        };
        let sensitivities =
            compute_row_sensitivities(&self.corpus, problem.rows.iter().map(add_weight));
        self.build_tables(FoldedModel::new(problem, weights, sensitivities), refit_rows, storages)
    }

    fn build_tables(
        &self,
        folded: FoldedModel<'_>,
        refit_rows: &[u32],
        storages: &[StorageFormat],
    ) -> Vec<PrunedTable> {
        let logits = folded.problem.design.compute_logits(folded.unpruned_weights, refit_rows);
        let build_table = |&storage| {
            PrunedTable::new(
                &folded,
                &logits,
                storage,
                self.table_bytes,
                self.inverse_regularization,
                self.seed,
            )
        };
        storages.par_iter().map(build_table).collect()
    }
}

impl TableFitter for LabelFitter<'_> {
    fn fit_tables(&self, rows: &[u32], storages: &[StorageFormat]) -> Result<Vec<PrunedTable>> {
        let mut problem = self.build_problem(rows);
        let refit_rows = &rows[..rows.len().min(MAX_REFIT_ROWS)];
        if let Some(embeddings) = &self.embeddings {
            let (weights, sensitivities) =
                embeddings.fit_and_fold(&mut problem, self.inverse_regularization, self.seed);
            let folded = FoldedModel::new(&problem, &weights, sensitivities);
            return Ok(self.build_tables(folded, refit_rows, storages));
        }
        let weights = problem.fit(Supervision::HardTargets, self.inverse_regularization, self.seed);
        Ok(self.prune_and_refit(&problem, &weights, &[], refit_rows, storages))
    }
}
