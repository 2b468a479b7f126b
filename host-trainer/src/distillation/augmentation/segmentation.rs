//! Splits texts into words and clauses, in any language.

use std::ops::Range;

use lexmote_core::text::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use lexmote_data::tokens::for_each_token;

const COMMAS: [char; 5] = [',', ';', '，', '；', '،'];
const SENTENCE_ENDS: [char; 10] = ['.', '!', '?', ':', '…', '。', '！', '？', '؟', '।'];
/// Text without punctuation is cut into clauses of this many words.
const MAX_CLAUSE_WORDS: usize = 16;
/// A connective starts a new clause only after this many words, unlike "and" in "fish and chips".
const MIN_WORDS_BEFORE_CONNECTIVE: usize = 3;
const MAX_CONNECTIVE_COUNT: usize = 8;
/// The minimum fraction of a connective's occurrences that follow a comma.
const MIN_AFTER_COMMA_FRACTION: f32 = 0.12;

fn is_clause_punctuation(character: char) -> bool {
    COMMAS.contains(&character) || SENTENCE_ENDS.contains(&character)
}

/// Splits `text` at whitespace and after each ideograph, preserving case and punctuation.
pub(super) fn split_words(text: &str) -> Vec<&str> {
    let mut segments = Vec::new();
    let mut start = 0;
    for_each_token(text, |token| {
        let rest = text.get(token.span.end as usize..).filter(|_| token.kind == Kind::Ideograph);
        if let Some(rest) = rest {
            let end = text.len() - rest.trim_start_matches(is_clause_punctuation).len();
            segments.push(&text[start..end]);
            start = end;
        }
    });
    segments.into_iter().chain([&text[start..]]).flat_map(str::split_whitespace).collect()
}

/// The words that most typically follow a comma, such as "but" and "which".
pub(super) struct Connectives<'a> {
    /// The words with their counts after a comma, by descending count.
    counts: Vec<(&'a str, u32)>,
    words: FxHashSet<&'a str>,
}

impl<'a> Connectives<'a> {
    /// Finds the connectives of `texts`, each of which is a list of words.
    pub(super) fn new(texts: impl Iterator<Item = impl AsRef<[&'a str]>>) -> Self {
        // For each word, its count after a comma and its total count.
        let mut counts_by_word: FxHashMap<&str, (u32, u32)> = FxHashMap::default();
        for text in texts {
            for &[previous, word] in text.as_ref().array_windows() {
                let counts = counts_by_word.entry(word).or_default();
                counts.0 += u32::from(previous.ends_with(COMMAS));
                counts.1 += 1;
            }
        }
        let mut counts: Vec<(&str, u32)> = (counts_by_word.into_iter())
            .filter(|&(word, (after_comma, total))| {
                word.chars().all(char::is_alphabetic)
                    && after_comma as f32 >= MIN_AFTER_COMMA_FRACTION * total as f32
            })
            .map(|(word, (after_comma, _))| (word, after_comma))
            .collect();
        counts.sort_unstable_by(|a, b| (b.1, a.0).cmp(&(a.1, b.0)));
        counts.truncate(MAX_CONNECTIVE_COUNT);
        Self { words: counts.iter().map(|&(word, _)| word).collect(), counts }
    }

    pub(super) fn contains(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Returns a connective with a probability proportional to its count; `None` if there are none.
    pub(super) fn sample_word(&self, rng: &mut fastrand::Rng) -> Option<&'a str> {
        let total: u32 = self.counts.iter().map(|&(_, count)| count).sum();
        let mut remainder = rng.f32() * total as f32;
        let selected = self.counts.iter().find(|&&(_, count)| {
            remainder -= count as f32;
            remainder < 0.0
        });
        selected.map(|&(word, _)| word)
    }

    /// Returns the ranges of the clauses of `words`, which are not empty and cover all of them.
    pub(super) fn split_clauses(&self, words: &[&str]) -> Vec<Range<usize>> {
        let mut clauses = Vec::new();
        let mut start = 0;
        for end in 1..=words.len() {
            let length = end - start;
            let is_boundary = words.get(end).is_none_or(|next| {
                length >= MAX_CLAUSE_WORDS
                    || length > 1 && words[end - 1].ends_with(is_clause_punctuation)
                    || length >= MIN_WORDS_BEFORE_CONNECTIVE && self.contains(next)
            });
            if is_boundary {
                clauses.push(start..end);
                start = end;
            }
        }
        clauses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_at_whitespace_and_after_ideographs() {
        assert_eq!(split_words("Very good,  好吃，ok!"), ["Very", "good,", "好", "吃，", "ok!"]);
    }

    #[test]
    fn clauses_end_at_punctuation_and_before_learnt_connectives() {
        let corpus = ["good soup, but slow", "nice room, but the noise", "the soup"];
        let connectives = Connectives::new(corpus.into_iter().map(split_words));
        assert_eq!(connectives.counts, [("but", 2)]);
        let words = split_words("Oh, we liked it. The soup was hot but all but raw");
        assert_eq!(connectives.split_clauses(&words), [0..4, 4..8, 8..12]);
    }
}
