//! Each row's tokens and terms in text order, for recurrent networks.

use lexmote_core::features::Settings;
use lexmote_core::vector::{
    Counter, DenseExtractor, LookupContext, TermKind, TermSettings, TermSink,
};
use rustc_hash::FxHashMap;

use crate::linalg::SparseMatrix;
use crate::ragged::RaggedArray;

/// The terms or tokens that the column indices of a sequence refer to.
pub struct SequenceVocabulary {
    /// The hash of each term or token.
    pub(crate) hashes: Vec<u32>,
    /// Whether the hashes identify cleaned tokens instead of terms.
    pub(crate) has_token_hashes: bool,
    /// The dimension and row-major matrix of fixed embeddings, or `None` to learn embeddings.
    pub(crate) fixed_embeddings: Option<(usize, Vec<f32>)>,
}

impl SequenceVocabulary {
    /// Returns a vocabulary that uses each column index of `x` as its hash.
    pub(crate) fn from_columns(x: &SparseMatrix) -> Self {
        Self {
            hashes: (0..x.column_count() as u32).collect(),
            has_token_hashes: false,
            fixed_embeddings: None,
        }
    }
}

/// Each row's token hashes and term hashes, in text order.
#[derive(Default)]
pub(crate) struct TokenSequences {
    tokens: RaggedArray<u32>,
    terms: RaggedArray<u32>,
}

/// Collects the hashes of the current row.
#[derive(Default)]
struct HashCollector {
    tokens: Vec<u32>,
    terms: Vec<u32>,
}

impl TokenSequences {
    /// Extracts the tokens of `texts`, and their terms of the kinds in `terms`.
    pub(crate) fn new(texts: &[&str], settings: &Settings<'_>, terms: TermSettings) -> Self {
        let mut sequences = Self::default();
        let mut collector = HashCollector::default();
        let mut extractor = DenseExtractor::new();
        for text in texts {
            extractor.feed(settings, terms, text.as_bytes(), &mut collector);
            extractor.finish(settings, terms, &mut collector);
            sequences.tokens.push(collector.tokens.drain(..));
            sequences.terms.push(collector.terms.drain(..));
        }
        sequences
    }

    /// Encodes `rows` as sequences of `vocabulary` indices. Out-of-vocabulary hashes are skipped.
    pub(crate) fn encode_rows(
        &self,
        vocabulary: &SequenceVocabulary,
        rows: &[u32],
    ) -> SparseMatrix {
        let index_by_hash: FxHashMap<u32, u32> =
            vocabulary.hashes.iter().copied().zip(0..).collect();
        let hashes = if vocabulary.has_token_hashes { &self.tokens } else { &self.terms };
        let encode_step = |hash| Some((*index_by_hash.get(hash)?, 1.0));
        let sequences = rows.iter().map(|&row| hashes[row as usize].iter().filter_map(encode_step));
        SparseMatrix::new(vocabulary.hashes.len(), sequences)
    }
}

impl TermSink for HashCollector {
    fn increment(&mut self, _: Counter, _: usize) {}

    fn on_token(&mut self, entries: &LookupContext<'_>) -> bool {
        self.tokens.push(entries.token.hash);
        true
    }

    fn on_term(&mut self, hash: u32, _: TermKind) {
        self.terms.push(hash);
    }
}
