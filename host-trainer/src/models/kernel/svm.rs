//! The SVM with an RBF kernel, and its reduced-set approximation.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::model::{KernelKind, KernelModel, MAX_SAMPLE_ROWS, compute_max_point_count};
use super::params::RbfSvmParams;
use super::points::PointSet;
use super::{prototypes, smo};
use crate::error::Result;
use crate::linalg::{SparseMatrix, add_scaled, dot};
use crate::models::estimator::Estimator;
use crate::models::fitted_model::FittedModel;
use crate::training_data::TrainingData;

/// The maximum number of prototypes that replace an SVM's support vectors.
const MAX_PROTOTYPES: usize = 400;
/// The maximum number of rows that those prototypes' coefficients are fitted on.
const MAX_APPROXIMATION_ROWS: usize = 5000;

impl Estimator for RbfSvmParams {
    fn fit(
        &self,
        data: &TrainingData,
        byte_budget: Option<usize>,
        _: u64,
    ) -> Result<Box<dyn FittedModel>> {
        Ok(Box::new(fit_svm(data, self, byte_budget)))
    }
}

/// Fits a one-vs-rest RBF SVM to `data`. If the support vectors exceed `byte_budget`, returns a
/// reduced-set approximation.
fn fit_svm(data: &TrainingData, params: &RbfSvmParams, byte_budget: Option<usize>) -> KernelModel {
    let data = &*data.subsample(MAX_SAMPLE_ROWS);
    let gamma = params.gamma.unwrap_or_else(|| data.x.compute_default_gamma());
    let class_count = data.class_count;
    let sample_costs: Vec<f32> = data
        .compute_sample_weights(params.is_balanced)
        .iter()
        .map(|weight| weight * params.c)
        .collect();
    let mut cache = smo::KernelCache::new(PointSet::new(data.x.clone()), gamma);
    let mut coefficients = vec![0.0; sample_costs.len() * class_count];
    let mut biases = vec![0.0; class_count];
    for class in data.get_scored_classes() {
        let is_positive: Vec<bool> =
            data.y.iter().map(|&label| usize::from(label) == class).collect();
        let (duals, bias) = smo::solve(&mut cache, &is_positive, &sample_costs);
        coefficients.chunks_mut(class_count).zip(duals).for_each(|(row, dual)| row[class] = dual);
        biases[class] = bias;
    }
    drop(cache);
    let (support_rows, support_coefficients): (Vec<usize>, Vec<&[f32]>) = coefficients
        .chunks(class_count)
        .enumerate()
        .filter(|(_, duals)| duals.iter().any(|&dual| dual != 0.0))
        .unzip();
    let support_vectors = data.select_rows(&support_rows);
    let max_point_count = compute_max_point_count(byte_budget, data);
    let exact_model = KernelModel {
        points: PointSet::new(support_vectors.x.clone()),
        kernel: KernelKind::Rbf(gamma),
        coefficients: support_coefficients.concat(),
        biases,
    };
    if support_vectors.y.len() <= max_point_count {
        return exact_model;
    }
    let centroids =
        prototypes::find_prototypes(&support_vectors, max_point_count.min(MAX_PROTOTYPES));
    let sample = data.subsample(MAX_APPROXIMATION_ROWS);
    fit_reduced_set(&exact_model, PointSet::new(centroids), gamma, &sample.x)
}

/// Returns the model on `points` that best reproduces the scores of `exact_model` on `x`, by ridge
/// regression.
fn fit_reduced_set(
    exact_model: &KernelModel,
    points: PointSet,
    gamma: f32,
    x: &SparseMatrix,
) -> KernelModel {
    let point_count = points.matrix.len();
    let class_count = exact_model.biases.len();
    // Each row holds the regressors (kernel values), then the targets (exact scores).
    let compute_row = |buffer: &mut Vec<f32>, row: usize| {
        let mut scores = vec![0.0; class_count];
        exact_model.compute_batch_scores(&[x.row(row)], buffer, &mut scores);
        [points.compute_rbf_kernel(&[x.row(row)], gamma, buffer)[0], &scores].concat()
    };
    let rows: Vec<Vec<f32>> =
        (0..x.len()).into_par_iter().map_init(Vec::new, compute_row).collect();
    let center_column = |column: usize| {
        let mean = rows.iter().map(|row| row[column]).sum::<f32>() / rows.len() as f32;
        (mean, rows.iter().map(|row| row[column] - mean).collect())
    };
    let (means, columns): (Vec<f32>, Vec<Vec<f32>>) =
        (0..point_count + class_count).map(center_column).unzip();
    let dot_columns = |left: usize, right: usize| f64::from(dot(&columns[left], &columns[right]));
    // The penalty keeps the coefficients small enough to tolerate quantization.
    let trace: f64 = (0..point_count).map(|point| dot_columns(point, point)).sum();
    let penalty = 1e-3 * trace / point_count as f64 + 1e-9;
    // The Cholesky factorization reads only the lower triangle.
    let gram = DMatrix::from_fn(point_count, point_count, |row, column| {
        if row < column {
            0.0
        } else {
            dot_columns(row, column) + if row == column { penalty } else { 0.0 }
        }
    });
    let right_hand_side = DMatrix::from_fn(point_count, class_count, |point, class| {
        dot_columns(point, point_count + class)
    });
    let solution = gram.cholesky().map_or_else(
        || DMatrix::zeros(point_count, class_count),
        |cholesky| cholesky.solve(&right_hand_side),
    );
    let coefficients: Vec<f32> = solution.transpose().iter().map(|&value| value as f32).collect();
    let mut biases = means[point_count..].to_vec();
    for (point_coefficients, &mean) in coefficients.chunks(class_count).zip(&means) {
        add_scaled(&mut biases, point_coefficients, -mean);
    }
    KernelModel { points, kernel: KernelKind::Rbf(gamma), coefficients, biases }
}
