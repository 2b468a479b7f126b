//! Each row's features as indices, for the default model.

use lexmote_core::features::{
    Extractor, Feature, FeatureKind, FeatureSink, PerfectHash, Settings, TextStats,
};
use rustc_hash::FxHashMap;

use crate::ragged::RaggedArray;

/// The indexed features of a set of texts. It may include held-out rows without leakage, since
/// every statistic is computed over an explicit list of rows.
#[derive(Default)]
pub(crate) struct Corpus {
    /// Each row's unigrams and bigrams. Character n-grams are stored once, under their word.
    pub(crate) rows: RaggedArray<u32>,
    /// The value of every feature of each row: the row's inverse norm.
    pub(crate) values: Vec<f32>,
    /// Each feature's hash.
    pub(crate) hashes: Vec<u32>,
    /// Each feature's kind.
    pub(crate) kinds: Vec<FeatureKind>,
    /// The indices of each feature's character n-grams.
    pub(crate) char_ngrams: RaggedArray<u32>,
}

impl Corpus {
    /// Extracts the features of `texts`, and indexes them in order of first occurrence.
    pub(crate) fn new(texts: &[&str], settings: &Settings<'_>) -> Self {
        Self::with_extra_words(texts, [], settings)
    }

    /// Runs [`Self::new`], and also indexes `words` and their character n-grams, in no row.
    pub(crate) fn with_extra_words<'w>(
        texts: &[&str],
        words: impl IntoIterator<Item = &'w str>,
        settings: &Settings<'_>,
    ) -> Self {
        let mut builder = VocabularyBuilder::default();
        let mut extractor = Extractor::new();
        let mut rows = RaggedArray::default();
        let mut values = Vec::with_capacity(texts.len());
        for text in texts {
            extractor.feed(settings, text.as_bytes(), &mut builder);
            let stats = extractor.finish(settings, &mut builder);
            rows.push(builder.row.drain(..));
            values.push(get_feature_value(stats, settings));
        }
        let mut add_feature =
            |feature: Feature| feature.kind == FeatureKind::Bigram || builder.on_feature(feature);
        for word in words {
            extractor.feed(settings, word.as_bytes(), &mut add_feature);
            extractor.finish(settings, &mut add_feature);
        }
        let VocabularyBuilder { hashes, kinds, word_ngram_pairs, .. } = builder;
        // Words are indexed in order of first occurrence, so the pairs are sorted by word.
        let mut remaining = word_ngram_pairs.as_slice();
        let char_ngrams = (0..hashes.len() as u32)
            .map(|feature| {
                let pair_count = remaining.iter().take_while(|pair| pair.0 == feature).count();
                let (pairs, rest) = remaining.split_at(pair_count);
                remaining = rest;
                pairs.iter().map(|&(_, ngram)| ngram)
            })
            .collect();
        Self { rows, values, hashes, kinds, char_ngrams }
    }

    /// Builds a corpus whose feature indices are the slots that a device would match in `index`.
    /// Only `rows` and `values` are filled.
    pub(crate) fn from_slots<'t>(
        texts: impl Iterator<Item = &'t str>,
        settings: &Settings<'_>,
        index: PerfectHash<'_>,
    ) -> Self {
        let mut corpus = Self::default();
        let mut extractor = Extractor::new();
        let mut slots = Vec::new();
        for text in texts {
            let mut match_count = 0;
            let mut look_up = |feature: Feature| {
                // Branchless, because matches are unpredictable.
                let (slot, is_known) = index.probe(feature.hash);
                slots.resize(slots.len().max(match_count + 1), 0);
                slots[match_count] = slot as u32;
                match_count += usize::from(is_known);
                is_known
            };
            extractor.feed(settings, text.as_bytes(), &mut look_up);
            corpus
                .values
                .push(get_feature_value(extractor.finish(settings, &mut look_up), settings));
            corpus.rows.push(slots[..match_count].iter().copied());
        }
        corpus
    }

    pub(crate) fn feature_count(&self) -> usize {
        self.hashes.len()
    }

    /// Iterates over `feature` and then its character n-grams.
    pub(crate) fn expand_feature(&self, feature: usize) -> impl Iterator<Item = u32> {
        std::iter::once(feature as u32).chain(self.char_ngrams[feature].iter().copied())
    }
}

fn get_feature_value(stats: TextStats, settings: &Settings<'_>) -> f32 {
    16.0 / stats.get_norm(settings.revision) as f32
}

/// Assigns an index to each feature. A word is reported as known from its second occurrence on, so
/// the extractor emits its character n-grams only once.
#[derive(Default)]
struct VocabularyBuilder {
    index_by_hash: FxHashMap<u32, u32>,
    hashes: Vec<u32>,
    kinds: Vec<FeatureKind>,
    /// The index of a word, and the index of one of its character n-grams.
    word_ngram_pairs: Vec<(u32, u32)>,
    /// The features of the current row.
    row: Vec<u32>,
}

impl FeatureSink for VocabularyBuilder {
    #[inline]
    fn on_feature(&mut self, feature: Feature) -> bool {
        let next_index = self.hashes.len() as u32;
        let index = *self.index_by_hash.entry(feature.hash).or_insert(next_index);
        if index == next_index {
            self.hashes.push(feature.hash);
            self.kinds.push(feature.kind);
        }
        match (feature.kind, self.row.last()) {
            (FeatureKind::CharNgram, Some(&word)) => self.word_ngram_pairs.push((word, index)),
            _ => self.row.push(index),
        }
        index != next_index
    }
}
