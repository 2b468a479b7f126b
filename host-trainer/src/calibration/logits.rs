//! Logits for validation rows, their log loss, and temperature scaling.

use crate::linalg::{Matrix, argmax, softmax};
use crate::targets::Targets;

const MAX_NEWTON_ITERATIONS: usize = 16;
/// Temperature scaling stops at a smaller step than this in the logarithm of the scale.
const LOG_SCALE_TOLERANCE: f32 = 0.005;

/// Unnormalised natural-log probabilities for a subset of the rows.
#[derive(Clone, Debug)]
pub(crate) struct Logits {
    /// The data-set index of each row of `values`.
    pub(crate) rows: Vec<u32>,
    pub(crate) values: Matrix,
}

impl Logits {
    pub(crate) fn zeros(rows: Vec<u32>, output_count: usize) -> Self {
        Self { values: Matrix::zeros(rows.len(), output_count), rows }
    }

    /// Copies `values`, a row-major matrix with `output_count` columns.
    pub(crate) fn from_row_major(rows: Vec<u32>, values: &[f32], output_count: usize) -> Self {
        let mut logits = Self::zeros(rows, output_count);
        for (index, values) in values.chunks_exact(output_count).enumerate() {
            logits.values[index][..output_count].copy_from_slice(values);
        }
        logits
    }

    /// Copies the rows of `matrix` whose indices are in `rows`.
    pub(crate) fn from_selected_rows(matrix: &Matrix, rows: &[u32]) -> Self {
        let mut logits = Self::zeros(rows.into(), matrix.stride());
        for (index, &row) in rows.iter().enumerate() {
            logits.values[index].copy_from_slice(&matrix[row as usize]);
        }
        logits
    }

    /// Returns a sample, with the row's weight, for each row of `splits` that has a label for `task`.
    pub(super) fn collect_samples<'a>(
        splits: &'a [Self],
        targets: &Targets,
        task: usize,
    ) -> Vec<Sample<'a>> {
        let mut samples = Vec::new();
        for logits in splits {
            for (index, &row) in logits.rows.iter().enumerate() {
                if let Some(class) = targets.classes[task][row as usize] {
                    let logits = &logits.values[index][targets.output_ranges[task].clone()];
                    let weight = targets.get_row_weight(row as usize);
                    samples.push(Sample { logits, class: class.into(), weight });
                }
            }
        }
        samples
    }

    /// Returns the true and the predicted class of each row of `splits` that has a label for `task`.
    pub(crate) fn predict_classes(
        splits: &[Self],
        targets: &Targets,
        task: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let samples = Self::collect_samples(splits, targets, task).into_iter();
        samples.map(|sample| (sample.class, argmax(sample.logits.iter().copied())))
    }

    /// Returns the factor on the logits of `task` that minimises their log loss on `splits`.
    pub(crate) fn fit_inverse_temperature(splits: &[Self], targets: &Targets, task: usize) -> f32 {
        fit_temperature_scaling(&Self::collect_samples(splits, targets, task), 1.0, 1.0).scale
    }

    /// Returns the mean over tasks of [`Self::compute_task_losses`], which model selection
    /// minimises. The loss ranks hyperparameters as macro-F1 does, with much lower variance.
    pub(crate) fn compute_loss(splits: &[Self], targets: &Targets) -> f32 {
        Self::compute_task_losses(splits, targets).iter().sum::<f32>()
            / targets.output_ranges.len() as f32
    }

    /// Returns each task's class-weighted log loss on `splits`, after temperature scaling.
    pub(crate) fn compute_task_losses(splits: &[Self], targets: &Targets) -> Vec<f32> {
        let rows: Vec<u32> = splits.iter().flat_map(|logits| logits.rows.iter().copied()).collect();
        let class_weights = targets.compute_class_weights(&rows);
        let losses = targets.output_ranges.iter().enumerate().map(|(task, outputs)| {
            let mut samples = Self::collect_samples(splits, targets, task);
            for sample in &mut samples {
                sample.weight *= class_weights[outputs.start + sample.class];
            }
            fit_temperature_scaling(&samples, 1.0, 1.0).mean_loss
        });
        losses.collect()
    }
}

/// One row's logits and true class for one task.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) logits: &'a [f32],
    pub(super) class: usize,
    pub(super) weight: f32,
}

pub(super) struct TemperatureScaling {
    /// The inverse temperature: the factor on the logits.
    pub(super) scale: f32,
    /// The weighted mean log loss of the scaled logits.
    mean_loss: f32,
}

/// Finds the scale that minimises the log loss of `samples`. Its logarithm has a Gaussian prior at
/// `ln(prior_scale)` with precision `prior_precision`, which keeps the scale finite on few or
/// separable samples.
pub(super) fn fit_temperature_scaling(
    samples: &[Sample<'_>],
    prior_scale: f32,
    prior_precision: f32,
) -> TemperatureScaling {
    let total_weight: f32 = samples.iter().map(|sample| sample.weight).sum();
    let mut scale = prior_scale;
    let mut loss = 0.0;
    let mut probabilities = Vec::new();
    for _ in 0..MAX_NEWTON_ITERATIONS {
        let mut gradient = 0.0;
        let mut hessian = 0.0;
        loss = 0.0;
        for &Sample { logits, class, weight } in samples {
            probabilities.clear();
            probabilities.extend(logits.iter().map(|logit| logit * scale));
            softmax(&mut probabilities);
            let distribution = || probabilities.iter().zip(logits);
            let mean: f32 = distribution().map(|(probability, logit)| probability * logit).sum();
            let variance: f32 = distribution()
                .map(|(probability, logit)| probability * (logit - mean) * (logit - mean))
                .sum();
            loss -= weight * libm::logf(probabilities[class]);
            gradient += weight * (mean - logits[class]) * scale;
            hessian += weight * variance * scale * scale;
        }
        // Newton's method on the logarithm of the scale.
        let step = (gradient + prior_precision * libm::logf(scale / prior_scale))
            / (hessian + gradient.max(0.0) + prior_precision);
        if step.abs() < LOG_SCALE_TOLERANCE {
            break;
        }
        scale *= libm::expf(-step.clamp(-1.0, 1.0));
    }
    TemperatureScaling { scale, mean_loss: loss / total_weight.max(1.0) }
}
