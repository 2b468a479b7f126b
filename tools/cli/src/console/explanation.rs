//! Formats the result of `explain`.

use lexmote_train::inference::TaskExplanation;

use super::{format_table, join_sections};

/// Formats the explanation of each of `tasks`. An abstention is printed as `abstention_label`.
pub fn format_explanation(tasks: &[TaskExplanation], abstention_label: &str) -> Vec<String> {
    join_sections(tasks.iter().map(|task| format_task(task, abstention_label)))
}

fn format_task(task: &TaskExplanation, abstention_label: &str) -> Vec<String> {
    let name = &task.name;
    let label = &task.label;
    let runner_up = &task.runner_up;
    let title = match task.unknown {
        Some(reason) => format!(
            "{name}: {abstention_label} ({reason}); its best guess is {label} rather than {runner_up}"
        ),
        None => format!("{name}: {label} ({:.4}) rather than {runner_up}", task.probability),
    };
    let words = task.words.iter().map(|word| {
        (word.score, format!("{}{}", word.text, if word.negated { " (negated)" } else { "" }))
    });
    let totals = [
        (task.remainder, "(remainder)"),
        (task.bias, "(bias)"),
        (task.margin, "(margin: the sum)"),
    ];
    let terms = words.chain(totals.map(|(score, term)| (score, term.into())));
    let mut lines = vec![title];
    lines.extend(format_table("><", terms.map(|(score, term)| [format!("{score:+}"), term])));
    lines
}
