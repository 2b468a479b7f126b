//! Concatenates the predictions of the folds of a cross-validation.

use lexmote_core::Probability;

use crate::data::{Rule, TaskSpec};
use crate::error::{ModelSelectionError, Result};
use crate::evaluation::TaskPredictions;
use crate::metrics::Prediction;

/// Concatenates `folds`, each of which has its predictions and the rows that they index, task by
/// task. Tasks are matched by name, because a label that the training rows of a multi-label
/// fold lack comes last.
///
/// # Errors
/// A fold derived other tasks or labels than `tasks`.
pub(super) fn merge_folds<'a>(
    tasks: &[TaskSpec],
    folds: impl Iterator<Item = (Vec<TaskPredictions>, &'a [u32])>,
) -> Result<Vec<TaskPredictions>> {
    let create_empty = |task: &TaskSpec| TaskPredictions {
        name: task.name.clone(),
        labels: task.labels.clone(),
        is_multi_label: task.is_multi_label(),
        ..TaskPredictions::default()
    };
    let mut merged: Vec<TaskPredictions> = tasks.iter().map(create_empty).collect();
    for ((mut fold_tasks, test_rows), fold_number) in folds.zip(1..) {
        for (task, merged_task) in tasks.iter().zip(&mut merged) {
            let is_compatible = |fold_task: &TaskPredictions| {
                task.name == fold_task.name
                    && (task.rule != Rule::Same
                        || fold_task.labels.iter().all(|label| task.labels.contains(label)))
            };
            let index = fold_tasks
                .iter()
                .position(is_compatible)
                .ok_or(ModelSelectionError::InconsistentTasks)?;
            append_fold(merged_task, fold_tasks.remove(index), fold_number, test_rows);
        }
        if !fold_tasks.is_empty() {
            return Err(ModelSelectionError::InconsistentTasks.into());
        }
    }
    Ok(merged)
}

/// Appends the predictions of `fold`, whose row indices refer to `test_rows`. Classes are matched
/// by label, because the fold's model may lack a rare class.
fn append_fold(
    merged: &mut TaskPredictions,
    fold: TaskPredictions,
    fold_number: usize,
    test_rows: &[u32],
) {
    let find_or_add_class = |label: &String| {
        merged.labels.iter().position(|other| other == label).unwrap_or_else(|| {
            merged.labels.push(label.clone());
            merged.labels.len() - 1
        })
    };
    let classes: Vec<usize> = fold.labels.iter().map(find_or_add_class).collect();
    let class_count = merged.labels.len();
    let convert_row = |row: Prediction| {
        let mut probabilities = vec![Probability::default(); class_count];
        for (&class, &probability) in classes.iter().zip(&row.probabilities) {
            probabilities[class] = probability;
        }
        Prediction {
            fold: fold_number,
            row: test_rows[row.row] as usize,
            true_class: classes[row.true_class],
            predicted_class: classes[row.predicted_class],
            probabilities,
            ..row
        }
    };
    merged.model_label_count = class_count;
    merged.is_open_set = fold.is_open_set;
    merged.rows.extend(fold.rows.into_iter().map(convert_row));
    merged
        .out_of_scope_rows
        .extend(fold.out_of_scope_rows.into_iter().map(|(label, row)| (label, convert_row(row))));
}
