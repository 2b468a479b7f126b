//! Scores validation rows by encoding each model and running its bytes with `lexmote_core`.

use lexmote_core::Predictions;
use lexmote_core::features::TextStats;
use rayon::prelude::*;

use super::Split;
use crate::calibration::Logits;
use crate::error::Result;
use crate::export::{EncodeSections, ModelMetadata, SCORE_PER_LOGIT};
use crate::owned_model::OwnedModel;
use crate::training_set::TrainingSet;

/// The coverage threshold rejects at most one in this many validation texts, unless it is clamped.
const ROWS_PER_ABSTENTION: usize = 200;
/// The lowest vocabulary coverage threshold, in 256ths. False positives alone stay below it.
const MIN_COVERAGE_THRESHOLD: u32 = 12;
/// The highest threshold, which accepts a short text with one in-vocabulary word in three.
const MAX_COVERAGE_THRESHOLD: u32 = 64;

pub(crate) struct ValidationScores {
    /// One per split.
    pub(crate) logits: Vec<Logits>,
    /// One per validation row of each split.
    text_stats: Vec<TextStats>,
}

impl ValidationScores {
    /// Scores the validation rows of each of `splits` with the corresponding one of `models`.
    pub(crate) fn compute(
        training_set: &TrainingSet<'_>,
        metadata: &ModelMetadata<'_>,
        models: &[impl EncodeSections],
        splits: &[Split],
    ) -> Result<Self> {
        let targets = &training_set.targets;
        let read_scores = |_, predictions: Predictions<'_>| {
            (predictions.scores().to_vec(), predictions.text_stats())
        };
        let results = map_predictions(training_set, metadata, models, splits, read_scores)?;
        let text_stats = results.iter().flatten().map(|&(_, stats)| stats).collect();
        let to_logits = |(rows, split): (&Vec<(Vec<i32>, _)>, &Split)| {
            let mut logits = Logits::zeros(split.validation_rows.clone(), targets.output_count());
            for (index, (scores, _)) in rows.iter().enumerate() {
                for output in targets.list_stored_outputs() {
                    logits.values[index][output] =
                        scores[targets.get_stored_class(output)] as f32 / SCORE_PER_LOGIT;
                }
            }
            logits
        };
        Ok(Self { logits: results.iter().zip(splits).map(to_logits).collect(), text_stats })
    }

    /// Returns the vocabulary coverage, in 256ths, below which the model should abstain.
    pub(crate) fn compute_coverage_threshold(&self) -> u8 {
        let mut coverages: Vec<u32> = self
            .text_stats
            .iter()
            .filter(|stats| stats.known_letter_count > 0)
            .map(TextStats::vocabulary_coverage)
            .collect();
        coverages.sort_unstable();
        let quantile = coverages.get(coverages.len() / ROWS_PER_ABSTENTION).copied().unwrap_or(0);
        quantile.clamp(MIN_COVERAGE_THRESHOLD, MAX_COVERAGE_THRESHOLD) as u8
    }
}

/// Exports each of `models` with `metadata`, and classifies the validation rows of the corresponding
/// one of `splits`. Returns, for each split, `read` of each row's index and predictions.
pub(crate) fn map_predictions<T: Send>(
    training_set: &TrainingSet<'_>,
    metadata: &ModelMetadata<'_>,
    models: &[impl EncodeSections],
    splits: &[Split],
    read: impl Fn(usize, Predictions<'_>) -> T + Sync,
) -> Result<Vec<Vec<T>>> {
    let classify_split = |(parameters, split): (_, &Split)| {
        let model = OwnedModel::new(metadata.encode_model(parameters))?;
        let rows = split.validation_rows.iter().map(|&row| row as usize);
        Ok(model.with_classifier(|classifier| {
            rows.map(|row| read(row, classifier.classify(training_set.texts[row]))).collect()
        }))
    };
    models.par_iter().zip(splits).map(classify_split).collect()
}
