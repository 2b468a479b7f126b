//! Fisher's exact test of two proportions.

/// The probability of any false positive in one family of tests.
const FAMILY_ERROR_RATE: f64 = 0.01;

/// `count` successes in `total` trials.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proportion {
    pub(crate) count: usize,
    pub(crate) total: usize,
}

impl Proportion {
    pub(crate) fn to_fraction(self) -> f64 {
        self.count as f64 / self.total.max(1) as f64
    }

    /// Returns the one-sided p-value for `self` exceeding `baseline`, if it is significant after
    /// the Bonferroni correction for `test_count` tests.
    pub(crate) fn test_increase(self, baseline: Self, test_count: usize) -> Option<f64> {
        let is_higher = self.to_fraction() > baseline.to_fraction();
        let p_value = is_higher.then(|| self.compute_upper_tail(baseline));
        p_value.filter(|p_value| p_value * test_count as f64 <= FAMILY_ERROR_RATE)
    }

    /// Sums the hypergeometric probabilities from `self.count`, which must be above the mean.
    fn compute_upper_tail(self, baseline: Self) -> f64 {
        let success_count = self.count + baseline.count;
        let log_total = compute_log_binomial(self.total + baseline.total, success_count);
        let mut sum = 0.0;
        for count in self.count..=success_count.min(self.total) {
            let log_ways = compute_log_binomial(self.total, count)
                + compute_log_binomial(baseline.total, success_count - count);
            let probability = (log_ways - log_total).exp();
            if probability <= sum * f64::EPSILON {
                break;
            }
            sum += probability;
        }
        sum
    }
}

fn compute_log_binomial(total: usize, count: usize) -> f64 {
    let log_factorial = |number: usize| libm::lgamma(number as f64 + 1.0);
    log_factorial(total) - log_factorial(count) - log_factorial(total.saturating_sub(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn p_value_matches_the_hypergeometric_tail() {
        let low = Proportion { count: 1, total: 10 };
        let high = Proportion { count: 9, total: 10 };
        let expected = 101.0 / 184_756.0;
        assert!((high.test_increase(low, 1).unwrap() - expected).abs() < 1e-12);
        assert_eq!(high.test_increase(low, 20), None);
        assert_eq!(low.test_increase(high, 1), None);
    }
}
