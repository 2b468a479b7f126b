//! Computes, with the host's core, the output that `exports/main.c` must print.

use anyhow::Result;
use lexmote_core::{Answer, Model, Prediction, Probability, Task, Unknown};

/// `TOP_COUNT` in `exports/main.c`.
const TOP_COUNT: usize = 3;

/// Returns one line per task of `model`, then one line per text.
pub fn compute_transcript(model: &Model<'_>, texts: &[String]) -> Result<Vec<String>> {
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch)?;
    let text_lines = texts.iter().map(|text| {
        let predictions = classifier.classify(text);
        let label = predictions.answer().map_or(-1, |answer| answer.class as i32);
        let scores = format_numbers(predictions.scores().iter().copied());
        let tasks: String = predictions.iter().map(format_prediction).collect();
        format!(" 0 {label}{scores}{tasks} 0")
    });
    Ok(model.tasks().map(format_task).chain(text_lines).collect())
}

fn format_numbers(numbers: impl IntoIterator<Item: std::fmt::Display>) -> String {
    numbers.into_iter().map(|number| format!(" {number}")).collect()
}

fn format_task(task: Task<'_>) -> String {
    let min_probability = task.rules().min_probability.per_ten_thousand().into();
    let fields = [task.kind() as usize, task.class_count(), min_probability, task.name().len()];
    let classes = task.labels().enumerate().map(|(class, label)| {
        let threshold = task.label_threshold(class).map_or(0, Probability::per_ten_thousand);
        format!(" {threshold}{}", format_numbers(label.bytes()))
    });
    format_numbers(fields) + &classes.collect::<String>()
}

fn format_classes<'a>(answers: impl IntoIterator<Item = Answer<'a>>) -> String {
    let fields = answers.into_iter().flat_map(|answer| {
        [answer.class, answer.probability.per_ten_thousand().into(), answer.label.len()]
    });
    format!(" |{}", format_numbers(fields))
}

fn format_prediction(prediction: Prediction<'_>) -> String {
    let classes = prediction.probabilities().enumerate().flat_map(|(class, probability)| {
        let is_selected = prediction.selected().any(|answer| answer.class == class);
        [probability.per_ten_thousand(), probability.per_ten_thousand(), is_selected.into()]
    });
    format!(
        "{} {} {}{}{}{}",
        format_classes([prediction.answer().unwrap_or(prediction.most_probable_class())]),
        prediction.unknown().map_or("", Unknown::as_str),
        prediction.out_of_scope_probability().map_or(0, Probability::per_ten_thousand),
        format_numbers(classes),
        format_classes(prediction.ranked().take(TOP_COUNT)),
        format_classes(prediction.selected_by_rank()),
    )
}
