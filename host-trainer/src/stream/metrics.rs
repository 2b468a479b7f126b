//! Prequential (test-then-train) metrics, and drift detection.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::linalg::argmax;
use crate::metrics::ConfusionMatrix;

/// The number of rows in the window of the recent metrics.
const WINDOW_SIZE: usize = 1000;
/// The spans, in rows, of the fast and the slow moving average of the error rate.
const ERROR_RATE_SPANS: [f32; 2] = [100.0, 2000.0];
/// Drift is suspected when the fast error rate exceeds the slow one by this many standard errors.
const DRIFT_THRESHOLD: f32 = 3.5;

/// The metrics of predicting each text before learning from it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PrequentialMetrics {
    /// The number of texts so far.
    pub rows: u64,
    /// The accuracy over all texts.
    pub accuracy: f64,
    /// Cohen's kappa over all texts: 0 at chance agreement, and 1 with no errors.
    pub kappa: f64,
    /// The accuracy over the last 1,000 texts.
    pub recent_accuracy: f64,
    /// Cohen's kappa over the last 1,000 texts.
    pub recent_kappa: f64,
    /// The number of times that a challenger has replaced the model.
    pub drifts: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct MetricsTracker {
    /// The counts of all rows, by true and predicted class.
    confusion_counts: Vec<Vec<usize>>,
    /// The outputs and the true class of each recent row, the oldest first.
    window: VecDeque<(Vec<f32>, usize)>,
    /// The moving averages over [`ERROR_RATE_SPANS`].
    error_rates: [f32; 2],
    /// The rows that the current model has predicted.
    rows_since_drift: u32,
    drift_count: u64,
}

impl MetricsTracker {
    /// Records a model's `outputs` for a row whose true class is `class`.
    pub(super) fn record_outputs(&mut self, outputs: Vec<f32>, class: usize) {
        let class_count = outputs.len();
        let predicted_class = argmax(outputs.iter().copied());
        if self.confusion_counts.len() < class_count {
            self.confusion_counts.resize(class_count, Vec::new());
            self.confusion_counts.iter_mut().for_each(|row| row.resize(class_count, 0));
        }
        self.confusion_counts[class][predicted_class] += 1;
        self.window.push_back((outputs, class));
        self.window.drain(..self.window.len().saturating_sub(WINDOW_SIZE));
        self.rows_since_drift = self.rows_since_drift.saturating_add(1);
        for (rate, span) in self.error_rates.iter_mut().zip(ERROR_RATE_SPANS) {
            *rate += (f32::from(predicted_class != class) - *rate)
                / span.min(self.rows_since_drift as f32);
        }
    }

    pub(super) fn is_drift_suspected(&self) -> bool {
        let [fast, slow] = self.error_rates;
        let standard_error = ((slow * (1.0 - slow) + 0.01) / (2.0 * ERROR_RATE_SPANS[0])).sqrt();
        fast - slow > DRIFT_THRESHOLD * standard_error
    }

    /// Records that a challenger has replaced the model, which restarts the moving averages.
    pub(super) fn record_drift(&mut self) {
        self.drift_count += 1;
        self.rows_since_drift = 0;
    }

    /// Iterates over the window's rows that the current model predicted, the newest first.
    pub(super) fn list_rows_since_drift(&self) -> impl Iterator<Item = &(Vec<f32>, usize)> {
        self.window.iter().rev().take(self.rows_since_drift as usize)
    }

    pub(super) fn compute_window_confusion(&self) -> ConfusionMatrix {
        ConfusionMatrix::from_pairs(
            self.confusion_counts.len(),
            self.window.iter().map(|(outputs, class)| (*class, argmax(outputs.iter().copied()))),
        )
    }

    pub(super) fn compute_metrics(&self) -> PrequentialMetrics {
        let overall = ConfusionMatrix(self.confusion_counts.clone());
        let recent = self.compute_window_confusion();
        PrequentialMetrics {
            rows: overall.total() as u64,
            accuracy: overall.accuracy(),
            kappa: overall.kappa(),
            recent_accuracy: recent.accuracy(),
            recent_kappa: recent.kappa(),
            drifts: self.drift_count,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record_rows(
        tracker: &mut MetricsTracker,
        true_class: usize,
        predicted_class: usize,
        row_count: usize,
    ) {
        let mut outputs = vec![0.0; 2];
        outputs[predicted_class] = 1.0;
        (0..row_count).for_each(|_| tracker.record_outputs(outputs.clone(), true_class));
    }

    #[test]
    fn accuracy_and_kappa_match_a_worked_example() {
        let mut tracker = MetricsTracker::default();
        for (true_class, predicted_class, row_count) in
            [(0, 0, 20), (0, 1, 5), (1, 0, 10), (1, 1, 15)]
        {
            record_rows(&mut tracker, true_class, predicted_class, row_count);
        }
        // Chance agreement is 0.5 * 0.6 + 0.5 * 0.4 = 0.5, so kappa is (0.7 - 0.5) / (1 - 0.5).
        let metrics = tracker.compute_metrics();
        assert_eq!((metrics.rows, metrics.accuracy), (50, 0.7));
        assert!((metrics.kappa - 0.4).abs() < 1e-12, "{metrics:?}");
        assert_eq!(metrics.recent_kappa, metrics.kappa);
    }

    #[test]
    fn recent_metrics_cover_only_the_window() {
        let mut tracker = MetricsTracker::default();
        record_rows(&mut tracker, 0, 1, 1100);
        record_rows(&mut tracker, 0, 0, 900);
        let metrics = tracker.compute_metrics();
        assert_eq!((metrics.accuracy, metrics.recent_accuracy), (0.45, 0.9));
    }

    #[test]
    fn third_error_after_a_perfect_run_suggests_drift() {
        let mut tracker = MetricsTracker::default();
        record_rows(&mut tracker, 0, 0, 2000);
        // The rates differ by 0.019 after two errors and 0.028 after three; the threshold is 0.026.
        record_rows(&mut tracker, 0, 1, 2);
        assert!(!tracker.is_drift_suspected());
        record_rows(&mut tracker, 0, 1, 1);
        assert!(tracker.is_drift_suspected());

        tracker.record_drift();
        record_rows(&mut tracker, 0, 0, 1);
        assert!(!tracker.is_drift_suspected());
        assert_eq!(tracker.list_rows_since_drift().count(), 1);
        assert_eq!(tracker.compute_metrics().drifts, 1);
    }
}
