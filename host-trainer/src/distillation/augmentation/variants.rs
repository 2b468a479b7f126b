//! Generates variants of the training texts, from which a recurrent student learns word order.
//!
//! Each variant has its own seed, and finds other texts by consistent hashing. The folds of a
//! cross-validation therefore generate many of the same texts, which the teacher labels once.

use std::hash::BuildHasher;
use std::ops::Range;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::segmentation::{Connectives, split_words};
use super::spans::{MAX_SPAN_WORDS, sample_frequent_word, sample_span};
use crate::preprocessing::take_leading_texts;
use crate::split::compute_text_key;
use crate::teacher::TextKind;
use lexmote_data::tokens::hash_token;

/// More variants than this add little that is new.
const MAX_VARIANTS_PER_ROW: u64 = 100;
/// The amount of training text, and of unlabelled text, that variants are made from.
const MAX_SOURCE_BYTES: usize = 16 << 20;
/// The range of the maximum length, in words, of the clauses that are taken from one row. A teacher's
/// time is proportional to the length.
const EXCERPT_WORDS: Range<usize> = 8..28;
/// One word in this many is replaced, and at least one.
const WORDS_PER_REPLACEMENT: usize = 8;

/// A generated text.
pub(super) struct Variant<'a> {
    pub(super) kind: TextKind,
    /// `None` is a mask, for the teacher to fill.
    pub(super) words: Vec<Option<&'a str>>,
    /// The training rows that have contributed a word.
    pub(super) source_rows: Vec<u32>,
}

impl<'a> Variant<'a> {
    /// Replaces the words in `range` by the words `source_range` of `source`.
    fn splice_words(
        &mut self,
        range: Range<usize>,
        source: &Source<'a>,
        source_range: Range<usize>,
    ) {
        self.words.splice(range, source.words[source_range].iter().copied().map(Some));
        self.source_rows.extend(source.row.filter(|row| !self.source_rows.contains(row)));
    }

    /// Appends the words `source_range` of `source`.
    fn append_words(&mut self, source: &Source<'a>, source_range: Range<usize>) {
        self.splice_words(self.words.len()..self.words.len(), source, source_range);
    }
}

/// A text that variants take words from.
struct Source<'a> {
    /// A hash of its tokens and the seed.
    key: u64,
    /// Its index among the training rows; `None` for an unlabelled text.
    row: Option<u32>,
    /// Never empty.
    words: Vec<&'a str>,
    clauses: Vec<Range<usize>>,
}

impl Source<'_> {
    /// Returns consecutive clauses of at most `max_words` words in all, or else one clause.
    fn sample_clauses(&self, max_words: usize, rng: &mut Rng) -> &[Range<usize>] {
        let clauses = &self.clauses;
        let mut first = rng.usize(..clauses.len());
        let mut last = first;
        let fits =
            |first: usize, last: usize| clauses[last].end - clauses[first].start <= max_words;
        while last + 1 < clauses.len() && fits(first, last + 1) {
            last += 1;
        }
        while first > 0 && fits(first - 1, last) {
            first -= 1;
        }
        &clauses[first..=last]
    }
}

fn join_ranges(clauses: &[Range<usize>]) -> Range<usize> {
    clauses[0].start..clauses[clauses.len() - 1].end
}

/// Returns the item that follows a random key in `items`, which must be sorted by `get_key` and not
/// empty. Removing other items does not change the result.
fn sample_consistently<'i, T>(items: &'i [T], get_key: impl Fn(&T) -> u64, rng: &mut Rng) -> &'i T {
    let key = rng.u64(..);
    &items[items.partition_point(|item| get_key(item) < key) % items.len()]
}

/// A word of a source.
struct Occurrence {
    /// A hash of the source's key and of `position`.
    key: u64,
    source_index: u32,
    position: u32,
}

pub(super) struct VariantGenerator<'a> {
    /// The training texts by ascending key, then the unlabelled texts.
    sources: Vec<Source<'a>>,
    training_count: usize,
    connectives: Connectives<'a>,
    /// For the hash of each word, the words that follow it, by ascending key.
    successors: FxHashMap<u32, Vec<Occurrence>>,
    /// The teacher's words, by descending frequency.
    vocabulary: &'a [String],
    can_fill_masks: bool,
}

