//! Multinomial logistic regression by stochastic dual coordinate ascent (SDCA), which needs no
//! learning rate and converges in a few epochs.

use super::DesignMatrix;
use crate::calibration::Logits;
use crate::linalg::{AffineMap, Matrix, softmax};
use crate::targets::Targets;

/// The prior variance of a bias. The coefficients contribute a variance of about 1 to a logit.
const BIAS_VARIANCE: f32 = 0.05;

/// The source of each row's target distribution.
#[derive(Clone, Copy)]
pub(crate) enum Supervision<'a> {
    /// The one-hot encoding of the row's label.
    HardTargets,
    /// The softmax of another model's logits, which are in the order of the solver's rows.
    SoftTargets(&'a Logits),
}

/// Further inputs that are dense, with their coefficients. An `index` is that of one of the solver's
/// rows. The unit type has no inputs.
pub(super) trait DenseBlock {
    /// Returns the prior variance that the inputs add to each logit of a row.
    fn get_squared_norm(&self, _index: usize) -> f32 {
        0.0
    }

    /// Adds the inputs' part of a row's logits to `logits`.
    fn add_logits(&self, _index: usize, _logits: &mut [f32]) {}

    /// Updates the coefficients for a change of `factor * step` in a row's dual variables.
    fn apply_step(&mut self, _index: usize, _step: &[f32], _factor: f32) {}
}

impl DenseBlock for () {}

/// Computes a MAP estimate. Each weight has an independent Gaussian prior whose mean is its initial
/// value, so a variance of zero freezes the weight.
pub(crate) struct Solver<'a> {
    design: &'a DesignMatrix<'a>,
    targets: &'a Targets,
    rows: &'a [u32],
    variances: &'a Matrix,
    class_weights: Vec<f32>,
    /// The change in each row's logits per unit change in its dual variables.
    row_squared_norms: &'a Matrix,
}

impl<'a> Solver<'a> {
    /// Creates a solver for `rows`. `row_squared_norms` must be the result of
    /// [`Self::compute_row_squared_norms`] for the same `design`, `rows` and `variances`.
    pub(crate) fn new(
        design: &'a DesignMatrix<'a>,
        targets: &'a Targets,
        rows: &'a [u32],
        variances: &'a Matrix,
        row_squared_norms: &'a Matrix,
    ) -> Self {
        let class_weights = targets.compute_class_weights(rows);
        Self { design, targets, rows, variances, class_weights, row_squared_norms }
    }

    /// Returns the squared norm of each of `rows`, weighted by `variances`: the prior variance of its
    /// logits. An index that occurs `n` times in a row contributes `n * n` times its variance.
    pub(crate) fn compute_row_squared_norms(
        design: &DesignMatrix<'_>,
        rows: &[u32],
        variances: &Matrix,
    ) -> Matrix {
        let mut squared_norms = Matrix::zeros(rows.len(), variances.stride());
        let mut buffer = Vec::new();
        let mut occurrence_counts = vec![0u32; variances.row_count()];
        let mut duplicates = Vec::new();
        for (row_index, &row) in rows.iter().enumerate() {
            let active_indices = design.get_active_indices(row as usize, &mut buffer);
            for &index in active_indices {
                let count = &mut occurrence_counts[index as usize];
                if *count > 0 {
                    duplicates.push((index, *count));
                }
                *count += 1;
            }
            active_indices.iter().for_each(|&index| occurrence_counts[index as usize] = 0);
            let sums = &mut squared_norms[row_index];
            variances.sum_rows(active_indices, sums);
            for (index, previous_count) in duplicates.drain(..) {
                sums.iter_mut()
                    .zip(&variances[index as usize])
                    .for_each(|(sum, variance)| *sum += 2.0 * previous_count as f32 * variance);
            }
            let feature_value = design.corpus.values[row as usize];
            sums.iter_mut().for_each(|sum| *sum *= feature_value * feature_value);
        }
        squared_norms
    }

    /// Runs `epoch_count` passes of SDCA on `weights`, shuffling the rows with `seed`.
    /// `inverse_regularization` (`C`) scales the log loss relative to the Gaussian prior.
    pub(crate) fn run_epochs(
        &self,
        weights: &mut AffineMap,
        supervision: Supervision<'_>,
        inverse_regularization: f32,
        epoch_count: usize,
        seed: u64,
    ) {
        self.run_epochs_with(
            weights,
            &mut (),
            supervision,
            inverse_regularization,
            epoch_count,
            seed,
        );
    }

