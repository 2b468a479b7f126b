//! Software floating point for the Cortex-M0, in about half of the instructions of the
//! compiler's routines, which need a 64-bit product and a count of leading zeros.
//!
//! Each routine handles normal numbers, and leaves the other cases to the compiler's.

use crate::branch::{keep_branch, unroll};

const SIGN: u32 = 1 << 31;
/// The implicit leading bit of a significand, which is also one step of the exponent field.
const LEADING_BIT: u32 = 1 << 23;
/// One half, as a 32-bit fraction of the last place.
const HALF: u32 = 1 << 31;

/// Returns the biased exponent in `bits`.
#[inline(always)]
fn get_exponent(bits: u32) -> u32 {
    bits << 1 >> 24
}

/// Returns the 24-bit significand of the normal number `bits`.
#[inline(always)]
fn get_significand(bits: u32) -> u32 {
    bits << 9 >> 9 | LEADING_BIT
}

/// Returns whether `left` and `right` are normal, and `exponent`, which is within one of their
/// result's biased exponent, makes that normal too.
#[inline(always)]
fn are_normal(left: u32, right: u32, exponent: u32) -> bool {
    let is_normal = |bits| (1..255).contains(&get_exponent(bits));
    is_normal(left) && is_normal(right) && (2..253).contains(&exponent)
}

/// Returns `whole` plus the 32-bit `fraction`, rounded to the nearest integer, with ties to even.
#[inline(always)]
fn round(mut whole: u32, fraction: u32) -> u32 {
    if fraction >= HALF {
        keep_branch();
        whole += 1;
        if fraction << 1 == 0 {
            keep_branch();
            whole &= !1;
        }
    }
    whole
}

/// Returns `left + right`.
#[inline(never)]
pub(super) fn add(left: f32, right: f32) -> f32 {
    let mut larger = left.to_bits();
    let mut smaller = right.to_bits();
    if larger << 1 < smaller << 1 {
        keep_branch();
        (larger, smaller) = (smaller, larger);
    }
    let exponent = get_exponent(larger);
    let distance = exponent - get_exponent(smaller);
    // In this range the sum is normal or zero, and a subnormal operand is negligible.
    if !(26..254).contains(&exponent) {
        return add_natively(larger, smaller);
    } else if distance > 24 {
        return if distance == 25 { add_natively(larger, smaller) } else { f32::from_bits(larger) };
    }
    // The significand is added to the packed number, which is correct if the exponent stays the same.
    let significand = get_significand(smaller);
    let whole = significand >> distance;
    // Rotation moves the discarded bits to the top, above the bits of `whole`.
    let mut fraction = significand.rotate_right(distance) ^ whole;
    keep_branch();
    let mut sum;
    if (larger ^ smaller) & SIGN == 0 {
        sum = larger + whole;
        if (sum ^ larger) >> 23 != 0 {
            let base = larger >> 23 << 23;
            fraction = sum << 31 | fraction >> 1;
            sum = base + ((sum - base + LEADING_BIT) >> 1);
        }
    } else {
        sum = larger - whole;
        if fraction != 0 {
            keep_branch();
            (sum, fraction) = (sum - 1, fraction.wrapping_neg());
        }
        if (sum ^ larger) >> 23 != 0 {
            let mut base = (larger >> 23 << 23) - LEADING_BIT;
            let mut significand = sum - base;
            if significand | fraction == 0 {
                return 0.0;
            }
            while significand >> 23 == 0 {
                significand = significand << 1 | fraction >> 31;
                (fraction, base) = (fraction << 1, base - LEADING_BIT);
            }
            sum = base + significand;
        }
    }
    f32::from_bits(round(sum, fraction))
}

#[cold]
#[inline(never)]
fn add_natively(left: u32, right: u32) -> f32 {
    f32::from_bits(left) + f32::from_bits(right)
}

