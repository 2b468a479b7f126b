//! Selects the words of a teacher's vocabulary to include in the transfer set.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::preprocessing::take_leading_texts;
use lexmote_data::tokens::hash_token;

/// Covers the common words of one language.
const MAX_WORD_COUNT: usize = 25_000;
/// The amount of text from which the language's character trigrams are collected.
const MAX_SAMPLE_BYTES: usize = 8 << 20;

fn extract_trigrams(word: &str) -> Vec<[char; 3]> {
    let characters: Vec<char> = format!(" {} ", word.to_lowercase()).chars().collect();
    characters.array_windows().copied().collect()
}

/// Returns the words of `vocabulary` with the fewest character trigrams that are absent from `texts`,
/// which filters a multilingual vocabulary by language. Keeps the order, and one casing of each word.
pub(super) fn select_words(vocabulary: Vec<String>, texts: &[&str]) -> Vec<String> {
    let is_separator =
        |character: char| character.is_whitespace() || character.is_ascii_punctuation();
    let sample_words: FxHashSet<&str> = take_leading_texts(texts, MAX_SAMPLE_BYTES)
        .flat_map(|text| text.split(is_separator))
        .collect();
    let known_trigrams: FxHashSet<[char; 3]> =
        sample_words.into_iter().flat_map(extract_trigrams).collect();

    let mut seen_hashes = FxHashSet::default();
    let words: Vec<String> =
        vocabulary.into_iter().filter(|word| seen_hashes.insert(hash_token(word))).collect();
    let count_unknown_trigrams = |word: &String| {
        extract_trigrams(word).iter().filter(|trigram| !known_trigrams.contains(*trigram)).count()
    };
    let mut ranking: Vec<(usize, usize)> =
        words.par_iter().map(count_unknown_trigrams).zip(0..words.len()).collect();
    ranking.sort_unstable();
    ranking.truncate(MAX_WORD_COUNT);
    ranking.sort_unstable_by_key(|&(_, index)| index);
    ranking.into_iter().map(|(_, index)| words[index].clone()).collect()
}
