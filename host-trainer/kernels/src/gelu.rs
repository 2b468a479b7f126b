//! The GELU activation, `x * cdf(x)`, where `cdf` is the standard normal distribution function.

use rayon::prelude::*;

use crate::simd::{VALUES_PER_TASK, exp, vectorized};

/// Returns the CDF and the PDF of the standard normal distribution at `x`. The CDF uses Abramowitz
/// and Stegun's formula 26.2.17, whose absolute error is below 1e-7.
#[inline(always)]
fn compute_normal_cdf_and_pdf(x: f32) -> (f32, f32) {
    let pdf = exp(-0.5 * x * x) * 0.398_942_3;
    let t = (1.0 + 0.231_641_9 * x.abs()).recip();
    let mut polynomial = 0.0;
    for coefficient in [1.330_274_5, -1.821_255_9, 1.781_477_9, -0.356_563_78, 0.319_381_53] {
        polynomial = (polynomial + coefficient) * t;
    }
    let tail_probability = pdf * polynomial;
    (if x < 0.0 { tail_probability } else { 1.0 - tail_probability }, pdf)
}

/// Applies GELU to `values` in place.
pub fn forward(values: &mut [f32]) {
    values.par_chunks_mut(VALUES_PER_TASK).for_each(|chunk| {
        vectorized!({
            for value in chunk {
                let (cdf, _) = compute_normal_cdf_and_pdf(*value);
                *value *= cdf;
            }
        })
    });
}

/// Converts `gradients` in place from the gradients of the outputs to those of `inputs`.
pub fn backward(inputs: &[f32], gradients: &mut [f32]) {
    let chunks = gradients.par_chunks_mut(VALUES_PER_TASK).zip(inputs.par_chunks(VALUES_PER_TASK));
    chunks.for_each(|(gradients, inputs)| {
        vectorized!({
            for (gradient, &input) in gradients.iter_mut().zip(inputs) {
                let (cdf, pdf) = compute_normal_cdf_and_pdf(input);
                *gradient *= cdf + input * pdf;
            }
        })
    });
}
