//! The fixed-point softmax over a slice of scores.

use crate::branch::{PREFER_BRANCHLESS, keep_branch, select};
use crate::probability::{Probability, compute_odds};

/// The normalization that converts any one of a set of scores to its probability.
#[derive(Clone, Copy)]
pub(super) struct Softmax {
    top_score: i32,
    inverse_temperature: u8,
    total_odds: u32,
}

impl Softmax {
    /// Normalizes `scores`, whose maximum is `top_score`. `inverse_temperature` is in units of
    /// 1/64.
    #[inline(always)]
    pub(super) fn new(scores: &[i32], top_score: i32, inverse_temperature: u8) -> Self {
        let softmax = Self { top_score, inverse_temperature, total_odds: 0 };
        let total_odds = scores.iter().map(|&score| softmax.get_odds(score)).sum();
        Self { total_odds, ..softmax }
    }

    /// Returns the probability of `score`, which must be one of the normalized scores.
    #[inline(always)]
    pub(super) fn get_probability(self, score: i32) -> Probability {
        Probability::from_odds(self.get_odds(score), self.total_odds)
    }

    #[inline(always)]
    fn get_odds(self, score: i32) -> u32 {
        compute_odds(self.top_score.wrapping_sub(score) as u32, self.inverse_temperature)
    }
}

/// Returns the index and the value of the first maximum of `scores`.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn argmax(scores: &[i32]) -> (usize, i32) {
    let mut maximum = (0, i32::MIN);
    for (index, &score) in scores.iter().enumerate() {
        if PREFER_BRANCHLESS || score > maximum.1 {
            keep_branch();
            maximum = select(score > maximum.1, (index, score), maximum);
        }
    }
    maximum
}
