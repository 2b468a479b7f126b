//! The layout of the recurrent head's scratch.

use core::ops::Range;

use super::Recurrent;
use crate::arithmetic::divide;
use crate::heads::scale_sum;

/// The parts of the scratch, in order. All numbers have [`Recurrent::FRACTION_BITS`] fractional bits.
pub(super) struct State<'a> {
    /// The current embedding, which only the scalar kernel stores; then the hidden values.
    pub(super) inputs: &'a mut [i32],
    pub(super) maxima: &'a mut [i32],
    pub(super) hidden_sums: &'a mut [i32],
    pub(super) gated_sums: &'a mut [i32],
    pub(super) embedding_sums: &'a mut [i32],
    /// The new hidden values during a step.
    #[allow(dead_code, reason = "the SIMD kernel keeps them in registers")]
    pub(super) next_hidden: &'a mut [i32],
}

impl<'a> State<'a> {
    /// Returns the number of scratch entries for `unit_count` units.
    pub(super) const fn count_entries(unit_count: usize) -> usize {
        Self::get_feature_range(unit_count).end + unit_count
    }

    /// Returns the entries of the pooled features.
    pub(super) const fn get_feature_range(unit_count: usize) -> Range<usize> {
        Recurrent::EMBEDDING_DIM..Recurrent::EMBEDDING_DIM + Recurrent::count_features(unit_count)
    }

    /// Splits `scratch`. Returns `None` if it is too short for `unit_count` units.
    #[inline(always)]
    pub(super) fn new(scratch: &'a mut [i32], unit_count: usize) -> Option<Self> {
        let (inputs, rest) = scratch.split_at_mut_checked(Recurrent::EMBEDDING_DIM + unit_count)?;
        let (maxima, rest) = rest.split_at_mut_checked(unit_count)?;
        let (hidden_sums, rest) = rest.split_at_mut_checked(unit_count)?;
        let (gated_sums, rest) = rest.split_at_mut_checked(unit_count)?;
        let (embedding_sums, rest) = rest.split_at_mut_checked(Recurrent::EMBEDDING_DIM)?;
        let next_hidden = rest.get_mut(..unit_count)?;
        Some(Self { inputs, maxima, hidden_sums, gated_sums, embedding_sums, next_hidden })
    }

    /// Returns the entries of `scratch` that are sums over the text.
    pub(super) fn get_sums(scratch: &mut [i32], unit_count: usize) -> &mut [i32] {
        let features = Self::get_feature_range(unit_count);
        scratch.get_mut(features.start + 2 * unit_count..features.end).unwrap_or_default()
    }

    /// Divides the sums in `scratch` by the text's `norm`, and returns the pooled features.
    pub(super) fn normalize(scratch: &mut [i32], unit_count: usize, norm: u32) -> &[i32] {
        let factor = divide(Recurrent::NORM_NUMERATOR << u16::BITS, norm);
        Self::get_sums(scratch, unit_count)
            .iter_mut()
            .for_each(|sum| *sum = scale_sum(*sum, factor));
        scratch.get(Self::get_feature_range(unit_count)).unwrap_or_default()
    }
}
