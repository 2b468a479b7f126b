//! Measures the effect of quantization on an ensemble's predictions.

use crate::calibration::{Calibration, Logits};
use crate::note::Note;
use crate::recipe::{EnsembleConfig, NonInterpretive};
use crate::training_set::TrainingSet;

/// Returns a note that compares the floating-point validation predictions with `quantized_logits`.
///
/// Returns `None` if no member asks for it, or if the comparison would be confounded: the
/// floating-point models have no gate, and never see excluded tokens.
pub(super) fn describe_error(
    config: &EnsembleConfig,
    training_set: &TrainingSet<'_>,
    raw_logits: &[Logits],
    calibration: &Calibration,
    quantized_logits: &[Logits],
) -> Option<Note> {
    let targets = &training_set.targets;
    let is_comparable =
        config.members.iter().any(|member| member.estimator.reports_quantization_error())
            && config.non_interpretive == NonInterpretive::Off
            && training_set.list_filtered_texts() == training_set.texts;
    let mut float_logits = is_comparable.then(|| raw_logits.to_vec())?;
    float_logits.iter_mut().for_each(|logits| calibration.apply(targets, logits));
    let predictions = [&float_logits, quantized_logits].map(|splits| {
        let tasks = 0..targets.output_ranges.len();
        tasks.flat_map(|task| Logits::predict_classes(splits, targets, task)).collect::<Vec<_>>()
    });
    let changed_count = predictions[0].iter().zip(&predictions[1]).filter(|(a, b)| a != b).count();
    let total_count = predictions[0].len();
    let [float_accuracy, quantized_accuracy] = predictions.map(|pairs| {
        let correct_count = pairs.iter().filter(|(expected, actual)| expected == actual).count();
        correct_count as f32 / total_count.max(1) as f32
    });
    Some(Note::QuantizationError { changed_count, total_count, float_accuracy, quantized_accuracy })
}
