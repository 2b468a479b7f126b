//! Formats the result of `compare`.

use std::path::Path;

use lexmote_train::escape::format_excerpt;
use lexmote_train::evaluation::{Comparison, Difference, TaskComparison};

use super::{format_percent, format_table, join_sections};

/// Formats the `comparison` of two models, with up to `max_flip_count` differing predictions per task.
pub fn format_comparison(
    [path_a, path_b]: [&Path; 2],
    comparison: &Comparison,
    max_flip_count: usize,
) -> Vec<String> {
    let title = vec![format!("A is {}, and B is {}", path_a.display(), path_b.display())];
    let tasks = comparison.tasks.iter().map(|task| format_task(task, max_flip_count));
    join_sections([title].into_iter().chain(tasks))
}

fn format_task(task: &TaskComparison, max_flip_count: usize) -> Vec<String> {
    let header = ["", "A", "B", "B - A", "95% interval", "p", ""].map(String::from);
    let accuracy = format_difference("accuracy", &task.accuracy);
    let macro_f1 = format_difference("macro-F1", &task.macro_f1);
    let mut lines = vec![format!("{}:", task.name)];
    lines.extend(format_table("<>>>>><", [header, accuracy, macro_f1]));
    lines.push(String::new());
    lines.push(format!(
        "  {} answers flipped: B fixed {} and broke {}",
        task.disagreements.len(),
        task.fixed,
        task.broken
    ));
    if !task.disagreements.is_empty() && max_flip_count > 0 {
        let header = ["row", "true", "A", "B", "text"].map(String::from);
        let rows = task.disagreements.iter().take(max_flip_count).map(|flip| {
            [
                flip.row.to_string(),
                flip.truth.clone(),
                flip.a.clone(),
                flip.b.clone(),
                format_excerpt(&flip.text, 60),
            ]
        });
        lines.extend(format_table("><", [header].into_iter().chain(rows)));
    }
    lines
}

/// Returns the table row for the `difference` in one `metric`.
fn format_difference(metric: &str, difference: &Difference) -> [String; 7] {
    let conclusion = match difference.is_significant {
        false => "could be chance",
        true if difference.b > difference.a => "B is really better",
        true => "A is really better",
    };
    let [delta, low, high] =
        [difference.b - difference.a, difference.interval.low, difference.interval.high]
            .map(|fraction| format!("{:+.1}", fraction * 100.0));
    [
        metric.into(),
        format_percent(difference.a),
        format_percent(difference.b),
        delta,
        format!("{low} to {high}"),
        format!("{:.3}", difference.p_value),
        conclusion.into(),
    ]
}
