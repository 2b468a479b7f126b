//! The subjectivity threshold at or below which a text is classified as non-interpretive.

use crate::feature_extraction::{DenseFeature, FeatureScaler, LinearExpression};
use crate::lexicon::SUBJECTIVITY;
use crate::recipe::NonInterpretive;
use crate::training_set::TrainingSet;

/// If no row has the non-interpretive label, the threshold is the `1 / this` quantile of subjectivity.
const FALLBACK_QUANTILE_DIVISOR: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct SubjectivityGate {
    /// The index of the dense feature that holds subjectivity.
    feature: usize,
    pub(super) threshold: f32,
    /// The non-interpretive class.
    class: u8,
}

impl SubjectivityGate {
    /// Returns the index of the subjectivity feature; `None` if `setting` asks for no gate.
    pub(super) fn find_feature(
        setting: NonInterpretive,
        dense_features: &[DenseFeature],
    ) -> Option<usize> {
        dense_features
            .iter()
            .position(|feature| setting != NonInterpretive::Off && feature.name == SUBJECTIVITY)
    }

    /// Returns the gate of `task` on the dense `feature`, with the threshold of `setting` or else one
    /// fitted to `rows`; `None` if the task has no non-interpretive class.
    pub(super) fn fit(
        setting: NonInterpretive,
        feature: usize,
        scaler: &FeatureScaler<'_>,
        training_set: &TrainingSet<'_>,
        task: usize,
        rows: &[u32],
    ) -> Option<Self> {
        let labels = &training_set.tasks[task].labels;
        let class = labels.iter().position(|label| NonInterpretive::is_label(label))? as u8;
        let classes = &training_set.targets.classes[task];
        let get_sample = |&row: &u32| {
            (scaler.dense_values[row as usize][feature], classes[row as usize] == Some(class))
        };
        let threshold = match setting {
            NonInterpretive::Threshold(threshold) => threshold,
            _ => fit_threshold(rows.iter().map(get_sample).collect()),
        };
        Some(Self { feature, threshold, class })
    }

    /// Returns the expression `subjectivity - threshold`, and the non-interpretive class.
    pub(super) fn to_expression(self) -> (LinearExpression, u8) {
        let dense_features = vec![(self.feature, 1.0)];
        (
            LinearExpression { offset: -self.threshold, terms: Vec::new(), dense_features },
            self.class,
        )
    }
}

/// Returns the threshold that maximises accuracy on `samples`, each a row's subjectivity and whether
/// it is labelled non-interpretive.
fn fit_threshold(mut samples: Vec<(f32, bool)>) -> f32 {
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    if samples.iter().all(|&(_, is_positive)| !is_positive) {
        let quantile = samples.get(samples.len() / FALLBACK_QUANTILE_DIVISOR);
        return quantile.map_or(0.0, |&(subjectivity, _)| subjectivity);
    }
    // The gain is true positives minus false positives.
    let mut gain = 0;
    let mut best_gain = 0;
    let mut best_threshold = -1.0;
    for &[(subjectivity, is_positive), (next_subjectivity, _)] in samples.array_windows() {
        gain += if is_positive { 1 } else { -1 };
        if gain > best_gain && subjectivity < next_subjectivity {
            best_gain = gain;
            best_threshold = (subjectivity + next_subjectivity) / 2.0;
        }
    }
    best_threshold
}

#[cfg(test)]
mod tests {
    use super::fit_threshold;

    fn create_samples(is_positive: fn(usize) -> bool) -> Vec<(f32, bool)> {
        (0..200).map(|row| (row as f32, is_positive(row))).collect()
    }

    #[test]
    fn threshold_maximizes_accuracy() {
        assert_eq!(fit_threshold(create_samples(|row| row < 30 && row != 5 || row == 90)), 29.5);
    }

    #[test]
    fn threshold_is_low_quantile_without_positive_samples() {
        assert_eq!(fit_threshold(create_samples(|_| false)), 4.0);
    }
}