/// Returns the product of two significands, rounded to 24 bits, and one if it is at least 2.0 and has
/// been halved.
#[inline(always)]
fn multiply_significands(left: u32, right: u32) -> (u32, u32) {
    let low = right & 0xFFFF;
    let mut top_bits =
        left * (right >> 16) + (((left >> 8) * low + (((left & 0xFF) * low) >> 8)) >> 8);
    let mut carry = 1;
    if top_bits >> 31 == 0 {
        keep_branch();
        (top_bits, carry) = (top_bits << 1, 0);
    }
    let mut product = ((top_bits >> 7) + 1) >> 1;
    if top_bits << 24 == HALF {
        keep_branch();
        if left.wrapping_mul(right) << 16 == 0 {
            product &= !1;
        }
    }
    (product, carry)
}

/// Returns `left * right`.
#[inline(never)]
pub(super) fn multiply(left: f32, right: f32) -> f32 {
    let left = left.to_bits();
    let right = right.to_bits();
    if !are_normal(left, right, (get_exponent(left) + get_exponent(right)).wrapping_sub(127)) {
        return multiply_natively(left, right);
    }
    // The signs add modulo two, and the product's leading bit adds one to the exponent.
    let base = ((left >> 23) + (right >> 23)).wrapping_sub(128) << 23;
    let (product, carry) = multiply_significands(get_significand(left), get_significand(right));
    f32::from_bits(base.wrapping_add(carry << 23).wrapping_add(product))
}

#[cold]
#[inline(never)]
fn multiply_natively(left: u32, right: u32) -> f32 {
    f32::from_bits(left) * f32::from_bits(right)
}

/// Underestimates of `2^31 / significand`, by the significand's top seven fraction bits.
static RECIPROCALS: [u8; 128] = {
    let mut table = [0; _];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((1 << 15) / (129 + index)) as u8;
        index += 1;
    }
    table
};

/// Returns `left / right`.
#[inline(never)]
pub(super) fn divide(left: f32, right: f32) -> f32 {
    let left = left.to_bits();
    let right = right.to_bits();
    if !are_normal(left, right, (get_exponent(left) + 127).wrapping_sub(get_exponent(right))) {
        return divide_natively(left, right);
    }
    let mut base = ((left >> 23) + 126).wrapping_sub(right >> 23) << 23;
    let divisor = get_significand(right);
    let mut remainder = get_significand(left);
    if remainder < divisor {
        keep_branch();
        (remainder, base) = (remainder << 1, base.wrapping_sub(LEADING_BIT));
    }
    // Long division, six bits at a time. A digit may be too small, which later digits make up for.
    let reciprocal = u32::from(RECIPROCALS[(divisor >> 16) as usize % 128]);
    let mut quotient = 0u32;
    unroll!(_DIGIT_INDEX in [0 1 2 3] {
        let digit = ((remainder >> 4) * reciprocal) >> 21;
        remainder = (remainder << 6).wrapping_sub(digit.wrapping_mul(divisor));
        quotient = (quotient << 6) + digit;
    });
    while remainder >= divisor {
        keep_branch();
        (remainder, quotient) = (remainder - divisor, quotient + 1);
    }
    // A quotient of two significands is never a tie.
    f32::from_bits(base.wrapping_add((quotient + 1) >> 1))
}

#[cold]
#[inline(never)]
fn divide_natively(left: u32, right: u32) -> f32 {
    f32::from_bits(left) / f32::from_bits(right)
}

