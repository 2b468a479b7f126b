//! The exact sign test.

/// Returns the two-sided p-value of the exact sign test of `wins` against `losses`.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let trial_count = (wins + losses) as f64;
    let log_factorial = |n: f64| libm::lgamma(n + 1.0);
    let binomial_pmf = |success_count: f64| {
        (log_factorial(trial_count)
            - log_factorial(success_count)
            - log_factorial(trial_count - success_count)
            - trial_count * 2f64.ln())
        .exp()
    };
    (2.0 * (0..=wins.min(losses))
        .map(|success_count| binomial_pmf(success_count as f64))
        .sum::<f64>())
    .min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sign_test_matches_binomial_tails() {
        for (wins, losses, expected) in
            [(0, 0, 1.0), (5, 0, 2.0 / 32.0), (2, 8, 112.0 / 1024.0), (7, 7, 1.0)]
        {
            assert!((sign_test(wins, losses) - expected).abs() < 1e-12);
        }
    }
}
