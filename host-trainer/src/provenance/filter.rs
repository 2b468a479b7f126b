//! A Bloom filter of texts that also matches their near copies.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::split::compute_min_hashes;

/// Partitions in a filter that is not truncated. Each has one key for each text.
const MAX_PARTITION_COUNT: usize = 16;
/// The fewest partitions with which [`TextFilter::is_subset_of`] is reliable.
const MIN_SUBSET_PARTITION_COUNT: usize = 8;
/// The rate at which a conclusive lookup may match an unrelated text.
const MAX_FALSE_POSITIVE_RATE: f64 = 0.01;
/// Standard deviations by which a count must exceed its expectation to be significant.
const SIGNIFICANCE: f64 = 3.0;
/// Added to the measured background rate, since new texts are not drawn exactly as the members were.
const BACKGROUND_MARGIN: f32 = 0.02;
/// Members that are near copies of each other raise the measured background rate; this bounds it.
const MAX_BACKGROUND_RATE: f32 = 0.15;
/// The background rate when the user asserts that texts are unseen.
const ASSUMED_BACKGROUND_RATE: f32 = 0.5;
/// The minimum overlap reported without conclusive lookups, which cannot tell a few copies from
/// many similar texts.
const MIN_INCONCLUSIVE_OVERLAP: f64 = 0.4;
/// Texts that an overlap estimate samples, if every text's key is in the stored part.
const OVERLAP_SAMPLE_SIZE: usize = 2000;

/// A partitioned Bloom filter whose keys are pairs of min-hashes of a text's bigrams. A member hits
/// in every partition, and a near copy in most.
///
/// `bits` may be truncated to any length. That raises the false positive rate, and never causes a
/// false negative.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TextFilter {
    partition_bit_count: u32,
    /// The fraction of its keys that an unrelated text is expected to share with the members.
    background_rate: f32,
    bits: Vec<u8>,
}

/// One key of a text, and the index of its bit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Probe {
    position: usize,
    key: u64,
}

/// The result of looking up one text.
#[derive(Clone, Copy, Default)]
struct Lookup {
    /// Keys that fall in the stored bits.
    probe_count: usize,
    hit_count: usize,
}

/// The decision rule for lookups with one `probe_count`.
#[derive(Clone, Copy)]
struct Threshold {
    min_hit_count: usize,
    false_positive_rate: f64,
}

impl TextFilter {
    /// Builds a filter of `texts` with at most `max_byte_count` bytes of bits.
    pub(super) fn new(texts: &[&str], max_byte_count: usize) -> Self {
        // At 1.5 bits a text, half of a partition's bits are set, which is the most informative.
        let partition_bit_count = (max_byte_count / MAX_PARTITION_COUNT * 8)
            .clamp(texts.len() * 3 / 2, texts.len() * 3)
            .max(64);
        let byte_count = max_byte_count.min(partition_bit_count * MAX_PARTITION_COUNT / 8);
        let partition_bit_count = partition_bit_count as u32;
        Self { partition_bit_count, background_rate: 0.0, bits: vec![0; byte_count] }
            .rebuild_with(texts)
    }

    /// Returns a filter of `texts` with the dimensions of this one.
    fn rebuild_with(&self, texts: &[&str]) -> Self {
        let mut probes: Vec<Probe> =
            texts.par_iter().flat_map_iter(|text| self.compute_probes(text)).collect();
        probes.par_sort_unstable();
        let mut bits = vec![0; self.bits.len()];
        probes.iter().for_each(|probe| bits[probe.position / 8] |= 1 << (probe.position % 8));
        // A leave-one-out estimate: the fraction of keys that another member has too.
        let shared_keys = probes.chunk_by(PartialEq::eq).filter(|equal| equal.len() > 1);
        let shared_rate =
            shared_keys.map(<[_]>::len).sum::<usize>() as f32 / probes.len().max(1) as f32;
        let background_rate = (shared_rate + BACKGROUND_MARGIN).min(MAX_BACKGROUND_RATE);
        Self { partition_bit_count: self.partition_bit_count, background_rate, bits }
    }

    pub(super) fn with_background_rate(self, background_rate: f32) -> Self {
        Self { background_rate, ..self }
    }

    pub(super) fn byte_count(&self) -> usize {
        self.bits.len()
    }

    pub(super) fn truncate(&mut self, byte_count: usize) {
        self.bits.truncate(byte_count);
    }

