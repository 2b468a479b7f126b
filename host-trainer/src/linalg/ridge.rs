//! Ridge regression on a sparse matrix, reusable for many target vectors.

use super::{SparseEntry, SparseMatrix, add_scaled, dot, sparse_dot};

const MAX_ITERATIONS: usize = 25;

/// A ridge regression problem without an intercept.
pub(crate) struct Ridge<'a> {
    x: &'a SparseMatrix,
    column_squared_norms: Vec<f32>,
    /// The L2 penalty: the mean squared row norm, so an isolated row is fitted to half its target.
    alpha: f32,
}

impl<'a> Ridge<'a> {
    pub(crate) fn new(x: &'a SparseMatrix) -> Self {
        let column_squared_norms = x.sum_columns(|value| value * value);
        let alpha = column_squared_norms.iter().sum::<f32>() / x.len().max(1) as f32 + 1e-9;
        Self { x, column_squared_norms, alpha }
    }

    /// Returns the weights that fit `targets`, by Jacobi-preconditioned conjugate gradients on the
    /// normal equations.
    pub(crate) fn solve(&self, targets: &[f32]) -> Vec<f32> {
        let Self { x, ref column_squared_norms, alpha } = *self;
        let scatter_add = |sums: &mut [f32], row: &[SparseEntry], factor: f32| {
            row.iter().for_each(|&(column, value)| sums[column as usize] += factor * value);
        };
        let [mut weights, mut residual, mut direction] =
            [(); 3].map(|()| vec![0.0; x.column_count()]);
        x.rows().zip(targets).for_each(|(row, &target)| scatter_add(&mut residual, row, target));
        let mut previous_squared_norm = f32::INFINITY;
        for _ in 0..MAX_ITERATIONS {
            let preconditioned_residual: Vec<f32> = residual
                .iter()
                .zip(column_squared_norms)
                .map(|(value, squared_norm)| value / (squared_norm + alpha))
                .collect();
            let residual_squared_norm = dot(&preconditioned_residual, &residual);
            if residual_squared_norm <= 1e-20 {
                break;
            }
            let beta = residual_squared_norm / previous_squared_norm;
            for (component, residual) in direction.iter_mut().zip(preconditioned_residual) {
                *component = residual + beta * *component;
            }
            let mut product: Vec<f32> = direction.iter().map(|value| value * alpha).collect();
            x.rows().for_each(|row| scatter_add(&mut product, row, sparse_dot(row, &direction)));
            let step_size = residual_squared_norm / dot(&direction, &product);
            add_scaled(&mut weights, &direction, step_size);
            add_scaled(&mut residual, &product, -step_size);
            previous_squared_norm = residual_squared_norm;
        }
        weights
    }
}
