//! The optimisation problem of the unpruned model, from which exported models are pruned.

use super::solver::DenseBlock;
use super::{DesignMatrix, Solver, Supervision, prior};
use crate::feature_extraction::Corpus;
use crate::linalg::{AffineMap, Matrix};
use crate::targets::Targets;

/// Bounds the memory of a fit.
const MAX_UNPRUNED_WEIGHTS: usize = 1 << 24;
const MAX_UNPRUNED_FEATURES: usize = 1 << 21;

/// Above this row count, each weight is updated often enough in half as many epochs.
const LARGE_ROW_COUNT: usize = 200_000;

/// A logistic regression on a subset of a corpus, which can be solved at any regularisation strength.
pub(crate) struct Problem<'a> {
    pub(crate) design: DesignMatrix<'a>,
    pub(crate) targets: &'a Targets,
    /// The corpus indices of the training rows.
    pub(crate) rows: &'a [u32],
    /// The corpus feature of each coefficient row.
    pub(crate) features: Vec<u32>,
    /// The prior variance of each coefficient.
    pub(crate) variances: Matrix,
    row_squared_norms: Matrix,
}

impl<'a> Problem<'a> {
    /// Selects features and computes their priors from `rows`. `max_feature_count` is the
    /// approximate capacity of the exported model.
    pub(crate) fn new(
        corpus: &'a Corpus,
        targets: &'a Targets,
        rows: &'a [u32],
        max_feature_count: usize,
    ) -> Self {
        let mut features = rank_features_by_frequency(corpus, rows, max_feature_count);
        features
            .truncate((MAX_UNPRUNED_WEIGHTS / targets.output_count()).min(MAX_UNPRUNED_FEATURES));
        let design = build_design(corpus, &features);
        let mut variances = prior::compute_variances(&design, targets, rows, &features);
        let mut row_squared_norms = Solver::compute_row_squared_norms(&design, rows, &variances);

        // Normalise a logit's mean prior variance to 1, so that one grid of `C` suits all data.
        let total_variance: f64 = (0..rows.len())
            .map(|index| f64::from(row_squared_norms[index].iter().sum::<f32>()))
            .sum();
        let factor =
            ((rows.len() * targets.output_count()) as f64 / total_variance.max(1e-9)) as f32;
        variances.scale(factor);
        row_squared_norms.scale(factor);
        Self { design, targets, rows, features, variances, row_squared_norms }
    }

    /// Appends the corpus features that `is_selected` accepts and that have no coefficients yet. Their
    /// prior variance is zero.
    pub(super) fn append_features(&mut self, is_selected: impl Fn(usize) -> bool) {
        let corpus = self.design.corpus;
        let mut is_new: Vec<bool> = (0..corpus.feature_count()).map(is_selected).collect();
        self.features.iter().for_each(|&feature| is_new[feature as usize] = false);
        self.features
            .extend((0..).zip(is_new).filter_map(|(feature, is_new)| is_new.then_some(feature)));
        self.design = build_design(corpus, &self.features);
        self.variances.resize_rows(self.features.len());
    }

    /// Returns each feature's document frequency in each class: a row per feature and a column per
    /// output.
    pub(crate) fn count_features_by_class(&self) -> Matrix {
        let feature_count = self.features.len();
        prior::count_features_by_class(&self.design, self.targets, self.rows, feature_count, false)
    }

    /// Fits weights from a zero prior mean. `seed` determines the order of the rows in each epoch.
    pub(crate) fn fit(
        &self,
        supervision: Supervision<'_>,
        inverse_regularization: f32,
        seed: u64,
    ) -> AffineMap {
        self.fit_with(&mut (), supervision, inverse_regularization, seed)
    }

    /// Runs [`Self::fit`] on the sparse weights and the coefficients of `dense_block` together.
    pub(super) fn fit_with(
        &self,
        dense_block: &mut impl DenseBlock,
        supervision: Supervision<'_>,
        inverse_regularization: f32,
        seed: u64,
    ) -> AffineMap {
        let mut weights = AffineMap::zeros(self.features.len(), self.targets.output_count());
        let mut epoch_count = if inverse_regularization > 10.0 { 6 } else { 4 };
        if self.rows.len() > LARGE_ROW_COUNT {
            epoch_count /= 2;
        }
        let Self { design, targets, rows, variances, row_squared_norms, .. } = self;
        let solver = Solver::new(design, targets, rows, variances, row_squared_norms);
        solver.run_epochs_with(
            &mut weights,
            dense_block,
            supervision,
            inverse_regularization,
            epoch_count,
            seed,
        );
        weights
    }
}

/// Returns the design matrix with a coefficient row for each of `features`.
fn build_design<'a>(corpus: &'a Corpus, features: &[u32]) -> DesignMatrix<'a> {
    let mut index_by_feature = vec![None; corpus.feature_count()];
    for (index, &feature) in features.iter().enumerate() {
        index_by_feature[feature as usize] = Some(index as u32);
    }
    let get_index = |feature: u32| index_by_feature[feature as usize];
    let indices_by_feature = (0..corpus.feature_count())
        .map(|feature| corpus.expand_feature(feature).filter_map(get_index))
        .collect();
    DesignMatrix::new(corpus, indices_by_feature)
}

/// Returns the features of `rows` by descending frequency, which keeps frequently updated weights
/// adjacent in the cache. Features that occur once are dropped if the others number at least
/// `max_feature_count`.
fn rank_features_by_frequency(corpus: &Corpus, rows: &[u32], max_feature_count: usize) -> Vec<u32> {
    let mut token_counts = vec![0u32; corpus.feature_count()];
    for &feature in rows.iter().flat_map(|&row| &corpus.rows[row as usize]) {
        token_counts[feature as usize] += 1;
    }
    // A character n-gram occurs wherever one of its words does.
    let mut counts = vec![0u32; corpus.feature_count()];
    for (token, &token_count) in token_counts.iter().enumerate() {
        corpus.expand_feature(token).for_each(|feature| {
            counts[feature as usize] = counts[feature as usize].saturating_add(token_count);
        });
    }
    let repeated_count = counts.iter().filter(|&&count| count > 1).count();
    let min_count = if repeated_count < max_feature_count { 1 } else { 2 };
    let mut features: Vec<u32> = (0..corpus.feature_count() as u32)
        .filter(|&feature| counts[feature as usize] >= min_count)
        .collect();
    // Ties are broken by hash, because feature indices depend on the validation rows.
    features.sort_unstable_by_key(|&feature| {
        (!counts[feature as usize], corpus.hashes[feature as usize])
    });
    features
}
