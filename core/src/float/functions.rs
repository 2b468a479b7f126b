//! Exponentials and logarithms that are bit-identical on every target and compiler version.
//!
//! IEEE 754 specifies the four basic operations exactly, but a library's `exp` may change in any
//! release.

use core::f32::consts::{LN_2, SQRT_2};

use super::{Float, soft};
use crate::arithmetic::IS_ARMV6M;

/// The Taylor series of `e^x`, highest degree first. It is evaluated within `±ln(2) / 2`.
const EXP_COEFFICIENTS: [f32; 7] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];

/// Returns the polynomial with `coefficients`, highest degree first, at `x`.
#[inline(always)]
fn evaluate_polynomial(x: f32, coefficients: &[f32]) -> f32 {
    coefficients.iter().copied().reduce(|sum, coefficient| sum * x + coefficient).unwrap_or(0.0)
}

/// Returns `2^power`, with a relative error below 2e-7. `power` is clamped to `-100..=100`.
#[inline(never)]
pub(crate) fn exp2(mut power: Float) -> Float {
    const LIMIT: f32 = 100.0;
    if power.0.abs().to_bits() > LIMIT.to_bits() {
        power = Float(if power.0 > 0.0 { LIMIT } else { -LIMIT });
    } else if IS_ARMV6M && power.to_entry() == 0 {
        return Float::ONE;
    }
    let exponent = (power + Float(127.5)).to_int() - 127;
    let x = (power - Float::from_int(exponent)) * Float(LN_2);
    let significand = Float(if IS_ARMV6M {
        soft::evaluate_polynomial(x.0, &EXP_COEFFICIENTS)
    } else {
        evaluate_polynomial(x.0, &EXP_COEFFICIENTS)
    });
    Float::from_entry(significand.to_entry().wrapping_add(exponent << 23))
}

/// Returns the base-2 logarithm of `value`, which is clamped to at least 1e-30.
#[inline(never)]
pub(crate) fn log2(value: Float) -> Float {
    const MIN_VALUE: Float = Float(1e-30);
    let is_in_range =
        (MIN_VALUE.to_entry()..=Float(f32::INFINITY).to_entry()).contains(&value.to_entry());
    let value = if is_in_range { value } else { MIN_VALUE };
    let exponent = ((value * Float(SQRT_2)).to_entry() >> 23) - 127;
    let mantissa = Float::from_entry(value.to_entry().wrapping_sub(exponent << 23));
    let x = (mantissa - Float::ONE) / (mantissa + Float::ONE);
    const COEFFICIENTS: [f32; 3] = [1.0 / 5.0, 1.0 / 3.0, 1.0];
    let series = COEFFICIENTS
        .iter()
        .fold(Float(1.0 / 7.0), |sum, &coefficient| sum * x * x + Float(coefficient));
    Float::from_int(exponent) + Float(2.0 / LN_2) * x * series
}

/// Returns `value^(1 / degree)`, or zero if `value` is not positive.
pub(crate) fn nth_root(value: Float, degree: f32) -> Float {
    if value > Float::ZERO { exp2(log2(value) / Float(degree)) } else { Float::ZERO }
}

#[cfg(test)]
mod tests {
    use super::{EXP_COEFFICIENTS, Float, evaluate_polynomial, soft};

    fn exp2(power: f32) -> f32 {
        super::exp2(Float(power)).0
    }

    fn log2(value: f32) -> f32 {
        super::log2(Float(value)).0
    }

    #[test]
    fn software_polynomial_matches_hardware_over_the_reduced_range() {
        for magnitude in (0..0.3467f32.to_bits()).step_by(1009).map(f32::from_bits) {
            for x in [magnitude, -magnitude] {
                let expected = evaluate_polynomial(x, &EXP_COEFFICIENTS);
                assert_eq!(soft::evaluate_polynomial(x, &EXP_COEFFICIENTS), expected, "{x:e}");
            }
        }
    }

    #[test]
    fn exp2_and_log2_match_standard_library() {
        for power in (-9000..9000).map(|step| step as f32 * 0.00731) {
            assert!((exp2(power) / power.exp2() - 1.0).abs() < 5e-7, "{power}");
            assert!((log2(power.exp2()) - power).abs() < 1e-5, "{power}");
        }
        assert!((super::nth_root(Float(27.0), 3.0).0 - 3.0).abs() < 1e-5);
        assert!(exp2(f32::NAN) < 1e-29 && log2(f32::NAN) < -99.0);
    }
}
