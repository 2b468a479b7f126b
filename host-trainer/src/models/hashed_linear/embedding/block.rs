//! The coefficients of the text vectors, and their Gaussian prior.
//!
//! The prior's mean points each class toward the vector of its label. Its covariance is widest in
//! the directions in which the training texts vary, which are those of their domain.

use super::super::solver::DenseBlock;
use super::super::{Problem, Supervision};
use super::WordVectors;
use crate::linalg::{AffineMap, Matrix, add_multiple, dot_vectorized, run_vectorized};

/// The number of rows from which the covariance of the text vectors is estimated.
const MAX_COVARIANCE_ROWS: usize = 2000;
/// Up to this many rows, the covariance of the text vectors is half of the prior's. Its share then
/// falls, since more rows can also estimate the directions of low variance.
const MAX_ROWS_WITH_FULL_SHAPING: f32 = 400.0;
/// The variance along each of [`WordVectors::sentiment_directions`], relative to the total.
const SENTIMENT_VARIANCES: [f32; 2] = [0.05, 0.03];
/// The standard deviation of the logits of the prior's mean, per unit of their effect size.
const LABEL_LOGIT_PER_EFFECT_SIZE: f32 = 1.5;
/// The maximum standard deviation of the logits of the prior's mean.
const MAX_LABEL_LOGIT: f32 = 0.4;

/// The prior of one [`Problem`]. Each matrix of text vectors has a row for each of its rows.
pub(super) struct EmbeddingPrior {
    mean_vector: Vec<f32>,
    /// The text vectors, minus `mean_vector`.
    centered_vectors: Matrix,
    /// The centred vectors times the prior covariance: the directions of the solver's steps.
    directions: Matrix,
    /// The prior variance of each row's logits. Their mean is 1.
    squared_norms: Vec<f32>,
    /// The prior mean of the coefficients, with a row per output.
    initial_coefficients: Matrix,
}

/// The solver's state for an [`EmbeddingPrior`].
struct EmbeddingBlock<'a> {
    prior: &'a EmbeddingPrior,
    variance: f32,
    coefficients: Matrix,
}

impl EmbeddingPrior {
    /// Estimates the prior from the rows of `problem`, which index `text_vectors`.
    pub(super) fn new(
        problem: &Problem<'_>,
        text_vectors: &Matrix,
        words: &WordVectors<'_>,
    ) -> Self {
        let row_count = problem.rows.len();
        let mut mean_vector = vec![0.0; text_vectors.stride()];
        let mut centered_vectors = Matrix::zeros(row_count, text_vectors.stride());
        for &row in problem.rows {
            add_multiple(&mut mean_vector, (row_count as f32).recip(), &text_vectors[row as usize]);
        }
        for (index, &row) in problem.rows.iter().enumerate() {
            centered_vectors[index].copy_from_slice(&text_vectors[row as usize]);
            add_multiple(&mut centered_vectors[index], -1.0, &mean_vector);
        }

        let mut directions =
            centered_vectors.multiply(&compute_covariance(&centered_vectors, words));
        let mut squared_norms: Vec<f32> = (0..row_count)
            .map(|index| dot_vectorized(&centered_vectors[index], &directions[index]))
            .collect();
        let factor = row_count as f32 / squared_norms.iter().sum::<f32>().max(1e-9);
        directions.scale(factor);
        squared_norms.iter_mut().for_each(|squared_norm| *squared_norm *= factor);
        let initial_coefficients = compute_prior_mean(problem, &centered_vectors, words);
        Self { mean_vector, centered_vectors, directions, squared_norms, initial_coefficients }
    }

    /// Fits `problem` jointly with the text vectors, whose logits have `variance` times the prior
    /// variance of the sparse features' logits. Returns the sparse weights, and the coefficients of
    /// the uncentred text vectors with a row per output.
    pub(super) fn fit(
        &self,
        problem: &Problem<'_>,
        variance: f32,
        inverse_regularization: f32,
        seed: u64,
    ) -> (AffineMap, Matrix) {
        let coefficients = self.initial_coefficients.clone();
        let mut block = EmbeddingBlock { prior: self, variance, coefficients };
        let mut weights =
            problem.fit_with(&mut block, Supervision::HardTargets, inverse_regularization, seed);
        for (output, bias) in weights.biases.iter_mut().enumerate() {
            *bias -= dot_vectorized(&block.coefficients[output], &self.mean_vector);
        }
        (weights, block.coefficients)
    }
}

