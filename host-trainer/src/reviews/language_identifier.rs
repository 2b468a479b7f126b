//! Identifies the language of a text, with a generative model of each language's words.
//!
//! A listed word has the probability that Zipf's law gives its rank. The remaining probability is
//! spread over all spellings by a character trigram model of the list. A language with a short list
//! therefore explains unfamiliar text better than one with a long list, which is how a language
//! that has no list is rejected.

use std::sync::LazyLock;

use lexmote_core::text::{Kind, Token};
use rustc_hash::FxHashMap;

use crate::data::tokens::for_each_token;

/// One language per line: its code, then its words by descending frequency.
const WORD_LISTS: &str = include_str!("../../starters/languages.txt");
/// The number of lines of [`WORD_LISTS`]. The last has no words, and so models random letters.
pub(super) const LANGUAGE_COUNT: usize = 20;
/// The word boundary, 26 letters, and one symbol for every other character.
const SYMBOL_COUNT: usize = 28;
/// The pseudo-count of the shorter context's distribution in a character n-gram's estimate.
const BACKOFF_WEIGHT: f32 = 10.0;
/// The probability that a word is a loanword or a name, which may come from any language.
const LOANWORD_PROBABILITY: f64 = 0.02;
/// Later words are ignored, which keeps the likelihoods within the range of `f64`.
const MAX_WORD_COUNT: usize = 100;
/// The number of marker words of each language.
const MARKER_COUNT: usize = 40;
/// A marker word is at least this many times as probable as in any other language.
const MIN_MARKER_RATIO: f64 = 5.0;

/// One value for each language, in the order of [`WORD_LISTS`].
pub(super) type PerLanguage<T> = [T; LANGUAGE_COUNT];

pub(super) static LANGUAGE_IDENTIFIER: LazyLock<LanguageIdentifier> =
    LazyLock::new(LanguageIdentifier::new);

pub(super) struct LanguageIdentifier {
    /// The code and the words of each language.
    lists: PerLanguage<(&'static str, &'static str)>,
    /// The 1-based rank of each word hash, or 0 where it is not listed.
    ranks_by_hash: FxHashMap<u32, PerLanguage<u16>>,
    unlisted_probabilities: PerLanguage<f64>,
    /// The probability of each trigram's last symbol, given the other two.
    trigram_probabilities: Vec<PerLanguage<f32>>,
}

impl LanguageIdentifier {
    fn new() -> Self {
        let lists = WORD_LISTS.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
        let mut identifier = Self {
            lists: Vec::from_iter(lists).try_into().expect("LANGUAGE_COUNT is the line count"),
            ranks_by_hash: FxHashMap::default(),
            unlisted_probabilities: [1.0; LANGUAGE_COUNT],
            trigram_probabilities: vec![[0.0; LANGUAGE_COUNT]; SYMBOL_COUNT.pow(3)],
        };
        (0..LANGUAGE_COUNT).for_each(|language| identifier.fit_language(language));
        identifier
    }

    fn fit_language(&mut self, language: usize) {
        let mut trigram_counts = vec![0.0; SYMBOL_COUNT.pow(3)];
        let mut rank = 0;
        for_each_token(self.lists[language].1, |token| {
            let ranks = self.ranks_by_hash.entry(token.hash).or_default();
            if ranks[language] == 0 {
                rank += 1;
                ranks[language] = rank;
                self.unlisted_probabilities[language] -= compute_zipf_probability(rank);
                list_trigrams(token).for_each(|trigram| trigram_counts[trigram] += 1.0);
            }
        });
        let probabilities = estimate_probabilities(&trigram_counts);
        for (row, probability) in self.trigram_probabilities.iter_mut().zip(probabilities) {
            row[language] = probability;
        }
    }

