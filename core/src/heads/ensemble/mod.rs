//! Voting ensembles of heads that read a [`Vector`]. Requires the cargo feature `ensembles`, and
//! `trees`, `kernels` or `networks` for those members. A single head is an ensemble of one member.

#[cfg(feature = "kernels")]
mod kernel;
mod member;
#[cfg(feature = "networks")]
pub mod network;
mod scorer;
#[cfg(feature = "trees")]
mod trees;
mod vote;

use serde::Serialize;

#[cfg(feature = "kernels")]
pub use kernel::Kernel;
pub use member::Member;
pub(crate) use scorer::EnsembleScorer;
#[cfg(feature = "trees")]
pub use trees::Trees;
pub use vote::{Gate, Vote};

use crate::features::TextStats;
use crate::float::Float;
use crate::tasks::Tasks;
use crate::text::Revision;
use crate::vector::{Counter, Inputs, QuotientCache, SumScale, TextLength, Vector};
use crate::wire::{Error, FieldDecoder, tag};

/// A dense feature vector, and one vote per task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Ensemble<'a> {
    /// The feature vector that the members read.
    pub vector: Vector<'a>,
    /// The maximum number of scratch entries that a member needs: one per class, plus one per input
    /// for a kernel or a network.
    pub work_len: u32,
    /// The number of scratch entries that hold recurrent members' state during a text.
    pub state_len: u32,
    /// One encoded [`Vote`] per task, concatenated.
    pub votes: &'a [u8],
}

impl<'a> Ensemble<'a> {
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            vector: Vector::read(decoder),
            work_len: decoder.read_varint(),
            state_len: decoder.read_varint(),
            votes: decoder.read_bytes(),
        }
    }

    /// Returns each task's vote, in task order.
    pub fn votes(&self) -> impl Iterator<Item = Vote<'a>> + use<'a> {
        FieldDecoder::read_valid_list(self.votes, Vote::read)
    }

    #[inline(never)]
    pub(crate) fn validate(&self, tasks: &Tasks<'_>) -> Result<(), Error> {
        const MALFORMED: Error = Error::Malformed { tag: tag::ENSEMBLE };
        let mut votes = FieldDecoder::read_list(self.votes, Vote::read);
        for &class_count in tasks.class_counts {
            votes.next().flatten().ok_or(MALFORMED)?.validate(self, class_count.into())?;
        }
        let is_valid =
            self.vector.is_valid() && self.work_len.max(self.state_len) as usize <= Vector::MAX_LEN;
        (is_valid && votes.next().is_none()).then_some(()).ok_or(MALFORMED)
    }

    /// Returns the number of scratch entries required, excluding the class scores.
    pub(crate) fn scratch_len(&self) -> usize {
        self.vector.sum_count.wrapping_add(self.state_len).wrapping_add(self.work_len) as usize
    }

    /// Splits `scratch` into the sums, the recurrent state and the work buffer.
    pub(crate) fn split_scratch<'s>(&self, scratch: &'s mut [i32]) -> [&'s mut [i32]; 3] {
        let (sums, rest) =
            scratch.split_at_mut_checked(self.vector.sum_count as usize).unwrap_or_default();
        let (state, work) = rest.split_at_mut_checked(self.state_len as usize).unwrap_or_default();
        [sums, state, work]
    }

    /// Computes every class's score from the sums and the state in `scratch`, and writes it to
    /// `scores`. Returns the text's statistics.
    #[inline(always)]
    pub(crate) fn compute_scores(
        &self,
        tasks: &Tasks<'_>,
        revision: Revision,
        length: &TextLength,
        scratch: &mut [i32],
        mut scores: &mut [i32],
    ) -> TextStats {
        let [sums, state, work] = self.split_scratch(scratch);
        let mut quotients = QuotientCache::EMPTY;
        let inputs = &mut Inputs::new(
            &self.vector,
            sums,
            SumScale::new(revision, length, sums),
            &mut quotients,
        );
        for (vote, &class_count) in self.votes().zip(tasks.class_counts) {
            let (task_scores, rest) =
                scores.split_at_mut_checked(class_count.into()).unwrap_or_default();
            vote.compute_scores(inputs, state, work, task_scores);
            scores = rest;
        }
        // The letter counts must not overflow when they are multiplied by 256.
        let get_count = |counter: Counter| sums.get(counter as usize).map_or(0, |&sum| sum as u32);
        let shift = if get_count(Counter::Letters) < 1 << 23 { 0 } else { 9 };
        let [letter_count, known_letter_count] =
            [Counter::Letters, Counter::KnownLetters].map(|counter| get_count(counter) >> shift);
        TextStats { squared_norm: get_count(Counter::Terms), letter_count, known_letter_count }
    }
}

fn decode_floats(bytes: &[u8]) -> impl Iterator<Item = Float> {
    bytes.as_chunks().0.iter().map(|&bytes| Float(f32::from_le_bytes(bytes)))
}

/// Adds `value` to the number whose bit pattern `entry` stores.
#[inline(always)]
fn add_to_entry(entry: &mut i32, value: Float) {
    *entry = (Float::from_entry(*entry) + value).to_entry();
}
