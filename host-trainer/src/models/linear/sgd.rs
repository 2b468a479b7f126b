//! Stochastic gradient descent (SGD) on the hinge loss, as in Weka's SGDText.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::params::SgdParams;
use crate::linalg::{AffineMap, SparseEntry, add_scaled, sparse_dot};
use crate::models::estimator::LinearEstimator;
use crate::training_data::TrainingData;

/// The number of weight snapshots that are averaged over the last epoch.
const SNAPSHOT_COUNT: usize = 32;

/// A binary linear classifier for one class against the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SgdClassifier {
    /// The effective weights are `weights * scale`, so weight decay takes one multiplication.
    pub(crate) weights: Vec<f32>,
    pub(crate) scale: f64,
    pub(crate) bias: f32,
}

impl SgdClassifier {
    pub(crate) fn new(feature_count: usize) -> Self {
        Self { weights: vec![0.0; feature_count], scale: 1.0, bias: 0.0 }
    }

    /// Shrinks the weights by the fraction `decay`, takes one SGD step on `row`, and returns the
    /// score from before the step. `signed_rate` is the learning rate, negated for a negative row.
    pub(crate) fn partial_fit(&mut self, row: &[SparseEntry], signed_rate: f32, decay: f32) -> f32 {
        self.scale *= (1.0 - f64::from(decay)).max(0.5);
        if self.scale < 1e-6 {
            self.weights = self.compute_effective_weights();
            self.scale = 1.0;
        }
        let score = sparse_dot(row, &self.weights) * self.scale as f32 + self.bias;
        if signed_rate.signum() * score < 1.0 {
            let factor = signed_rate / self.scale as f32;
            row.iter().for_each(|&(column, value)| self.weights[column as usize] += factor * value);
            self.bias += signed_rate;
        }
        score
    }

    /// Zeroes the weights of `features`. Indices past the last feature are ignored.
    pub(crate) fn clear_features(&mut self, features: &[u32]) {
        for &feature in features {
            if let Some(weight) = self.weights.get_mut(feature as usize) {
                *weight = 0.0;
            }
        }
    }

    /// Returns `weights` multiplied by `scale`.
    pub(crate) fn compute_effective_weights(&self) -> Vec<f32> {
        self.weights.iter().map(|weight| weight * self.scale as f32).collect()
    }
}

impl LinearEstimator for SgdParams {
    fn fit_linear(&self, data: &TrainingData, seed: u64) -> AffineMap {
        fit(data, self, seed)
    }
}

/// Fits one-vs-rest classifiers to `data`. Every epoch uses the same shuffled order, as in Weka.
///
/// SGD does not converge at a constant learning rate, so the weights are averaged over the last
/// epoch.
fn fit(data: &TrainingData, params: &SgdParams, seed: u64) -> AffineMap {
    let row_count = data.y.len();
    let mut order: Vec<usize> = (0..row_count).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let data = data.select_rows(&order);
    let learning_rate = params.learning_rate;
    let sample_weights = data.compute_sample_weights(params.is_balanced);
    let decay = learning_rate * params.lambda / row_count as f32;
    let fit_class = |class: usize| {
        let mut classifier = SgdClassifier::new(data.x.column_count());
        let compute_signed_rate = |(&label, weight): (&u8, &f32)| {
            if usize::from(label) == class {
                learning_rate * weight
            } else {
                -learning_rate * weight
            }
        };
        let signed_rates: Vec<f32> =
            data.y.iter().zip(&sample_weights).map(compute_signed_rate).collect();
        for _ in 1..params.epoch_count {
            for (row, &signed_rate) in data.x.rows().zip(&signed_rates) {
                classifier.partial_fit(row, signed_rate, decay);
            }
        }
        let mut mean_weights = vec![0.0; data.x.column_count()];
        let mut mean_bias = 0.0;
        for snapshot in 0..SNAPSHOT_COUNT {
            let rows =
                row_count * snapshot / SNAPSHOT_COUNT..row_count * (snapshot + 1) / SNAPSHOT_COUNT;
            rows.for_each(|row| {
                _ = classifier.partial_fit(data.x.row(row), signed_rates[row], decay)
            });
            let factor = classifier.scale as f32 / SNAPSHOT_COUNT as f32;
            add_scaled(&mut mean_weights, &classifier.weights, factor);
            mean_bias += classifier.bias / SNAPSHOT_COUNT as f32;
        }
        (class, mean_weights, mean_bias)
    };
    let outputs: Vec<_> = data.get_scored_classes().into_par_iter().map(fit_class).collect();
    AffineMap::from_outputs(data.x.column_count(), data.class_count, outputs)
}
