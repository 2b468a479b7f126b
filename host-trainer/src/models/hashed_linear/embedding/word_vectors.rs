//! The pretrained vectors of a training run's words and labels.

use std::borrow::Cow;

use lexmote_core::features::{Extractor, Feature, FeatureKind, Settings};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::embeddings::{EmbeddingOptions, StaticEmbeddings, VocabularyWord};
use crate::error::Result;
use crate::feature_extraction::{Corpus, FeatureConfig};
use crate::linalg::{Matrix, add_multiple, dot_vectorized, normalize, run_vectorized};
use crate::preprocessing::take_leading_texts;
use crate::split::compute_text_key;
use crate::training_set::TrainingSet;

/// Bounds the memory of the vectors. Words that first occur after this many others have none.
const MAX_WORD_COUNT: usize = 200_000;
/// The amount of unlabelled text that is read, which suffices for word frequencies.
const MAX_UNLABELLED_BYTES: usize = 16 << 20;
/// Many tasks depend on sentiment, so its directions in the embedding space have a wider prior.
const POSITIVE_WORDS: &str =
    "good great excellent wonderful love happy best pleasant beautiful enjoy";
const NEGATIVE_WORDS: &str = "bad terrible awful horrible hate sad worst unpleasant ugly boring";

pub(in super::super) struct WordVectors<'a> {
    /// The row of `vectors` for each word's feature hash.
    index_by_hash: FxHashMap<u32, u32>,
    /// A row per word, whose norm is the square root of its pretrained norm.
    pub(super) vectors: Matrix,
    /// A unit vector for each output's label; zero if the label has no known word.
    pub(super) label_vectors: Matrix,
    /// The unit vectors from negative to positive words, and toward both.
    pub(super) sentiment_directions: [Vec<f32>; 2],
    /// The pretrained words that are likely in the language of the training texts.
    pub(super) vocabulary: Vec<VocabularyWord<'a>>,
    /// The feature hash of each of `vocabulary`; `None` if cleaning removes the word.
    pub(super) vocabulary_hashes: Vec<Option<u32>>,
    /// A sample of the distinct unlabelled texts that no labelled row has.
    pub(super) unlabelled_texts: Vec<Cow<'a, str>>,
}

impl<'a> WordVectors<'a> {
    /// Embeds the words of the pretrained vocabulary, of `texts` and of the unlabelled texts.
    /// `texts` has an entry for each row of `training_set`.
    ///
    /// # Errors
    /// A pretrained vector is not finite.
    pub(in super::super) fn new(
        options: &'a EmbeddingOptions,
        training_set: &TrainingSet<'_>,
        texts: &[&str],
        features: &FeatureConfig,
    ) -> Result<Self> {
        let model = &*options.model;
        let user_rows = (0..training_set.training_row_count())
            .filter(|&row| !training_set.is_background(row as u32));
        let mut vocabulary =
            model.select_words(&user_rows.map(|row| texts[row]).collect::<Vec<_>>());
        vocabulary.retain(|word| training_set.exclusions.apply(word.text) == word.text);
        let unlabelled_texts = sample_unlabelled_texts(options, training_set);

        let settings = Settings { negators: Default::default(), ..features.settings() };
        let mut collector = WordCollector::default();
        let vocabulary_hashes =
            vocabulary.iter().map(|word| collector.add_words(word.text, &settings)).collect();
        for text in texts.iter().copied().chain(unlabelled_texts.iter().map(AsRef::as_ref)) {
            collector.add_words(text, &settings);
        }
        let WordCollector { index_by_hash, spellings, .. } = collector;
        let labels = training_set.tasks.iter().flat_map(|task| &task.labels);
        let labels: Vec<String> = labels.map(|label| split_identifier(label)).collect();
        Ok(Self {
            index_by_hash,
            vectors: embed_texts(model, &spellings, compress_norm)?,
            label_vectors: embed_texts(model, &labels, normalize)?,
            sentiment_directions: compute_sentiment_directions(model)?,
            vocabulary,
            vocabulary_hashes,
            unlabelled_texts,
        })
    }

    /// Returns the row of [`Self::vectors`] for each feature of `corpus`. Only words have one; a
    /// negated word has none, since its meaning differs.
    pub(super) fn find_rows(&self, corpus: &Corpus) -> Vec<Option<u32>> {
        let find_row = |(hash, kind): (&u32, &FeatureKind)| {
            self.index_by_hash.get(hash).copied().filter(|_| *kind == FeatureKind::Token)
        };
        corpus.hashes.iter().zip(&corpus.kinds).map(find_row).collect()
    }

