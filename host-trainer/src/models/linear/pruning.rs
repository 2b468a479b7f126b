//! A linear model with all its features, and its pruning.
//!
//! Features that were selected by weight would overfit if refitted to the same labels. The pruned
//! model therefore keeps their weights, and adds a ridge regression on the residuals from the
//! unpruned model's outputs.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::feature_extraction::Column;
use crate::linalg::{AffineMap, Ridge, SparseMatrix, add_scaled, sparse_dot};

pub(crate) struct UnprunedModel {
    index_by_column: FxHashMap<Column, usize>,
    affine: AffineMap,
    /// The outputs for the training rows, in row-major order.
    training_outputs: Vec<f32>,
}

impl UnprunedModel {
    /// Wraps `affine`, which was fitted to `x`, whose features are `columns`.
    pub(crate) fn new(affine: AffineMap, columns: &[Column], x: &SparseMatrix) -> Self {
        let mut training_outputs = vec![0.0; x.len() * affine.output_count()];
        training_outputs
            .chunks_mut(affine.output_count())
            .zip(x.rows())
            .for_each(|(outputs, row)| affine.transform_row(row, outputs));
        let index_by_column = columns.iter().copied().zip(0..).collect();
        Self { index_by_column, affine, training_outputs }
    }

    /// Returns a model of only `columns`. `x` must have the training rows, with those columns.
    pub(crate) fn prune(&self, columns: &[Column], x: &SparseMatrix) -> AffineMap {
        let class_count = self.affine.output_count();
        let ridge = Ridge::new(x);
        let fit_class = |class: usize| {
            let mut weights: Vec<f32> = columns
                .iter()
                .map(|column| self.affine.coefficients[self.index_by_column[column]][class])
                .collect();
            // Returns the centred residuals and their mean.
            let compute_residuals = |weights: &[f32]| {
                let targets = self.training_outputs.iter().skip(class).step_by(class_count);
                let residuals: Vec<f32> = (x.rows().zip(targets))
                    .map(|(row, target)| target - sparse_dot(row, weights))
                    .collect();
                let sum: f64 = residuals.iter().map(|&residual| f64::from(residual)).sum();
                let mean = (sum / residuals.len() as f64) as f32;
                (residuals.into_iter().map(|residual| residual - mean).collect::<Vec<_>>(), mean)
            };
            let correction = ridge.solve(&compute_residuals(&weights).0);
            add_scaled(&mut weights, &correction, 1.0);
            let (_, bias) = compute_residuals(&weights);
            (class, weights, bias)
        };
        let outputs: Vec<_> = (0..class_count).into_par_iter().map(fit_class).collect();
        AffineMap::from_outputs(columns.len(), class_count, outputs)
    }
}
