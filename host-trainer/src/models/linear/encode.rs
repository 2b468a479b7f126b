//! Scores and encodes a fitted linear model.

use std::ops::Range;

use lexmote_core::model::format::tag;

use crate::export::ensemble::EncodedHead;
use crate::linalg::{AffineMap, SparseMatrix};
use crate::models::fitted_model::FittedModel;

impl FittedModel for AffineMap {
    fn class_count(&self) -> usize {
        self.output_count()
    }

    fn compute_scores(
        &self,
        x: &SparseMatrix,
        rows: Range<usize>,
        _: &mut Vec<f32>,
        scores: &mut [f32],
    ) {
        for (row, row_scores) in rows.zip(scores.chunks_mut(self.output_count())) {
            self.transform_row(x.row(row), row_scores);
        }
    }

    /// Makes one input per class after the first: its margin over the first class.
    fn encode(&self, _: usize) -> EncodedHead {
        let compute_margin_weights =
            |class: usize| (0..).zip(self.weight_rows().map(|row| row[class] - row[0])).collect();
        EncodedHead {
            tag: tag::DIRECT,
            inputs: (1..self.output_count()).map(compute_margin_weights).collect(),
            output_scale: 1.0,
            biases: self.biases.clone(),
            ..EncodedHead::default()
        }
    }

    fn as_affine_map(&self) -> Option<&AffineMap> {
        Some(self)
    }
}
