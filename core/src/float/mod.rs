//! Floating-point arithmetic that is bit-identical on every target and compiler version.

mod functions;
mod soft;

use core::ops::{Add, Div, Mul, Sub};

pub(crate) use functions::{exp2, log2, nth_root};

use crate::arithmetic::IS_ARMV6M;

/// An `f32` whose operators use this crate's software routines on a Cortex-M0, and the target's own
/// elsewhere. Both round as IEEE 754 specifies.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Float(pub(crate) f32);

impl Float {
    pub(crate) const ZERO: Self = Self(0.0);
    pub(crate) const ONE: Self = Self(1.0);

    /// Returns `value`, rounded to the nearest `f32`.
    #[inline(always)]
    pub(crate) fn from_int(value: i32) -> Self {
        Self(if IS_ARMV6M { soft::convert_int(value) } else { value as f32 })
    }

    /// Returns the number rounded toward zero, with saturation. NaN gives zero.
    #[inline(always)]
    pub(crate) fn to_int(self) -> i32 {
        if IS_ARMV6M { soft::truncate(self.0) } else { self.0 as i32 }
    }

    /// Returns the number whose bit pattern a scratch `entry` stores.
    #[inline(always)]
    pub(crate) fn from_entry(entry: i32) -> Self {
        Self(f32::from_bits(entry as u32))
    }

    /// Returns the bit pattern, to store in a scratch entry.
    #[inline(always)]
    pub(crate) fn to_entry(self) -> i32 {
        self.0.to_bits() as i32
    }

    /// Returns the product with a `factor` that is usually one.
    #[inline(always)]
    pub(crate) fn scale(self, factor: Self) -> Self {
        if IS_ARMV6M && factor.to_entry() == Self::ONE.to_entry() { self } else { self * factor }
    }
}

impl Add for Float {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(if IS_ARMV6M { soft::add(self.0, other.0) } else { self.0 + other.0 })
    }
}

impl Sub for Float {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(if IS_ARMV6M { soft::add(self.0, -other.0) } else { self.0 - other.0 })
    }
}

impl Mul for Float {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(if IS_ARMV6M { soft::multiply(self.0, other.0) } else { self.0 * other.0 })
    }
}

impl Div for Float {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self(if IS_ARMV6M { soft::divide(self.0, other.0) } else { self.0 / other.0 })
    }
}