impl<'a> VariantGenerator<'a> {
    pub(super) fn new(
        training_texts: &[&'a str],
        unlabelled_texts: &[&'a str],
        vocabulary: &'a [String],
        can_fill_masks: bool,
        seed: u64,
    ) -> Self {
        let create_sources = |texts: &[&'a str], is_labelled: bool| {
            let count = take_leading_texts(texts, MAX_SOURCE_BYTES).count();
            let mut sources: Vec<Source<'a>> = (texts[..count].par_iter().enumerate())
                .map(|(row, text)| Source {
                    key: Rng::with_seed(compute_text_key(text) ^ seed).u64(..),
                    row: is_labelled.then_some(row as u32),
                    words: split_words(text),
                    clauses: Vec::new(),
                })
                .filter(|source| !source.words.is_empty())
                .collect();
            sources.sort_by_key(|source| source.key);
            sources.dedup_by_key(|source| source.key);
            sources
        };
        let mut sources = create_sources(training_texts, true);
        let training_count = sources.len();
        let connectives = Connectives::new(sources.iter().map(|source| &source.words));
        for source in &mut sources {
            source.clauses = connectives.split_clauses(&source.words);
        }
        sources.extend(create_sources(unlabelled_texts, false));
        let successors = index_successors(&sources);
        Self { sources, training_count, connectives, successors, vocabulary, can_fill_masks }
    }

    /// Iterates over the variants: one of each training text in a random order, then a second, and
    /// so on. They may repeat.
    pub(super) fn generate_variants(&self) -> impl Iterator<Item = Variant<'a>> {
        (0..MAX_VARIANTS_PER_ROW).flat_map(move |round| {
            self.sources[..self.training_count].iter().map(move |source| {
                let seed = FxBuildHasher.hash_one((source.key, round));
                self.generate_variant(source, &mut Rng::with_seed(seed))
            })
        })
    }

    fn generate_variant(&self, source: &Source<'a>, rng: &mut Rng) -> Variant<'a> {
        let clauses = source.sample_clauses(rng.usize(EXCERPT_WORDS), rng);
        let kind = match rng.u8(..20) {
            0..4 => TextKind::Span,
            4..10 if clauses.len() > 1 => TextKind::ClauseSwap,
            4..13 => TextKind::JoinedClauses,
            13..17 if self.can_fill_masks => TextKind::MaskedWords,
            _ => TextKind::WordReplacement,
        };
        let mut variant = Variant { kind, words: Vec::new(), source_rows: Vec::new() };
        let range = match kind {
            TextKind::Span => sample_span(source.words.len(), MAX_SPAN_WORDS, rng),
            TextKind::JoinedClauses => self.sample_short_excerpt(source, rng),
            _ => join_ranges(clauses),
        };
        variant.append_words(source, range.clone());
        match kind {
            TextKind::ClauseSwap => {
                let clause = clauses[rng.usize(..clauses.len())].clone();
                let clause = self.strip_connective(source, clause);
                let donor = self.sample_training_text(rng);
                let replacement = join_ranges(donor.sample_clauses(0, rng));
                let replaced = clause.start - range.start..clause.end - range.start;
                variant.splice_words(replaced, donor, self.strip_connective(donor, replacement));
            }
            TextKind::JoinedClauses => {
                let connective = self.connectives.sample_word(rng).filter(|_| rng.u8(..3) > 0);
                variant.words.extend(connective.map(Some));
                let donor = self.sample_training_text(rng);
                variant.append_words(donor, self.sample_short_excerpt(donor, rng));
            }
            TextKind::MaskedWords | TextKind::WordReplacement => {
                for _ in 0..(range.len() / WORDS_PER_REPLACEMENT).max(1) {
                    let position = rng.usize(..range.len());
                    self.replace_word(&mut variant, position, rng);
                }
            }
            _ => {}
        }
        variant
    }

    /// Replaces a word by a mask if `variant` is of that kind. Otherwise the new word is usually one
    /// that follows the previous word in some text, and so fits the grammar.
    fn replace_word(&self, variant: &mut Variant<'a>, position: usize, rng: &mut Rng) {
        if variant.kind == TextKind::MaskedWords {
            variant.words[position] = None;
            return;
        }
        let choice = rng.u8(..4);
        if choice == 0 && !self.vocabulary.is_empty() {
            variant.words[position] = Some(sample_frequent_word(self.vocabulary, rng));
            return;
        }
        let previous_word = variant.words[..position].last().copied().flatten();
        let successor = (previous_word.filter(|_| choice > 0))
            .and_then(|word| self.successors.get(&hash_token(word)))
            .map(|occurrences| sample_consistently(occurrences, |occurrence| occurrence.key, rng))
            .map(|word| (&self.sources[word.source_index as usize], word.position as usize))
            .filter(|&(donor, index)| Some(donor.words[index]) != variant.words[position]);
        let (donor, index) = successor.unwrap_or_else(|| {
            let donor = self.sample_training_text(rng);
            (donor, rng.usize(..donor.words.len()))
        });
        variant.splice_words(position..position + 1, donor, index..index + 1);
    }

    fn sample_training_text(&self, rng: &mut Rng) -> &Source<'a> {
        sample_consistently(&self.sources[..self.training_count], |source| source.key, rng)
    }

    /// Returns the words of one half of a text of joined clauses.
    fn sample_short_excerpt(&self, source: &Source<'_>, rng: &mut Rng) -> Range<usize> {
        let clauses = source.sample_clauses(rng.usize(EXCERPT_WORDS) / 2, rng);
        self.strip_connective(source, join_ranges(clauses))
    }

    /// Returns `range` without its first word, if that is a connective and not its only word.
    fn strip_connective(&self, source: &Source<'_>, range: Range<usize>) -> Range<usize> {
        let has_connective =
            range.len() > 1 && self.connectives.contains(source.words[range.start]);
        range.start + usize::from(has_connective)..range.end
    }
}

fn index_successors(sources: &[Source<'_>]) -> FxHashMap<u32, Vec<Occurrence>> {
    let mut successors: FxHashMap<u32, Vec<Occurrence>> = FxHashMap::default();
    for (source, source_index) in sources.iter().zip(0..) {
        let mut rng = Rng::with_seed(source.key);
        for (previous_word, position) in source.words.iter().zip(1..source.words.len() as u32) {
            let occurrence = Occurrence { key: rng.u64(..), source_index, position };
            successors.entry(hash_token(previous_word)).or_default().push(occurrence);
        }
    }
    successors.values_mut().for_each(|words| words.sort_by_key(|occurrence| occurrence.key));
    successors
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    /// Returns texts in which every word but "but" ends with the index of its row.
    fn create_texts() -> Vec<String> {
        (0..50)
            .map(|row| format!("a{row} b{row} c{row}, but d{row} e{row}. f{row} g{row}"))
            .collect()
    }

    fn format_variants(texts: &[&str]) -> FxHashSet<String> {
        let generator = VariantGenerator::new(texts, &[], &[], false, 0);
        generator.generate_variants().map(|variant| format!("{:?}", variant.words)).collect()
    }

    #[test]
    fn every_kind_records_the_row_of_each_word() {
        let texts = create_texts();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let generator = VariantGenerator::new(&texts, &["but other words"], &[], true, 0);
        let mut kinds = FxHashSet::default();
        for variant in generator.generate_variants() {
            kinds.insert(variant.kind);
            assert_eq!(variant.words.contains(&None), variant.kind == TextKind::MaskedWords);
            for word in variant.words.iter().flatten() {
                if let Ok(row) = word.trim_matches(|c: char| !c.is_ascii_digit()).parse() {
                    assert!(variant.source_rows.contains(&row), "{:?}", variant.words);
                }
            }
        }
        assert_eq!(kinds.len(), 5);
    }

    #[test]
    fn subset_of_the_rows_generates_mostly_the_same_variants() {
        let texts = create_texts();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let subset_variants = format_variants(&texts[..40]);
        let shared_count = subset_variants.intersection(&format_variants(&texts)).count();
        assert!(shared_count * 10 > subset_variants.len() * 7, "{shared_count}");
    }
}
