//! Limited-memory BFGS (L-BFGS), for smooth convex objectives.

use std::collections::VecDeque;

use crate::linalg::{add_scaled, dot};

const HISTORY_SIZE: usize = 5;
const MAX_ITERATIONS: usize = 300;
/// Optimization stops after two consecutive iterations with a smaller relative decrease in loss.
const TOLERANCE: f64 = 1e-4;

/// One iteration's `s` and `y` vectors.
struct Correction {
    step_delta: Vec<f32>,
    gradient_delta: Vec<f32>,
    /// The dot product of `step_delta` and `gradient_delta`.
    curvature: f32,
}

/// Returns the parameters that minimize `objective`, starting from zero.
///
/// `objective(parameters, gradient)` returns the loss and writes its gradient. `preconditioner`
/// estimates the diagonal of the inverse Hessian.
pub(super) fn minimize(
    preconditioner: &[f32],
    mut objective: impl FnMut(&[f32], &mut [f32]) -> f64,
) -> Vec<f32> {
    let [mut parameters, mut gradient, mut trial_parameters, mut trial_gradient] =
        [(); 4].map(|()| vec![0.0; preconditioner.len()]);
    let mut loss = objective(&parameters, &mut gradient);
    let mut history: VecDeque<Correction> = VecDeque::new();
    let mut hessian_scale = 1.0;
    let mut stalled_iterations = 0;
    for _ in 0..MAX_ITERATIONS {
        // Two-loop recursion. `direction` points uphill, and is subtracted.
        let mut direction = gradient.clone();
        let mut alphas = Vec::new();
        for correction in history.iter().rev() {
            let alpha = dot(&correction.step_delta, &direction) / correction.curvature;
            add_scaled(&mut direction, &correction.gradient_delta, -alpha);
            alphas.push(alpha);
        }
        for (component, scale) in direction.iter_mut().zip(preconditioner) {
            *component *= hessian_scale * scale;
        }
        for (correction, alpha) in history.iter().zip(alphas.iter().rev()) {
            let beta = dot(&correction.gradient_delta, &direction) / correction.curvature;
            add_scaled(&mut direction, &correction.step_delta, alpha - beta);
        }

        // Backtracking line search with the Armijo condition.
        let directional_derivative = f64::from(dot(&direction, &gradient));
        let mut step_sizes = std::iter::successors(Some(1.0f32), |size| Some(size * 0.3)).take(16);
        let accepted_loss = step_sizes.find_map(|step_size| {
            for ((trial, parameter), component) in
                trial_parameters.iter_mut().zip(&parameters).zip(&direction)
            {
                *trial = parameter - step_size * component;
            }
            let max_loss = loss - 1e-4 * f64::from(step_size) * directional_derivative;
            Some(objective(&trial_parameters, &mut trial_gradient))
                .filter(|&trial_loss| trial_loss <= max_loss)
        });
        let Some(new_loss) = accepted_loss else { break };
        // After the swaps, the trial buffers hold the previous iterate.
        std::mem::swap(&mut parameters, &mut trial_parameters);
        std::mem::swap(&mut gradient, &mut trial_gradient);
        stalled_iterations =
            if loss - new_loss < TOLERANCE * new_loss { stalled_iterations + 1 } else { 0 };
        loss = new_loss;
        let step_delta = subtract(&parameters, &trial_parameters);
        let gradient_delta = subtract(&gradient, &trial_gradient);
        let curvature = dot(&step_delta, &gradient_delta);
        if stalled_iterations == 2 || curvature <= 0.0 {
            break;
        }
        let mut preconditioned_delta = direction;
        for ((output, delta), scale) in
            preconditioned_delta.iter_mut().zip(&gradient_delta).zip(preconditioner)
        {
            *output = delta * scale;
        }
        hessian_scale = curvature / dot(&preconditioned_delta, &gradient_delta);
        history.push_back(Correction { step_delta, gradient_delta, curvature });
        if history.len() > HISTORY_SIZE {
            history.pop_front();
        }
    }
    parameters
}

fn subtract(left: &[f32], right: &[f32]) -> Vec<f32> {
    left.iter().zip(right).map(|(left, right)| left - right).collect()
}
