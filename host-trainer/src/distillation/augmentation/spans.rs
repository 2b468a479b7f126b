//! Generates short spans of the training texts, from which a linear student learns single words.

use std::ops::Range;

use fastrand::Rng;

use super::segmentation::split_words;
use crate::teacher::{TextKind, TransferText};

// Spans are short, because a teacher's inference time is proportional to the word count, and because
// a short text isolates the effect of each word.
const MAX_SPAN_COUNT: usize = 40_000;
pub(super) const MAX_SPAN_WORDS: usize = 10;
// An insertion is a span with words of the teacher's vocabulary inserted.
const MAX_INSERTION_COUNT: usize = 25_000;
const MAX_INSERTION_SPAN_WORDS: usize = 8;

/// Returns a range of at most `max_length` of `word_count` words.
pub(super) fn sample_span(word_count: usize, max_length: usize, rng: &mut Rng) -> Range<usize> {
    let length = rng.usize(1..=max_length).min(word_count);
    let start = rng.usize(..=word_count - length);
    start..start + length
}

/// Returns a word of `vocabulary`, which must not be empty, with a bias toward its frequent end.
pub(super) fn sample_frequent_word<'a>(vocabulary: &'a [String], rng: &mut Rng) -> &'a str {
    let uniform = rng.f32();
    &vocabulary[(uniform * uniform * vocabulary.len() as f32) as usize % vocabulary.len()]
}

/// Returns spans of `training_texts`, and then spans with words of `vocabulary` inserted.
pub(super) fn generate_spans(
    training_texts: &[&str],
    vocabulary: &[String],
    seed: u64,
) -> Vec<TransferText<u32>> {
    let texts: Vec<Vec<&str>> = training_texts.iter().map(|text| split_words(text)).collect();
    let word_count: usize = texts.iter().map(Vec::len).sum();
    let sample_words = |rng: &mut Rng, max_length: usize| {
        let row = rng.usize(..texts.len());
        (vec![row as u32], texts[row][sample_span(texts[row].len(), max_length, rng)].to_vec())
    };
    let mut spans = Vec::new();
    let mut rng = Rng::with_seed(seed);
    for _ in 0..MAX_SPAN_COUNT.min(word_count) {
        let (sources, words) = sample_words(&mut rng, MAX_SPAN_WORDS);
        spans.push(TransferText { text: words.join(" "), kind: TextKind::Span, sources });
    }
    let mut rng = Rng::with_seed(seed.wrapping_add(1));
    let insertion_count = MAX_INSERTION_COUNT.min(vocabulary.len().max(word_count / 2));
    for word in vocabulary.iter().cycle().take(insertion_count) {
        let (sources, mut words) = sample_words(&mut rng, MAX_INSERTION_SPAN_WORDS);
        for word in [word, sample_frequent_word(vocabulary, &mut rng)] {
            words.insert(rng.usize(..=words.len()), word);
        }
        spans.push(TransferText { text: words.join(" "), kind: TextKind::WordInsertion, sources });
    }
    spans
}
