//! Statistics of a text's length and vocabulary coverage.

use crate::arithmetic::isqrt;
use crate::branch::select;
use crate::text::Revision;

/// The squared norm of the tokens that the duplicate filter holds at one time, from the second
/// revision: about 270 English words.
pub(super) const WINDOW_SQUARED_NORM: u32 = 2048;

/// Running totals over the tokens of a text that passed the duplicate filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextStats {
    /// An estimate of the feature vector's squared length; see [`Self::get_norm`].
    pub squared_norm: u32,
    /// The number of letters in words. An emoji or an ideograph counts as three.
    pub letter_count: u32,
    /// The number of letters in known words, plus partial credit for other words' known n-grams.
    pub known_letter_count: u32,
}

impl TextStats {
    /// The totals of an empty text. The squared norm starts above zero, so that a one-word text
    /// does not get extreme scores.
    pub const INITIAL: Self = Self { squared_norm: 12, letter_count: 0, known_letter_count: 0 };

    /// Adds a token of `letter_count` letters if `is_new`, and `known_letter_count` in any case.
    #[inline(always)]
    pub fn add_token(&mut self, is_new: bool, letter_count: u32, known_letter_count: u32) {
        self.squared_norm = self.squared_norm.wrapping_add(select(is_new, letter_count + 2, 0));
        self.letter_count = self.letter_count.wrapping_add(select(is_new, letter_count, 0));
        self.known_letter_count = self.known_letter_count.wrapping_add(known_letter_count);
    }

    /// Returns the fraction of letters that are known, in units of 1/256, rounded down.
    pub fn vocabulary_coverage(&self) -> u32 {
        (self.known_letter_count << 8).checked_div(self.letter_count).unwrap_or(0)
    }

    /// Returns the divisor of the text's summed weights, in units of 1/16: the square root of
    /// `squared_norm`.
    ///
    /// From the second revision it is linear in a `squared_norm` above 2,048. A longer text is then
    /// scored as the mean of its windows, and its confidence does not grow with its length.
    pub fn get_norm(&self, revision: Revision) -> u32 {
        if revision == Revision::First || self.squared_norm < WINDOW_SQUARED_NORM {
            isqrt(self.squared_norm << 8)
        } else {
            // 181 / 512 is 16 / sqrt(WINDOW_SQUARED_NORM).
            (self.squared_norm >> 3).wrapping_mul(181) >> 6
        }
    }

    /// Scales down the totals of a text longer than one window, so that its norm is halved.
    pub(crate) fn halve_norm(&mut self, revision: Revision) {
        let shift = if revision == Revision::First { 2 } else { 1 };
        self.squared_norm >>= shift;
        self.letter_count >>= shift;
        self.known_letter_count >>= shift;
    }
}
