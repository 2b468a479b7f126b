//! Sets a model's probability thresholds from its out-of-fold predictions.

use lexmote_core::{Predictions, Probability};
use rustc_hash::FxHashSet;

use crate::calibration::thresholds::{
    OperatingPoint, Outcome, select_label_thresholds, select_precision_threshold, to_probability,
};
use crate::cross_fit::{Split, map_predictions};
use crate::error::{OptionsError, Result};
use crate::export::{EncodeSections, ModelMetadata, ValidationMetrics};
use crate::note::Note;
use crate::split::compute_text_key;
use crate::training_set::TrainingSet;

/// The minimum probability of an answer, which the model file stores. Below it, a model answers
/// [`Unknown::Uncertain`](lexmote_core::Unknown::Uncertain), or a multi-label model omits the label.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum Threshold {
    /// This probability, above 0 and at most 1.
    MinProbability(f64),
    /// The lowest probability at which the held-out answers have at least this precision, with 95%
    /// confidence. It must be between 0 and 1, exclusive.
    TargetPrecision(f64),
}

impl Threshold {
    /// Checks the value, and gives the thresholds of `metadata` their final size.
    ///
    /// # Errors
    /// The value is out of range.
    pub(super) fn reserve(self, metadata: &mut ModelMetadata<'_>) -> Result<()> {
        let lowest = Probability::from(1);
        let initial = match self {
            Self::MinProbability(value) if value > 0.0 && value <= 1.0 => {
                to_probability(value).max(lowest)
            }
            Self::MinProbability(value) => {
                return Err(OptionsError::MinProbabilityOutOfRange(value).into());
            }
            Self::TargetPrecision(value) if value > 0.0 && value < 1.0 => lowest,
            Self::TargetPrecision(value) => {
                return Err(OptionsError::TargetPrecisionOutOfRange(value).into());
            }
        };
        metadata.rules.iter_mut().for_each(|rules| rules.min_probability = initial);
        Ok(())
    }
}

/// The models of a cross-fit, and their splits.
pub(super) struct HeldOutFolds<'a, Model> {
    pub(super) training_set: &'a TrainingSet<'a>,
    pub(super) models: &'a [Model],
    pub(super) splits: &'a [Split],
}

