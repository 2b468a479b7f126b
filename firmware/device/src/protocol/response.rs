//! Messages from a device to the host.

use heapless::Vec;
use lexmote_core::{Model, Prediction, Predictions, TaskKind};
use serde::{Deserialize, Serialize};

use super::{Challenge, Keys};
use crate::{Mode, Refusal};

/// Maximum class count, over all tasks, that a [`Device`](crate::Device) can score.
pub const MAX_CLASSES: usize = 256;
/// Length of a [`Device`](crate::Device)'s scratch buffer, in entries.
pub const MAX_SCRATCH_LEN: usize = 512;
/// Maximum number of answers in a verdict.
const MAX_ANSWERS: usize = 8;
/// Maximum total length of a verdict's labels, in bytes.
const MAX_TOTAL_LABEL_LEN: usize = 256;
/// Maximum number of distinct labels in [`Counters`].
const MAX_COUNTED_LABELS: usize = 16;
/// Maximum length of a [`Label`]'s text, in bytes.
const MAX_LABEL_LEN: usize = 1024;

/// A message from a device. `Scores` is a borrowed slice on the device, and a vector on the host.
/// `Encoded` is a [`PredictionsEncoder`](super::PredictionsEncoder) on the device, and its output on
/// the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Response<'a, Scores = &'a [i32], Encoded = &'a [u8]> {
    /// The request was rejected. This stays the first variant in every protocol version.
    Refused(Refusal),
    /// The request succeeded.
    Done,
    /// See [`Info`].
    Info(#[serde(borrow)] Info<'a>),
    /// See [`Counters`].
    Counters(Counters<'a>),
    /// A text's verdict.
    Verdict(Verdict<'a>),
    /// A text's scores.
    Scores(Scores),
    /// The offset in the update's body from which to resume the upload.
    Resume(u32),
    /// A review's index in its batch, and the review. [`Self::Batch`] follows the last one.
    Review(u8, Review<'a>),
    /// The number of reviews that were sent in the batch.
    Batch(u8),
    /// The current mode.
    Mode(Mode),
    /// The requested label, or `None` if the model has no such task or class.
    Label(Option<Label<'a>>),
    /// A text's predictions, which [`EncodedPrediction`](super::EncodedPrediction) decodes.
    Predictions(Encoded),
}

/// One label of the active model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label<'a> {
    /// The label, truncated to 1,024 bytes.
    pub text: &'a str,
    /// Whether its task is multi-label.
    pub is_multi_label: bool,
}

impl<'a> Label<'a> {
    /// Returns the label `class` of the task `task_index` of `model`, or `None` if there is none.
    pub(crate) fn find(model: &'a Model<'_>, task_index: u8, class: u8) -> Option<Self> {
        let task = model.tasks().nth(task_index.into())?;
        let text = truncate_label(task.labels().nth(class.into())?, MAX_LABEL_LEN);
        Some(Self { text, is_multi_label: task.kind() == TaskKind::MultiLabel })
    }
}

fn truncate_label(label: &str, max_len: usize) -> &str {
    &label[..label.floor_char_boundary(max_len)]
}

/// A device's public state, which needs no signature to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Info<'a> {
    /// The board's name.
    pub board: &'a str,
    /// The firmware's version.
    pub firmware_version: &'a str,
    /// The challenge that the next command must be signed with. It contains the device's id.
    pub challenge: Challenge,
    /// The owner's keys.
    pub keys: Option<Keys>,
    /// The checksum of the active model.
    pub model_checksum: Option<u32>,
    /// The checksum of the model that a rollback would activate.
    pub previous_checksum: Option<u32>,
    /// Length of a model slot, in bytes.
    pub slot_bytes: u32,
    /// The highest release number that has been installed.
    pub release: u64,
    /// The highest sequence number in the log.
    pub last_sequence: u32,
    /// The highest sequence number that has been cleared.
    pub cleared_sequence: u32,
    /// Whether the log is full, so that reviews are rejected.
    pub is_log_full: bool,
    /// Microseconds spent handling requests since boot, excluding serial transfers.
    pub busy_micros: u64,
    /// Peak stack usage since boot, in bytes.
    pub peak_stack: u32,
}

/// One stored review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review<'a> {
    /// The sequence number, which starts at 1 and is never reused.
    pub sequence: u32,
    /// The chip's unique id.
    pub device_id: u64,
    /// The checksum of the model that classified the review, if there was one.
    pub model_checksum: Option<u32>,
    /// The model's prediction.
    #[serde(borrow)]
    pub verdict: Verdict<'a>,
    /// The text that the customer typed.
    pub text: &'a str,
}

/// A summary of a model's predictions for a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict<'a> {
    /// The first task's reason if every task abstained, and otherwise `None`.
    pub unknown_reason: Option<&'a str>,
    /// Up to eight answers, in task order. A multi-label task gives its selected labels, most
    /// probable first. A task that abstained gives its most probable class if every task did, and
    /// otherwise [`Answer::ABSTENTION`].
    pub answers: Vec<Answer<'a>, MAX_ANSWERS>,
    /// Number of letters in the text's words.
    pub letter_count: u32,
    /// Number of letters in in-vocabulary words.
    pub known_letter_count: u32,
}

