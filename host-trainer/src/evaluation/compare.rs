//! Paired significance tests of two models, and the rows on which they disagree.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Predictions, TaskPredictions};
use crate::data::Dataset;
use crate::error::{EvaluationError, Result};
use crate::metrics::{Influences, Interval, sign_test};

/// A difference is significant if its p-value is below this.
const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// With fewer independent disagreements than this, no sign test can be significant.
const MIN_DISAGREEMENTS: usize = 6;

/// The comparison of model B with model A.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The number of rows with a text and a label.
    pub rows: usize,
    /// The comparison for each task that both models have.
    pub tasks: Vec<TaskComparison>,
}

/// The comparison of model B with model A on one task.
#[derive(Clone, Debug, Serialize)]
pub struct TaskComparison {
    /// The task's name in A.
    pub name: String,
    /// The accuracies, with McNemar's exact test. Each cluster of duplicates or grouped rows counts
    /// once.
    pub accuracy: Difference,
    /// The macro-F1 scores, with a paired z-test.
    pub macro_f1: Difference,
    /// The number of rows that only B classifies correctly.
    pub fixed: usize,
    /// The number of rows that only A classifies correctly.
    pub broken: usize,
    /// The rows whose predicted labels differ, the most confident first.
    #[serde(rename = "flips")]
    pub disagreements: Vec<Disagreement>,
}

/// One score of both models.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// A's score.
    pub a: f64,
    /// B's score.
    pub b: f64,
    /// The 95% confidence interval of `b - a`.
    pub interval: Interval,
    /// The two-sided p-value, under the null hypothesis of equal scores.
    pub p_value: f64,
    /// Whether `p_value` is below 0.05.
    #[serde(rename = "is_real")]
    pub is_significant: bool,
}

/// A row for which the models predict different labels.
#[derive(Clone, Debug, Serialize)]
pub struct Disagreement {
    /// The row's number in the file.
    pub row: u64,
    /// The row's text.
    pub text: String,
    /// The true label.
    pub truth: String,
    /// A's most probable label.
    pub a: String,
    /// B's most probable label.
    pub b: String,
}

/// Compares the predictions `a` and `b` for `data`. Tasks are matched by name, unless each model
/// has only one.
///
/// # Errors
/// The models have no task in common, or derive different true labels from `data`.
pub fn compare(a: &Predictions, b: &Predictions, data: &Dataset) -> Result<Comparison> {
    let mut tasks = Vec::new();
    for task_a in &a.tasks {
        let is_same_task = |other: &&TaskPredictions| {
            other.name == task_a.name || a.tasks.len() + b.tasks.len() == 2
        };
        let Some(task_b) = b.tasks.iter().find(is_same_task) else { continue };
        let list_true_labels = |task: &TaskPredictions| {
            task.rows
                .iter()
                .map(|row| (row.row, task.labels[row.true_class].to_lowercase()))
                .collect::<Vec<_>>()
        };
        if list_true_labels(task_a) != list_true_labels(task_b) {
            return Err(EvaluationError::DifferentTrueLabels { path: data.path().into() }.into());
        }
        tasks.push(compare_task(task_a, task_b, &a.clusters, data));
    }
    if tasks.is_empty() {
        return Err(EvaluationError::NoCommonTask.into());
    }
    Ok(Comparison { rows: data.len(), tasks })
}

fn compare_task(
    a: &TaskPredictions,
    b: &TaskPredictions,
    clusters: &[u32],
    data: &Dataset,
) -> TaskComparison {
    let pair_rows = || a.rows.iter().zip(&b.rows);
    let mut gain_by_cluster: FxHashMap<u32, i64> = FxHashMap::default();
    for (row_a, row_b) in pair_rows() {
        *gain_by_cluster.entry(clusters[row_a.row]).or_default() +=
            i64::from(row_b.is_correct()) - i64::from(row_a.is_correct());
    }
    let [wins, losses] =
        [1, -1].map(|sign| gain_by_cluster.values().filter(|gain| gain.signum() == sign).count());

    let confusions = [a.compute_confusion_matrix(), b.compute_confusion_matrix()];
    let test_scores =
        |[a, b]: [f64; 2], influences: [Influences; 2], exact_p_value: Option<f64>| {
            let [influences_a, influences_b] = influences;
            let (interval, normal_p_value) =
                influences_b.subtract(&influences_a).test_difference(b - a);
            let p_value = exact_p_value.unwrap_or(if wins + losses < MIN_DISAGREEMENTS {
                normal_p_value.max(sign_test(wins + losses, 0))
            } else {
                normal_p_value
            });
            Difference { a, b, interval, p_value, is_significant: p_value < SIGNIFICANCE_LEVEL }
        };
    let models = [(a, &confusions[0]), (b, &confusions[1])];
    let accuracy_influences = models.map(|(task, confusion)| {
        Influences::for_proportion(
            task.rows.iter(),
            clusters,
            confusion.accuracy(),
            task.rows.len(),
        )
    });
    let macro_f1_influences =
        models.map(|(task, confusion)| Influences::for_macro_f1(&task.rows, clusters, confusion));
    TaskComparison {
        name: a.name.clone(),
        accuracy: test_scores(
            models.map(|(_, confusion)| confusion.accuracy()),
            accuracy_influences,
            Some(sign_test(wins, losses)),
        ),
        macro_f1: test_scores(
            models.map(|(_, confusion)| confusion.macro_f1()),
            macro_f1_influences,
            None,
        ),
        fixed: pair_rows()
            .filter(|(row_a, row_b)| row_b.is_correct() && !row_a.is_correct())
            .count(),
        broken: pair_rows()
            .filter(|(row_a, row_b)| row_a.is_correct() && !row_b.is_correct())
            .count(),
        disagreements: find_disagreements(a, b, data),
    }
}

/// Returns the rows whose predicted labels differ, by the lower of the two confidences, descending.
fn find_disagreements(
    a: &TaskPredictions,
    b: &TaskPredictions,
    data: &Dataset,
) -> Vec<Disagreement> {
    let mut pairs: Vec<_> = a
        .rows
        .iter()
        .zip(&b.rows)
        .filter(|(row_a, row_b)| {
            a.labels[row_a.predicted_class].to_lowercase()
                != b.labels[row_b.predicted_class].to_lowercase()
        })
        .collect();
    pairs.sort_by_key(|(row_a, row_b)| {
        std::cmp::Reverse(
            row_a.probability(row_a.predicted_class).min(row_b.probability(row_b.predicted_class)),
        )
    });
    let disagreements = pairs.into_iter().map(|(row_a, row_b)| Disagreement {
        row: data.row_number(row_a.row),
        text: data.text(row_a.row).into(),
        truth: a.labels[row_a.true_class].clone(),
        a: a.labels[row_a.predicted_class].clone(),
        b: b.labels[row_b.predicted_class].clone(),
    });
    disagreements.collect()
}
