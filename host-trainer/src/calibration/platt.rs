//! Platt scaling: a logistic regression on the margin of a two-class task.

use super::logits::Sample;

const MAX_NEWTON_ITERATIONS: usize = 32;
const STEP_TOLERANCE: f64 = 1e-4;
/// The precisions of the Gaussian priors that shrink the slope to 1 and the intercept to 0. They
/// keep both finite if a label is separable or has no positive sample.
const SLOPE_PRECISION: f64 = 4.0;
const INTERCEPT_PRECISION: f64 = 0.25;

/// Maps a margin to the log-odds `slope * margin + intercept`.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlattScaling {
    pub(super) slope: f32,
    pub(super) intercept: f32,
}

/// Minimises the weighted log loss of `samples`, whose margin is logit 1 minus logit 0.
pub(super) fn fit_platt_scaling(samples: &[Sample<'_>]) -> PlattScaling {
    let mut slope = 1.0f64;
    let mut intercept = 0.0f64;
    for _ in 0..MAX_NEWTON_ITERATIONS {
        let mut slope_gradient = SLOPE_PRECISION * (slope - 1.0);
        let mut intercept_gradient = INTERCEPT_PRECISION * intercept;
        let mut slope_hessian = SLOPE_PRECISION;
        let mut mixed_hessian = 0.0;
        let mut intercept_hessian = INTERCEPT_PRECISION;
        for &Sample { logits, class, weight } in samples {
            let margin = f64::from(logits[1] - logits[0]);
            let probability = (1.0 + libm::exp(-slope * margin - intercept)).recip();
            let residual = f64::from(weight) * (probability - class as f64);
            let curvature = f64::from(weight) * probability * (1.0 - probability);
            slope_gradient += residual * margin;
            intercept_gradient += residual;
            slope_hessian += curvature * margin * margin;
            mixed_hessian += curvature * margin;
            intercept_hessian += curvature;
        }
        let determinant = slope_hessian * intercept_hessian - mixed_hessian * mixed_hessian;
        let slope_step =
            (intercept_hessian * slope_gradient - mixed_hessian * intercept_gradient) / determinant;
        let intercept_step =
            (slope_hessian * intercept_gradient - mixed_hessian * slope_gradient) / determinant;
        // A full step can overshoot where the sigmoid saturates.
        let step_norm = (2.0 * slope_step.abs()).max(intercept_step.abs());
        slope -= slope_step / step_norm.max(1.0);
        intercept -= intercept_step / step_norm.max(1.0);
        if step_norm < STEP_TOLERANCE {
            break;
        }
    }
    PlattScaling { slope: slope as f32, intercept: intercept as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_known_slope_and_intercept() {
        // The positive rate is 1/10 at margin 0 and 1/2 at margin 1: the log-odds are ln(9) * (m - 1).
        let samples = [
            (&[0.0, 0.0], 1, 1e4),
            (&[0.0, 0.0], 0, 9e4),
            (&[0.0, 1.0], 1, 5e4),
            (&[0.0, 1.0], 0, 5e4),
        ]
        .map(|(logits, class, weight)| Sample { logits, class, weight });
        let scaling = fit_platt_scaling(&samples);
        assert!((scaling.slope - 9.0f32.ln()).abs() < 0.01, "{scaling:?}");
        assert!((scaling.intercept + 9.0f32.ln()).abs() < 0.01, "{scaling:?}");
    }

    #[test]
    fn label_without_positive_samples_stays_finite() {
        let scaling =
            fit_platt_scaling(&[Sample { logits: &[0.0, -2.0], class: 0, weight: 100.0 }]);
        assert!((1.0..3.0).contains(&scaling.slope), "{scaling:?}");
        assert!((-5.0..0.0).contains(&scaling.intercept), "{scaling:?}");
    }
}
