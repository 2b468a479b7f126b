//! Formats the result of `teacher train`.

use std::path::Path;

use lexmote_neural::TrainingSummary;
use lexmote_train::recipe::format_choice;

use super::format_table;
use super::model::format_scores;

/// Formats the losses per epoch and the scores per task of the transformer saved in `directory`.
pub fn format_fine_tuning_summary(directory: &Path, summary: &TrainingSummary) -> Vec<String> {
    let TrainingSummary { epochs, best_epoch, heads, metadata, .. } = summary;
    let header = ["epoch", "training loss", "held-out loss", ""].map(String::from);
    let rows = epochs.iter().enumerate().map(|(index, epoch)| {
        [
            (index + 1).to_string(),
            format!("{:.4}", epoch.training_loss),
            format!("{:.4}", epoch.mean_validation_loss()),
            if index == *best_epoch { "kept" } else { "" }.into(),
        ]
    });
    let mut lines = vec![directory.display().to_string()];
    lines.extend(format_table(">", [header].into_iter().chain(rows)));
    lines.extend(
        metadata.format_personality_warning().map(|caution| format!("  caution: {caution}")),
    );
    for ((task, card), head) in metadata.tasks.iter().zip(&metadata.card.tasks).zip(heads) {
        lines.push(String::new());
        lines.push(format!(
            "{}: {} ({} head)",
            task.name,
            task.labels.join(", "),
            format_choice(head)
        ));
        lines.extend(format_scores(card.held_out, "accuracy"));
    }
    lines
}
