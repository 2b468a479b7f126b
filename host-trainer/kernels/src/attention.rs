//! Multi-head self-attention over packed sequences, which are concatenated without padding.

use std::ops::Range;

use rayon::prelude::*;

use crate::matmul::multiply_f32_into;
use crate::simd::{LANE_COUNT, dot, exp, max, sum, vectorized};
use crate::{Dropout, Matrix};

/// Scaled dot-product self-attention. Each input row is one token's query, key and value,
/// concatenated.
#[derive(Clone, Copy, Debug)]
pub struct Attention<'a> {
    /// The token count of each sequence.
    pub sequence_lengths: &'a [usize],
    /// The number of attention heads.
    pub head_count: usize,
    /// The dropout applied to the attention weights.
    pub dropout: Dropout,
}

/// The inputs of one attention head for one sequence.
struct Head<'a> {
    /// The sequence's rows within the batch.
    rows: Range<usize>,
    /// The head's columns within a hidden state.
    columns: Range<usize>,
    queries: Matrix<'a>,
    keys: Matrix<'a>,
    values: Matrix<'a>,
    /// `1 / sqrt(head_size)`.
    scale: f32,
    /// The row stride of a score buffer: the sequence length, padded to full SIMD vectors.
    score_stride: usize,
    dropout: Dropout,
}

impl Attention<'_> {
    /// Returns the attention output for each row of `input`, with the heads concatenated.
    pub fn forward(&self, input: Matrix<'_>) -> Vec<f32> {
        let hidden_size = input.column_count() / 3;
        self.for_each_head(input, hidden_size, |head, output, [weights, _]| {
            head.compute_weights(weights);
            vectorized!({ head.dropout.apply(weights, 0) });
            let output = &mut output[head.columns.start..];
            multiply_f32_into(head.view_scores(weights), head.values, 1.0, output, hidden_size);
        })
    }

    /// Returns the gradient of `input`, given `output_gradient`. The attention weights are
    /// recomputed, which is cheaper than storing them.
    pub fn backward(&self, input: Matrix<'_>, output_gradient: Matrix<'_>) -> Vec<f32> {
        let hidden_size = output_gradient.column_count();
        let input_width = input.column_count();
        self.for_each_head(input, input_width, |head, input_gradient, [weights, score_gradient]| {
            let output_gradient =
                output_gradient.slice_rows(head.rows.clone()).slice_columns(head.columns.clone());
            let stride = head.score_stride;
            head.compute_weights(weights);
            let transposed_values = head.values.transposed();
            multiply_f32_into(output_gradient, transposed_values, 1.0, score_gradient, stride);
            vectorized!({
                head.dropout.apply(score_gradient, 0);
                // The backward pass of softmax.
                let gradient_rows = score_gradient.chunks_exact_mut(stride);
                for (gradient_row, weight_row) in gradient_rows.zip(weights.chunks_exact(stride)) {
                    gradient_row[head.rows.len()..].fill(0.0);
                    let weighted_mean = dot(gradient_row, weight_row);
                    for (gradient, weight) in gradient_row.iter_mut().zip(weight_row) {
                        *gradient = (*gradient - weighted_mean) * weight;
                    }
                }
                head.dropout.apply(weights, 0);
            });
            let score_gradient = head.view_scores(score_gradient);
            // The factors and the scale of the query, key and value gradients, in that order.
            let products = [
                (score_gradient, head.keys, head.scale),
                (score_gradient.transposed(), head.queries, head.scale),
                (head.view_scores(weights).transposed(), output_gradient, 1.0),
            ];
            for (projection_index, (left, right, scale)) in products.into_iter().enumerate() {
                let offset = projection_index * hidden_size + head.columns.start;
                multiply_f32_into(left, right, scale, &mut input_gradient[offset..], input_width);
            }
        })
    }

    /// Calls `kernel` for each head of each sequence, and returns the output, which has
    /// `output_width` columns. `kernel` receives the head, the output rows of its sequence, and two
    /// scratch score buffers.
    fn for_each_head(
        &self,
        input: Matrix<'_>,
        output_width: usize,
        kernel: impl Fn(&Head<'_>, &mut [f32], &mut [Vec<f32>; 2]) + Sync,
    ) -> Vec<f32> {
        let hidden_size = input.column_count() / 3;
        let head_size = hidden_size / self.head_count;
        let mut output = vec![0.0; input.row_count() * output_width];
        let mut sequences = Vec::new();
        let mut remaining_output = &mut output[..];
        let mut first_row = 0;
        for &length in self.sequence_lengths {
            let sequence_output = remaining_output
                .split_off_mut(..length * output_width)
                .expect("the sum of sequence_lengths must not exceed the input's row count");
            sequences.push((first_row..first_row + length, sequence_output));
            first_row += length;
        }
        sequences.into_par_iter().for_each(|(rows, sequence_output)| {
            let score_stride = rows.len().next_multiple_of(LANE_COUNT);
            let mut scratch = [(); 2].map(|()| vec![0.0; rows.len() * score_stride]);
            for first_column in (0..hidden_size).step_by(head_size) {
                let [queries, keys, values] = [0, 1, 2].map(|projection_index| {
                    let offset = projection_index * hidden_size + first_column;
                    input.slice_rows(rows.clone()).slice_columns(offset..offset + head_size)
                });
                let head_offset = (rows.start * hidden_size + first_column) as u32;
                let seed = self.dropout.seed ^ head_offset.wrapping_mul(0x9E37_79B9);
                let head = Head {
                    rows: rows.clone(),
                    columns: first_column..first_column + head_size,
                    queries,
                    keys,
                    values,
                    scale: (head_size as f32).sqrt().recip(),
                    score_stride,
                    dropout: Dropout { seed, ..self.dropout },
                };
                kernel(&head, sequence_output, &mut scratch);
            }
        });
        output
    }
}

impl Head<'_> {
    /// Views the score buffer `scores` as a square matrix, without its padding columns.
    fn view_scores<'a>(&self, scores: &'a [f32]) -> Matrix<'a> {
        Matrix::new(scores, self.score_stride).slice_columns(0..self.rows.len())
    }

    /// Writes the attention weights, `softmax(scale * queries * keys^T)`, to `weights`.
    fn compute_weights(&self, weights: &mut [f32]) {
        let stride = self.score_stride;
        multiply_f32_into(self.queries, self.keys.transposed(), self.scale, weights, stride);
        vectorized!({
            for row in weights.chunks_exact_mut(stride) {
                row[self.rows.len()..].fill(f32::MIN);
                let max_score = max(row);
                for vector in row.as_chunks_mut::<LANE_COUNT>().0 {
                    for score in vector {
                        *score = exp(*score - max_score);
                    }
                }
                let inverse_sum = sum(row).recip();
                for weight in row {
                    *weight *= inverse_sum;
                }
            }
        });
    }
}