    /// Returns whether `texts` provably include this filter's members.
    pub(super) fn is_subset_of(&self, texts: &[&str]) -> bool {
        // Too many texts would saturate a filter, which then includes anything.
        if self.get_partition_count() < MIN_SUBSET_PARTITION_COUNT
            || texts.len() as u64 > self.get_stride()
        {
            return false;
        }
        let other = self.rebuild_with(texts);
        self.bits.iter().zip(&other.bits).all(|(bits, other_bits)| bits & !other_bits == 0)
    }

    /// Returns, for each text, whether it may be a member or a near copy of one.
    /// With `assume_unseen`, only conclusive matches count.
    pub(super) fn find_matches(&self, texts: &[&str], assume_unseen: bool) -> Vec<bool> {
        let thresholds = compute_thresholds(self.compute_hit_rate(self.background_rate));
        let lookups: Vec<Lookup> = texts.par_iter().map(|text| self.look_up(text)).collect();
        let is_conclusive = |lookup: &Lookup| {
            thresholds[lookup.probe_count].false_positive_rate <= MAX_FALSE_POSITIVE_RATE
        };

        // A near copy can miss. If texts other than exact copies hit too often, no miss is trusted.
        let is_copy =
            |lookup: &Lookup| lookup.hit_count == lookup.probe_count && is_conclusive(lookup);
        let others = lookups.iter().filter(|lookup| !is_copy(lookup));
        let probe_count = others.clone().map(|lookup| lookup.probe_count).sum::<usize>() as f64;
        let hit_count = others.map(|lookup| lookup.hit_count).sum::<usize>() as f64;
        let hit_rate = self.compute_hit_rate(if assume_unseen {
            ASSUMED_BACKGROUND_RATE
        } else {
            self.background_rate
        });
        let deviation = (probe_count * hit_rate * (1.0 - hit_rate)).sqrt();
        let has_near_copies = hit_count > probe_count * hit_rate + SIGNIFICANCE * deviation;

        let is_match = |lookup: &Lookup| {
            has_near_copies
                || lookup.hit_count >= thresholds[lookup.probe_count].min_hit_count
                    && (is_conclusive(lookup) || !assume_unseen)
        };
        lookups.iter().map(is_match).collect()
    }

    /// Estimates the fraction of `texts` that are members or near copies of members. Returns zero
    /// unless there are significantly more matches than chance explains.
    pub(super) fn estimate_overlap(&self, texts: &[&str]) -> f64 {
        let stored_fraction = (self.bits.len() as f64 * 8.0 / self.get_stride() as f64).min(1.0);
        let step = (texts.len() as f64 * stored_fraction) as usize / OVERLAP_SAMPLE_SIZE + 1;
        let thresholds = compute_thresholds(self.compute_hit_rate(self.background_rate));
        let lookups: Vec<Lookup> =
            texts.par_iter().step_by(step).map(|text| self.look_up(text)).collect();
        let mut excess = 0.0;
        let mut max_excess = 0.0;
        let mut variance = 0.0;
        for lookup in lookups {
            let Threshold { min_hit_count, false_positive_rate } = thresholds[lookup.probe_count];
            excess += f64::from(lookup.hit_count >= min_hit_count) - false_positive_rate;
            max_excess += 1.0 - false_positive_rate;
            variance += false_positive_rate * (1.0 - false_positive_rate);
        }
        let is_conclusive =
            thresholds[self.get_partition_count()].false_positive_rate <= MAX_FALSE_POSITIVE_RATE;
        let is_significant = excess > 1.0 + SIGNIFICANCE * variance.sqrt()
            && (is_conclusive || excess > MIN_INCONCLUSIVE_OVERLAP * max_excess);
        if is_significant { excess / max_excess } else { 0.0 }
    }

    fn look_up(&self, text: &str) -> Lookup {
        let mut lookup = Lookup::default();
        for Probe { position, .. } in self.compute_probes(text) {
            lookup.probe_count += 1;
            lookup.hit_count += usize::from(self.bits[position / 8] >> (position % 8) & 1);
        }
        lookup
    }

