//! Scores, quantizes and encodes a fitted kernel model.

use std::ops::Range;

use lexmote_core::heads::ensemble::Kernel;
use lexmote_core::model::format::tag;

use super::model::{KernelKind, KernelModel};
use crate::export::ensemble::EncodedHead;
use crate::linalg::SparseMatrix;
use crate::models::fitted_model::FittedModel;
use crate::quantize::{MAX_INT8, MAX_INT16, compute_scale, encode, round_to_byte};

impl FittedModel for KernelModel {
    fn class_count(&self) -> usize {
        self.biases.len()
    }

    fn compute_scores(
        &self,
        x: &SparseMatrix,
        rows: Range<usize>,
        buffer: &mut Vec<f32>,
        scores: &mut [f32],
    ) {
        let batch: Vec<_> = rows.map(|row| x.row(row)).collect();
        self.compute_batch_scores(&batch, buffer, scores);
    }

    fn encode(&self, _: usize) -> EncodedHead {
        let x = &self.points.matrix;
        // The largest 0.1% of coordinates are clipped, so that outliers do not coarsen the scale. An
        // RBF network is exempt, because the largest coordinates of its centres matter most.
        let mut magnitudes: Vec<f32> = (x.rows().flatten())
            .map(|(_, value)| value.abs())
            .filter(|&magnitude| magnitude > 0.0)
            .collect();
        magnitudes.sort_unstable_by(f32::total_cmp);
        if !matches!(self.kernel, KernelKind::RbfNetwork(_)) {
            magnitudes.truncate(magnitudes.len() - magnitudes.len() / 1000);
        }
        let point_scale = compute_scale(magnitudes, MAX_INT8).max(1e-9);
        let coefficient_scale = compute_scale(self.coefficients.iter().copied(), MAX_INT16);
        let mut points = Vec::new();
        let mut buffer = Vec::new();
        for row in 0..x.len() {
            let coordinates = x.densify_row(row, &mut buffer).iter();
            points.extend(coordinates.map(|value| round_to_byte(value / point_scale)));
        }
        let coefficients: Vec<u8> = self
            .coefficients
            .iter()
            .flat_map(|value| ((value / coefficient_scale).round() as i16).to_le_bytes())
            .collect();
        let (neighbor_count, log2_gamma) = match self.kernel {
            KernelKind::Rbf(gamma) | KernelKind::RbfNetwork(gamma) => {
                (0, gamma * point_scale * point_scale * std::f32::consts::LOG2_E)
            }
            KernelKind::NearestNeighbors(count) => (count as u8, 0.0),
        };
        EncodedHead {
            tag: tag::KERNEL,
            inputs: (0..x.column_count() as u32)
                .map(|column| vec![(column, point_scale.recip())])
                .collect(),
            caches_inputs: true,
            output_scale: coefficient_scale,
            biases: self.biases.clone(),
            bytes: encode(&Kernel {
                neighbor_count,
                decay: log2_gamma,
                points: &points,
                values: &coefficients,
            }),
            ..EncodedHead::default()
        }
    }
}
