//! The fused AdamW update.

use rayon::prelude::*;

use crate::simd::{VALUES_PER_TASK, dot, vectorized};

/// The decay rate of the first moment, which is the moving average of the gradient.
pub const BETA1: f32 = 0.9;
/// The decay rate of the second moment, which is the moving average of the squared gradient.
pub const BETA2: f32 = 0.999;
/// The term added to the update's denominator, for numerical stability.
pub const EPSILON: f32 = 1e-8;

/// The scalar coefficients of one AdamW step.
#[derive(Clone, Copy, Debug)]
pub struct AdamWStep {
    /// The gradient multiplier that implements gradient norm clipping.
    pub gradient_scale: f32,
    /// The weight multiplier, `1 - learning_rate * weight_decay`.
    pub weight_decay_factor: f32,
    /// The learning rate with the first moment's bias correction, `learning_rate / (1 - BETA1^t)`.
    pub step_size: f32,
    /// The second moment's bias correction, `1 / (1 - BETA2^t)`.
    pub second_moment_correction: f32,
}

impl AdamWStep {
    /// Updates `weights`, `first_moments` and `second_moments` in place from `gradients`.
    pub fn apply(
        self,
        [weights, first_moments, second_moments]: [&mut [f32]; 3],
        gradients: &[f32],
    ) {
        let chunks = (
            weights.par_chunks_mut(VALUES_PER_TASK),
            first_moments.par_chunks_mut(VALUES_PER_TASK),
            second_moments.par_chunks_mut(VALUES_PER_TASK),
            gradients.par_chunks(VALUES_PER_TASK),
        );
        chunks.into_par_iter().for_each(|(weights, first_moments, second_moments, gradients)| {
            vectorized!({ self.update_chunk(weights, first_moments, second_moments, gradients) })
        });
    }

    #[inline(always)]
    fn update_chunk(
        self,
        weights: &mut [f32],
        first_moments: &mut [f32],
        second_moments: &mut [f32],
        gradients: &[f32],
    ) {
        for (((weight, first_moment), second_moment), gradient) in
            weights.iter_mut().zip(first_moments).zip(second_moments).zip(gradients)
        {
            let gradient = gradient * self.gradient_scale;
            let new_first_moment = *first_moment * BETA1 + gradient * (1.0 - BETA1);
            // Flush to zero: a rare token's moment would decay to slow subnormal numbers.
            *first_moment = if new_first_moment.abs() < 1e-25 { 0.0 } else { new_first_moment };
            *second_moment = *second_moment * BETA2 + gradient * gradient * (1.0 - BETA2);
            let denominator = (*second_moment * self.second_moment_correction).sqrt() + EPSILON;
            let update = self.step_size * *first_moment / denominator;
            *weight = *weight * self.weight_decay_factor - update;
        }
    }
}

/// Returns the squared L2 norm of `gradients`.
pub fn compute_squared_norm(gradients: &[f32]) -> f32 {
    let partial_sums =
        gradients.par_chunks(VALUES_PER_TASK).map(|chunk| vectorized!({ dot(chunk, chunk) }));
    partial_sums.collect::<Vec<f32>>().iter().sum()
}
