//! Selects probability thresholds from held-out predictions.

use lexmote_core::Probability;

use crate::metrics::Interval;

/// The 95th percentile of the standard normal distribution, for a one-sided confidence bound.
const Z: f64 = 1.644_854;
const FIXED_POINT_ITERATIONS: usize = 12;
/// The pseudo-count that shrinks a label's F1 toward the micro-F1.
const F1_PSEUDO_COUNT: f64 = 10.0;

/// A held-out prediction of one label.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) probability: Probability,
    /// Whether the row has the label.
    pub(crate) is_correct: bool,
}

/// The outcomes that reach a threshold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OperatingPoint {
    pub(crate) threshold: Probability,
    pub(crate) accepted_count: usize,
    pub(crate) correct_count: usize,
}

impl OperatingPoint {
    /// Counts the `outcomes` whose probability is at least `threshold`.
    pub(crate) fn measure(outcomes: &[Outcome], threshold: Probability) -> Self {
        let accepted = outcomes.iter().filter(|outcome| outcome.probability >= threshold);
        let correct_count = accepted.clone().filter(|outcome| outcome.is_correct).count();
        Self { threshold, accepted_count: accepted.count(), correct_count }
    }

    pub(crate) fn compute_precision(&self) -> f64 {
        self.correct_count as f64 / self.accepted_count.max(1) as f64
    }

    /// Returns the lower 95% Wilson bound of the precision, if `independent_fraction` of the
    /// outcomes are independent.
    pub(crate) fn compute_precision_bound(&self, independent_fraction: f64) -> f64 {
        let count = self.accepted_count as f64 * independent_fraction;
        Interval::from_proportion(self.compute_precision(), count.max(1e-9), Z).low
    }
}

/// Returns the lowest threshold at which the precision of `outcomes` is at least `target` with 95%
/// confidence, if `independent_fraction` of them are independent.
///
/// # Errors
/// No threshold reaches `target`. The error is the highest lower bound of any threshold.
pub(crate) fn select_precision_threshold(
    outcomes: &[Outcome],
    target: f64,
    independent_fraction: f64,
) -> Result<Probability, f64> {
    let mut outcomes = outcomes.to_vec();
    outcomes.sort_unstable_by_key(|outcome| std::cmp::Reverse(outcome.probability));
    let mut point = OperatingPoint::default();
    let mut threshold = None;
    let mut max_bound = 0.0f64;
    for ties in outcomes.chunk_by(|a, b| a.probability == b.probability) {
        point.accepted_count += ties.len();
        point.correct_count += count_correct(ties);
        let bound = point.compute_precision_bound(independent_fraction);
        max_bound = max_bound.max(bound);
        if bound >= target {
            threshold = Some(ties[0].probability);
        }
    }
    threshold.ok_or(max_bound)
}

/// Returns a threshold for each label of `outcomes_by_label`, whose probabilities are calibrated,
/// that maximises the sum of the expected micro-F1 and macro-F1.
///
/// An F1 score is `2 * TP / D`, where `D` counts the positive rows plus the positive predictions. One
/// more prediction with probability `p` changes it by `(2 * p - F1) / D`. So the best threshold is a
/// weighted mean of half the micro-F1 and half the label's F1, which this iterates to a fixed point.
/// Unlike a search over each label's thresholds, it does not overfit a rare label.
pub(crate) fn select_label_thresholds(outcomes_by_label: &[Vec<Outcome>]) -> Vec<Probability> {
    let label_count = outcomes_by_label.len();
    let mut thresholds = vec![0.5; label_count];
    for _ in 0..FIXED_POINT_ITERATIONS {
        // Each label's numerator and denominator of F1.
        let fractions: Vec<(f64, f64)> = (outcomes_by_label.iter().zip(&thresholds))
            .map(|(outcomes, &threshold)| {
                let point = OperatingPoint::measure(outcomes, to_probability(threshold));
                let positive_count = count_correct(outcomes);
                (2.0 * point.correct_count as f64, (point.accepted_count + positive_count) as f64)
            })
            .collect();
        let micro_denominator = fractions.iter().map(|fraction| fraction.1).sum::<f64>() + 1.0;
        let micro_f1 =
            (fractions.iter().map(|fraction| fraction.0).sum::<f64>() + 1.0) / micro_denominator;
        for (threshold, (numerator, denominator)) in thresholds.iter_mut().zip(fractions) {
            let denominator = denominator + F1_PSEUDO_COUNT;
            let label_f1 = (numerator + F1_PSEUDO_COUNT * micro_f1) / denominator;
            let micro_weight = label_count as f64 * denominator;
            let f1 = (micro_weight * micro_f1 + micro_denominator * label_f1)
                / (micro_weight + micro_denominator);
            // Damped, since the scores are step functions of the thresholds.
            *threshold = (*threshold + f1 / 2.0) / 2.0;
        }
    }
    thresholds.into_iter().map(to_probability).collect()
}

