//! A surrogate model that cross-validates a feature subset in microseconds.
//!
//! Ridge regression on one-hot targets replaces the classifier. Both its fit and its squared error
//! on a held-out fold need only the folds' Gram matrices.

use nalgebra::DMatrix;

use crate::linalg::{SparseEntry, add_scaled, dot};
use crate::training_data::TrainingData;

const FOLD_COUNT: usize = 3;
/// The L2 penalty per row, on standardized features.
const PENALTY_PER_ROW: f32 = 0.05;
const MAX_SAMPLE_ROWS: usize = 30_000;

pub(super) struct RidgeSurrogate {
    /// The standardized features, then the centred indicator of each class.
    columns: Vec<Vec<f32>>,
    feature_count: usize,
    y: Vec<u8>,
    folds: Vec<FoldGrams>,
}

/// The Gram matrices of [`RidgeSurrogate::columns`] for one fold.
struct FoldGrams {
    validation: DMatrix<f32>,
    /// Includes the L2 penalty on the features' diagonal.
    training: DMatrix<f32>,
}

impl RidgeSurrogate {
    pub(super) fn new(data: &TrainingData) -> Self {
        let data = data.subsample(MAX_SAMPLE_ROWS);
        let row_count = data.y.len();
        let feature_count = data.x.column_count();
        let standardize = |(entries, (mean, variance)): (Vec<SparseEntry>, (f32, f32))| {
            let scale = variance.max(1e-20).sqrt().recip();
            let mut column = vec![-mean * scale; row_count];
            entries.iter().for_each(|&(row, value)| column[row as usize] = (value - mean) * scale);
            column
        };
        // The scale gives rare classes equal influence, as macro-F1 does.
        let build_indicator = |(class_row_count, class): (f32, u8)| {
            let prior = class_row_count / row_count as f32;
            let scale = if class_row_count > 0.0 { prior.sqrt().recip() } else { 0.0 };
            data.y.iter().map(|&label| (f32::from(label == class) - prior) * scale).collect()
        };
        let features =
            data.x.transpose().into_iter().zip(data.x.compute_mean_variance()).map(standardize);
        let indicators = data.count_rows_per_class().into_iter().zip(0..=255).map(build_indicator);
        let columns: Vec<Vec<f32>> = features.chain(indicators).collect();
        let compute_validation_gram = |fold: usize| {
            let rows = Self::get_fold_rows(row_count, fold);
            let mut gram = DMatrix::from_fn(columns.len(), columns.len(), |left, right| {
                if left < right {
                    0.0
                } else {
                    dot(&columns[left][rows.clone()], &columns[right][rows.clone()])
                }
            });
            gram.fill_upper_triangle_with_lower_triangle();
            gram
        };
        let validation_grams: Vec<DMatrix<f32>> =
            (0..FOLD_COUNT).map(compute_validation_gram).collect();
        let mut total_gram = validation_grams
            .iter()
            .skip(1)
            .fold(validation_grams[0].clone(), |sum, gram| sum + gram);
        for feature in 0..feature_count {
            total_gram[(feature, feature)] += PENALTY_PER_ROW * row_count as f32;
        }
        let folds = validation_grams
            .into_iter()
            .map(|validation| FoldGrams { training: &total_gram - &validation, validation })
            .collect();
        Self { columns, feature_count, y: data.y.clone(), folds }
    }

    /// Returns the validation rows of `fold`. The row order is arbitrary, so a range is a random
    /// fold.
    fn get_fold_rows(row_count: usize, fold: usize) -> std::ops::Range<usize> {
        row_count * fold / FOLD_COUNT..row_count * (fold + 1) / FOLD_COUNT
    }

    /// Solves the normal equations in `training_gram`. The result has one row per feature in
    /// `subset`, and one column per class from `first_class` on.
    fn fit_weights(
        &self,
        subset: &[usize],
        first_class: usize,
        training_gram: &DMatrix<f32>,
    ) -> DMatrix<f32> {
        let first_target = self.feature_count + first_class;
        let target_count = self.columns.len() - first_target;
        let gram = DMatrix::from_fn(subset.len(), subset.len(), |row, column| {
            training_gram[(subset[row], subset[column])]
        });
        let mut weights = DMatrix::from_fn(subset.len(), target_count, |row, target| {
            training_gram[(subset[row], first_target + target)]
        });
        gram.cholesky().inspect(|cholesky| cholesky.solve_mut(&mut weights));
        weights
    }

    /// Returns the reduction in cross-validated squared error that the features in `subset`
    /// achieve.
    pub(super) fn compute_fitness(&self, subset: &[usize]) -> f32 {
        // In a binary task, one indicator determines the other.
        let first_class = usize::from(self.columns.len() == self.feature_count + 2);
        let first_target = self.feature_count + first_class;
        let mut error_reduction = 0.0;
        for FoldGrams { validation, training } in &self.folds {
            for (target, weights) in
                self.fit_weights(subset, first_class, training).column_iter().enumerate()
            {
                for (&feature, weight) in subset.iter().zip(weights.iter()) {
                    let gram_column = &validation.as_slice()[feature * self.columns.len()..];
                    let prediction_dot: f32 = subset
                        .iter()
                        .zip(weights.iter())
                        .map(|(&other_feature, weight)| gram_column[other_feature] * weight)
                        .sum();
                    let target_dot = gram_column[first_target + target];
                    error_reduction += weight * (2.0 * target_dot - prediction_dot);
                }
            }
        }
        error_reduction
    }

    /// Returns the cross-validated balanced accuracy (mean recall) of the features in `subset`.
    pub(super) fn compute_balanced_accuracy(&self, subset: &[usize]) -> f32 {
        let class_count = self.columns.len() - self.feature_count;
        let mut counts_by_class = vec![(0.0f32, 0.0f32); class_count];
        for (fold, grams) in self.folds.iter().enumerate() {
            let rows = Self::get_fold_rows(self.y.len(), fold);
            let compute_scores = |weights: nalgebra::DVectorView<'_, f32>| {
                let mut scores = vec![0.0; rows.len()];
                for (&feature, &weight) in subset.iter().zip(weights.iter()) {
                    add_scaled(&mut scores, &self.columns[feature][rows.clone()], weight);
                }
                scores
            };
            let weights = self.fit_weights(subset, 0, &grams.training);
            let scores_by_class: Vec<Vec<f32>> =
                weights.column_iter().map(compute_scores).collect();
            for (row, &class) in self.y[rows].iter().enumerate() {
                let predicted =
                    crate::linalg::argmax(scores_by_class.iter().map(|scores| scores[row]));
                let (correct_count, row_count) = &mut counts_by_class[usize::from(class)];
                *correct_count += f32::from(predicted == usize::from(class));
                *row_count += 1.0;
            }
        }
        let recalls = (counts_by_class.iter())
            .map(|(correct_count, row_count)| correct_count / row_count.max(1.0));
        recalls.sum::<f32>() / class_count as f32
    }
}