    /// Returns each of a text's keys whose bit is stored. Stored filters depend on it.
    fn compute_probes(&self, text: &str) -> impl Iterator<Item = Probe> + use<> {
        let partition_count = self.get_partition_count();
        let stride = self.get_stride();
        let bit_count = self.bits.len() as u64 * 8;
        let mut min_hashes = [0; 2 * MAX_PARTITION_COUNT];
        compute_min_hashes(text, &mut min_hashes[..2 * partition_count]);
        (0..partition_count).filter_map(move |partition| {
            let key = u64::from(min_hashes[2 * partition]) << 32
                | u64::from(min_hashes[2 * partition + 1]);
            let position = partition as u64 * stride + (((mix(key) >> 32) * stride) >> 32);
            (position < bit_count).then_some(Probe { position: position as usize, key })
        })
    }

    fn get_stride(&self) -> u64 {
        self.partition_bit_count.max(1).into()
    }

    fn get_partition_count(&self) -> usize {
        ((self.bits.len() as u64 * 8).div_ceil(self.get_stride()) as usize).min(MAX_PARTITION_COUNT)
    }

    fn compute_fill_ratio(&self) -> f64 {
        let set_count: u32 = self.bits.iter().map(|byte| byte.count_ones()).sum();
        f64::from(set_count) / (self.bits.len().max(1) * 8) as f64
    }

    /// Returns the probability that one probe of an unrelated text hits.
    fn compute_hit_rate(&self, background_rate: f32) -> f64 {
        1.0 - (1.0 - self.compute_fill_ratio()) * (1.0 - f64::from(background_rate))
    }
}

/// Returns the threshold for each probe count: the fewest hits that are conclusive, or else all.
fn compute_thresholds(hit_rate: f64) -> Vec<Threshold> {
    // The binomial distribution of the hit count.
    let mut probabilities = vec![1.0];
    let mut thresholds = Vec::new();
    for probe_count in 0..=MAX_PARTITION_COUNT {
        let compute_tail = |hit_count: usize| probabilities[hit_count..].iter().sum::<f64>();
        let min_hit_count = (0..probe_count)
            .find(|&hit_count| compute_tail(hit_count) <= MAX_FALSE_POSITIVE_RATE)
            .unwrap_or(probe_count);
        thresholds
            .push(Threshold { min_hit_count, false_positive_rate: compute_tail(min_hit_count) });
        let after_miss = probabilities.iter().map(|value| value * (1.0 - hit_rate)).chain([0.0]);
        let after_hit = [0.0].into_iter().chain(probabilities.iter().map(|value| value * hit_rate));
        probabilities = after_miss.zip(after_hit).map(|(miss, hit)| miss + hit).collect();
    }
    thresholds
}

/// The SplitMix64 finalizer.
fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generate_texts(seed: u64, count: usize) -> Vec<String> {
        let mut random = fastrand::Rng::with_seed(seed);
        let generate_text = |_| (0..10).map(|_| format!("w{} ", random.u16(..))).collect();
        (0..count).map(generate_text).collect()
    }

    fn borrow_all(texts: &[String]) -> Vec<&str> {
        texts.iter().map(String::as_str).collect()
    }

    fn count_matches(filter: &TextFilter, texts: &[String]) -> usize {
        filter.find_matches(&borrow_all(texts), false).into_iter().filter(|&hit| hit).count()
    }

    #[test]
    fn members_and_edited_members_match_at_every_size() {
        let members = generate_texts(1, 1000);
        let unrelated = generate_texts(2, 1000);
        let edited: Vec<String> = members.iter().map(|text| format!("{text} again")).collect();
        for (byte_count, max_false_positives) in [(64, 900), (256, 560), (1024, 90), (8192, 10)] {
            let filter = TextFilter::new(&borrow_all(&members), byte_count);
            assert!(filter.byte_count() <= byte_count);
            assert_eq!(count_matches(&filter, &members), 1000);
            assert_eq!(count_matches(&filter, &members[..3]), 3);
            assert_eq!(count_matches(&filter, &edited), 1000);
            assert!(count_matches(&filter, &unrelated) <= max_false_positives, "{byte_count}");
            assert!(filter.estimate_overlap(&borrow_all(&members)) > 0.99);
            assert_eq!(filter.estimate_overlap(&borrow_all(&unrelated)), 0.0);
        }
    }

    #[test]
    fn subset_test_detects_one_missing_member() {
        let texts = generate_texts(3, 150);
        let texts = borrow_all(&texts);
        let filter = TextFilter::new(&texts[..100], 1024);
        assert!(filter.is_subset_of(&texts));
        assert!(!filter.is_subset_of(&texts[1..]));
    }
}
