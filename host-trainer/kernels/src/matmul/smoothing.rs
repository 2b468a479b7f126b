//! Equalizes a linear layer's input channels before quantization, as in SmoothQuant (Xiao et al.
//! 2023). A few channels of BERT and RoBERTa are far larger than the rest, and would take most of an
//! 8-bit range.

use crate::simd::dot;
use crate::sum_rows;

/// The map `(value - mean) * factor` of each input channel.
pub(super) struct Smoothing {
    pub(super) means: Vec<f32>,
    pub(super) factors: Vec<f32>,
}

impl Smoothing {
    /// Centers each channel of the rows `samples`. A channel whose deviation is above the median
    /// shrinks by the square root of that ratio, which shares it between inputs and weights.
    pub(super) fn from_samples(samples: &[f32], input_size: usize) -> Self {
        let sample_count = (samples.len() / input_size) as f32;
        let mut means = sum_rows(samples, input_size);
        means.iter_mut().for_each(|mean| *mean /= sample_count);
        let deviations = samples.iter().zip(means.iter().cycle());
        let squares: Vec<f32> = deviations.map(|(value, mean)| (value - mean).powi(2)).collect();
        let square_sums = sum_rows(&squares, input_size);
        let median = *square_sums.clone().select_nth_unstable_by(input_size / 2, f32::total_cmp).1;
        let compute_factor = |&sum: &f32| match sum > median && median > 0.0 {
            true => (median / sum).sqrt().sqrt(),
            false => 1.0,
        };
        Self { means, factors: square_sums.iter().map(compute_factor).collect() }
    }

    /// Changes `weight` and `bias` so that smoothed inputs give the original outputs.
    pub(super) fn fold_into(&self, weight: &mut [f32], bias: &mut [f32]) {
        for (row, bias) in weight.chunks_exact_mut(self.means.len()).zip(bias) {
            *bias += dot(row, &self.means);
            row.iter_mut().zip(&self.factors).for_each(|(value, factor)| *value /= factor);
        }
    }
}
