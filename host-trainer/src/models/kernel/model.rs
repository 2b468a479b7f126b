//! A fitted kernel model: stored points, and their coefficients.

use super::points::PointSet;
use crate::linalg::{SparseEntry, add_scaled};
use crate::training_data::TrainingData;

/// Larger training sets are subsampled, because fitting time is quadratic in the row count.
pub(super) const MAX_SAMPLE_ROWS: usize = 20_000;
/// An upper bound on the encoded size of the kernel's parameters and the length prefixes.
const HEADER_BYTES: usize = 16;

/// The similarity function between a row and a stored point.
pub(crate) enum KernelKind {
    /// `exp(-gamma × squared distance)` with the given `gamma`.
    Rbf(f32),
    /// An RBF kernel with the given `gamma`, whose points are the learned centres of an RBF
    /// network.
    RbfNetwork(f32),
    /// 1 for the given number of nearest points, and 0 for the others.
    NearestNeighbors(usize),
}

/// A model whose scores are `biases` plus the kernel-weighted sum of its points' `coefficients`.
pub(crate) struct KernelModel {
    pub(crate) points: PointSet,
    pub(crate) kernel: KernelKind,
    /// A row-major matrix with one row per point and one column per class.
    pub(crate) coefficients: Vec<f32>,
    pub(crate) biases: Vec<f32>,
}

impl KernelModel {
    /// Writes the class scores of `rows` to `scores` in row-major order. `buffer` is scratch space.
    pub(super) fn compute_batch_scores(
        &self,
        rows: &[&[SparseEntry]],
        buffer: &mut Vec<f32>,
        scores: &mut [f32],
    ) {
        let class_count = self.biases.len();
        scores.chunks_mut(class_count).for_each(|scores| scores.copy_from_slice(&self.biases));
        let row_scores = scores.chunks_mut(class_count);
        match self.kernel {
            KernelKind::Rbf(gamma) | KernelKind::RbfNetwork(gamma) => {
                let kernel_rows = self.points.compute_rbf_kernel(rows, gamma, buffer);
                for (scores, kernel_row) in row_scores.zip(kernel_rows) {
                    for (coefficients, &kernel) in
                        self.coefficients.chunks(class_count).zip(kernel_row)
                    {
                        add_scaled(scores, coefficients, kernel);
                    }
                }
            }
            KernelKind::NearestNeighbors(neighbor_count) => {
                let neighbors_by_row = self.points.find_neighbors(rows, neighbor_count, buffer);
                for (scores, neighbors) in row_scores.zip(neighbors_by_row) {
                    for point in neighbors {
                        add_scaled(scores, &self.coefficients[point * class_count..], 1.0);
                    }
                }
            }
        }
    }
}

/// Returns how many points fit in `byte_budget`, at one byte per feature and two per class.
pub(super) fn compute_max_point_count(byte_budget: Option<usize>, data: &TrainingData) -> usize {
    let point_bytes = byte_budget.unwrap_or(usize::MAX).saturating_sub(HEADER_BYTES);
    (point_bytes / (data.x.column_count() + 2 * data.class_count)).max(1)
}
