//! Fits the unpruned model with embeddings, and folds them into the words' weights.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::super::Problem;
use super::WordVectors;
use super::block::EmbeddingPrior;
use super::frequencies::estimate_sensitivities;
use crate::feature_extraction::{Corpus, FeatureConfig};
use crate::linalg::{AffineMap, Matrix};

/// The embeddings of one corpus, with their tuned prior variance.
pub(in super::super) struct EmbeddingFitter<'a> {
    words: WordVectors<'a>,
    /// The prior variance of the text vectors' logits, relative to the sparse features'.
    variance: f32,
    /// A row for each labelled row of the corpus.
    text_vectors: Matrix,
    unlabelled_rows: Range<u32>,
    /// The row of the word vectors for each feature of the corpus.
    vector_rows: Vec<Option<u32>>,
    /// The feature and the relative frequency of each pretrained word.
    vocabulary: Vec<(u32, f32)>,
}

impl<'a> EmbeddingFitter<'a> {
    /// Returns a fitter and its corpus. The corpus has the rows of `texts`, then the unlabelled
    /// texts, and also the features of the pretrained words.
    pub(in super::super) fn new(
        words: WordVectors<'a>,
        variance: f32,
        texts: &[&str],
        features: &FeatureConfig,
    ) -> (Self, Corpus) {
        let unlabelled_texts = words.unlabelled_texts.iter().map(AsRef::as_ref);
        let all_texts: Vec<&str> = texts.iter().copied().chain(unlabelled_texts).collect();
        let extra_words = words.vocabulary.iter().map(|word| word.text);
        let corpus = Corpus::with_extra_words(&all_texts, extra_words, &features.settings());
        let feature_by_hash: FxHashMap<u32, u32> = corpus.hashes.iter().copied().zip(0..).collect();
        let vocabulary = (words.vocabulary_hashes.iter().zip(&words.vocabulary))
            .filter_map(|(&hash, word)| Some((*feature_by_hash.get(&hash?)?, word.frequency)))
            .collect();
        let fitter = Self {
            variance,
            text_vectors: words.embed_rows(&corpus, texts.len()),
            unlabelled_rows: texts.len() as u32..all_texts.len() as u32,
            vector_rows: words.find_rows(&corpus),
            vocabulary,
            words,
        };
        (fitter, corpus)
    }

    /// Solves `problem` with the embeddings, and extends it with every word that may occur in future
    /// texts. Returns its weights, which include the embeddings', and each corpus feature's
    /// sensitivity.
    pub(in super::super) fn fit_and_fold(
        &self,
        problem: &mut Problem<'_>,
        inverse_regularization: f32,
        seed: u64,
    ) -> (AffineMap, Vec<f32>) {
        let prior = EmbeddingPrior::new(problem, &self.text_vectors, &self.words);
        let (mut weights, coefficients) =
            prior.fit(problem, self.variance, inverse_regularization, seed);
        let sensitivities =
            estimate_sensitivities(problem, self.unlabelled_rows.clone(), &self.vocabulary);
        // A word that only validation rows have has no sensitivity, and so gets no weights.
        problem.append_features(|feature| {
            self.vector_rows[feature].is_some() && sensitivities[feature] > 0.0
        });
        weights.coefficients.resize_rows(problem.features.len());
        for (index, &feature) in problem.features.iter().enumerate() {
            if let Some(row) = self.vector_rows[feature as usize] {
                let vector = &self.words.vectors[row as usize];
                coefficients.add_dot_products(vector, &mut weights.coefficients[index]);
            }
        }
        (weights, sensitivities)
    }
}
