//! Dual numbers for forward-mode automatic differentiation of the core's cell equations.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use lexmote_core::heads::network::Number;
use wide::f32x4;

/// The number of hidden units in one SIMD vector.
pub(super) const LANES: usize = 4;

/// A value for each lane, and its partial derivatives with respect to `N` variables.
#[derive(Clone, Copy)]
pub(super) struct Dual<const N: usize> {
    pub(super) value: f32x4,
    pub(super) derivatives: [f32x4; N],
}

impl<const N: usize> Dual<N> {
    /// Returns independent variable `variable_index`, at `value`.
    #[inline(always)]
    pub(super) fn from_variable(variable_index: usize, value: f32x4) -> Self {
        Self {
            value,
            derivatives: from_fn(|index| f32x4::splat(f32::from(index == variable_index))),
        }
    }

    /// Returns `f(self)`, given the `value` and `derivative` of `f` at `self.value`.
    #[inline(always)]
    fn apply_chain_rule(self, value: f32x4, derivative: f32x4) -> Self {
        Self { value, derivatives: from_fn(|index| self.derivatives[index] * derivative) }
    }
}

/// A Padé approximant of `tanh`, within 0.0001. Uses only correctly rounded IEEE 754 operations.
#[inline(always)]
fn tanh(x: f32x4) -> f32x4 {
    let x = x.fast_max(f32x4::splat(-4.97)).fast_min(f32x4::splat(4.97));
    let square = x * x;
    x * (((square + 378.0) * square + 17_325.0) * square + 135_135.0)
        / (((square * 28.0 + 3150.0) * square + 62_370.0) * square + 135_135.0)
}

impl<const N: usize> Number for Dual<N> {
    #[inline(always)]
    fn tanh(self) -> Self {
        let value = tanh(self.value);
        self.apply_chain_rule(value, 1.0 - value * value)
    }

    #[inline(always)]
    fn sigmoid(self) -> Self {
        let value = tanh(self.value * 0.5) * 0.5 + 0.5;
        self.apply_chain_rule(value, value - value * value)
    }
}

impl<const N: usize> Add for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let derivatives = from_fn(|index| self.derivatives[index] + other.derivatives[index]);
        Self { value: self.value + other.value, derivatives }
    }
}

impl<const N: usize> Sub for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + other.apply_chain_rule(-other.value, f32x4::splat(-1.0))
    }
}

impl<const N: usize> Mul for Dual<N> {
    type Output = Self;

    #[inline(always)]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "the product rule")]
    fn mul(self, other: Self) -> Self {
        let derivatives = from_fn(|index| {
            self.derivatives[index] * other.value + other.derivatives[index] * self.value
        });
        Self { value: self.value * other.value, derivatives }
    }
}

/// Loads a vector from `values` at `offset`. Lanes past the end are zero.
#[inline(always)]
pub(super) fn load_lanes(values: &[f32], offset: usize) -> f32x4 {
    let load_padded = || from_fn(|lane| values.get(offset + lane).copied().unwrap_or(0.0));
    f32x4::from(values[offset..].first_chunk::<LANES>().copied().unwrap_or_else(load_padded))
}

/// Stores `lanes` in `values` at `offset`. Lanes past the end are discarded.
#[inline(always)]
pub(super) fn store_lanes(values: &mut [f32], offset: usize, lanes: f32x4) {
    match values[offset..].first_chunk_mut() {
        Some(chunk) => *chunk = lanes.to_array(),
        None => values[offset..]
            .iter_mut()
            .zip(lanes.to_array())
            .for_each(|(value, lane)| *value = lane),
    }
}
