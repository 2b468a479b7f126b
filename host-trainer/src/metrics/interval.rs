//! Cluster-robust 95% confidence intervals.
//!
//! Each row has an *influence*: its first-order contribution to a score's error. Influences are
//! summed within each cluster of duplicates, grouped rows or repeats, and the sum of their squares
//! estimates the score's variance.

use serde::Serialize;

use super::{ConfusionMatrix, Prediction};
use crate::linalg::sum_adjacent_duplicates;

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_964;

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl Interval {
    /// Returns the Wilson interval of `proportion`, for the standard normal quantile `z`.
    pub(crate) fn from_proportion(proportion: f64, sample_size: f64, z: f64) -> Self {
        let shrinkage = z * z / sample_size;
        let margin = z * ((proportion * (1.0 - proportion) + shrinkage / 4.0) / sample_size).sqrt();
        let compute_bound = |margin: f64| {
            ((proportion + shrinkage / 2.0 + margin) / (1.0 + shrinkage)).clamp(0.0, 1.0)
        };
        Self {
            low: compute_bound(-margin).min(proportion),
            high: compute_bound(margin).max(proportion),
        }
    }
}

/// Each cluster, and the sum of its rows' influences on one score.
pub(crate) struct Influences(Vec<(u32, f64)>);

impl Influences {
    fn sum_by_cluster(mut influences: Vec<(u32, f64)>) -> Self {
        // A cluster's id is its first row, so the input is nearly sorted.
        influences.sort_by_key(|&(cluster, _)| cluster);
        sum_adjacent_duplicates(&mut influences);
        Self(influences)
    }

    fn from_rows<'a>(
        rows: impl Iterator<Item = &'a Prediction>,
        clusters: &[u32],
        compute_influence: impl Fn(&Prediction) -> f64,
    ) -> Self {
        Self::sum_by_cluster(rows.map(|row| (clusters[row.row], compute_influence(row))).collect())
    }

    /// Computes the influences on `proportion`, the correct fraction of the `row_count` `rows`:
    /// accuracy, or a class's precision or recall.
    pub(crate) fn for_proportion<'a>(
        rows: impl Iterator<Item = &'a Prediction>,
        clusters: &[u32],
        proportion: f64,
        row_count: usize,
    ) -> Self {
        Self::from_rows(rows, clusters, |row| {
            (f64::from(row.is_correct()) - proportion) / row_count as f64
        })
    }

    /// Computes the influences on the macro-F1 of `rows`, whose confusion matrix is `confusion`.
    pub(crate) fn for_macro_f1(
        rows: &[Prediction],
        clusters: &[u32],
        confusion: &ConfusionMatrix,
    ) -> Self {
        let class_count = confusion.list_present_classes().count() as f64;
        let f1_and_denominators: Vec<(f64, f64)> = (0..confusion.0.len())
            .map(|class| {
                let count = confusion.support(class) + confusion.predicted_count(class);
                (confusion.f1(class), count as f64 * class_count)
            })
            .collect();
        Self::from_rows(rows.iter(), clusters, |row| {
            [row.true_class, row.predicted_class]
                .iter()
                .map(|&class| f1_and_denominators[class])
                .map(|(f1, denominator)| (f64::from(row.is_correct()) - f1) / denominator)
                .sum()
        })
    }

    /// Returns the influences on this score minus the score of `other`, on the same rows.
    pub(crate) fn subtract(mut self, other: &Self) -> Self {
        self.0.extend(other.0.iter().map(|&(cluster, influence)| (cluster, -influence)));
        Self::sum_by_cluster(self.0)
    }

    fn compute_variance(&self) -> f64 {
        self.0.iter().map(|(_, influence)| influence * influence).sum()
    }

    /// Returns the Wilson interval of `score`, at the effective sample size that gives this variance.
    /// The interval stays within 0 to 1, and has a positive width at a perfect score.
    pub(crate) fn compute_wilson_interval(&self, score: f64) -> Interval {
        let sample_size =
            (score * (1.0 - score) / self.compute_variance()).min(self.0.len() as f64).max(1e-9);
        Interval::from_proportion(score, sample_size, Z)
    }

    /// Returns the normal interval of `difference`, and the two-sided p-value of its z-test.
    pub(crate) fn test_difference(&self, difference: f64) -> (Interval, f64) {
        let standard_error = self.compute_variance().sqrt();
        let p_value = if difference == 0.0 {
            1.0
        } else {
            libm::erfc((difference / standard_error).abs() / std::f64::consts::SQRT_2)
        };
        let margin = Z * standard_error;
        (Interval { low: difference - margin, high: difference + margin }, p_value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the interval of the accuracy over `cluster_count` clusters of `cluster_size` identical
    /// rows, of which `correct_count` clusters are correct.
    fn compute_interval(
        correct_count: usize,
        cluster_count: usize,
        cluster_size: usize,
    ) -> Interval {
        let row_count = cluster_count * cluster_size;
        let clusters: Vec<u32> = (0..row_count).map(|row| (row / cluster_size) as u32).collect();
        let create_prediction = |row| Prediction {
            fold: 0,
            row,
            true_class: 0,
            predicted_class: usize::from(row / cluster_size >= correct_count),
            probabilities: Vec::new(),
            abstained: false,
        };
        let rows: Vec<_> = (0..row_count).map(create_prediction).collect();
        let accuracy = correct_count as f64 / cluster_count as f64;
        Influences::for_proportion(rows.iter(), &clusters, accuracy, row_count)
            .compute_wilson_interval(accuracy)
    }

    #[track_caller]
    fn assert_bounds(interval: Interval, low: f64, high: f64) {
        assert!((interval.low - low).abs() < 1e-4, "{interval:?}");
        assert!((interval.high - high).abs() < 1e-4, "{interval:?}");
    }

    #[test]
    fn independent_rows_give_the_wilson_interval() {
        assert_bounds(compute_interval(8, 10, 1), 0.4902, 0.9433);
        assert_bounds(compute_interval(50, 100, 1), 0.4038, 0.5962);
        assert_bounds(compute_interval(10, 10, 1), 0.7225, 1.0);
        assert_bounds(compute_interval(0, 10, 1), 0.0, 0.2775);
    }

    #[test]
    fn duplicate_rows_do_not_narrow_the_interval() {
        assert_bounds(compute_interval(8, 10, 7), 0.4902, 0.9433);
    }

    #[test]
    fn difference_of_two_standard_errors_has_the_normal_p_value() {
        // The paired influences are 0.03 and -0.04, so the standard error is 0.05.
        let influences = Influences(vec![(0, 0.05), (1, -0.01)])
            .subtract(&Influences(vec![(0, 0.02), (1, 0.03)]));
        let (interval, p_value) = influences.test_difference(0.1);
        assert_bounds(interval, 0.002, 0.198);
        assert!((p_value - 0.0455).abs() < 1e-4, "{p_value}");
    }
}
