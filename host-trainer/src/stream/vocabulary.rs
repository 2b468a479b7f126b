//! A stream's bounded vocabulary. When it is full, the less frequent half is evicted.

use lexmote_core::features::Settings;
use lexmote_core::vector::{
    Counter, DenseExtractor, LookupContext, TermKind, TermSettings, TermSink,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::linalg::{SparseEntry, sum_adjacent_duplicates};
use crate::quantize::compute_tie_breaker;

const MAX_TERMS: usize = 1 << 17;
/// The maximum number of terms that one text may add.
const MAX_NEW_TERMS_PER_TEXT: usize = 1 << 12;

/// One term of the vocabulary.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Slot {
    pub(super) hash: u32,
    /// The number of texts that contained the term, halved at each eviction. Zero if the slot is
    /// free.
    pub(super) document_frequency: u32,
    /// Whether the term is a unigram that is not negated.
    pub(super) is_word: bool,
}

/// Maps term hashes to slot indices, which are the feature indices of the online models.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct OnlineVocabulary {
    pub(super) slots: Vec<Slot>,
    index_by_hash: FxHashMap<u32, u32>,
    free_indices: Vec<u32>,
}

/// Collects a text's terms, so that they are looked up in one loop and their cache misses overlap.
struct TermCollector(Vec<(u32, TermKind)>);

impl OnlineVocabulary {
    /// If another text might not fit, evicts the less frequent half of the terms and returns their
    /// slots.
    pub(super) fn evict_if_full(&mut self) -> Option<Vec<u32>> {
        if self.index_by_hash.len() + MAX_NEW_TERMS_PER_TEXT <= MAX_TERMS {
            return None;
        }
        let occupied = self.slots.iter().zip(0..).filter(|(slot, _)| slot.document_frequency > 0);
        let mut ranks: Vec<(u32, u32, u32)> = occupied
            .map(|(slot, index)| (slot.document_frequency, compute_tie_breaker(slot.hash), index))
            .collect();
        let half = ranks.len() / 2;
        let mut freed: Vec<u32> =
            ranks.select_nth_unstable(half).0.iter().map(|&(_, _, index)| index).collect();
        // Sorted, so that terms that are added together get nearby slots.
        freed.sort_unstable();
        self.slots
            .iter_mut()
            .for_each(|slot| slot.document_frequency = slot.document_frequency.div_ceil(2));
        for &index in &freed {
            self.index_by_hash.remove(&self.slots[index as usize].hash);
            self.slots[index as usize].document_frequency = 0;
        }
        self.free_indices.extend(&freed);
        Some(freed)
    }

    /// Returns the slot index and count of each term of `text`, by ascending index. Adds new terms,
    /// and updates the document frequencies.
    pub(super) fn vectorize(
        &mut self,
        extractor: &mut DenseExtractor,
        settings: &Settings<'_>,
        terms: TermSettings,
        text: &str,
    ) -> Vec<SparseEntry> {
        let mut collector = TermCollector(Vec::with_capacity(128));
        extractor.feed(settings, terms, text.as_bytes(), &mut collector);
        extractor.finish(settings, terms, &mut collector);
        let mut row = Vec::with_capacity(collector.0.len());
        let mut remaining_insertions = MAX_NEW_TERMS_PER_TEXT;
        collector.0.retain(|(hash, _)| {
            let index = self.index_by_hash.get(hash);
            row.extend(index.map(|&index| (index, 1.0)));
            index.is_none()
        });
        for (hash, term) in collector.0 {
            if remaining_insertions > 0 && !self.index_by_hash.contains_key(&hash) {
                self.insert_term(Slot {
                    hash,
                    document_frequency: 0,
                    is_word: term == TermKind::Unigram,
                });
                remaining_insertions -= 1;
            }
            row.extend(self.index_by_hash.get(&hash).map(|&index| (index, 1.0)));
        }
        row.sort_unstable_by_key(|entry| entry.0);
        sum_adjacent_duplicates(&mut row);
        for entry in &row {
            let frequency = &mut self.slots[entry.0 as usize].document_frequency;
            *frequency = frequency.saturating_add(1);
        }
        row
    }

    fn insert_term(&mut self, slot: Slot) {
        let index = self.free_indices.pop().unwrap_or(self.slots.len() as u32);
        self.slots.resize(self.slots.len().max(index as usize + 1), slot);
        self.slots[index as usize] = slot;
        self.index_by_hash.insert(slot.hash, index);
    }
}

impl TermSink for TermCollector {
    fn increment(&mut self, _: Counter, _: usize) {}

    fn on_token(&mut self, _: &LookupContext<'_>) -> bool {
        true
    }

    fn on_term(&mut self, hash: u32, term: TermKind) {
        self.0.push((hash, term));
    }
}
