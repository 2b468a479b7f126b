//! The interface of a fitted model.

use std::ops::Range;

use rayon::prelude::*;

use crate::export::ensemble::EncodedHead;
use crate::feature_extraction::SequenceVocabulary;
use crate::linalg::{AffineMap, SparseMatrix, argmax};

/// The number of rows that [`FittedModel::compute_scores`] receives at a time.
pub(super) const BATCH_SIZE: usize = 16;

/// A fitted classifier for one task.
pub trait FittedModel: Send + Sync {
    /// Returns the number of scores per row.
    fn class_count(&self) -> usize;

    /// Writes the class scores of `rows` of `x` to `scores`, in row-major order. `buffer` is scratch
    /// space.
    fn compute_scores(
        &self,
        x: &SparseMatrix,
        rows: Range<usize>,
        buffer: &mut Vec<f32>,
        scores: &mut [f32],
    );

    /// Quantizes and encodes the model. Any state that it keeps between tokens starts at
    /// `state_offset` in a device's scratch.
    fn encode(&self, state_offset: usize) -> EncodedHead;

    /// Returns the weights and biases, if the model is linear.
    fn as_affine_map(&self) -> Option<&AffineMap> {
        None
    }

    /// Returns the input vocabulary, if the model reads sequences.
    fn vocabulary(&self) -> Option<&SequenceVocabulary> {
        None
    }

    /// Returns the class scores of each row of `x`, in row-major order.
    fn decision_function(&self, x: &SparseMatrix) -> Vec<f32> {
        let class_count = self.class_count();
        let mut scores = vec![0.0; x.len() * class_count];
        let batches = scores.par_chunks_mut(class_count * BATCH_SIZE).enumerate().with_min_len(8);
        batches.for_each_init(Vec::new, |buffer, (batch_index, batch_scores)| {
            let first_row = batch_index * BATCH_SIZE;
            let rows = first_row..first_row + batch_scores.len() / class_count;
            self.compute_scores(x, rows, buffer, batch_scores);
        });
        scores
    }

    /// Returns the highest-scoring class of each row of `x`.
    fn predict(&self, x: &SparseMatrix) -> Vec<u8> {
        let scores = self.decision_function(x);
        scores.chunks(self.class_count()).map(|row| argmax(row.iter().copied()) as u8).collect()
    }
}
