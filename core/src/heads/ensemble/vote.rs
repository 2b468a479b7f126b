//! Combination of the members' predictions into one task's scores.

use serde::Serialize;

use super::{Ensemble, Member, add_to_entry, decode_floats};
use crate::float::{Float, exp2, log2};
use crate::vector::Inputs;
use crate::wire::{Error, FieldDecoder, tag};

const MAX_SCORE: i32 = 1 << 22;
/// The score margin of a gate's class when the gate applies: odds of 256 to 1.
const GATE_MARGIN: i32 = 8 * 256;

/// One task's weighted vote. A class's score is `256 × (scale × log2(fraction) + shift)`, where
/// `fraction` is its weighted fraction of the vote.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Vote<'a> {
    /// Whether the vote is hard: each member gives nearly all of its weight to its most probable
    /// class.
    pub is_majority: bool,
    /// An optional rule that overrides the vote.
    pub gate: Option<Gate>,
    /// The calibration factor on log probabilities.
    pub scale: f32,
    /// One `f32` calibration offset per class.
    pub shifts: &'a [u8],
    /// The encoded [`Member`]s, concatenated.
    pub members: &'a [u8],
}

/// A rule that predicts `class` whenever the value of `input` is not positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Gate {
    /// The index of the input to test.
    pub input: u32,
    /// The index of the class to predict.
    pub class: u8,
}

impl<'a> Vote<'a> {
    /// The fraction of a member's weight that follows its probabilities in a hard vote. It breaks
    /// ties, and gives every class a non-zero probability.
    pub const HARD_VOTE_SMOOTHING: f32 = 0.05;

    pub(super) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            is_majority: decoder.read_bool(),
            gate: decoder
                .read_bool()
                .then(|| Gate { input: decoder.read_varint(), class: decoder.read_u8() }),
            scale: decoder.read_f32(),
            shifts: decoder.read_bytes(),
            members: decoder.read_bytes(),
        }
    }

    /// Returns the members, in stored order.
    pub fn members(&self) -> impl Iterator<Item = Member<'a>> + use<'a> {
        FieldDecoder::read_valid_list(self.members, Member::read)
    }

    pub(super) fn validate(
        &self,
        ensemble: &Ensemble<'_>,
        class_count: usize,
    ) -> Result<(), Error> {
        const MALFORMED: Error = Error::Malformed { tag: tag::ENSEMBLE };
        for member in FieldDecoder::read_list(self.members, Member::read) {
            member.ok_or(MALFORMED)?.validate(ensemble, class_count)?;
        }
        let is_gate_valid = |Gate { input, class }| {
            (input as usize) < ensemble.vector.input_count() && usize::from(class) < class_count
        };
        let is_valid = !self.members.is_empty()
            && self.shifts.len() == class_count * 4
            && self.gate.is_none_or(is_gate_valid);
        is_valid.then_some(()).ok_or(MALFORMED)
    }

    /// Evaluates the members on `inputs` and writes each class's score to `scores`.
    pub(super) fn compute_scores(
        &self,
        inputs: &mut Inputs<'_>,
        state: &[i32],
        work: &mut [i32],
        scores: &mut [i32],
    ) {
        let (odds, input_buffer) = work.split_at_mut_checked(scores.len()).unwrap_or_default();
        scores.fill(0);
        for member in self.members() {
            member.compute_logits(inputs, state, input_buffer, odds);
            self.add_vote(Float(member.weight), odds, scores);
        }
        for (score, shift) in scores.iter_mut().zip(decode_floats(self.shifts)) {
            let logit = log2(Float::from_entry(*score)).scale(Float(self.scale)) + shift;
            *score = (Float(256.0) * logit).to_int().clamp(-MAX_SCORE, MAX_SCORE);
        }
        inputs.first_input = 0;
        if let Some(gate) = self.gate.filter(|gate| inputs.get(gate.input as usize) <= Float::ZERO)
        {
            let max_score = scores.iter().copied().max().unwrap_or(0);
            scores
                .iter_mut()
                .skip(gate.class.into())
                .take(1)
                .for_each(|score| *score = max_score + GATE_MARGIN);
        }
    }

    /// Adds a member's vote of `weight` to `fractions`, given its base-2 `logits`, which are
    /// overwritten. Both hold `f32` bits.
    #[cfg_attr(target_os = "none", inline(never))]
    fn add_vote(&self, weight: Float, logits: &mut [i32], fractions: &mut [i32]) {
        let (top_class, max_logit) = argmax(logits);
        let mut total = Float::ZERO;
        for entry in logits.iter_mut() {
            let odds = exp2(Float::from_entry(*entry) - max_logit);
            (*entry, total) = (odds.to_entry(), total + odds);
        }
        let soft_fraction = Float(if self.is_majority { Self::HARD_VOTE_SMOOTHING } else { 1.0 });
        for (class, (fraction, &odds)) in fractions.iter_mut().zip(&*logits).enumerate() {
            let mut vote = Float::from_entry(odds).scale(soft_fraction) / total;
            if self.is_majority && class == top_class {
                vote = Float(1.0 - Self::HARD_VOTE_SMOOTHING) + vote;
            }
            add_to_entry(fraction, vote.scale(weight));
        }
    }
}

/// Returns the index and the value of the first maximum of `entries`, which hold `f32` bits.
fn argmax(entries: &[i32]) -> (usize, Float) {
    let values = entries.iter().map(|&entry| Float::from_entry(entry)).enumerate();
    values.fold(
        (0, Float(f32::MIN)),
        |best, candidate| if candidate.1 > best.1 { candidate } else { best },
    )
}
