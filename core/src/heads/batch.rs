//! The scorer for host CPUs. It queues features and looks them up in batches, to avoid a
//! mispredicted branch per feature. The sums equal those of the microcontroller scorer.

use core::mem::take;

use super::{Vocabulary, WeightTable};
use crate::features::{DeferredToken, Feature, FeatureSink, PerfectHash, emit_char_ngrams};
use crate::hash::BLOCK_LEN;
use crate::text::Span;

/// The maximum number of queued tokens, and of queued bigrams.
const QUEUE_CAPACITY: usize = 64;
/// The number of collected slots at which their rows are added. `slots` holds twice as many, which
/// leaves capacity for a full queue of tokens and bigrams, or for one word's n-grams (at most 99).
const DRAIN_THRESHOLD: usize = 2 * QUEUE_CAPACITY;

/// The deferred lookups. An entry is always written, to avoid a branch; its count advances only if
/// the entry is new.
#[derive(Clone, Debug)]
pub(crate) struct LookupQueue {
    bigram_hashes: [u32; QUEUE_CAPACITY],
    token_hashes: [u32; QUEUE_CAPACITY],
    salts: [u32; QUEUE_CAPACITY],
    letter_counts: [u8; QUEUE_CAPACITY],
    blocks: [[u8; BLOCK_LEN]; QUEUE_CAPACITY],
    slots: [u32; 2 * DRAIN_THRESHOLD],
    counts: QueueCounts,
}

/// The number of valid entries in each array of a [`LookupQueue`].
#[derive(Clone, Copy, Debug)]
struct QueueCounts {
    bigram_count: usize,
    token_count: usize,
    slot_count: usize,
    /// The known letters of the deferred tokens, which the extractor has not counted.
    known_letter_count: u32,
}

impl LookupQueue {
    pub(crate) const EMPTY: Self = Self {
        bigram_hashes: [0; _],
        token_hashes: [0; _],
        salts: [0; _],
        letter_counts: [0; _],
        blocks: [[0; _]; _],
        slots: [0; _],
        counts: QueueCounts {
            bigram_count: 0,
            token_count: 0,
            slot_count: 0,
            known_letter_count: 0,
        },
    };
}

/// A sink that adds the weights of each known feature to `sums`.
pub(crate) struct Scorer<'a> {
    vocabulary: Vocabulary<'a>,
    queue: &'a mut LookupQueue,
    sums: &'a mut [i32],
}

/// Appends the slot index of each matched hash to `slots`. The caller must call `drain` before
/// `slots` is full.
struct SlotCollector<'a> {
    index: PerfectHash<'a>,
    slots: &'a mut [u32; 2 * DRAIN_THRESHOLD],
    len: usize,
}

impl SlotCollector<'_> {
    #[inline(always)]
    fn collect_slot(&mut self, hash: u32) -> bool {
        let (slot, is_known) = self.index.probe(hash);
        self.slots[self.len % (2 * DRAIN_THRESHOLD)] = slot as u32;
        self.len += usize::from(is_known);
        is_known
    }

    /// Adds the collected rows of `table` to `sums`, if there are at least `min_len` of them.
    #[inline(always)]
    fn drain(&mut self, min_len: usize, table: &WeightTable<'_>, sums: &mut [i32]) {
        if self.len >= min_len {
            add_rows(table, self.slots.get(..take(&mut self.len)).unwrap_or_default(), sums);
        }
    }
}

impl FeatureSink for SlotCollector<'_> {
    #[inline(always)]
    fn on_feature(&mut self, feature: Feature) -> bool {
        self.collect_slot(feature.hash)
    }
}

impl<'a> Scorer<'a> {
    #[inline(always)]
    pub(crate) fn new(
        vocabulary: Vocabulary<'a>,
        queue: &'a mut LookupQueue,
        sums: &'a mut [i32],
    ) -> Self {
        Self { vocabulary, queue, sums }
    }

    /// Completes the deferred lookups. Returns the sums, and the number of known letters that the
    /// extractor has not counted.
    pub(crate) fn flush(self) -> (&'a mut [i32], u32) {
        look_up_queued(&self.vocabulary, self.queue, self.sums);
        let LookupQueue { slots, counts, .. } = self.queue;
        add_rows(
            self.vocabulary.weights,
            slots.get(..take(&mut counts.slot_count)).unwrap_or_default(),
            self.sums,
        );
        (self.sums, take(&mut counts.known_letter_count))
    }
}