/// Returns the polynomial with `coefficients`, highest degree first, at `x`, with each step of
/// Horner's method rounded as an `f32` product and an `f32` sum are.
///
/// The coefficients must be positive, and each partial result must have its coefficient's exponent,
/// or one less if the coefficient is a power of two and `x` is negative. Then no sum needs to be
/// normalized.
#[inline(never)]
pub(super) fn evaluate_polynomial(x: f32, coefficients: &[f32]) -> f32 {
    let x = x.to_bits();
    let Some((first, coefficients)) = coefficients.split_first() else { return 0.0 };
    let mut sum = first.to_bits();
    for coefficient in coefficients {
        let coefficient = coefficient.to_bits();
        let (product, carry) = multiply_significands(get_significand(sum), get_significand(x));
        let exponent = (sum >> 23) + carry + get_exponent(x);
        // Bit patterns below a power of two continue in steps of half the size.
        let distance = ((coefficient - (x >> 31)) >> 23) + 127 - exponent;
        sum = coefficient;
        if distance < 32 {
            let whole = product >> distance;
            let fraction = product.rotate_right(distance) ^ whole;
            // Rounding to even is symmetric, so a difference is rounded as a negated sum.
            sum = if x & SIGN == 0 {
                round(sum + whole, fraction)
            } else {
                keep_branch();
                round(whole.wrapping_sub(sum), fraction).wrapping_neg()
            };
        }
    }
    f32::from_bits(sum)
}

/// Returns `value as i32`.
#[inline(never)]
pub(super) fn truncate(value: f32) -> i32 {
    let bits = value.to_bits();
    let magnitude = match get_exponent(bits) {
        ..127 => 0,
        exponent @ ..151 => (get_significand(bits) >> (150 - exponent)) as i32,
        _ => {
            keep_branch();
            return value as i32;
        }
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

/// Returns `value as f32`.
#[inline(never)]
pub(super) fn convert_int(value: i32) -> f32 {
    let mut significand = value.unsigned_abs();
    if significand.wrapping_sub(1) >= 2 * LEADING_BIT - 1 {
        keep_branch();
        return if value == 0 { 0.0 } else { value as f32 };
    }
    // The leading bit adds one to this exponent.
    let mut exponent = 127 + 22;
    macro_rules! normalize {
        ($($shift:literal)*) => {$(
            if significand >> (24 - $shift) == 0 {
                keep_branch();
                (significand, exponent) = (significand << $shift, exponent - $shift);
            }
        )*};
    }
    normalize!(16 8 4 2 1);
    f32::from_bits(value as u32 & SIGN | ((exponent << 23) + significand))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    /// Returns numbers of every exponent, with random, short and extreme significands.
    fn generate_numbers(seed: u32) -> impl Iterator<Item = f32> {
        (0..1200u32).map(move |index| {
            let random = mix(mix(index ^ seed << 16));
            let exponent = if index < 256 { index } else { 112 + random % 32 };
            let fraction = match mix(random) % 5 {
                0 => 0,
                1 => u32::MAX << (mix(!random) % 3),
                2 => mix(!random) << (random >> 8 & 15) << 8,
                _ => mix(!random),
            };
            f32::from_bits(random & SIGN | exponent << 23 | fraction & (LEADING_BIT - 1))
        })
    }

    #[test]
    fn operations_match_hardware() {
        let is_same = |actual: f32, expected: f32| {
            actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan()
        };
        let specials = [0.0, -0.0, f32::INFINITY, f32::NAN, f32::MAX, f32::MIN_POSITIVE];
        for left in generate_numbers(1).chain(specials) {
            assert_eq!(truncate(left), left as i32, "{left:e}");
            let neighbors = (0..4).map(|step| -f32::from_bits(left.to_bits().wrapping_add(step)));
            for right in generate_numbers(2).chain(specials).chain(neighbors) {
                assert!(is_same(add(left, right), left + right), "{left:e} + {right:e}");
                assert!(is_same(multiply(left, right), left * right), "{left:e} * {right:e}");
                assert!(is_same(divide(left, right), left / right), "{left:e} / {right:e}");
            }
        }
    }

    #[test]
    fn integer_conversion_matches_hardware() {
        let random_values = (0..20_000).map(|seed| mix(seed) as i32 >> (seed % 32));
        for value in random_values.chain([0, i32::MIN, i32::MAX, 1 << 24, (1 << 24) - 1]) {
            assert_eq!(convert_int(value).to_bits(), (value as f32).to_bits(), "{value}");
        }
    }
}