/// A predicted class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer<'a> {
    /// The class label. The labels of a verdict are truncated to equal parts of 256 bytes.
    pub label: &'a str,
    /// The class probability, from 0 to 10,000.
    pub per_ten_thousand: u16,
}

impl Answer<'_> {
    /// The answer of a task that abstained while another task did not.
    pub const ABSTENTION: Self = Self { label: "unknown", per_ten_thousand: 0 };
}

impl<'a> From<lexmote_core::Answer<'a>> for Answer<'a> {
    fn from(answer: lexmote_core::Answer<'a>) -> Self {
        Self { label: answer.label, per_ten_thousand: answer.probability.per_ten_thousand() }
    }
}

impl<'a> Verdict<'a> {
    /// The verdict of a review that was submitted while no model was active.
    pub const NO_MODEL: Self = Self {
        unknown_reason: Some("no model"),
        answers: Vec::new(),
        letter_count: 0,
        known_letter_count: 0,
    };

    /// Converts the core's `predictions` to their wire format.
    pub fn from_predictions(predictions: &Predictions<'a>) -> Self {
        let has_answer = predictions.iter().any(|prediction| prediction.unknown().is_none());
        let unknown = if has_answer { None } else { predictions.unknown() };
        let stats = predictions.text_stats();
        let mut verdict = Self {
            unknown_reason: unknown.map(|reason| reason.as_str()),
            answers: Vec::new(),
            letter_count: stats.letter_count,
            known_letter_count: stats.known_letter_count,
        };
        predictions.iter().take(MAX_ANSWERS).for_each(|prediction| verdict.add_task(&prediction));
        let max_label_len = MAX_TOTAL_LABEL_LEN / verdict.answers.len();
        for answer in &mut verdict.answers {
            answer.label = truncate_label(answer.label, max_label_len);
        }
        verdict
    }

    /// Appends the answers of one task's `prediction`, as far as they fit.
    fn add_task(&mut self, prediction: &Prediction<'a>) {
        let answer = match prediction.answer() {
            Ok(answer) => answer.into(),
            Err(_) if self.unknown_reason.is_some() => prediction.most_probable_class().into(),
            Err(_) => Answer::ABSTENTION,
        };
        _ = self.answers.push(answer);
        if prediction.task().kind() == TaskKind::MultiLabel {
            let mut other_labels = prediction.selected_by_rank().skip(1);
            _ = other_labels.try_for_each(|answer| self.answers.push(answer.into()));
        }
    }

    /// Returns the first task's answer, or `None` if that task abstained.
    pub fn answer(&self) -> Option<Answer<'a>> {
        let is_answer =
            |answer: &Answer<'_>| self.unknown_reason.is_none() && *answer != Answer::ABSTENTION;
        self.answers.first().copied().filter(is_answer)
    }
}

/// Totals for detecting drift: a shift between classes, more abstentions, or more out-of-vocabulary
/// words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters<'a> {
    /// Number of reviews.
    pub review_count: u32,
    /// Number of reviews on which the model abstained.
    pub abstention_count: u32,
    /// Answer counts of the first task, for the first sixteen labels seen, each truncated to 48
    /// bytes.
    #[serde(borrow)]
    pub class_counts: Vec<(&'a str, u32), MAX_COUNTED_LABELS>,
    /// Number of letters in the reviews' words.
    pub letter_count: u32,
    /// Number of letters in out-of-vocabulary words.
    pub unknown_letter_count: u32,
}

impl<'a> Counters<'a> {
    pub(crate) fn add_verdict(&mut self, verdict: &Verdict<'a>) {
        self.review_count += 1;
        self.letter_count += verdict.letter_count;
        self.unknown_letter_count +=
            verdict.letter_count.saturating_sub(verdict.known_letter_count);
        let Some(Answer { label, .. }) = verdict.answer() else {
            self.abstention_count += 1;
            return;
        };
        let label = truncate_label(label, 48);
        match self.class_counts.iter_mut().find(|class| class.0 == label) {
            Some(class) => class.1 += 1,
            None => _ = self.class_counts.push((label, 1)),
        }
    }
}
