//! Fixed-point conversion of scores to probabilities.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::arithmetic::divide;

/// A probability, to four decimal places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u16")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Probability(u16);

impl Probability {
    /// The probability 0.
    pub const ZERO: Self = Self(0);
    /// The probability 1.
    pub const ONE: Self = Self(10_000);

    /// Returns `odds / total`, rounded. `total` must include `odds`.
    pub(crate) fn from_odds(odds: u32, total: u32) -> Self {
        Self(divide(odds * 10_000 + total / 2, total) as u16)
    }

    /// Returns the probability in units of 1/10,000.
    pub fn per_ten_thousand(self) -> u16 {
        self.0
    }

    /// Returns the probability as a percentage, rounded to the nearest integer.
    pub fn percent(self) -> u8 {
        ((self.0 + 50) / 100) as u8
    }

    /// Returns the probability as a number from 0.0 to 1.0.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 10_000.0
    }
}

/// Converts from units of 1/10,000, saturating at 10,000.
impl From<u16> for Probability {
    fn from(per_ten_thousand: u16) -> Self {
        Self(per_ten_thousand.min(10_000))
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:04}", self.0 / 10_000, self.0 % 10_000)
    }
}

/// Returns the odds of a class whose score is `score_gap` below that of the top class, whose odds
/// are 65,536. `inverse_temperature` is in units of 1/64.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
pub(crate) fn compute_odds(score_gap: u32, inverse_temperature: u8) -> u32 {
    let score_gap = (score_gap.min(1 << 20) * u32::from(inverse_temperature)) >> 6;
    // A cubic approximation of 2^-x on [0, 1), with an error below 0.0002.
    let x = score_gap & 255;
    let fraction = 65_536 - ((x * (45_325 - ((x * (15_152 - ((x * 2_595) >> 8))) >> 8))) >> 8);
    fraction.checked_shr(score_gap >> 8).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_decrease_monotonically_and_halve_every_256() {
        for score_gap in 0..5000 {
            let expected = 65_536.0 * (-f64::from(score_gap) / 256.0).exp2();
            assert!(
                (f64::from(compute_odds(score_gap, 64)) - expected).abs() <= expected * 4e-4 + 1.0,
                "{score_gap}"
            );
            assert!(compute_odds(score_gap + 1, 64) <= compute_odds(score_gap, 64));
        }
        assert_eq!(compute_odds(u32::MAX, 255), 0);
    }
}
