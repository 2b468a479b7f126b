//! Estimates which words of a model's vocabulary occur in a user's texts, and how often.
//!
//! A word's rank gives its frequency by Zipf's law. In a multilingual vocabulary, a character
//! trigram model first gives the probability that the word is in the language of the texts.

use lexmote_core::text::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tokenizer::Entry;
use crate::preprocessing::take_leading_texts;
use lexmote_data::tokens::for_each_token;

/// The approximate number of words of one language in a vocabulary.
const WORDS_PER_LANGUAGE: usize = 30_000;
/// A word's frequency is proportional to `1 / (ZIPF_OFFSET + rank)`.
const ZIPF_OFFSET: f32 = 300.0;
/// The amount of text from which the language's trigrams are counted.
const MAX_SAMPLE_BYTES: usize = 1 << 20;
const TRIGRAM_BUCKET_BITS: u32 = 18;
/// The weight of the whole vocabulary's trigram distribution in that of the texts.
const TRIGRAM_SMOOTHING: f32 = 0.2;
/// The factor on a word's summed log-likelihood ratios, since overlapping trigrams are correlated.
const TRIGRAM_WEIGHT: f32 = 0.6;

/// The entries of a model's vocabulary that are one token of `lexmote_core`.
pub(super) struct Vocabulary {
    /// One for each distinct token, in its most frequent casing, by ascending token ID.
    words: Vec<Box<str>>,
    /// The token ID of each word, by the word's hash.
    token_id_by_hash: FxHashMap<u32, u32>,
}

/// A word that may occur in future texts.
#[derive(Clone, Copy)]
pub(crate) struct VocabularyWord<'a> {
    pub(crate) text: &'a str,
    /// The estimated frequency, in arbitrary units.
    pub(crate) frequency: f32,
}

impl Vocabulary {
    /// Keeps those of `entries` that are a whole word, a punctuation mark, an emoji or an ideograph.
    pub(super) fn new(entries: &[Entry<'_>]) -> Self {
        let mut vocabulary = Self { words: Vec::new(), token_id_by_hash: Default::default() };
        vocabulary.token_id_by_hash.reserve(entries.len());
        for &Entry { text, token_id, starts_word } in entries {
            let mut hash = None;
            for_each_token(text, |token| {
                let is_whole = token.span.start == 0 && token.span.end as usize == text.len();
                let is_token = match token.kind {
                    Kind::Word => starts_word,
                    kind => kind != Kind::Placeholder,
                };
                hash = (is_whole && is_token).then_some(token.hash);
            });
            if let Some(hash) = hash
                && *vocabulary.token_id_by_hash.entry(hash).or_insert(token_id) == token_id
            {
                vocabulary.words.push(text.into());
            }
        }
        vocabulary
    }

    /// Returns the token ID of the word whose token has `hash`.
    pub(super) fn find_token_id(&self, hash: u32) -> Option<u32> {
        self.token_id_by_hash.get(&hash).copied()
    }

    /// Returns the words that are most likely in texts like `texts`, by descending frequency.
    pub(super) fn select_words(&self, texts: &[&str]) -> Vec<VocabularyWord<'_>> {
        let mut rank = ZIPF_OFFSET;
        let mut words: Vec<VocabularyWord<'_>> = (self.words.iter())
            .zip(self.compute_language_probabilities(texts))
            .map(|(text, probability)| {
                rank += probability;
                VocabularyWord { text, frequency: probability / rank }
            })
            .collect();
        words.sort_by(|left, right| right.frequency.total_cmp(&left.frequency));
        words.truncate(WORDS_PER_LANGUAGE);
        words
    }

