//! Fine-tunes the base model, and cross-validates that procedure.

use std::iter::repeat_n;
use std::sync::Arc;

use lexmote_core::Predictions;
use lexmote_train::data::Dataset;
use lexmote_train::teacher::{DistillationOptions, SmallTeacher};
use lexmote_train::{Options, train};

use super::examples::Example;
use crate::error::Result;
use crate::models::SentimentModel;
use crate::review::Label;

const FOLD_COUNT: usize = 5;
/// The score difference that doubles a class's odds.
const SCORE_PER_DOUBLING: f32 = 256.0;
/// Candidate offsets to the complaint score, largest first: odds from 2.8 down to 1.
const COMPLAINT_OFFSETS: [i32; 7] = [384, 320, 256, 192, 128, 64, 0];
/// A class with fewer examples is padded with phrases that the base model assigns to it.
/// Otherwise a shop with no neutral reviews would get a model that never answers neutral.
const MIN_CLASS_SIZE: usize = 20;

pub(super) struct Trainer {
    distillation: Arc<DistillationOptions>,
    /// The phrases for padding the neutral and positive classes, the most confident first.
    padding: [(Label, Vec<String>); 2],
}

/// The result of cross-validation.
pub(super) struct Validation {
    /// For each example, the prediction of a model that was trained without it.
    pub(super) labels: Vec<Option<Label>>,
    /// The factor on the odds of a complaint with which `labels` were predicted.
    pub(super) complaint_odds: f32,
}

/// A prediction to which an offset for the complaint score can still be applied.
#[derive(Clone, Copy)]
struct Margin {
    /// The highest-scoring label other than `Negative`.
    other_label: Label,
    /// The complaint score minus the score of `other_label`.
    complaint_margin: i32,
}

impl Margin {
    fn get_label(self, offset: i32) -> Label {
        if self.complaint_margin + offset >= 0 { Label::Negative } else { self.other_label }
    }
}

impl Trainer {
    /// `phrases` cover the features of `base`, which stores only hashes.
    pub(super) fn new(base: &SentimentModel, phrases: Vec<String>) -> Result<Self> {
        let mut predictions: Vec<_> =
            phrases.iter().map(|phrase| (base.predict(phrase), phrase)).collect();
        predictions.sort_by(|left, right| right.0.probability.total_cmp(&left.0.probability));
        let padding = [Label::Neutral, Label::Positive].map(|label| {
            let matches =
                predictions.iter().filter(|(prediction, _)| prediction.label == Some(label));
            (label, matches.take(MIN_CLASS_SIZE).map(|&(_, phrase)| phrase.clone()).collect())
        });
        let teacher = Arc::new(SmallTeacher::new(base.bytes().into(), phrases)?);
        let distillation = DistillationOptions::new(teacher);
        Ok(Self { distillation: distillation.into(), padding })
    }

    /// Trains on `examples`, and multiplies the odds of a complaint by `complaint_odds`.
    pub(super) fn train_model<'a>(
        &self,
        examples: impl IntoIterator<Item = &'a Example>,
        complaint_odds: f32,
    ) -> Result<SentimentModel> {
        let rows = examples.into_iter().map(|example| (example.text.as_str(), example.label));
        let (complaints, mut rows): (Vec<_>, Vec<_>) =
            rows.partition(|row| row.1 == Label::Negative);
        let mut max_class_size = 0;
        for (label, phrases) in &self.padding {
            let class_size = rows.iter().filter(|row| row.1 == *label).count();
            let padding = phrases.iter().take(MIN_CLASS_SIZE.saturating_sub(class_size));
            rows.extend(padding.map(|phrase| (phrase.as_str(), *label)));
            max_class_size = max_class_size.max(class_size);
        }
        // Oversample complaints. At their natural frequency the model learns to miss them.
        let repeat_count = (max_class_size / complaints.len().max(1)).max(1);
        rows.extend(complaints.into_iter().flat_map(|row| repeat_n(row, repeat_count)));

        let data = Dataset::from_examples(rows.iter().map(|&(text, label)| (text, label.as_str())));
        let options = Options {
            distillation: Some(self.distillation.clone()),
            favour: vec![(Label::Negative.as_str().into(), complaint_odds)],
            ..Options::default()
        };
        SentimentModel::new(train(&data, None, &options)?.bytes)
    }

    /// Predicts each example with a model that was trained on the other folds.
    ///
    /// The odds of a complaint are the largest that give no more false positives than
    /// `base_labels`. No complaint takes part in that choice, so it does not inflate the measured
    /// recall.
    pub(super) fn cross_validate(
        &self,
        examples: &[Example],
        base_labels: &[Option<Label>],
    ) -> Result<Validation> {
        let mut margins = vec![None; examples.len()];
        for fold in 0..FOLD_COUNT {
            let (held_out, training): (Vec<usize>, Vec<usize>) =
                (0..examples.len()).partition(|index| index % FOLD_COUNT == fold);
            let trained = self.train_model(training.iter().map(|&index| &examples[index]), 1.0)?;
            trained.model.with_classifier(|classifier| {
                for index in held_out {
                    margins[index] = compute_margin(&classifier.classify(&examples[index].text));
                }
            });
        }
        let apply_offset = |offset: i32| -> Vec<_> {
            margins.iter().map(|margin| margin.map(|margin| margin.get_label(offset))).collect()
        };
        let max_false_positives = count_false_positives(examples, base_labels);
        let is_allowed = |&offset: &i32| {
            count_false_positives(examples, &apply_offset(offset)) <= max_false_positives
        };
        let offset = COMPLAINT_OFFSETS.into_iter().find(is_allowed).unwrap_or(0);
        let complaint_odds = (offset as f32 / SCORE_PER_DOUBLING).exp2();
        Ok(Validation { labels: apply_offset(offset), complaint_odds })
    }
}

/// Returns the complaint margin of `predictions`, or `None` if the model abstains.
fn compute_margin(predictions: &Predictions<'_>) -> Option<Margin> {
    let labels =
        predictions.iter().flat_map(|task| task.task().labels()).filter_map(Label::from_name);
    let (complaint, others): (Vec<_>, Vec<_>) =
        labels.zip(predictions.scores()).partition(|class| class.0 == Label::Negative);
    let best_other = others.into_iter().max_by_key(|class| class.1);
    let margin = complaint.first().zip(best_other).map(|(complaint, (other_label, score))| {
        Margin { other_label, complaint_margin: complaint.1.saturating_sub(*score) }
    });
    margin.filter(|_| predictions.unknown().is_none())
}

fn count_false_positives(examples: &[Example], labels: &[Option<Label>]) -> usize {
    let is_false_positive = |(example, label): &(&Example, &Option<Label>)| {
        example.label != Label::Negative && **label == Some(Label::Negative)
    };
    examples.iter().zip(labels).filter(is_false_positive).count()
}
