//! Decodes a default model's weights.

use lexmote_core::Model;
use lexmote_core::features::{Extractor, Feature};

use crate::export::SCORE_PER_LOGIT;
use crate::linalg::{AffineMap, center};
use crate::targets::Targets;

/// Returns the weights of each slot of a default model, in logits, with a column for each stored
/// class. Dense rows, which are stored relative to each task's first class, are centered.
pub(crate) fn decode_weights(model: &Model<'_>) -> AffineMap {
    let head = model.head();
    let class_counts = model.task_table().class_counts.iter().map(|&count| count.into());
    let layout = Targets::new(class_counts, Vec::new());
    let mut weights = AffineMap::zeros(model.index().fingerprints.len(), model.class_count());
    for (class, bias) in weights.biases.iter_mut().enumerate() {
        *bias = head.get_bias(class) as f32 / SCORE_PER_LOGIT;
    }
    let mut scratch = vec![0; model.scratch_len()];
    let mut quantized = vec![0; model.class_count()];
    for slot in 0..weights.coefficients.row_count() {
        model.read_slot_weights(slot, &mut scratch, &mut quantized);
        for (task, classes) in layout.output_ranges.iter().enumerate() {
            let scale = head.get_gain(task) as f32 / (1 << 20) as f32 / SCORE_PER_LOGIT;
            let row = &mut weights.coefficients[slot][classes.clone()];
            for (weight, &value) in row.iter_mut().zip(&quantized[classes.clone()]) {
                *weight = value as f32 * scale;
            }
            if head.weights.implicit_class_count() > 0 {
                center(row);
            }
        }
    }
    weights
}

/// Returns the fraction of a default model's weighted slots that some feature of `texts` matches;
/// zero for any other model.
pub(crate) fn compute_slot_coverage(model: &Model<'_>, texts: &[&str]) -> f64 {
    if !model.is_linear() {
        return 0.0;
    }
    let weights = decode_weights(model).coefficients;
    let mut is_missing: Vec<bool> = (0..weights.row_count())
        .map(|slot| weights[slot].iter().any(|&weight| weight != 0.0))
        .collect();
    let count_missing = |is_missing: &[bool]| is_missing.iter().filter(|&&missing| missing).count();
    let weighted_count = count_missing(&is_missing);
    // Reporting every word as unknown makes the extractor emit its character n-grams too.
    let mut mark_slot = |feature: Feature| {
        let (slot, is_match) = model.index().probe(feature.hash);
        is_missing[slot] &= !is_match;
        false
    };
    let mut extractor = Extractor::new();
    for text in texts {
        extractor.feed(model.settings(), text.as_bytes(), &mut mark_slot);
        extractor.finish(model.settings(), &mut mark_slot);
    }
    1.0 - count_missing(&is_missing) as f64 / weighted_count.max(1) as f64
}