    /// Returns each word's posterior probability of being in a language of `texts`.
    fn compute_language_probabilities(&self, texts: &[&str]) -> Vec<f32> {
        if self.words.len() <= WORDS_PER_LANGUAGE {
            return vec![1.0; self.words.len()];
        }
        let mut sample_words = FxHashSet::default();
        for text in take_leading_texts(texts, MAX_SAMPLE_BYTES) {
            for_each_token(text, |token| {
                sample_words.extend(text.get(token.span.start as usize..token.span.end as usize));
            });
        }
        let sample = compute_trigram_distribution(sample_words.into_iter());
        let background = compute_trigram_distribution(self.words.iter().map(|word| &**word));
        let log_ratios: Vec<f32> = (sample.iter().zip(background))
            .map(|(sample, background)| sample / background.max(f32::MIN_POSITIVE))
            .map(|ratio| libm::logf(TRIGRAM_SMOOTHING + (1.0 - TRIGRAM_SMOOTHING) * ratio))
            .collect();
        let prior_odds = WORDS_PER_LANGUAGE as f32 / (self.words.len() - WORDS_PER_LANGUAGE) as f32;
        let compute_probability = |text: &str| {
            let log_ratio: f32 = hash_trigrams(text).map(|bucket| log_ratios[bucket]).sum();
            (1.0 + libm::expf(-TRIGRAM_WEIGHT * log_ratio) / prior_odds).recip()
        };
        self.words.iter().map(|text| compute_probability(text)).collect()
    }
}

/// Returns the bucket of each character trigram of the lower-cased `word`, padded with a space.
fn hash_trigrams(word: &str) -> impl Iterator<Item = usize> {
    let letters = word.chars().flat_map(char::to_lowercase).chain([' ']);
    let push_letter = |window: &mut u64, letter: char| {
        // A code point has 21 bits.
        *window = (*window << 21 | u64::from(letter)) & (u64::MAX >> 1);
        Some((window.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TRIGRAM_BUCKET_BITS)) as usize)
    };
    letters.scan(u64::from(' '), push_letter).skip(1)
}

/// Returns the fraction of the trigrams of `words` that is in each bucket.
fn compute_trigram_distribution<'a>(words: impl Iterator<Item = &'a str>) -> Vec<f32> {
    let mut counts = vec![0u32; 1 << TRIGRAM_BUCKET_BITS];
    words.flat_map(hash_trigrams).for_each(|bucket| counts[bucket] += 1);
    let total = counts.iter().sum::<u32>().max(1) as f32;
    counts.into_iter().map(|count| count as f32 / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_vocabulary(words: &[(&str, bool)]) -> Vocabulary {
        let to_entry = |(&(text, starts_word), token_id)| Entry { text, token_id, starts_word };
        Vocabulary::new(&words.iter().zip(0..).map(to_entry).collect::<Vec<_>>())
    }

    #[test]
    fn vocabulary_has_the_first_casing_of_each_whole_token() {
        let entries =
            [("[UNK]", true), ("Essen", true), ("ing", false), ("essen", true), ("好", false)];
        let vocabulary = create_vocabulary(&entries);
        let words = vocabulary.select_words(&[]);
        assert_eq!(words.iter().map(|word| word.text).collect::<Vec<_>>(), ["Essen", "好"]);
        assert!(words[0].frequency > words[1].frequency);
    }

    #[test]
    fn multilingual_vocabulary_is_filtered_by_the_language_of_the_texts() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut create_word = |letters: std::ops::RangeInclusive<char>| -> String {
            (0..7).map(|_| rng.char(letters.clone())).collect()
        };
        // The other language has the lower token IDs.
        let mut words: Vec<String> = (0..40_000).map(|_| create_word('n'..='z')).collect();
        words.extend((0..1000).map(|_| create_word('a'..='f')));
        let texts: Vec<String> = (0..200).map(|_| create_word('a'..='f')).collect();
        let entries: Vec<_> = words.iter().map(|word| (word.as_str(), true)).collect();
        let vocabulary = create_vocabulary(&entries);
        let selected =
            vocabulary.select_words(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(selected.len(), WORDS_PER_LANGUAGE);
        assert!(selected[..900].iter().all(|word| word.text < "g"));
    }
}
