//! Sets an open-set model's rejection threshold from its out-of-fold predictions.

use lexmote_core::{Predictions, Probability};

use super::thresholds::{HeldOutFolds, Threshold};
use crate::calibration::thresholds::to_probability;
use crate::cross_fit::{Split, map_predictions};
use crate::error::Result;
use crate::export::{EncodeSections, ModelMetadata, ValidationMetrics};
use crate::intent::OpenSetParams;
use crate::metrics::ConfusionMatrix;
use crate::note::Note;

/// The highest threshold: an intent that is more probable than all alternatives together is never
/// out of scope. Without it, examples that resemble each other would make the model reject any
/// other phrasing.
const MAX_THRESHOLD: f64 = 0.5;
/// A validation set alone determines the threshold if it has this many correctly classified rows.
const MIN_VALIDATION_ROW_COUNT: usize = 300;

/// A held-out row of the user's data, and its most probable intent.
#[derive(Clone, Copy)]
struct HeldOutRow {
    /// The true intent; `None` if the row is out of scope.
    expected: Option<usize>,
    predicted: usize,
    /// The probability of `predicted`; `None` if the model abstains at any threshold.
    probability: Option<Probability>,
}

impl HeldOutRow {
    /// Returns the probability of the answer, if it is correct.
    fn get_correct_probability(&self) -> Option<Probability> {
        self.probability.filter(|_| self.expected == Some(self.predicted))
    }
}

/// Sets the out-of-scope threshold of `metadata`, and then any minimum probability, `threshold`.
/// Records the scores of the in-scope rows of the first `reported_count` splits in the card. No row
/// of the built-in background counts toward any of these.
///
/// # Errors
/// The validation rows do not support a target precision.
pub(super) fn fit_rejection(
    folds: &HeldOutFolds<'_, impl EncodeSections>,
    metadata: &mut ModelMetadata<'_>,
    params: OpenSetParams,
    threshold: Option<Threshold>,
    reported_count: usize,
) -> Result<Vec<Note>> {
    let training_set = folds.training_set;
    let mut splits: Vec<Split> = folds.splits.to_vec();
    for split in &mut splits {
        split.validation_rows.retain(|&row| !training_set.is_background(row));
    }
    let read_row = |row: usize, predictions: Predictions<'_>| {
        let answer = predictions.iter().next()?.ranked().next()?;
        Some(HeldOutRow {
            expected: usize::from(training_set.targets.classes[0][row]?).checked_sub(1),
            predicted: answer.class,
            probability: predictions.text_unknown().is_none().then_some(answer.probability),
        })
    };
    let rows_by_split = map_predictions(training_set, metadata, folds.models, &splits, read_row)?;
    let collect_rows = |split_count: usize| -> Vec<HeldOutRow> {
        rows_by_split[..split_count].iter().flatten().flatten().copied().collect()
    };
    let list_correct = |rows: &[HeldOutRow]| -> Vec<Probability> {
        rows.iter().filter_map(HeldOutRow::get_correct_probability).collect()
    };
    let reported_rows = collect_rows(reported_count);
    let mut probabilities = list_correct(&reported_rows);
    if probabilities.len() < MIN_VALIDATION_ROW_COUNT {
        probabilities = list_correct(&collect_rows(splits.len()));
    }
    let min_probability = select_threshold(probabilities, params.max_false_rejection_rate);
    metadata.rules[0].min_in_scope_probability = min_probability;

    let decisions = reported_rows.iter().filter_map(|row| Some((row.expected?, row.predicted)));
    let confusion = ConfusionMatrix::from_pairs(training_set.tasks[0].labels.len() - 1, decisions);
    metadata.card.tasks[0].held_out = ValidationMetrics::from_confusion(&confusion);
    let mut notes = vec![describe_rejection(&reported_rows, min_probability)];
    if let Some(threshold) = threshold {
        let reported = HeldOutFolds { splits: &splits[..reported_count], ..*folds };
        notes.extend(reported.fit_min_probabilities(metadata, threshold)?);
    }
    Ok(notes)
}

/// Returns the threshold below which a new correct answer falls with a probability of at most
/// `max_rate`, given a sample of such answers' `probabilities`. If the sample is too small for that,
/// returns its minimum.
fn select_threshold(mut probabilities: Vec<Probability>, max_rate: f32) -> Probability {
    probabilities.sort_unstable();
    let rank = (max_rate * (probabilities.len() + 1) as f32) as usize;
    let quantile = probabilities.get(rank.saturating_sub(1)).copied();
    quantile.unwrap_or(Probability::ONE).min(to_probability(MAX_THRESHOLD))
}

fn describe_rejection(rows: &[HeldOutRow], min_probability: Probability) -> Note {
    let is_accepted = |probability: Option<Probability>| probability >= Some(min_probability);
    let (in_scope, out_of_scope): (Vec<&HeldOutRow>, Vec<_>) =
        rows.iter().partition(|row| row.expected.is_some());
    let correct_count =
        in_scope.iter().filter(|row| is_accepted(row.get_correct_probability())).count();
    Note::Rejection {
        min_probability: min_probability.to_f64(),
        in_scope_accuracy: correct_count as f64 / in_scope.len().max(1) as f64,
        out_of_scope_count: out_of_scope.len(),
        rejected_count: out_of_scope.iter().filter(|row| !is_accepted(row.probability)).count(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select(values: impl Iterator<Item = u16>, max_rate: f32) -> u16 {
        select_threshold(values.map(Probability::from).collect(), max_rate).per_ten_thousand()
    }

    #[test]
    fn threshold_is_conformal_quantile_with_upper_limit() {
        // 4 of the 200 intervals between 199 values lie below the fourth.
        assert_eq!(select((1..200).rev().map(|rank| rank * 10), 0.021), 40);
        assert_eq!(select([300, 200, 900].into_iter(), 0.02), 200);
        assert_eq!(select([9000, 9900].into_iter(), 0.02), 5000);
        assert_eq!(select([].into_iter(), 0.02), 5000);
    }
}
