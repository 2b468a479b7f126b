//! The unpruned model in the device's form: each word's weights include its character n-grams'.

use lexmote_core::features::FeatureKind;

use crate::feature_extraction::Corpus;
use crate::linalg::{AffineMap, Matrix};
use crate::models::hashed_linear::Problem;

/// Scales the sensitivity of character n-grams, because unseen text has more out-of-vocabulary
/// words than the training set.
const CHAR_NGRAM_SENSITIVITY_FACTOR: f32 = 3.0;

/// Every word's base magnitude, as a fraction of the mean feature magnitude. Even without weights,
/// a stored word saves the n-gram lookups and counts toward vocabulary coverage.
const WORD_BASE_MAGNITUDE_FRACTION: f32 = 0.03;

/// Returns the sensitivity of each feature of `corpus` on `rows`, which are indices with weights.
pub(crate) fn compute_row_sensitivities(
    corpus: &Corpus,
    rows: impl Iterator<Item = (u32, f32)>,
) -> Vec<f32> {
    let mut totals = vec![(0.0f32, 0.0f32); corpus.feature_count()];
    for (row, sample_weight) in rows {
        let value = corpus.values[row as usize];
        for &feature in &corpus.rows[row as usize] {
            let (sum_of_squares, frequency) = &mut totals[feature as usize];
            *sum_of_squares += value * value * sample_weight;
            *frequency += sample_weight;
        }
    }
    // Frequencies are discounted by 0.5: a rare feature recurs less often than it was observed.
    totals
        .iter()
        .map(|&(sum_of_squares, frequency)| sum_of_squares * (1.0 - 0.5 / frequency.max(1.0)))
        .collect()
}

/// A fitted linear model, with the statistics that pruning needs.
pub(crate) struct FoldedModel<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) unpruned_weights: &'a AffineMap,
    /// Each corpus feature's squared value, summed over the rows (the Hessian diagonal). Removing a
    /// weight adds this times the weight's square to the squared error of the logits.
    pub(crate) sensitivities: Vec<f32>,
}

impl<'a> FoldedModel<'a> {
    /// Creates the model of `weights`, a solution of `problem`. `sensitivities` has an entry for each
    /// feature of its corpus.
    pub(crate) fn new(
        problem: &'a Problem<'a>,
        weights: &'a AffineMap,
        sensitivities: Vec<f32>,
    ) -> Self {
        Self { problem, unpruned_weights: weights, sensitivities }
    }

    /// Sets `sums` to the sum of the rows of `matrix` for `feature` and its character n-grams.
    pub(crate) fn fold_feature(&self, matrix: &Matrix, feature: u32, sums: &mut [f32]) {
        matrix.sum_rows(&self.problem.design.indices_by_feature[feature as usize], sums);
    }

    /// Returns each feature's sensitivity on a device that stores `kept_features`, and so does not
    /// split those words into character n-grams.
    pub(super) fn compute_sensitivities(
        &self,
        kept_features: impl Iterator<Item = u32>,
    ) -> Vec<f32> {
        let corpus = self.problem.design.corpus;
        // The part of each word's sensitivity that passes to its n-grams.
        let mut inherited = self.sensitivities.clone();
        kept_features.for_each(|feature| inherited[feature as usize] *= 0.05);
        let mut sensitivities = self.sensitivities.clone();
        for (ngrams, word_sensitivity) in corpus.char_ngrams.iter().zip(inherited) {
            for &ngram in ngrams {
                sensitivities[ngram as usize] += word_sensitivity * CHAR_NGRAM_SENSITIVITY_FACTOR;
            }
        }
        sensitivities
    }

    /// Returns the magnitude that each feature has without any weight. `weight_magnitudes` holds
    /// the total magnitude of each feature's weights.
    pub(super) fn compute_base_magnitudes(
        &self,
        weight_magnitudes: &[f32],
    ) -> impl Iterator<Item = f32> + use<'_> {
        let word_magnitude = WORD_BASE_MAGNITUDE_FRACTION * weight_magnitudes.iter().sum::<f32>()
            / weight_magnitudes.len().max(1) as f32;
        let kinds = &self.problem.design.corpus.kinds;
        self.problem.features.iter().map(move |&feature| match kinds[feature as usize] {
            FeatureKind::Token | FeatureKind::Negated => word_magnitude,
            FeatureKind::Bigram | FeatureKind::CharNgram => 0.0,
        })
    }
}
