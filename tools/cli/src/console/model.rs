//! Formats the model summary that `train` and `inspect` print.

use std::path::Path;

use lexmote_train::ValidationMetrics;
use lexmote_train::inference::{CostEstimate, Inspection};
use lexmote_train::recipe::format_choice;

use super::{format_percent, format_table};

/// Formats the summary of the `model` at `path`. Empty properties are omitted.
pub fn format_model(path: &Path, model: &Inspection) -> Vec<String> {
    let size = format!(
        "{} bytes (format {}, checksum {})",
        model.bytes, model.format_version, model.checksum
    );
    let ram = format!(
        "{} bytes on a Cortex-M0, with a scratch of {} entries",
        model.ram_bytes, model.scratch_len
    );
    let cargo_features = model.cargo_features.iter().map(|name| format!("lexmote-core/{name}"));
    let lexicons = model
        .lexicons
        .iter()
        .map(|lexicon| format!("{} ({}, {})", lexicon.name, lexicon.kind, lexicon.checksum));
    let properties = [
        ("size", size),
        ("RAM", ram),
        ("speed", describe_cost(model.cost)),
        ("needs", join_with_commas(cargo_features)),
        ("recipe", model.recipe.clone()),
        ("cleaning", join_with_commas(model.cleaning.iter().map(format_choice))),
        ("lexicons", join_with_commas(lexicons)),
        ("without", join_with_commas(model.missing_lexicons.iter().map(format_choice))),
        ("features", describe_features(model)),
        ("trained on", format!("{} rows", model.training_rows)),
        ("caution", model.personality_warning.clone().unwrap_or_default()),
    ];
    let rows = properties
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| [*name, value]);
    let mut lines = vec![path.display().to_string()];
    lines.extend(format_table("<", rows));
    for task in &model.tasks {
        lines.extend([String::new(), format!("{}: {}", task.name, task.labels.join(", "))]);
        if let Some(bin_edges) = &task.cut_points {
            let bin_edges: Vec<String> = bin_edges.iter().map(f64::to_string).collect();
            lines.push(format!("  scores were cut above {}", bin_edges.join(" and ")));
        }
        lines.extend(
            task.min_probability
                .map(|value| format!("  answers unknown below a probability of {value}")),
        );
        if let Some(thresholds) = &task.label_thresholds {
            let pairs = task
                .labels
                .iter()
                .zip(thresholds)
                .map(|(label, threshold)| format!("{label} {threshold:.2}"));
            lines.push(format!("  multi-label, with thresholds: {}", join_with_commas(pairs)));
        }
        let metric = if task.label_thresholds.is_some() { "micro-F1" } else { "accuracy" };
        lines.extend(task.held_out.into_iter().flat_map(|scores| format_scores(scores, metric)));
    }
    lines
}

/// Formats held-out `scores` as a table. `metric` is the name of their `accuracy` field.
pub(super) fn format_scores(scores: ValidationMetrics, metric: &str) -> Vec<String> {
    let rows = [
        [format!("on {} held-out rows", scores.rows), metric.into(), "macro-F1".into()],
        ["this model".into(), format_percent(scores.accuracy), format_percent(scores.macro_f1)],
        [
            "majority baseline".into(),
            format_percent(scores.baseline_accuracy),
            format_percent(scores.baseline_macro_f1),
        ],
    ];
    format_table("<>", rows)
}

/// Formats `cost` to two significant digits.
fn describe_cost(cost: CostEstimate) -> String {
    let step = 10f64.powf((cost.instructions_per_byte.log10().floor() - 1.0).max(0.0));
    format!(
        "about {} instructions a byte on a Cortex-M0, for {} of {} bytes",
        (cost.instructions_per_byte / step).round() * step,
        if cost.is_sampled { "these texts" } else { "ASCII texts" },
        cost.text_bytes
    )
}

fn describe_features(model: &Inspection) -> String {
    if !model.members.is_empty() {
        return format!("{}, for {}", model.features, model.members.join(" + "));
    }
    let ngram_lengths = join_with_commas(model.sub_word_lengths.iter().map(u8::to_string));
    let char_ngrams = if ngram_lengths.is_empty() {
        String::new()
    } else {
        format!(", sub-words of {ngram_lengths} letters")
    };
    let negation = if model.negation { ", negations" } else { "" };
    format!(
        "{} with {} weights: words, pairs{negation}{char_ngrams}",
        model.features, model.weights
    )
}

fn join_with_commas(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