pub(crate) fn count_correct(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|outcome| outcome.is_correct).count()
}

/// Rounds `value` to a probability, saturating.
pub(crate) fn to_probability(value: f64) -> Probability {
    Probability::from((value * 10_000.0).round() as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns `(probability, correct_count, incorrect_count)` groups of outcomes.
    fn create_outcomes(groups: &[(f64, usize, usize)]) -> Vec<Outcome> {
        let expand = |&(probability, correct_count, incorrect_count): &(f64, usize, usize)| {
            (0..correct_count + incorrect_count).map(move |index| Outcome {
                probability: to_probability(probability),
                is_correct: index < correct_count,
            })
        };
        groups.iter().flat_map(expand).collect()
    }

    #[test]
    fn precision_bound_matches_wilson_formula() {
        let point = OperatingPoint { accepted_count: 100, correct_count: 90, ..Default::default() };
        assert!((point.compute_precision_bound(1.0) - 0.8396).abs() < 1e-4);
    }

    #[test]
    fn precision_threshold_is_the_lowest_whose_bound_reaches_the_target() {
        // The cumulative precisions are 0.99, 0.905 and 0.77; their bounds 0.983, 0.894 and 0.757.
        let outcomes = create_outcomes(&[(0.6, 500, 500), (0.99, 990, 10), (0.8, 820, 180)]);
        for (target, expected) in [(0.7, 0.6), (0.89, 0.8), (0.9, 0.99)] {
            assert_eq!(
                select_precision_threshold(&outcomes, target, 1.0),
                Ok(to_probability(expected))
            );
        }
    }

    #[test]
    fn few_or_duplicated_correct_outcomes_do_not_prove_a_high_precision() {
        // With no errors, the bound is n / (n + Z^2).
        for (count, independent_fraction) in [(20, 1.0), (200, 0.1)] {
            let outcomes = create_outcomes(&[(0.9, count, 0)]);
            let bound =
                select_precision_threshold(&outcomes, 0.95, independent_fraction).unwrap_err();
            assert!((bound - 0.8808).abs() < 1e-4, "{bound}");
        }
    }

    #[test]
    fn single_label_threshold_is_half_its_f1() {
        // Accepting the first two groups gives F1 = 2 * 13,000 / (20,000 + 14,000) = 0.7647.
        let outcomes = create_outcomes(&[(0.9, 9000, 1000), (0.4, 4000, 6000), (0.1, 1000, 9000)]);
        let threshold = select_label_thresholds(&[outcomes])[0].to_f64();
        assert!((threshold - 0.7647 / 2.0).abs() < 0.002, "{threshold}");
    }

    #[test]
    fn label_without_positive_rows_gets_the_common_threshold() {
        let separable = create_outcomes(&[(0.99, 50, 0), (0.01, 0, 50)]);
        let absent = create_outcomes(&[(0.01, 0, 100)]);
        assert_eq!(select_label_thresholds(&[separable, absent]), [to_probability(0.5); 2]);
    }
}
