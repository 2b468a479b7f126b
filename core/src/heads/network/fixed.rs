//! Fixed-point numbers with 12 fractional bits. Floating point is slow on a chip without an FPU.

use core::ops::{Add, Mul, Sub};

use super::Number;
use crate::branch::{PREFER_BRANCHLESS, keep_branch};

const FRACTION_BITS: u32 = 12;
/// The base-2 logarithm of the step of [`TANH_TABLE`], which is 1/16.
const STEP_BITS: u32 = FRACTION_BITS - 4;

/// Values of `tanh` from zero until it rounds to one, computed with the addition formula.
static TANH_TABLE: [u16; 81] = {
    const TANH_OF_STEP: f64 = 0.062_418_746_747_512_51;
    let mut table = [0; _];
    let mut value = 0.0;
    let mut index = 0;
    while index < table.len() {
        table[index] = (value * Fixed::ONE as f64 + 0.5) as u16;
        (value, index) = ((value + TANH_OF_STEP) / (1.0 + value * TANH_OF_STEP), index + 1);
    }
    table
};

/// A fixed-point number within ±64, so that its product with a gate fits in 32 bits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fixed(pub(crate) i32);

impl Fixed {
    pub(crate) const ONE: i32 = 1 << FRACTION_BITS;
    pub(crate) const MAX: i32 = 64 * Self::ONE;

    #[inline(always)]
    pub(crate) fn new(value: i32) -> Self {
        if !PREFER_BRANCHLESS && (-Self::MAX..Self::MAX).contains(&value) {
            return Self(value);
        }
        keep_branch();
        Self(value.clamp(-Self::MAX, Self::MAX))
    }
}

impl Number for Fixed {
    #[cfg_attr(target_os = "none", inline(never))]
    fn tanh(self) -> Self {
        let magnitude = self.0.unsigned_abs();
        let index = (magnitude >> STEP_BITS) as usize;
        let remainder = (magnitude % (1 << STEP_BITS)) as i32;
        let value = match TANH_TABLE.get(index..) {
            Some(&[low, high, ..]) => {
                let scaled_delta = (i32::from(high) - i32::from(low)) * remainder;
                i32::from(low) + ((scaled_delta + (1 << (STEP_BITS - 1))) >> STEP_BITS)
            }
            _ => Self::ONE,
        };
        Self(if self.0 < 0 { -value } else { value })
    }

    fn sigmoid(self) -> Self {
        Self((Self(self.0 / 2).tanh().0 + Self::ONE) / 2)
    }
}

impl Add for Fixed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.0.wrapping_sub(other.0))
    }
}

impl Mul for Fixed {
    type Output = Self;

    /// Multiplies by `other`. One of the operands must be within ±1.
    fn mul(self, other: Self) -> Self {
        Self(self.0.wrapping_mul(other.0).wrapping_add(Self::ONE / 2) >> FRACTION_BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn activations_match_standard_library() {
        let to_f64 = |number: Fixed| f64::from(number.0) / f64::from(Fixed::ONE);
        for number in (-Fixed::MAX..=Fixed::MAX).map(Fixed) {
            let x = to_f64(number);
            assert!((to_f64(number.tanh()) - x.tanh()).abs() < 7e-4, "{x}");
            assert!((to_f64(number.sigmoid()) - 1.0 / (1.0 + (-x).exp())).abs() < 5e-4, "{x}");
        }
    }
}
