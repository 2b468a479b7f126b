//! A text's exact length, and the scale factor that it implies for the sums.

use super::Counter;
use crate::float::Float;
use crate::text::Revision;

/// The number of terms that the duplicate filter holds before it is cleared.
pub(super) const FILTER_CAPACITY: u32 = 256;

/// Saturating counts of a text's tokens and terms. Unlike the sums, they are never halved.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextLength {
    /// The exact value of [`Counter::KeptTokens`].
    pub(super) kept_count: u32,
    /// The number of terms that were new to the duplicate filter.
    pub(super) distinct_term_count: u32,
}

impl TextLength {
    pub(super) const ZERO: Self = Self { kept_count: 0, distinct_term_count: 0 };

    /// Converts `term_count`, the value of [`Counter::Terms`], to the value whose square root
    /// divides the sums over terms.
    ///
    /// From the second revision it is the squared Euclidean norm that the term counts would have if
    /// they were equal, so that the quotient is invariant under repetition of the text.
    pub fn get_squared_term_norm(&self, term_count: f32, revision: Revision) -> f32 {
        match revision {
            Revision::First => term_count,
            Revision::Second => {
                let distinct_count = self.distinct_term_count.clamp(1, FILTER_CAPACITY);
                (Float(term_count) * Float(term_count) / Float::from_int(distinct_count as i32)).0
            }
        }
    }
}

/// Converts a finished text's integer sums to the values that the inputs divide.
pub(crate) struct SumScale {
    /// The factor that undoes the halving of a long text's sums; 1.0 for any other text.
    factor: Float,
    squared_term_norm: Float,
}

impl SumScale {
    pub(crate) fn new(revision: Revision, length: &TextLength, sums: &[i32]) -> Self {
        let get_sum = |counter: Counter| sums.get(counter as usize).copied().unwrap_or(0);
        let kept_count = length.kept_count.max(1);
        let kept_sum = get_sum(Counter::KeptTokens).max(1);
        let factor = if revision == Revision::First || kept_count == kept_sum as u32 {
            Float::ONE
        } else {
            Float(kept_count as f32 / kept_sum as f32)
        };
        let term_count = Float::from_int(get_sum(Counter::Terms)).scale(factor);
        Self {
            factor,
            squared_term_norm: Float(length.get_squared_term_norm(term_count.0, revision)),
        }
    }

    /// Returns the scaled value of `sum`, which is the sum at `index`.
    #[inline(always)]
    pub(super) fn apply(&self, index: u16, sum: i32) -> Float {
        const ONE: u16 = Counter::One as u16;
        const TERMS: u16 = Counter::Terms as u16;
        match index {
            ONE => Float::from_int(sum),
            TERMS => self.squared_term_norm,
            _ => Float::from_int(sum).scale(self.factor),
        }
    }
}
