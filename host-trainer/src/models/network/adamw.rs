//! The optimizer of the networks' dense parameters.

use crate::linalg::dot;

/// Decoupled weight decay: the fraction of each weight that a step removes, per unit learning rate.
const WEIGHT_DECAY: f32 = 0.01;
/// The gradient is clipped to this L2 norm, because a plain RNN's can explode.
const MAX_GRADIENT_NORM: f32 = 2.0;

/// Adam with decoupled weight decay, gradient clipping and a moving average of the parameters.
pub(super) struct AdamW {
    pub(super) learning_rate: f32,
    pub(super) step_count: usize,
    pub(super) gradient: Vec<f32>,
    first_moments: Vec<f32>,
    second_moments: Vec<f32>,
    pub(super) averaged_parameters: Vec<f32>,
}

impl AdamW {
    pub(super) fn new(parameters: &[f32], learning_rate: f32) -> Self {
        let [gradient, first_moments, second_moments] =
            [(); 3].map(|()| vec![0.0; parameters.len()]);
        let averaged_parameters = parameters.into();
        Self {
            learning_rate,
            step_count: 0,
            gradient,
            first_moments,
            second_moments,
            averaged_parameters,
        }
    }

    /// Updates `parameters` from the accumulated gradient, and zeroes the gradient.
    pub(super) fn step(&mut self, parameters: &mut [f32]) {
        /// Keeps the moments of a rare feature from decaying to slow subnormal values.
        const MOMENT_FLOOR: f32 = 1e-25;
        self.step_count += 1;
        let step_count = self.step_count as f32;
        let learning_rate = self.learning_rate;
        let clip_factor = (MAX_GRADIENT_NORM / dot(&self.gradient, &self.gradient).sqrt()).min(1.0);
        // Each moving average starts as a cumulative one, which replaces Adam's bias correction.
        let compute_update_rate = |recency_bias: f32, min_rate: f32| {
            (recency_bias / (step_count + recency_bias - 1.0)).max(min_rate)
        };
        let first_moment_rate = compute_update_rate(1.0, 0.1);
        let second_moment_rate = compute_update_rate(1.0, 0.001);
        let averaging_rate = compute_update_rate(8.0, 0.02);
        let moments =
            self.gradient.iter_mut().zip(&mut self.first_moments).zip(&mut self.second_moments);
        for ((parameter, average), ((derivative, first_moment), second_moment)) in
            parameters.iter_mut().zip(&mut self.averaged_parameters).zip(moments)
        {
            let derivative = std::mem::take(derivative) * clip_factor;
            *first_moment += first_moment_rate * (derivative - *first_moment + MOMENT_FLOOR);
            *second_moment +=
                second_moment_rate * (derivative * derivative - *second_moment + MOMENT_FLOOR);
            *parameter -= learning_rate
                * (*first_moment / (second_moment.sqrt() + 1e-6) + WEIGHT_DECAY * *parameter);
            *average += averaging_rate * (*parameter - *average);
        }
    }
}
