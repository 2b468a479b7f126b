//! The scorer for microcontrollers. It adds each known feature's weights to the sums immediately,
//! because a queue would take too much RAM.

use super::{Vocabulary, WeightTable};
use crate::branch::keep_branch;
use crate::features::{Feature, FeatureSink, PerfectHash};

/// The zero-sized counterpart of the host scorer's queue.
#[derive(Clone, Debug)]
pub(crate) struct LookupQueue;

impl LookupQueue {
    pub(crate) const EMPTY: Self = Self;
}

pub(crate) struct Scorer<'a> {
    index: PerfectHash<'a>,
    weights: &'a WeightTable<'a>,
    sums: &'a mut [i32],
}

impl<'a> Scorer<'a> {
    #[inline(always)]
    pub(crate) fn new(
        vocabulary: Vocabulary<'a>,
        _: &mut LookupQueue,
        sums: &'a mut [i32],
    ) -> Self {
        Self { index: *vocabulary.index, weights: vocabulary.weights, sums }
    }

    /// Returns the sums, and the number of known letters that the extractor has not counted, which
    /// is always zero.
    #[inline(always)]
    pub(crate) fn flush(self) -> (&'a mut [i32], u32) {
        (self.sums, 0)
    }

    #[inline(never)]
    fn look_up(&mut self, hash: u32) -> bool {
        let (slot, is_known) = self.index.probe(hash);
        if !is_known {
            keep_branch();
            return false;
        }
        self.weights.add_row(slot, self.sums);
        keep_branch();
        true
    }
}

impl FeatureSink for Scorer<'_> {
    #[inline(always)]
    fn on_feature(&mut self, feature: Feature) -> bool {
        self.look_up(feature.hash)
    }
}
