//! Scales a network's inputs, so that one learning rate suits any features.

use crate::feature_extraction::SequenceVocabulary;
use crate::linalg::{SparseEntry, SparseMatrix, dot};
use crate::quantize::{MAX_INT8, compute_scale};
use crate::training_data::TrainingData;

/// The mean squared norm of a scaled input.
pub(super) const TARGET_SQUARED_NORM: f32 = 4.0;

/// Returns `data` scaled to [`TARGET_SQUARED_NORM`], and the factor that was applied.
pub(super) fn scale_features(data: &TrainingData) -> (TrainingData, f32) {
    let sum_of_squares = data.x.sum_columns(|value| value * value).iter().sum();
    let factor = compute_input_scale(sum_of_squares, data.x.len() as f32);
    let scale_entry = |&(column, value): &SparseEntry| (column, value * factor);
    let rows = data.x.rows().map(|row| row.iter().map(scale_entry));
    let x = SparseMatrix::new(data.x.column_count(), rows);
    (data.with_features(x), factor)
}

/// Quantizes any fixed embeddings of `vocabulary` as export will, so that training sees the device's
/// inputs, and scales them to [`TARGET_SQUARED_NORM`] over `sequences`.
pub(super) fn quantize_and_scale_embeddings(
    vocabulary: &mut SequenceVocabulary,
    sequences: &SparseMatrix,
) {
    let Some((dimension, embeddings)) = &mut vocabulary.fixed_embeddings else { return };
    let frequencies = sequences.sum_columns(|_| 1.0);
    let squared_norms = (embeddings.chunks(*dimension).zip(&frequencies))
        .map(|(embedding, frequency)| frequency * dot(embedding, embedding));
    let input_scale = compute_input_scale(squared_norms.sum(), frequencies.iter().sum());
    let scales = compute_embedding_scales(embeddings.chunks(*dimension), *dimension);
    for (value, scale) in embeddings.iter_mut().zip(scales.iter().cycle()) {
        *value = (*value / scale).round() * scale * input_scale;
    }
}

/// Returns the 8-bit quantization scale of each of the `dimension` columns of `embeddings`.
pub(super) fn compute_embedding_scales<'r>(
    embeddings: impl Iterator<Item = &'r [f32]> + Clone,
    dimension: usize,
) -> Vec<f32> {
    let list_values = |column: usize| embeddings.clone().map(move |embedding| embedding[column]);
    (0..dimension).map(|column| compute_scale(list_values(column), MAX_INT8)).collect()
}

/// Returns the factor that scales `row_count` rows, whose squared norms total `sum_of_squares`, to
/// [`TARGET_SQUARED_NORM`].
fn compute_input_scale(sum_of_squares: f32, row_count: f32) -> f32 {
    (TARGET_SQUARED_NORM * row_count.max(1.0) / sum_of_squares.max(1e-12)).sqrt()
}
