//! The encoding of a text's complete predictions, which fits one response for any model that a
//! device accepts.
//!
//! Each task is a reason code, its class count, one little-endian `u16` per class, and then the
//! indices of its most probable classes: as many as were requested, or all if it has fewer.

use lexmote_core::{Prediction, Predictions, Probability, Unknown};
use serde::ser::{Serialize, SerializeSeq, Serializer};

/// The reason that each code stands for. The order is part of the wire
/// format.
const REASONS: [Option<Unknown>; 7] = [
    None,
    Some(Unknown::Empty),
    Some(Unknown::Unfamiliar),
    Some(Unknown::Short),
    Some(Unknown::OutOfScope),
    Some(Unknown::Uncertain),
    Some(Unknown::NoLabel),
];
/// The bit of a class's `u16` that is set if the class is selected. The others are its probability.
const SELECTED_FLAG: u16 = 1 << 15;

/// Serializes predictions as a byte string, without a buffer.
#[derive(Clone, Copy, Debug)]
pub struct PredictionsEncoder<'a> {
    /// The predictions to encode.
    pub predictions: Predictions<'a>,
    /// The number of classes to rank in each task.
    pub top_count: u8,
}

impl Serialize for PredictionsEncoder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let top_count = usize::from(self.top_count);
        let class_counts = self.predictions.iter().map(|prediction| prediction.scores().len());
        let len = class_counts.map(|count| 2 + 2 * count + count.min(top_count)).sum();
        let mut bytes = serializer.serialize_seq(Some(len))?;
        for prediction in self.predictions.iter() {
            encode_task(&prediction, top_count, &mut |byte| bytes.serialize_element(&byte))?;
        }
        bytes.end()
    }
}

fn encode_task<E>(
    prediction: &Prediction<'_>,
    top_count: usize,
    write_byte: &mut impl FnMut(u8) -> Result<(), E>,
) -> Result<(), E> {
    let unknown = prediction.unknown();
    // The host rejects the code of a reason that the table lacks.
    let reason_code = REASONS.iter().take_while(|&&reason| reason != unknown).count();
    write_byte(reason_code as u8)?;
    write_byte(prediction.scores().len() as u8)?;
    let mut selected = prediction.selected().map(|answer| answer.class).peekable();
    for (class, probability) in prediction.probabilities().enumerate() {
        let flag = selected.next_if_eq(&class).map_or(0, |_| SELECTED_FLAG);
        let [low, high] = (probability.per_ten_thousand() | flag).to_le_bytes();
        write_byte(low)?;
        write_byte(high)?;
    }
    prediction.ranked().take(top_count).try_for_each(|answer| write_byte(answer.class as u8))
}

/// One task's prediction, borrowed from a [`Response::Predictions`](super::Response::Predictions).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EncodedPrediction<'a> {
    /// The reason for abstaining, or `None` if the task has an answer.
    pub unknown: Option<Unknown>,
    /// The indices of the most probable classes, in descending order of probability.
    pub ranked_classes: &'a [u8],
    classes: &'a [[u8; 2]],
}

impl<'a> EncodedPrediction<'a> {
    /// Decodes the first task of `bytes`, which were requested with `top_count`, and returns it and
    /// the remaining bytes. Returns `None` if it is truncated or invalid.
    pub fn decode_first(bytes: &'a [u8], top_count: u8) -> Option<(Self, &'a [u8])> {
        let (&[reason_code, class_count], rest) = bytes.split_first_chunk()?;
        let (classes, rest) = rest.split_at_checked(2 * usize::from(class_count))?;
        let (ranked_classes, rest) = rest.split_at_checked(class_count.min(top_count).into())?;
        let unknown = *REASONS.get(usize::from(reason_code))?;
        let prediction = Self { unknown, ranked_classes, classes: classes.as_chunks().0 };
        ranked_classes.iter().all(|&class| class < class_count).then_some((prediction, rest))
    }

    /// Returns each class's probability and whether it is selected, in class order.
    pub fn classes(&self) -> impl Iterator<Item = (Probability, bool)> + use<'a> {
        let values = self.classes.iter().copied().map(u16::from_le_bytes);
        values.map(|value| ((value & !SELECTED_FLAG).into(), value & SELECTED_FLAG != 0))
    }
}