    /// Runs [`Self::run_epochs`] on `weights` and the coefficients of `dense_block` together.
    pub(super) fn run_epochs_with(
        &self,
        weights: &mut AffineMap,
        dense_block: &mut impl DenseBlock,
        supervision: Supervision<'_>,
        inverse_regularization: f32,
        epoch_count: usize,
        seed: u64,
    ) {
        let stride = weights.coefficients.stride();
        let mut duals = Matrix::zeros(self.rows.len(), stride);
        let mut permutation: Vec<usize> = (0..self.rows.len()).collect();
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut probabilities = vec![0.0; stride];
        let mut target_distribution = vec![0.0; stride];
        let mut step = vec![0.0; stride];
        let mut buffer = Vec::new();
        for _ in 0..epoch_count {
            rng.shuffle(&mut permutation);
            for &index in &permutation {
                let row = self.rows[index] as usize;
                let active_indices = self.design.get_active_indices(row, &mut buffer);
                let feature_value = self.design.corpus.values[row];
                weights.compute_logits(active_indices, feature_value, &mut probabilities);
                dense_block.add_logits(index, &mut probabilities);
                let shared_variance = BIAS_VARIANCE + dense_block.get_squared_norm(index);
                step.fill(0.0);
                for (outputs, true_output) in self.targets.get_true_outputs(row) {
                    match supervision {
                        Supervision::HardTargets => outputs.clone().for_each(|output| {
                            target_distribution[output] = f32::from(output == true_output);
                        }),
                        Supervision::SoftTargets(logits) => {
                            target_distribution[outputs.clone()]
                                .copy_from_slice(&logits.values[index][outputs.clone()]);
                            softmax(&mut target_distribution[outputs.clone()]);
                        }
                    }
                    softmax(&mut probabilities[outputs.clone()]);
                    let loss_weight = inverse_regularization
                        * self.class_weights[true_output]
                        * self.targets.get_row_weight(row);
                    let duals = &mut duals[index];
                    let squared_norms = &self.row_squared_norms[index];
                    // Between the primal and the dual probability, the curvature `p * (1 - p)` is
                    // greatest at the point nearest to 0.5.
                    let max_curvature = outputs.clone().fold(0.0f32, |max, output| {
                        let primal = probabilities[output];
                        let dual = target_distribution[output] - duals[output] / loss_weight;
                        let nearest = 0.5f32.max(primal.min(dual)).min(primal.max(dual));
                        max.max(
                            nearest * (1.0 - nearest) * (squared_norms[output] + shared_variance),
                        )
                    });
                    let step_size = (1.0 + 2.0 * loss_weight * max_curvature).recip();
                    for output in outputs {
                        let residual = target_distribution[output] - probabilities[output];
                        let dual_delta = step_size * (loss_weight * residual - duals[output]);
                        duals[output] += dual_delta;
                        weights.biases[output] += dual_delta * BIAS_VARIANCE;
                        step[output] = dual_delta * feature_value;
                    }
                }
                weights.coefficients.add_scaled(active_indices, self.variances, &step);
                dense_block.apply_step(index, &step, feature_value.recip());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feature_extraction::Corpus;

    fn create_corpus(rows: &[&[u32]], feature_value: f32) -> Corpus {
        let mut corpus = Corpus::default();
        for row in rows {
            corpus.rows.push(row.iter().copied());
            corpus.values.push(feature_value);
        }
        corpus
    }

    /// Returns unit variances for two features and two classes.
    fn create_unit_variances() -> Matrix {
        let mut variances = Matrix::zeros(2, 2);
        (0..2).for_each(|feature| variances[feature][..2].fill(1.0));
        variances
    }

    /// Fits two rows, where row `i` has only feature `i` and is in class `i`, and asserts that each
    /// gets probability 0.75.
    ///
    /// By symmetry the biases are 0 and a feature's coefficients are `w` and `-w`. The optimum has
    /// `w = C * (target - sigmoid(2w))`, and `sigmoid(2w) = 0.75` gives `w = ln(3) / 2`.
    fn assert_analytic_optimum(supervision: Supervision<'_>, target_probability: f32) {
        let expected = 3.0f32.ln() / 2.0;
        let inverse_regularization = expected / (target_probability - 0.75);
        let corpus = create_corpus(&[&[0], &[1]], 1.0);
        let design = DesignMatrix::with_identity_mapping(&corpus);
        let targets = Targets::new([2], vec![vec![Some(0), Some(1)]]);
        let variances = create_unit_variances();
        let squared_norms = Solver::compute_row_squared_norms(&design, &[0, 1], &variances);
        let solver = Solver::new(&design, &targets, &[0, 1], &variances, &squared_norms);
        let mut weights = AffineMap::zeros(2, 2);
        solver.run_epochs(&mut weights, supervision, inverse_regularization, 100, 0);
        for class in 0..2 {
            assert!((weights.coefficients[class][class] - expected).abs() < 1e-3, "{weights:?}");
            assert!(
                (weights.coefficients[class][1 - class] + expected).abs() < 1e-3,
                "{weights:?}"
            );
            assert!(weights.biases[class].abs() < 1e-3, "{weights:?}");
        }
    }

    #[test]
    fn hard_targets_converge_to_analytic_optimum() {
        assert_analytic_optimum(Supervision::HardTargets, 1.0);
    }

    #[test]
    fn soft_targets_converge_to_analytic_optimum() {
        let log_odds = 7.0f32.ln();
        let logits = Logits::from_row_major(vec![0, 1], &[log_odds, 0.0, 0.0, log_odds], 2);
        assert_analytic_optimum(Supervision::SoftTargets(&logits), 0.875);
    }

    #[test]
    fn row_squared_norm_is_quadratic_in_duplicate_count() {
        let corpus = create_corpus(&[&[0, 1, 0, 0]], 0.5);
        let design = DesignMatrix::with_identity_mapping(&corpus);
        let norms = Solver::compute_row_squared_norms(&design, &[0], &create_unit_variances());
        // The row is the vector (1.5, 0.5).
        assert_eq!(norms[0][..2], [2.5, 2.5]);
    }
}