#[inline(never)]
fn look_up_queued(vocabulary: &Vocabulary<'_>, queue: &mut LookupQueue, sums: &mut [i32]) {
    let LookupQueue { bigram_hashes, token_hashes, salts, letter_counts, blocks, slots, counts } =
        queue;
    let table = vocabulary.weights;
    let mut collector = SlotCollector { index: *vocabulary.index, slots, len: counts.slot_count };
    collector.drain(DRAIN_THRESHOLD, table, sums);
    bigram_hashes
        .iter()
        .take(take(&mut counts.bigram_count))
        .for_each(|&hash| _ = collector.collect_slot(hash));
    let mut unknown_indices = [0u8; QUEUE_CAPACITY];
    let mut unknown_count = 0;
    for token_index in 0..take(&mut counts.token_count).min(QUEUE_CAPACITY) {
        let is_known = collector.collect_slot(token_hashes[token_index]);
        counts.known_letter_count += u32::from(letter_counts[token_index]);
        unknown_indices[unknown_count % QUEUE_CAPACITY] = token_index as u8;
        unknown_count += usize::from(!is_known);
    }
    for token_index in unknown_indices
        .into_iter()
        .take(unknown_count)
        .map(|token_index| usize::from(token_index) % QUEUE_CAPACITY)
    {
        collector.drain(DRAIN_THRESHOLD, table, sums);
        let word = blocks[token_index].get(..letter_counts[token_index].into()).unwrap_or_default();
        let length_count = vocabulary.settings.ngram_length_count;
        counts.known_letter_count -= word.len() as u32
            - emit_char_ngrams(
                word,
                salts[token_index],
                length_count,
                Span::default(),
                &mut collector,
            );
    }
    counts.slot_count = collector.len;
}

#[inline(never)]
fn add_rows(table: &WeightTable<'_>, slots: &[u32], sums: &mut [i32]) {
    match sums.len() {
        1 => add_fixed_width_rows::<1>(*table, slots, sums),
        2 => add_fixed_width_rows::<2>(*table, slots, sums),
        3 => add_fixed_width_rows::<3>(*table, slots, sums),
        4 => add_fixed_width_rows::<4>(*table, slots, sums),
        _ => slots.iter().for_each(|&slot| table.add_row(slot as usize, sums)),
    }
}

/// Adds the rows at `slots` to `sums`. A small, constant `COLUMNS` keeps the sums in registers.
fn add_fixed_width_rows<const COLUMNS: usize>(
    table: WeightTable<'_>,
    slots: &[u32],
    sums: &mut [i32],
) {
    let Some(sums) = sums.first_chunk_mut::<COLUMNS>() else { return };
    let mut totals = *sums;
    match table {
        WeightTable::Bytes(weights) => {
            let selected_rows = slots
                .iter()
                .filter_map(|&slot| weights.as_chunks::<COLUMNS>().0.get(slot as usize));
            selected_rows.for_each(|row| WeightTable::Bytes(row).add_row(0, &mut totals));
        }
        _ => slots.iter().for_each(|&slot| table.add_row(slot as usize, &mut totals)),
    }
    *sums = totals;
}

impl FeatureSink for Scorer<'_> {
    const DEFERS_LOOKUPS: bool = true;

    #[inline(always)]
    fn on_feature(&mut self, feature: Feature) -> bool {
        let LookupQueue { slots, counts, .. } = self.queue;
        let mut collector =
            SlotCollector { index: *self.vocabulary.index, slots, len: counts.slot_count };
        collector.drain(DRAIN_THRESHOLD, self.vocabulary.weights, self.sums);
        let is_known = collector.collect_slot(feature.hash);
        counts.slot_count = collector.len;
        is_known
    }

    #[inline(always)]
    fn defer_token(&mut self, token: DeferredToken<'_>) {
        let queue = &mut *self.queue;
        let bigram_index = queue.counts.bigram_count % QUEUE_CAPACITY;
        let token_index = queue.counts.token_count % QUEUE_CAPACITY;
        (queue.bigram_hashes[bigram_index], queue.token_hashes[token_index]) =
            (token.bigram_hash, token.hash);
        (queue.salts[token_index], queue.letter_counts[token_index]) =
            (token.salt, token.letter_count);
        queue.blocks[token_index] = *token.block;
        queue.counts.bigram_count = bigram_index + usize::from(token.is_bigram_new);
        queue.counts.token_count = token_index + usize::from(token.is_new);
        // A new token implies a new bigram, so the bigram queue fills first.
        if queue.counts.bigram_count == QUEUE_CAPACITY {
            look_up_queued(&self.vocabulary, queue, self.sums);
        }
    }
}
