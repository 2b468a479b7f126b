//! The metrics of a multi-label model, whose labels are scored as two-class tasks.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::TaskPredictions;
use crate::metrics::{ConfusionMatrix, compute_ratio};

/// The metrics over all labels, by the labels that pass their thresholds.
#[derive(Clone, Debug, Serialize)]
pub struct MultiLabelScores {
    /// The F1 of the pooled decisions of all labels.
    pub micro_f1: f64,
    /// The fraction of the predicted labels that are correct.
    pub micro_precision: f64,
    /// The fraction of the true labels that are predicted.
    pub micro_recall: f64,
    /// The mean F1 of the labels that are ever true or predicted.
    pub macro_f1: f64,
    /// The fraction of rows whose predicted set is exactly the true set.
    pub subset_accuracy: f64,
}

impl MultiLabelScores {
    /// Pools `tasks`, which have one prediction each for the same rows.
    pub(super) fn compute(tasks: &[TaskPredictions]) -> Self {
        let confusions: Vec<_> =
            tasks.iter().map(TaskPredictions::compute_confusion_matrix).collect();
        let rows = || tasks.iter().flat_map(|task| &task.rows);
        let pooled =
            ConfusionMatrix::from_pairs(2, rows().map(|row| (row.true_class, row.predicted_class)));
        let present = confusions
            .iter()
            .filter(|confusion| confusion.support(1) + confusion.predicted_count(1) > 0);
        let label_f1s: Vec<f64> = present.map(|confusion| confusion.f1(1)).collect();
        let wrong_rows: FxHashSet<_> =
            rows().filter(|row| !row.is_correct()).map(|row| (row.fold, row.row)).collect();
        let row_count = tasks.iter().map(|task| task.rows.len()).max().unwrap_or(0);
        Self {
            micro_f1: pooled.f1(1),
            micro_precision: pooled.precision(1),
            micro_recall: pooled.recall(1),
            macro_f1: label_f1s.iter().sum::<f64>() / label_f1s.len().max(1) as f64,
            subset_accuracy: compute_ratio(row_count.saturating_sub(wrong_rows.len()), row_count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Prediction;

    fn create_task(true_classes: [usize; 4], predicted_classes: [usize; 4]) -> TaskPredictions {
        let create_row = |row: usize| Prediction {
            fold: 0,
            row,
            true_class: true_classes[row],
            predicted_class: predicted_classes[row],
            probabilities: Vec::new(),
            abstained: false,
        };
        TaskPredictions {
            labels: vec!["0".into(), "1".into()],
            rows: (0..4).map(create_row).collect(),
            ..TaskPredictions::default()
        }
    }

    #[test]
    fn scores_match_counts_by_hand() {
        // True positives, false positives and false negatives: 2, 0, 1; then 1, 1, 0; then none.
        let scores = MultiLabelScores::compute(&[
            create_task([1, 1, 1, 0], [1, 1, 0, 0]),
            create_task([0, 1, 0, 0], [0, 1, 1, 0]),
            create_task([0; 4], [0; 4]),
        ]);
        assert_eq!([scores.micro_precision, scores.micro_recall, scores.micro_f1], [0.75; 3]);
        assert!((scores.macro_f1 - (0.8 + 2.0 / 3.0) / 2.0).abs() < 1e-12);
        assert_eq!(scores.subset_accuracy, 0.75);
    }
}
