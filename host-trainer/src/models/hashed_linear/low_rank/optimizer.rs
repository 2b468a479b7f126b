//! Fits the factors of a low-rank table to a transfer set's soft targets, by AdaGrad.

use super::subspace::compute_basis;
use super::transfer_set::{Sample, TransferSet};
use crate::linalg::{
    BLOCK_LEN, Matrix, add_multiple, add_product, approximate_softmax, dot_vectorized,
    run_vectorized,
};

/// The number of samples per update of the projection. A word's code is updated at each sample.
pub(super) const BATCH_SIZE: usize = 256;
// The learning rates. The first two are relative to their parameters' initial root mean square.
const CODE_LEARNING_RATE: f32 = 0.3;
const PROJECTION_LEARNING_RATE: f32 = 0.3;
const BIAS_LEARNING_RATE: f32 = 0.1;
/// Added to AdaGrad's sums of squared gradients.
const EPSILON: f32 = 1e-4;
/// Backpropagation skips an output with a smaller gradient, as most have.
const MIN_OUTPUT_GRADIENT: f32 = 0.005;

/// The factors, and AdaGrad's state. Rows are padded with zeros to a multiple of [`BLOCK_LEN`].
pub(super) struct Optimizer<'a> {
    transfer_set: &'a TransferSet<'a>,
    pub(super) rank: usize,
    /// A row per word.
    pub(super) codes: Matrix,
    /// 1 for each element of `codes` that is trained, and 0 for one that is frozen.
    pub(super) trainable_mask: Matrix,
    /// A row per output.
    pub(super) projection: Matrix,
    /// Zero once the projection is frozen.
    pub(super) projection_learning_rate: f32,
    pub(super) biases: Vec<f32>,
    /// Each word's sum of mean squared gradients.
    pub(super) code_accumulators: Vec<f32>,
    /// Each output's sums of squared gradients, for its projection row and its bias.
    output_accumulators: Vec<[f32; 2]>,
    projection_gradient: Matrix,
    bias_gradient: Vec<f32>,
    rng: fastrand::Rng,
}

/// Returns the root mean square of the `count` elements of `values` that are not padding.
pub(super) fn compute_rms(values: &[f32], count: usize) -> f32 {
    (dot_vectorized(values, values) / count as f32).sqrt().max(1e-6)
}

impl<'a> Optimizer<'a> {
    /// Starts from the truncated singular value decomposition of the unpruned weights.
    pub(super) fn new(transfer_set: &'a TransferSet<'a>, rank: usize, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let word_count = transfer_set.weights.row_count();
        let output_count = transfer_set.biases.len();
        let width = rank.next_multiple_of(BLOCK_LEN);
        let basis = compute_basis(&transfer_set.weights, rank, &mut rng);
        let mut projection = Matrix::zeros(output_count.next_multiple_of(BLOCK_LEN), width);
        for output in 0..output_count {
            projection[output][..rank].copy_from_slice(&basis[output][..rank]);
        }
        let mut codes = transfer_set.weights.multiply(&projection);
        let code_rms = compute_rms(codes.as_slice(), word_count * rank);
        codes.scale(code_rms.recip());
        projection.scale(code_rms);
        let projection_rms = compute_rms(projection.as_slice(), output_count * rank);
        let mut trainable_mask = Matrix::zeros(word_count, width);
        (0..word_count).for_each(|word| trainable_mask[word][..rank].fill(1.0));
        Self {
            transfer_set,
            rank,
            codes,
            trainable_mask,
            projection,
            projection_learning_rate: PROJECTION_LEARNING_RATE * projection_rms,
            biases: transfer_set.biases.into(),
            code_accumulators: vec![0.0; word_count],
            output_accumulators: vec![[0.0; 2]; output_count],
            projection_gradient: Matrix::zeros(output_count, width),
            bias_gradient: vec![0.0; output_count],
            rng,
        }
    }

    /// Trains on [`BATCH_SIZE`] samples, with each learning rate multiplied by `rate_factor`.
    pub(super) fn run_batch(&mut self, rate_factor: f32) {
        let transposed_projection = self.projection.transpose();
        let mut sample = self.transfer_set.create_sample();
        let mut sums = vec![0.0; self.codes.stride()];
        let mut sum_gradient = sums.clone();
        let mut logits = vec![0.0; transposed_projection.stride()];
        run_vectorized(
            #[inline(always)]
            || {
                for _ in 0..BATCH_SIZE {
                    self.transfer_set.draw_sample(&mut self.rng, &mut sample);
                    sums.fill(0.0);
                    for &word in &sample.words {
                        add_multiple(&mut sums, sample.value, &self.codes[word as usize]);
                    }
                    logits[..self.biases.len()].copy_from_slice(&self.biases);
                    add_product(&mut logits, &sums[..self.rank], transposed_projection.as_slice());
                    self.backpropagate(&mut sample, &mut logits, &sums, &mut sum_gradient);
                    self.update_codes(&sample.words, &sum_gradient, rate_factor);
                }
                self.update_outputs(rate_factor);
            },
        );
    }

    /// Accumulates the outputs' gradients of the cross-entropy between the softmax of `sample` and
    /// of `logits`, and sets `code_gradient` to the gradient of each word's code.
    #[inline(always)]
    fn backpropagate(
        &mut self,
        sample: &mut Sample,
        logits: &mut [f32],
        sums: &[f32],
        code_gradient: &mut [f32],
    ) {
        for outputs in self.transfer_set.output_ranges {
            approximate_softmax(&mut logits[outputs.clone()]);
            approximate_softmax(&mut sample.logits[outputs.clone()]);
        }
        code_gradient.fill(0.0);
        let probabilities = logits.iter().zip(&sample.logits).take(self.biases.len());
        for (output, (predicted, target)) in probabilities.enumerate() {
            let gradient = predicted - target;
            if gradient.abs() > MIN_OUTPUT_GRADIENT {
                add_multiple(code_gradient, gradient * sample.value, &self.projection[output]);
                add_multiple(&mut self.projection_gradient[output], gradient, sums);
                self.bias_gradient[output] += gradient;
            }
        }
    }

    #[inline(always)]
    fn update_codes(&mut self, words: &[u32], gradient: &[f32], rate_factor: f32) {
        let mean_square = dot_vectorized(gradient, gradient) / self.rank as f32;
        for word in words.iter().map(|&word| word as usize) {
            self.code_accumulators[word] += mean_square;
            let rate = rate_factor * CODE_LEARNING_RATE;
            let step = rate / (self.code_accumulators[word] + EPSILON).sqrt();
            let elements = self.codes[word].iter_mut().zip(&self.trainable_mask[word]);
            for ((code, mask), gradient) in elements.zip(gradient) {
                *code -= step * mask * gradient;
            }
        }
    }

    #[inline(always)]
    fn update_outputs(&mut self, rate_factor: f32) {
        for (output, [row_total, bias_total]) in self.output_accumulators.iter_mut().enumerate() {
            let gradient = &mut self.projection_gradient[output];
            *row_total += dot_vectorized(gradient, gradient) / self.rank as f32;
            let step = rate_factor * self.projection_learning_rate / (*row_total + EPSILON).sqrt();
            add_multiple(&mut self.projection[output], -step, gradient);
            gradient.fill(0.0);

            let gradient = std::mem::take(&mut self.bias_gradient[output]);
            *bias_total += gradient * gradient;
            let step = rate_factor * BIAS_LEARNING_RATE / (*bias_total + EPSILON).sqrt();
            self.biases[output] -= step * gradient;
        }
    }
}
