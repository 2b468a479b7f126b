//! Logistic regression and the linear SVM: one L2-regularized objective with two losses.

use super::lbfgs;
use super::params::LinearParams;
use crate::linalg::{AffineMap, add_scaled, dot, softmax};
use crate::models::estimator::LinearEstimator;
use crate::training_data::TrainingData;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Loss {
    Log,
    /// One-vs-rest.
    SquaredHinge,
}

/// Logistic regression or a linear SVM.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinearClassifier {
    params: LinearParams,
    loss: Loss,
}

impl LinearClassifier {
    /// Returns multinomial logistic regression with `params`.
    pub(crate) fn logistic(params: LinearParams) -> Self {
        Self { params, loss: Loss::Log }
    }

    /// Returns a one-vs-rest linear SVM with `params`.
    pub(super) fn svm(params: LinearParams) -> Self {
        Self { params, loss: Loss::SquaredHinge }
    }
}

impl LinearEstimator for LinearClassifier {
    fn fit_linear(&self, data: &TrainingData, _: u64) -> AffineMap {
        fit(data, self.params, self.loss)
    }
}

/// Minimizes `|w|² / 2 + C × loss` on `data`, as scikit-learn does. Biases are not regularized.
fn fit(data: &TrainingData, params: LinearParams, loss: Loss) -> AffineMap {
    let scored_classes = data.get_scored_classes();
    let feature_count = data.x.column_count();
    let sample_costs: Vec<f32> = data
        .compute_sample_weights(params.is_balanced)
        .iter()
        .map(|weight| weight * params.c)
        .collect();
    // Each feature's weights are padded to a multiple of 4 to fill SIMD registers.
    let stride =
        if scored_classes.len() == 1 { 1 } else { scored_classes.len().next_multiple_of(4) };
    let objective = Objective { data, sample_costs: &sample_costs, loss };
    let curvature = params.c * if loss == Loss::Log { 0.1 } else { 0.5 };
    let column_squared_norms =
        data.x.sum_columns(|value| value * value).into_iter().chain([sample_costs.len() as f32]);
    let preconditioner: Vec<f32> = column_squared_norms
        .flat_map(|squared_norm| {
            std::iter::repeat_n((1.0 + curvature * squared_norm).recip(), stride)
        })
        .collect();
    let solution = lbfgs::minimize(&preconditioner, |parameters, gradient| match stride {
        1 => objective.evaluate(&mut [0.0; 1], parameters, gradient),
        4 => objective.evaluate(&mut [0.0; 4], parameters, gradient),
        8 => objective.evaluate(&mut [0.0; 8], parameters, gradient),
        _ => objective.evaluate(&mut vec![0.0; stride], parameters, gradient),
    });
    let extract_output = |(index, class)| {
        let weights = solution.chunks(stride).take(feature_count).map(|row| row[index]).collect();
        (class, weights, solution[feature_count * stride + index])
    };
    AffineMap::from_outputs(
        feature_count,
        data.class_count,
        scored_classes.enumerate().map(extract_output),
    )
}

struct Objective<'a> {
    data: &'a TrainingData,
    /// Each row's sample weight times `C`.
    sample_costs: &'a [f32],
    loss: Loss,
}

impl Objective<'_> {
    /// Returns the objective at `parameters` (weights, then biases) and writes its `gradient`.
    ///
    /// `scores` is scratch space of one stride. Inlining makes the common strides constants.
    #[inline(always)]
    fn evaluate(&self, scores: &mut [f32], parameters: &[f32], gradient: &mut [f32]) -> f64 {
        let stride = scores.len();
        let TrainingData { x, y, .. } = self.data;
        let score_count = stride.min(self.data.class_count);
        let (weights, biases) = parameters.split_at(x.column_count() * stride);
        let (weight_gradient, bias_gradient) = gradient.split_at_mut(weights.len());
        weight_gradient.copy_from_slice(weights);
        bias_gradient.fill(0.0);
        let mut objective = f64::from(dot(weights, weights)) / 2.0;
        let mut score_gradient = vec![0.0; stride];
        for ((row, &class), &cost) in x.rows().zip(y).zip(self.sample_costs) {
            scores.copy_from_slice(&biases[..stride]);
            for &(column, value) in row {
                add_scaled(scores, &weights[column as usize * stride..][..stride], value);
            }
            score_gradient.copy_from_slice(scores);
            let loss = self
                .loss
                .compute_loss_and_gradient(&mut score_gradient[..score_count], class.into());
            if loss > 0.0 {
                objective += f64::from(cost * loss);
                // `scores` now takes the cost-weighted gradient, so that it stays in registers.
                for (score, derivative) in scores.iter_mut().zip(&score_gradient) {
                    *score = cost * derivative;
                }
                add_scaled(bias_gradient, scores, 1.0);
                for &(column, value) in row {
                    let column_gradient =
                        &mut weight_gradient[column as usize * stride..][..stride];
                    add_scaled(column_gradient, scores, value);
                }
            }
        }
        objective
    }
}

impl Loss {
    /// Returns the loss of `scores` for `true_class`, and overwrites `scores` with its gradient.
    /// A single score is the margin of class 1 over class 0.
    fn compute_loss_and_gradient(self, scores: &mut [f32], true_class: usize) -> f32 {
        match (self, scores) {
            (Self::Log, [margin]) => {
                let sign = if true_class == 1 { 1.0 } else { -1.0 };
                let odds = libm::expf((-sign * *margin).min(30.0));
                let loss = libm::log1pf(odds) + (-sign * *margin - 30.0).max(0.0);
                *margin = -sign * odds / (1.0 + odds);
                loss
            }
            (Self::Log, scores) => {
                let gap_to_max =
                    scores.iter().copied().fold(f32::MIN, f32::max) - scores[true_class];
                softmax(scores);
                let loss = (gap_to_max - 30.0).max(0.0) - libm::logf(scores[true_class]);
                scores[true_class] -= 1.0;
                loss
            }
            (Self::SquaredHinge, scores) => {
                let first_class = usize::from(scores.len() == 1);
                let compute_class_loss = |(score, class): (&mut f32, usize)| {
                    let sign = if class == true_class { 1.0 } else { -1.0 };
                    let slack = (1.0 - sign * *score).max(0.0);
                    *score = -2.0 * sign * slack;
                    slack * slack
                };
                scores.iter_mut().zip(first_class..).map(compute_class_loss).sum()
            }
        }
    }
}
