//! Texts as sequences of word indices.

use std::array::from_fn;

use lexmote_core::features::{Settings, TextStats};
use lexmote_core::heads::{Recurrent, TokenKeys};
use lexmote_core::text::{Revision, Token};
use rustc_hash::FxHashMap;

use crate::ragged::RaggedArray;

/// Training reads this many tokens of a text, which bounds the tape.
const MAX_TOKEN_COUNT: usize = 2048;

/// The keys of a word, by level.
pub(super) type WordKeys = [Option<u32>; TokenKeys::COUNT];

/// The tokens of a set of texts. A *word* is any distinct token. The corpus may include held-out rows
/// without leakage, since every statistic is computed over an explicit list of rows.
#[derive(Default)]
pub(super) struct TokenCorpus {
    /// The word index of each token of each row.
    pub(super) sequences: RaggedArray<u32>,
    /// The factor on each row's pooled sums.
    pub(super) norm_factors: Vec<f32>,
    /// The keys of each word.
    pub(super) keys: Vec<WordKeys>,
}

impl TokenCorpus {
    /// Tokenizes `texts`, and indexes their words in order of first occurrence.
    pub(super) fn new(texts: &[&str], settings: &Settings<'_>) -> Self {
        let mut corpus = Self::default();
        let mut index_by_hash = FxHashMap::default();
        let mut sequence = Vec::new();
        for text in texts {
            let mut stats = TextStats::INITIAL;
            let mut add_token = |token: Token<'_>| {
                if sequence.len() == MAX_TOKEN_COUNT {
                    return;
                }
                let keys = TokenKeys::new(&token);
                stats.add_token(true, keys.letter_count, 0);
                sequence.push(*index_by_hash.entry(token.hash).or_insert_with(|| {
                    corpus.keys.push(from_fn(|level| keys.get_key(level)));
                    corpus.keys.len() as u32 - 1
                }));
            };
            settings.cleaning.tokenize_with_revision(
                settings.revision,
                text.as_bytes(),
                &mut add_token,
            );
            corpus.sequences.push(sequence.drain(..));
            let norm = stats.get_norm(Revision::Second);
            corpus.norm_factors.push(Recurrent::NORM_NUMERATOR as f32 / norm as f32);
        }
        corpus
    }

    /// Returns each word's number of occurrences in `rows`, weighted by `sample_weights`.
    pub(super) fn count_words(&self, rows: &[u32], sample_weights: &[f32]) -> Vec<f32> {
        let mut frequencies = vec![0.0; self.keys.len()];
        for row in rows.iter().map(|&row| row as usize) {
            let weight = sample_weights.get(row).copied().unwrap_or(1.0);
            self.sequences[row].iter().for_each(|&word| frequencies[word as usize] += weight);
        }
        frequencies
    }
}
