//! Rows that belong to no class, and how often a model rejects them.

use serde::Serialize;

use super::TaskPredictions;
use crate::metrics::{Prediction, compute_ratio};
use crate::out_of_scope::is_out_of_scope_label;

/// The metrics of rejection. An abstention for any reason is a rejection.
#[derive(Clone, Debug, Serialize)]
pub struct RejectionScores {
    /// The fraction of in-scope rows that are answered correctly; a rejection is an error. `None`
    /// without such rows.
    pub in_scope_accuracy: Option<f64>,
    /// The number of out-of-scope predictions.
    pub out_of_scope_rows: usize,
    /// The fraction of those that are rejected, or `None` if there are none.
    pub out_of_scope_rejected: Option<f64>,
    /// The sorted labels of the out-of-scope rows.
    pub out_of_scope_labels: Vec<String>,
}

impl RejectionScores {
    /// Returns `None` unless `task` is open-set or has out-of-scope rows.
    pub(super) fn compute(task: &TaskPredictions) -> Option<Self> {
        let out_of_scope_rows = task.out_of_scope_rows.len();
        if !task.is_open_set && out_of_scope_rows == 0 {
            return None;
        }
        let compute_fraction = |count, total| (total > 0).then(|| compute_ratio(count, total));
        let correct_count =
            task.rows.iter().filter(|row| row.is_correct() && !row.abstained).count();
        let rejected_count = task.out_of_scope_rows.iter().filter(|(_, row)| row.abstained).count();
        let mut out_of_scope_labels: Vec<String> =
            task.out_of_scope_rows.iter().map(|(label, _)| label.clone()).collect();
        out_of_scope_labels.sort_unstable();
        out_of_scope_labels.dedup();
        Some(Self {
            in_scope_accuracy: compute_fraction(correct_count, task.rows.len()),
            out_of_scope_rows,
            out_of_scope_rejected: compute_fraction(rejected_count, out_of_scope_rows),
            out_of_scope_labels,
        })
    }
}

/// Moves the rows of `task` that the model should reject to `out_of_scope_rows`, and removes their
/// labels. The model lacks those labels; unless it is open-set, they also say "out of scope".
pub(super) fn separate_out_of_scope_rows(task: &mut TaskPredictions) {
    let is_out_of_scope: Vec<bool> = (task.labels.iter().enumerate())
        .map(|(class, label)| {
            class >= task.model_label_count && (task.is_open_set || is_out_of_scope_label(label))
        })
        .collect();
    if !is_out_of_scope.contains(&true) {
        return;
    }
    let rows = task.rows.extract_if(.., |row| is_out_of_scope[row.true_class]);
    task.out_of_scope_rows = rows
        .map(|row| (task.labels[row.true_class].clone(), Prediction { true_class: 0, ..row }))
        .collect();
    for row in &mut task.rows {
        row.true_class -=
            is_out_of_scope[..row.true_class].iter().filter(|&&is_removed| is_removed).count();
    }
    let mut is_removed = is_out_of_scope.into_iter();
    task.labels.retain(|_| is_removed.next() == Some(false));
}
