//! ROC curves, and the area under them.

use lexmote_core::Probability;

/// The maximum number of points in a sampled curve.
const MAX_POINTS: usize = 100;

/// The counts of negative and of positive rows at each of the 10,001 representable probabilities.
#[derive(Clone)]
pub(crate) struct RocHistogram(Vec<[u64; 2]>);

impl RocHistogram {
    pub(crate) fn new(rows: impl Iterator<Item = (Probability, bool)>) -> Self {
        let mut counts = vec![[0; 2]; 10_001];
        rows.for_each(|(probability, is_positive)| {
            counts[usize::from(probability.per_ten_thousand())][usize::from(is_positive)] += 1
        });
        Self(counts)
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.0
            .as_flattened_mut()
            .iter_mut()
            .zip(other.0.as_flattened())
            .for_each(|(count, other_count)| *count += other_count);
    }

    /// Returns the false and true positive rates at each threshold, or `None` without both negative
    /// and positive rows.
    fn compute_points(&self) -> Option<Vec<[f64; 2]>> {
        let totals = [0, 1].map(|class| self.0.iter().map(|counts| counts[class]).sum::<u64>());
        let mut cumulative = [0, 0];
        let mut points = vec![[0.0; 2]];
        for counts in self.0.iter().rev().filter(|&&counts| counts != [0, 0]) {
            cumulative = [cumulative[0] + counts[0], cumulative[1] + counts[1]];
            points.push([0, 1].map(|class| cumulative[class] as f64 / totals[class] as f64));
        }
        (!totals.contains(&0)).then_some(points)
    }

    pub(crate) fn compute_auc(&self) -> Option<f64> {
        Some(
            self.compute_points()?
                .array_windows()
                .map(|[a, b]| (b[0] - a[0]) * (a[1] + b[1]) / 2.0)
                .sum(),
        )
    }

    /// Returns evenly spaced points of the curve, including both ends.
    pub(crate) fn sample_curve(&self) -> Vec<[f64; 2]> {
        let mut points = self.compute_points().unwrap_or_default();
        points.dedup_by_key(|point| {
            ((point[0] + point[1]) / 2.0 * (MAX_POINTS - 2) as f64).floor() as usize
        });
        points
    }
}
