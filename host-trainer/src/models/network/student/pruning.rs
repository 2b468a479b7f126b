//! Selects the keys of a student's index, and merges the words that share one.

use lexmote_core::heads::TokenKeys;
use rustc_hash::FxHashMap;

use super::corpus::WordKeys;
use super::embeddings::{FisherMetric, Vector, WeightedMean};
use crate::quantize::{OwnedPerfectHash, compute_tie_breaker};

/// The frequency of the unseen words that each word stands for. It gives sub-word keys a value when
/// every word fits.
const UNSEEN_WORD_FREQUENCY: f32 = 0.05;
const BISECTION_STEPS: usize = 24;
/// The range of the Lagrange multiplier, which is the distortion that a key must save.
const MULTIPLIER_RANGE: [f32; 2] = [1e-9, 1e6];

/// The words of a corpus, with their unpruned embeddings.
pub(super) struct Vocabulary<'a> {
    pub(super) keys: &'a [WordKeys],
    pub(super) vectors: Vec<Vector>,
    /// Zero for a word that no training row has.
    pub(super) frequencies: Vec<f32>,
}

/// An index, and a row for each of its slots. A last row is for the words that have no slot.
pub(super) struct PrunedVocabulary {
    pub(super) index: OwnedPerfectHash,
    pub(super) rows: Vec<WeightedMean>,
    pub(super) row_by_word: Vec<u32>,
}

/// The candidate keys of one sub-word level.
struct Level {
    keys: Vec<u32>,
    /// Each word that has a key at this level, that key's index, and the squared distance from the word
    /// to the mean of the key's words.
    members: Vec<(usize, usize, f32)>,
}

/// Returns the expected frequency of the unseen words that resemble a word with `frequency`.
fn get_unseen_frequency(frequency: f32) -> f32 {
    frequency.min(1.0) * UNSEEN_WORD_FREQUENCY
}

impl Vocabulary<'_> {
    /// Returns the vocabulary of at most `max_key_count` keys whose distortion under `metric` is least.
    pub(super) fn prune(&self, max_key_count: usize, metric: &FisherMetric) -> PrunedVocabulary {
        let mut keys = self.select_keys(max_key_count, metric);
        let index = OwnedPerfectHash::build_or_truncate(&mut keys, |&key| key);
        let slots = index.borrow();
        let default_row = slots.fingerprints.len();
        let mut rows = vec![WeightedMean::default(); default_row + 1];
        let mut row_by_word = Vec::with_capacity(self.keys.len());
        for ((keys, vector), &frequency) in
            self.keys.iter().zip(&self.vectors).zip(&self.frequencies)
        {
            // A false positive shares a row, as it does on a device.
            let matches = keys.iter().flatten().map(|&key| slots.probe(key));
            let mut word_rows = matches
                .filter_map(|(slot, is_known)| is_known.then_some(slot))
                .chain([default_row]);
            let row = word_rows.next().unwrap_or(default_row);
            rows[row].add(vector, frequency);
            word_rows.for_each(|row| rows[row].add(vector, get_unseen_frequency(frequency)));
            row_by_word.push(row as u32);
        }
        PrunedVocabulary { index, rows, row_by_word }
    }

    /// Returns at most `max_key_count` distinct keys, by descending benefit.
    fn select_keys(&self, max_key_count: usize, metric: &FisherMetric) -> Vec<u32> {
        let words: Vec<usize> =
            (0..self.keys.len()).filter(|&word| self.frequencies[word] > 0.0).collect();
        // A frequent word gets its own key, so it must not dominate the means of its sub-word keys.
        let mut sorted = self.frequencies.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        let max_weight = sorted.get(max_key_count).map_or(1.0, |&frequency| frequency.max(1.0));
        let build_level = |get_key: &dyn Fn(usize) -> Option<u32>| {
            let mut index_by_key = FxHashMap::default();
            let mut level = Level { keys: Vec::new(), members: Vec::new() };
            let mut means = Vec::new();
            for (word, key) in words.iter().filter_map(|&word| Some((word, get_key(word)?))) {
                let index = *index_by_key.entry(key).or_insert_with(|| {
                    level.keys.push(key);
                    means.push(WeightedMean::default());
                    means.len() - 1
                });
                means[index].add(&self.vectors[word], self.frequencies[word].min(max_weight));
                level.members.push((word, index, 0.0));
            }
            for (word, index, distance) in &mut level.members {
                *distance = metric
                    .compute_squared_distance(&self.vectors[*word], &means[*index].get_mean());
            }
            level
        };
        let default_level = build_level(&|_| Some(0));
        let levels: Vec<Level> = (1..TokenKeys::COUNT)
            .rev()
            .map(|level| build_level(&|word| self.keys[word][level]))
            .collect();

        let [mut low, mut high] = MULTIPLIER_RANGE;
        for _ in 0..BISECTION_STEPS {
            let middle = (low * high).sqrt();
            let is_too_many = self.list_keys(&default_level, &levels, middle).len() > max_key_count;
            *if is_too_many { &mut low } else { &mut high } = middle;
        }
        let mut selected = self.list_keys(&default_level, &levels, low);
        // Keys of different levels may have the same hash.
        selected.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        selected.dedup_by_key(|&mut (key, _)| key);
        selected.sort_unstable_by(|a, b| {
            b.1.total_cmp(&a.1).then(compute_tie_breaker(a.0).cmp(&compute_tie_breaker(b.0)))
        });
        selected.into_iter().take(max_key_count).map(|(key, _)| key).collect()
    }

    /// Returns each key that saves more distortion than `multiplier`, with that benefit. `levels` are
    /// decided in order, from the least specific. A word costs at most `multiplier` at any of them,
    /// since it can have its own key for that.
    fn list_keys(
        &self,
        default_level: &Level,
        levels: &[Level],
        multiplier: f32,
    ) -> Vec<(u32, f32)> {
        let compute_cost = |word: usize, distance: f32| {
            let frequency = self.frequencies[word];
            (frequency * distance).min(multiplier) + get_unseen_frequency(frequency) * distance
        };
        let mut distances = vec![0.0; self.keys.len()];
        default_level.members.iter().for_each(|&(word, _, distance)| distances[word] = distance);
        let mut selected = Vec::new();
        for level in levels {
            let mut benefits = vec![0.0; level.keys.len()];
            for &(word, index, distance) in &level.members {
                benefits[index] +=
                    compute_cost(word, distances[word]) - compute_cost(word, distance);
            }
            for &(word, index, distance) in &level.members {
                if benefits[index] > multiplier {
                    distances[word] = distance;
                }
            }
            selected
                .extend(level.keys.iter().copied().zip(benefits).filter(|key| key.1 > multiplier));
        }
        let word_keys = (self.keys.iter().zip(&self.frequencies).zip(distances))
            .filter_map(|((keys, frequency), distance)| Some((keys[0]?, frequency * distance)));
        selected.extend(word_keys.filter(|key| key.1 > multiplier));
        selected
    }
}