    /// Returns the vectors of the first `row_count` rows of `corpus`: their words' vectors, summed
    /// and normalised as a device does with weights.
    pub(super) fn embed_rows(&self, corpus: &Corpus, row_count: usize) -> Matrix {
        let vector_rows = self.find_rows(corpus);
        let mut sums = Matrix::zeros(row_count, self.vectors.stride());
        run_vectorized(
            #[inline(always)]
            || {
                for row in 0..row_count {
                    for word in corpus.rows[row].iter().filter_map(|&f| vector_rows[f as usize]) {
                        add_multiple(
                            &mut sums[row],
                            corpus.values[row],
                            &self.vectors[word as usize],
                        );
                    }
                }
            },
        );
        sums
    }
}

/// Collects the first spelling of each distinct word feature.
#[derive(Default)]
struct WordCollector<'t> {
    extractor: Extractor,
    index_by_hash: FxHashMap<u32, u32>,
    spellings: Vec<&'t str>,
}

impl<'t> WordCollector<'t> {
    /// Adds the words of `text`, and returns the feature hash of the last.
    fn add_words(&mut self, text: &'t str, settings: &Settings<'_>) -> Option<u32> {
        let mut last_hash = None;
        let mut add_word = |Feature { hash, kind, span }: Feature| {
            if kind == FeatureKind::Token && self.spellings.len() < MAX_WORD_COUNT {
                last_hash = Some(hash);
                self.index_by_hash.entry(hash).or_insert_with(|| {
                    let span = span.start as usize..span.end as usize;
                    self.spellings.push(text.get(span).unwrap_or_default());
                    self.spellings.len() as u32 - 1
                });
            }
            true
        };
        self.extractor.feed(settings, text.as_bytes(), &mut add_word);
        self.extractor.finish(settings, &mut add_word);
        last_hash
    }
}

/// Returns distinct unlabelled texts in hash order, so that a prefix is a uniform sample. Copies of
/// labelled rows are omitted, since they would reveal the words of validation rows.
fn sample_unlabelled_texts<'a>(
    options: &'a EmbeddingOptions,
    training_set: &TrainingSet<'_>,
) -> Vec<Cow<'a, str>> {
    if options.unlabelled_texts.is_empty() {
        return Vec::new();
    }
    let mut seen_keys: FxHashSet<u64> =
        training_set.texts.iter().map(|text| compute_text_key(text)).collect();
    let mut keyed_texts: Vec<(u64, &str)> =
        options.unlabelled_texts.iter().map(|text| (compute_text_key(text), &**text)).collect();
    keyed_texts.sort_unstable();
    let texts: Vec<&str> = keyed_texts
        .into_iter()
        .filter_map(|(key, text)| seen_keys.insert(key).then_some(text))
        .collect();
    take_leading_texts(&texts, MAX_UNLABELLED_BYTES)
        .map(|text| training_set.exclusions.apply(text))
        .collect()
}

/// Returns the summed vectors of each of `texts`, after `rescale`.
fn embed_texts(
    model: &StaticEmbeddings,
    texts: &[impl AsRef<str> + Sync],
    rescale: fn(&mut [f32]),
) -> Result<Matrix> {
    let mut vectors = Matrix::zeros(texts.len(), model.dimension());
    let stride = vectors.stride();
    let results =
        vectors.as_mut_slice().par_chunks_mut(stride).zip(texts).map(|(vector, text)| {
            model.add_vectors(text.as_ref(), vector).map(|()| rescale(vector))
        });
    results.find_first(Result::is_err).unwrap_or(Ok(()))?;
    Ok(vectors)
}

/// Replaces the norm of `vector` with its square root. Pretrained norms suit similarity search,
/// where function words matter less than in classification.
fn compress_norm(vector: &mut [f32]) {
    let factor = dot_vectorized(vector, vector).max(f32::MIN_POSITIVE).sqrt().sqrt().recip();
    vector.iter_mut().for_each(|value| *value *= factor);
}

fn compute_sentiment_directions(model: &StaticEmbeddings) -> Result<[Vec<f32>; 2]> {
    let poles = embed_texts(model, &[POSITIVE_WORDS, NEGATIVE_WORDS], normalize)?;
    Ok([-1.0, 1.0].map(|sign| {
        let mut direction = poles[0].to_vec();
        add_multiple(&mut direction, sign, &poles[1]);
        normalize(&mut direction);
        direction
    }))
}

/// Returns the words of a label such as `book_flight` or `PlayMusic`, separated by spaces.
fn split_identifier(label: &str) -> String {
    let mut words = String::new();
    for character in label.chars() {
        if character.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        let is_separator = character.is_ascii_punctuation() && character != '\'';
        words.push(if is_separator { ' ' } else { character });
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_at_punctuation_and_case_changes() {
        let labels = ["book_flight", "PlayMusic", "FAQ/opening-hours", "can't pay"];
        let expected = ["book flight", "Play Music", "FAQ opening hours", "can't pay"];
        assert_eq!(labels.map(split_identifier), expected);
    }
}