impl DenseBlock for EmbeddingBlock<'_> {
    fn get_squared_norm(&self, index: usize) -> f32 {
        self.variance * self.prior.squared_norms[index]
    }

    fn add_logits(&self, index: usize, logits: &mut [f32]) {
        self.coefficients.add_dot_products(&self.prior.centered_vectors[index], logits);
    }

    fn apply_step(&mut self, index: usize, step: &[f32], factor: f32) {
        let direction = &self.prior.directions[index];
        run_vectorized(
            #[inline(always)]
            || {
                for (output, step) in step.iter().enumerate().take(self.coefficients.row_count()) {
                    let factor = step * factor * self.variance;
                    add_multiple(&mut self.coefficients[output], factor, direction);
                }
            },
        );
    }
}

/// Returns the prior covariance, up to a factor: the identity, shaped by the covariance of
/// `centered_vectors` and by the sentiment directions.
fn compute_covariance(centered_vectors: &Matrix, words: &WordVectors<'_>) -> Matrix {
    let dimension = centered_vectors.stride();
    let mut covariance = centered_vectors.compute_gram_matrix(MAX_COVARIANCE_ROWS);
    let trace: f32 = (0..dimension).map(|index| covariance[index][index]).sum();
    let shaping = (MAX_ROWS_WITH_FULL_SHAPING / centered_vectors.row_count() as f32).min(1.0);
    covariance.scale(0.5 * shaping / trace.max(1e-9));
    for index in 0..dimension {
        covariance[index][index] += 0.5 / dimension as f32;
        for (direction, variance) in words.sentiment_directions.iter().zip(SENTIMENT_VARIANCES) {
            add_multiple(&mut covariance[index], shaping * variance * direction[index], direction);
        }
    }
    covariance
}

/// Returns the coefficients of a zero-shot classifier, which scores a text by its similarity to each
/// label. They are scaled by how well that predicts the training rows, so they are zero for labels
/// such as numbers.
fn compute_prior_mean(
    problem: &Problem<'_>,
    centered_vectors: &Matrix,
    words: &WordVectors<'_>,
) -> Matrix {
    let targets = problem.targets;
    let mut coefficients = words.label_vectors.clone();
    for outputs in &targets.output_ranges {
        let mut sum = vec![0.0; coefficients.stride()];
        outputs.clone().for_each(|output| add_multiple(&mut sum, 1.0, &coefficients[output]));
        for output in outputs.clone() {
            add_multiple(&mut coefficients[output], -(outputs.len() as f32).recip(), &sum);
        }
    }

    // For each output, over the labelled rows: their count, the sum of the squared scores, and the
    // sum of the scores where the output is the true class.
    let mut totals = vec![[0.0f32; 3]; targets.output_count()];
    let mut scores = vec![0.0; targets.output_count()];
    for (index, &row) in problem.rows.iter().enumerate().take(MAX_COVARIANCE_ROWS) {
        scores.fill(0.0);
        coefficients.add_dot_products(&centered_vectors[index], &mut scores);
        for (outputs, true_output) in targets.get_true_outputs(row as usize) {
            totals[true_output][0] += 1.0;
            totals[true_output][1] +=
                scores[outputs].iter().map(|score| score * score).sum::<f32>();
            totals[true_output][2] += scores[true_output];
        }
    }
    for outputs in &targets.output_ranges {
        let [row_count, sum_of_squares, true_sum] = [0, 1, 2]
            .map(|column| totals[outputs.clone()].iter().map(|row| row[column]).sum::<f32>());
        let row_count = row_count.max(1.0);
        let deviation = (sum_of_squares / row_count / outputs.len() as f32).sqrt().max(1e-9);
        // The true class's mean standardised score, less one standard error.
        let effect_size = true_sum / row_count / deviation - row_count.sqrt().recip();
        let factor =
            (LABEL_LOGIT_PER_EFFECT_SIZE * effect_size).clamp(0.0, MAX_LABEL_LOGIT) / deviation;
        for output in outputs.clone() {
            coefficients[output].iter_mut().for_each(|value| *value *= factor);
        }
    }
    coefficients
}