    /// Returns the ISO 639 code of the language at index `language`.
    pub(super) fn get_code(&self, language: usize) -> &'static str {
        self.lists[language].0
    }

    /// Returns the relative likelihood of `text` in each language, or `None` if it has no words.
    pub(super) fn compute_likelihoods(&self, text: &str) -> Option<PerLanguage<f64>> {
        let mut likelihoods = [1.0; LANGUAGE_COUNT];
        let mut word_count = 0;
        for_each_token(text, |token| {
            let is_word = matches!(token.kind, Kind::Word | Kind::Ideograph)
                && !token.letters.iter().any(u8::is_ascii_digit);
            if !is_word || word_count == MAX_WORD_COUNT {
                return;
            }
            word_count += 1;
            let probabilities = self.compute_word_probabilities(token);
            let mean = probabilities.iter().sum::<f64>() / LANGUAGE_COUNT as f64;
            let scale = (1.0 - LOANWORD_PROBABILITY) / mean;
            for (likelihood, probability) in likelihoods.iter_mut().zip(probabilities) {
                *likelihood *= probability * scale + LOANWORD_PROBABILITY;
            }
        });
        (word_count > 0).then_some(likelihoods)
    }

    /// Returns the most frequent words of `language` that are rare in every other language.
    pub(super) fn list_marker_words(&self, language: usize) -> Vec<&'static str> {
        let is_marker = |word: &&str| {
            let mut probabilities = [0.0; LANGUAGE_COUNT];
            for_each_token(word, |token| probabilities = self.compute_word_probabilities(token));
            let limit = std::mem::take(&mut probabilities[language]) / MIN_MARKER_RATIO;
            probabilities.iter().all(|&probability| probability <= limit)
        };
        self.lists[language].1.split_whitespace().filter(is_marker).take(MARKER_COUNT).collect()
    }

    fn compute_word_probabilities(&self, token: Token<'_>) -> PerLanguage<f64> {
        let mut probabilities = self.unlisted_probabilities;
        for trigram in list_trigrams(token) {
            let factors = &self.trigram_probabilities[trigram];
            for (probability, &factor) in probabilities.iter_mut().zip(factors) {
                *probability *= f64::from(factor);
            }
        }
        let ranks = self.ranks_by_hash.get(&token.hash).into_iter().flatten();
        for (probability, &rank) in probabilities.iter_mut().zip(ranks) {
            if rank > 0 {
                *probability += compute_zipf_probability(rank);
            }
        }
        probabilities
    }
}

/// Returns the probability of the word of 1-based `rank`. The first 10,000 sum to 0.92.
pub(super) fn compute_zipf_probability(rank: u16) -> f64 {
    1.0 / (9.0 * (f64::from(rank) + 2.0))
}

/// Returns the index of each trigram of `token`, which is padded with word boundaries.
fn list_trigrams(token: Token<'_>) -> impl Iterator<Item = usize> {
    // An ideograph has no letters.
    let letters = if token.letters.is_empty() { &[u8::MAX] } else { token.letters };
    let symbols = letters.iter().map(|letter| match letter {
        b'a'..=b'z' => usize::from(letter - b'a') + 1,
        _ => SYMBOL_COUNT - 1,
    });
    symbols.chain([0]).scan(0, |trigram, symbol| {
        *trigram = *trigram % SYMBOL_COUNT.pow(2) * SYMBOL_COUNT + symbol;
        Some(*trigram)
    })
}

/// Converts the `counts` of all n-grams of one order to the probability of each one's last symbol,
/// with the next lower order as a Dirichlet prior.
fn estimate_probabilities(counts: &[f32]) -> Vec<f32> {
    if counts.len() == 1 {
        return vec![1.0 / SYMBOL_COUNT as f32];
    }
    let mut suffix_counts = vec![0.0; counts.len() / SYMBOL_COUNT];
    for chunk in counts.chunks(suffix_counts.len()) {
        suffix_counts.iter_mut().zip(chunk).for_each(|(sum, count)| *sum += count);
    }
    let priors = estimate_probabilities(&suffix_counts);
    let counts_and_totals = counts.chunks(SYMBOL_COUNT).flat_map(|context| {
        let total: f32 = context.iter().sum();
        context.iter().map(move |count| (count, total))
    });
    counts_and_totals
        .zip(priors.iter().cycle())
        .map(|((count, total), prior)| (count + BACKOFF_WEIGHT * prior) / (total + BACKOFF_WEIGHT))
        .collect()
}
