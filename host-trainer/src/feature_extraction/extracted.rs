//! The unscaled features of a set of texts, from which every fit of an ensemble starts.

use std::sync::Arc;

use lexmote_core::features::Settings;
use lexmote_core::vector::{Normalization, TermSettings};
use rayon::prelude::*;

use super::counts::DocumentCounts;
use super::dense::{AccumulatorId, DenseFeature, RowAccumulators};
use super::params::TermParams;
use super::scaler::{DenseValues, FeatureScaler};
use super::sequences::TokenSequences;
use crate::lexicon::{HashedLexicon, Lexicon, LexiconKind};

/// The origin of a dense feature, which decides the members that read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DenseSource {
    /// A built-in counter, or the built-in function words.
    Style,
    /// A score of a supplied lexicon, other than a word vector's dimension.
    Score,
    /// One dimension of the mean word vector.
    WordVector,
    /// A column of the data.
    Precomputed,
}

/// The rows and lexicons to extract features from.
pub(crate) struct FeatureInput<'a, 't> {
    pub(crate) texts: Vec<&'t str>,
    /// One slice per text, with a value for each of `precomputed_names`.
    pub(crate) precomputed_features: Vec<&'a [f32]>,
    pub(crate) precomputed_names: &'a [String],
    pub(crate) score_lexicons: &'t [&'a Lexicon],
    /// The function words, if style features are read and the language has any.
    pub(crate) style_lexicon: Option<&'a Lexicon>,
}

/// Term counts, dense features and token sequences, for each row.
pub(crate) struct ExtractedFeatures<'a> {
    pub(crate) counts: DocumentCounts<'a>,
    /// Empty unless sequences were requested.
    pub(crate) token_sequences: TokenSequences,
    pub(crate) dense_features: Vec<DenseFeature>,
    /// The source of each of `dense_features`.
    pub(crate) dense_sources: Vec<DenseSource>,
    precomputed_features: Vec<&'a [f32]>,
    /// Each row's values of `dense_features`, with unpruned lexicons.
    dense_values: DenseValues,
}

impl<'a> ExtractedFeatures<'a> {
    /// Extracts the features of `input`, with token sequences if `needs_sequences`.
    pub(crate) fn new(
        input: FeatureInput<'a, '_>,
        settings: &Settings<'_>,
        terms: TermSettings,
        needs_sequences: bool,
    ) -> Self {
        let FeatureInput { texts, score_lexicons, .. } = &input;
        let lexicons = (score_lexicons.par_iter().copied().chain(input.style_lexicon))
            .map(|lexicon| HashedLexicon::new(lexicon, &settings.cleaning))
            .collect();
        let counts = DocumentCounts::new(texts, settings, terms, lexicons);
        let dense_features = DenseFeature::list_all(
            &counts.lexicons,
            input.precomputed_names,
            Normalization::CubeRoot,
        );
        let get_source = |feature: &DenseFeature| match feature.numerator {
            AccumulatorId::Counter(_) => DenseSource::Style,
            AccumulatorId::Precomputed(_) => DenseSource::Precomputed,
            AccumulatorId::Lexicon(index, accumulator) => match score_lexicons.get(index) {
                None => DenseSource::Style,
                // Accumulator 0 counts the matches.
                Some(lexicon) if lexicon.kind() == LexiconKind::Vectors && accumulator > 0 => {
                    DenseSource::WordVector
                }
                Some(_) => DenseSource::Score,
            },
        };
        let mut features = Self {
            counts,
            token_sequences: TokenSequences::new(
                if needs_sequences { texts } else { &[] },
                settings,
                terms,
            ),
            dense_sources: dense_features.iter().map(get_source).collect(),
            dense_features,
            precomputed_features: input.precomputed_features,
            dense_values: Arc::default(),
        };
        features.dense_values = features.compute_dense_values(|_, _| true);
        features
    }

    pub(crate) fn row_count(&self) -> usize {
        self.precomputed_features.len()
    }

    /// Fits the term weighting and the standardization of dense features to `rows`. `is_read` tells
    /// whether any member reads the dense features of a source.
    pub(crate) fn fit_scaler(
        &self,
        rows: &[u32],
        params: &TermParams,
        is_read: impl Fn(DenseSource) -> bool,
    ) -> FeatureScaler<'_> {
        let read_count = self.dense_sources.iter().filter(|&&source| is_read(source)).count();
        FeatureScaler::new(
            &self.counts,
            &self.dense_features,
            self.dense_values.clone(),
            read_count,
            rows,
            params,
        )
    }

    /// Returns each row's dense feature values with pruned lexicons. `lexicon_keys` has the indices
    /// of each lexicon's retained keys.
    pub(crate) fn compute_pruned_dense_values(&self, lexicon_keys: &[Vec<u32>]) -> DenseValues {
        let lexicons = self.counts.lexicons.iter();
        let mut masks: Vec<_> = lexicons.map(|lexicon| vec![false; lexicon.keys.len()]).collect();
        for (mask, key_indices) in masks.iter_mut().zip(lexicon_keys) {
            key_indices.iter().for_each(|&key_index| mask[key_index as usize] = true);
        }
        self.compute_dense_values(|lexicon, key_index| masks[lexicon][key_index as usize])
    }

    /// Counts only the lexicon keys for which `is_retained(lexicon_index, key_index)` is true.
    fn compute_dense_values(&self, is_retained: impl Fn(usize, u32) -> bool + Sync) -> DenseValues {
        let compute_row = |(row, precomputed): (usize, &&[f32])| {
            let accumulators =
                RowAccumulators::compute(&self.counts, row, precomputed, &is_retained);
            self.dense_features
                .iter()
                .map(|feature| accumulators.compute_feature(feature))
                .collect()
        };
        let rows = self.precomputed_features.par_iter().enumerate();
        Arc::new(rows.with_min_len(256).map(compute_row).collect())
    }
}