impl<Model: EncodeSections> HeldOutFolds<'_, Model> {
    /// Sets the minimum probability of each single-label task of `metadata`, and returns notes on
    /// its effect.
    ///
    /// # Errors
    /// The validation rows do not support a target precision.
    pub(super) fn fit_min_probabilities(
        &self,
        metadata: &mut ModelMetadata<'_>,
        threshold: Threshold,
    ) -> Result<Vec<Note>> {
        let TrainingSet { tasks, targets, .. } = self.training_set;
        let mut unrestricted = metadata.clone();
        unrestricted.rules.iter_mut().for_each(|rules| rules.min_probability = Probability::ZERO);
        let outcomes_by_task = self.collect_outcomes(&unrestricted, |row, predictions| {
            let get_outcome = |(task, prediction): (usize, lexmote_core::Prediction<'_>)| {
                let label = &tasks[task].labels[usize::from(targets.classes[task][row]?)];
                let answer = prediction.answer().ok()?;
                Some(Outcome { probability: answer.probability, is_correct: answer.label == label })
            };
            predictions.iter().enumerate().map(get_outcome).collect()
        })?;
        let mut notes = Vec::new();
        for (task, outcomes) in outcomes_by_task.iter().enumerate() {
            let is_labelled = |&row: &usize| targets.classes[task][row].is_some();
            let row_count = self.list_rows().filter(is_labelled).count();
            let min_probability = &mut metadata.rules[task].min_probability;
            notes.push(self.resolve(
                threshold,
                &tasks[task].name,
                outcomes,
                row_count,
                min_probability,
            )?);
        }
        Ok(notes)
    }

    /// Sets the threshold of each label of the multi-label `metadata`, and records the scores of the
    /// first `reported_count` splits in its card. Without a `threshold`, they are tuned for F1.
    ///
    /// # Errors
    /// The validation rows do not support a target precision.
    pub(super) fn fit_label_thresholds(
        &self,
        metadata: &mut ModelMetadata<'_>,
        threshold: Option<Threshold>,
        reported_count: usize,
    ) -> Result<Vec<Note>> {
        let TrainingSet { tasks, targets, logit_offsets, .. } = self.training_set;
        let outcomes_by_label = self.collect_outcomes(metadata, |row, predictions| {
            let probabilities =
                predictions.iter().flat_map(|prediction| prediction.probabilities());
            let is_answered = predictions.text_unknown().is_none();
            let get_outcome = |(probability, classes): (Probability, &Vec<Option<u8>>)| {
                let probability = if is_answered { probability } else { Probability::ZERO };
                Some(Outcome { probability, is_correct: classes[row]? == 1 })
            };
            probabilities.zip(&targets.classes).map(get_outcome).collect()
        })?;
        let reported_rows =
            self.splits[..reported_count].iter().flat_map(|split| &split.validation_rows);
        let reported: Vec<&[Outcome]> = (outcomes_by_label.iter().zip(&targets.classes))
            .map(|(outcomes, classes)| {
                &outcomes[..reported_rows
                    .clone()
                    .filter(|&&row| classes[row as usize].is_some())
                    .count()]
            })
            .collect();

        let mut notes = Vec::new();
        let mut common = std::mem::take(&mut metadata.rules[0].min_probability);
        let thresholds = match threshold {
            None => select_label_thresholds(&outcomes_by_label),
            Some(threshold) => {
                let task = &tasks[0].column;
                notes.push(self.resolve(
                    threshold,
                    task,
                    &reported.concat(),
                    reported_rows.count(),
                    &mut common,
                )?);
                vec![common; tasks.len()]
            }
        };
        let offsets = logit_offsets.as_chunks().0.iter().map(|&[_, offset]| offset);
        metadata.label_thresholds =
            thresholds.into_iter().zip(offsets).map(lower_threshold).collect();
        metadata.card.tasks[0].held_out =
            ValidationMetrics::from_label_outcomes(&reported, &metadata.label_thresholds);
        Ok(notes)
    }

    /// Replaces `min_probability` if `threshold` is a target precision, and returns a note on the
    /// `outcomes` that reach it, which are from `row_count` rows.
    fn resolve(
        &self,
        threshold: Threshold,
        task: &str,
        outcomes: &[Outcome],
        row_count: usize,
        min_probability: &mut Probability,
    ) -> Result<Note> {
        let texts = self.list_rows().map(|row| self.training_set.texts[row]);
        let distinct_count = texts.map(compute_text_key).collect::<FxHashSet<_>>().len();
        let independent_fraction = distinct_count as f64 / self.list_rows().count() as f64;
        if let Threshold::TargetPrecision(target) = threshold {
            let create_error = |max_precision| OptionsError::UnreachablePrecision {
                task: task.into(),
                target,
                max_precision,
                row_count,
            };
            *min_probability = select_precision_threshold(outcomes, target, independent_fraction)
                .map_err(create_error)?
                .max(Probability::from(1));
        }
        let point = OperatingPoint::measure(outcomes, *min_probability);
        Ok(Note::MinProbability {
            task: task.into(),
            min_probability: point.threshold,
            row_count,
            answer_count: point.accepted_count,
            precision: point.compute_precision(),
            precision_bound: point.compute_precision_bound(independent_fraction),
        })
    }

    fn list_rows(&self) -> impl Iterator<Item = usize> {
        self.splits.iter().flat_map(|split| &split.validation_rows).map(|&row| row as usize)
    }

    /// Returns each task's outcomes in row order, given those of each row for every task.
    fn collect_outcomes(
        &self,
        metadata: &ModelMetadata<'_>,
        get_outcomes: impl Fn(usize, Predictions<'_>) -> Vec<Option<Outcome>> + Sync,
    ) -> Result<Vec<Vec<Outcome>>> {
        let rows =
            map_predictions(self.training_set, metadata, self.models, self.splits, get_outcomes)?;
        let collect =
            |task| rows.iter().flatten().filter_map(|outcomes: &Vec<_>| outcomes[task]).collect();
        Ok((0..self.training_set.tasks.len()).map(collect).collect())
    }
}

/// Returns the threshold that accepts what `threshold` would if `offset` were added to the log-odds.
fn lower_threshold((threshold, offset): (Probability, f32)) -> Probability {
    let value = threshold.to_f64();
    to_probability(value / (value + (1.0 - value) * libm::exp(offset.into())))
        .max(Probability::from(1))
}
