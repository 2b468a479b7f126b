//! Builds the vocabulary and the fixed embeddings of a recurrent member.

use rustc_hash::FxHashMap;

use super::selection::FeatureSelection;
use crate::feature_extraction::{
    AccumulatorId, ExtractedFeatures, FeatureScaler, SequenceVocabulary,
};
use crate::linalg::AffineMap;

/// Returns the terms of `selection`. A term's embedding is its contribution to `reduction`, or is
/// trainable if there is no reduction.
pub(super) fn build_from_terms(
    scaler: &FeatureScaler<'_>,
    selection: &FeatureSelection<'_>,
    reduction: Option<&AffineMap>,
) -> SequenceVocabulary {
    let terms =
        scaler.unscale_weights(selection.columns.iter().map(|&column| (column, 1.0)), 0.0).terms;
    let fixed_embeddings = reduction.map(|reduction| {
        let values = (reduction.weight_rows().zip(&terms))
            .flat_map(|(row, &(_, scale))| row.iter().map(move |weight| weight * scale));
        (reduction.output_count(), values.collect())
    });
    SequenceVocabulary {
        hashes: terms.iter().map(|&(hash, _)| hash).collect(),
        has_token_hashes: false,
        fixed_embeddings,
    }
}

/// Returns the words that have pretrained vectors, with the dimensions in `selection` as embeddings.
/// `lexicon_keys` has the indices of each lexicon's retained keys, or is empty to retain all.
pub(super) fn build_from_word_vectors(
    features: &ExtractedFeatures<'_>,
    selection: &FeatureSelection<'_>,
    lexicon_keys: &[Vec<u32>],
) -> SequenceVocabulary {
    let mut hashes = Vec::new();
    let mut embeddings = Vec::new();
    let mut row_by_hash = FxHashMap::default();
    let embedding_size = selection.columns.len();
    let dimension_by_accumulator: FxHashMap<AccumulatorId, usize> = (selection.dense_features())
        .map(|index| features.dense_features[index].numerator)
        .zip(0..)
        .collect();
    for (lexicon_index, lexicon) in features.counts.lexicons.iter().enumerate() {
        let list_all_keys = || (0..lexicon.keys.len() as u32).collect();
        for key_index in lexicon_keys.get(lexicon_index).cloned().unwrap_or_else(list_all_keys) {
            let hash = lexicon.keys[key_index as usize].0;
            for &(accumulator, value) in lexicon.get_contributions(key_index) {
                let accumulator = AccumulatorId::Lexicon(lexicon_index, accumulator);
                let Some(dimension) = dimension_by_accumulator.get(&accumulator) else { continue };
                let row = *row_by_hash.entry(hash).or_insert_with(|| {
                    hashes.push(hash);
                    hashes.len() - 1
                });
                embeddings.resize(hashes.len() * embedding_size, 0.0);
                embeddings[row * embedding_size + dimension] = value;
            }
        }
    }
    SequenceVocabulary {
        hashes,
        has_token_hashes: true,
        fixed_embeddings: Some((embedding_size, embeddings)),
    }
}
