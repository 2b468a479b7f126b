//! The sufficient statistics of multinomial naive Bayes, which learn one row at a time.

use serde::{Deserialize, Serialize};

use super::params::NaiveBayesParams;
use crate::linalg::{AffineMap, SparseEntry, argmax};

/// The counts of each class. Stream states store it with postcard, so the order of fields is fixed.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct NaiveBayes {
    classes: Vec<ClassCounts>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct ClassCounts {
    row_count: f32,
    /// The sum of `feature_counts`.
    total: f64,
    feature_counts: Vec<f32>,
}

impl NaiveBayes {
    /// Adds empty classes and features, up to `class_count` and `feature_count`.
    pub(crate) fn resize(&mut self, class_count: usize, feature_count: usize) {
        self.classes.resize_with(class_count, ClassCounts::default);
        self.classes.iter_mut().for_each(|counts| counts.feature_counts.resize(feature_count, 0.0));
    }

    /// Returns the number of rows over all classes.
    pub(crate) fn row_count(&self) -> f32 {
        self.classes.iter().map(|counts| counts.row_count).sum()
    }

    /// Counts `row` as `weight` examples of `class`.
    pub(crate) fn partial_fit(&mut self, row: &[SparseEntry], class: usize, weight: f32) {
        self.classes[class].row_count += weight;
        self.add_features(class, row.iter().map(|&(feature, count)| (feature, count * weight)));
    }

    /// Adds `entries` to the feature counts of `class`, without counting a row.
    pub(super) fn add_features(
        &mut self,
        class: usize,
        entries: impl Iterator<Item = SparseEntry>,
    ) {
        let counts = &mut self.classes[class];
        for (feature, count) in entries {
            counts.feature_counts[feature as usize] += count;
            counts.total += f64::from(count);
        }
    }

    /// Halves every count.
    pub(crate) fn halve_counts(&mut self) {
        for counts in &mut self.classes {
            counts.row_count /= 2.0;
            counts.total /= 2.0;
            counts.feature_counts.iter_mut().for_each(|count| *count /= 2.0);
        }
    }

    /// Zeroes the counts of `features`. Indices past the last feature are ignored.
    pub(crate) fn clear_features(&mut self, features: &[u32]) {
        for ClassCounts { total, feature_counts, .. } in &mut self.classes {
            let take_count =
                |&feature: &u32| feature_counts.get_mut(feature as usize).map(std::mem::take);
            *total -= features.iter().filter_map(take_count).map(f64::from).sum::<f64>();
        }
    }

    /// Returns `log P(row, class)` for each class, with additive smoothing `alpha`.
    pub(crate) fn compute_log_joints(
        &self,
        row: impl Iterator<Item = SparseEntry> + Clone,
        alpha: f32,
    ) -> Vec<f32> {
        let total_row_count = self.row_count();
        let compute_log_joint = |counts: &ClassCounts| {
            let smoothed_total = counts.total as f32 + alpha * counts.feature_counts.len() as f32;
            let log_likelihoods = row.clone().map(|(feature, count)| {
                count
                    * libm::logf((counts.feature_counts[feature as usize] + alpha) / smoothed_total)
            });
            compute_log_prior(counts.row_count, total_row_count) + log_likelihoods.sum::<f32>()
        };
        self.classes.iter().map(compute_log_joint).collect()
    }

    /// Returns the equivalent linear model, with one output for each of `class_order`.
    pub(crate) fn to_affine_map(
        &self,
        params: NaiveBayesParams,
        class_order: impl Iterator<Item = usize>,
    ) -> AffineMap {
        let alpha = params.alpha;
        let classes: Vec<&ClassCounts> = class_order.map(|class| &self.classes[class]).collect();
        let get_row_count = |counts: &&ClassCounts| {
            if params.is_balanced { f32::from(counts.row_count > 0.0) } else { counts.row_count }
        };
        let row_counts: Vec<f32> = classes.iter().map(get_row_count).collect();
        let total_row_count: f32 = row_counts.iter().sum();
        let majority_class = argmax(row_counts.iter().copied());
        let compute_output = |class: usize| {
            // An empty class would have a uniform distribution, which favours every rare term.
            let counts = &classes[if row_counts[class] > 0.0 { class } else { majority_class }]
                .feature_counts;
            let smoothed_total =
                counts.iter().map(|&count| f64::from(count + alpha)).sum::<f64>() as f32;
            let weights =
                counts.iter().map(|&count| libm::logf((count + alpha) / smoothed_total)).collect();
            (class, weights, compute_log_prior(row_counts[class], total_row_count))
        };
        let outputs = (0..classes.len()).map(compute_output);
        AffineMap::from_outputs(classes[0].feature_counts.len(), classes.len(), outputs)
    }
}

/// Returns `log P(class)`, which stays finite if `class_row_count` is 0.
fn compute_log_prior(class_row_count: f32, total_row_count: f32) -> f32 {
    libm::logf(class_row_count.max(1e-3) / total_row_count.max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn incremental_and_linear_scores_match_closed_form() {
        let mut model = NaiveBayes::default();
        model.resize(2, 2);
        model.partial_fit(&[(0, 3.0), (1, 1.0)], 0, 1.0);
        model.partial_fit(&[(1, 1.0)], 1, 2.0);
        let row = [(0, 2.0), (1, 1.0)];
        let expected =
            [1.0 / 3.0 * (4.0f32 / 6.0).powi(2) * 2.0 / 6.0, 2.0 / 3.0 * 0.25f32.powi(2) * 0.75];
        let mut linear_scores = vec![0.0; 2];
        model
            .to_affine_map(NaiveBayesParams::default(), 0..2)
            .transform_row(&row, &mut linear_scores);
        for scores in [linear_scores, model.compute_log_joints(row.into_iter(), 1.0)] {
            for (score, expected) in scores.iter().zip(expected) {
                assert!((score.exp() - expected).abs() < 1e-6, "{scores:?}");
            }
        }
    }
}
