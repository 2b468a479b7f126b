//! Fused dropout, residual addition and layer normalization.

use rayon::prelude::*;

use crate::simd::{dot, sum, vectorized};
use crate::{Dropout, sum_rows};

/// The number of rows in one parallel task.
const ROWS_PER_TASK: usize = 64;

/// Layer normalization of each row of `dropout(input) + residual`.
#[derive(Clone, Copy, Debug)]
pub struct ResidualLayerNorm<'a> {
    /// The learned scale (gamma) of each column.
    pub weight: &'a [f32],
    /// The term added to the variance, for numerical stability.
    pub epsilon: f32,
    /// The dropout applied to the input, but not to the residual.
    pub dropout: Dropout,
}

impl ResidualLayerNorm<'_> {
    /// Replaces `row`, the input row at `row_index`, by `dropout(row) + residual[row_index]`
    /// standardized to zero mean and unit variance. Returns the inverse standard deviation.
    #[inline(always)]
    fn standardize_row(&self, row_index: usize, row: &mut [f32], residual: &[f32]) -> f32 {
        let width = row.len();
        self.dropout.apply(row, row_index * width);
        for (value, residual) in row.iter_mut().zip(&residual[row_index * width..]) {
            *value += residual;
        }
        let mean = sum(row) / width as f32;
        for value in row.iter_mut() {
            *value -= mean;
        }
        let inverse_std = (dot(row, row) / width as f32 + self.epsilon).sqrt().recip();
        for value in row {
            *value *= inverse_std;
        }
        inverse_std
    }

    /// Overwrites `input` with `layer_norm(dropout(input) + residual) * weight + bias`.
    pub fn forward(&self, input: &mut [f32], residual: &[f32], bias: &[f32]) {
        let width = self.weight.len();
        input.par_chunks_mut(ROWS_PER_TASK * width).enumerate().for_each(|(chunk_index, chunk)| {
            vectorized!({
                for (row_offset, row) in chunk.chunks_exact_mut(width).enumerate() {
                    self.standardize_row(chunk_index * ROWS_PER_TASK + row_offset, row, residual);
                    for ((value, weight), bias) in row.iter_mut().zip(self.weight).zip(bias) {
                        *value = *value * weight + bias;
                    }
                }
            })
        });
    }

    /// Returns the gradients of `input`, `residual`, the weight and the bias, in that order, given
    /// `output_gradient`.
    pub fn backward(
        &self,
        input: &[f32],
        residual: &[f32],
        output_gradient: &[f32],
    ) -> [Vec<f32>; 4] {
        let width = self.weight.len();
        // Both gradients are computed in place, from copies of the input and the output gradient.
        let mut input_gradient = input.to_vec();
        let mut residual_gradient = output_gradient.to_vec();
        let chunks = input_gradient
            .par_chunks_mut(ROWS_PER_TASK * width)
            .zip(residual_gradient.par_chunks_mut(ROWS_PER_TASK * width));
        let partial_gradients = chunks.enumerate().map(|(chunk_index, (inputs, gradients))| {
            let mut weight_gradient = vec![0.0; width];
            vectorized!({
                let rows = inputs.chunks_exact_mut(width).zip(gradients.chunks_exact_mut(width));
                for (row_offset, (row, gradient_row)) in rows.enumerate() {
                    let row_index = chunk_index * ROWS_PER_TASK + row_offset;
                    let inverse_std = self.standardize_row(row_index, row, residual);
                    let columns = weight_gradient.iter_mut().zip(self.weight).zip(row.iter());
                    for (gradient, ((weight_gradient, weight), value)) in
                        gradient_row.iter_mut().zip(columns)
                    {
                        *weight_gradient += *gradient * value;
                        *gradient *= weight;
                    }
                    let mean = sum(gradient_row) / width as f32;
                    let covariance = dot(gradient_row, row) / width as f32;
                    for (gradient, value) in gradient_row.iter_mut().zip(row.iter_mut()) {
                        *gradient = (*gradient - mean - *value * covariance) * inverse_std;
                        *value = *gradient;
                    }
                    self.dropout.apply(row, row_index * width);
                }
            });
            weight_gradient
        });
        let weight_gradient = sum_rows(&partial_gradients.collect::<Vec<_>>().concat(), width);
        let bias_gradient = sum_rows(output_gradient, width);
        [input_gradient, residual_gradient, weight_gradient, bias_gradient]
    }
}
