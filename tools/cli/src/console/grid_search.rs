//! Formats the result of a grid search: a `cv` with several parameter combinations.

use lexmote_train::model_selection::GridSearchResults;

use super::{format_percent, format_table};

/// Formats one row per combination. With several tasks, each has a column for its accuracy.
pub fn format_grid_search(results: &GridSearchResults) -> Vec<String> {
    let first_run = &results.runs[0];
    let tasks = &first_run.evaluation.tasks;
    let task_column_count = if tasks.len() > 1 { tasks.len() } else { 0 };
    let header = first_run
        .settings
        .keys()
        .chain(tasks[..task_column_count].iter().map(|task| &task.name))
        .map(String::as_str)
        .chain(["accuracy", "macro-F1", "seconds a fold", "bytes"])
        .map(String::from)
        .collect();
    let rows = results.runs.iter().map(|run| {
        let task_accuracies = (run.evaluation.tasks.iter())
            .take(task_column_count)
            .map(|task| format_percent(task.accuracy));
        let metrics = [
            format_percent(run.accuracy),
            format_percent(run.macro_f1),
            format!("{:.2}", run.seconds),
            run.bytes.to_string(),
        ];
        run.setting_values()
            .map(String::from)
            .chain(task_accuracies)
            .chain(metrics)
            .collect::<Vec<_>>()
    });
    let alignments = "<".repeat(first_run.settings.len()) + ">";
    format_table(&alignments, [header].into_iter().chain(rows))
}
