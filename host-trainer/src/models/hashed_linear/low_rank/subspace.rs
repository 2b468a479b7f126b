//! The initial projection of a low-rank table, by subspace iteration.

use crate::linalg::{Matrix, add_multiple, normalize};

const POWER_ITERATION_COUNT: usize = 3;
const NEWTON_SCHULZ_ITERATION_COUNT: usize = 14;

/// Returns a basis of the leading right singular vectors of `rows`, as a matrix with a row for each
/// column of `rows` and `rank` columns. The basis is randomly rotated, so that its columns have
/// similar variances and suit one quantisation scale.
pub(super) fn compute_basis(rows: &Matrix, rank: usize, rng: &mut fastrand::Rng) -> Matrix {
    let mut basis = Matrix::zeros(rows.stride(), rank);
    basis.as_mut_slice().fill_with(|| rng.f32() - 0.5);
    let gram = rows.compute_gram_matrix(usize::MAX);
    for _ in 0..POWER_ITERATION_COUNT {
        basis = orthonormalize(gram.multiply(&basis));
    }
    basis
}

/// Moves the nonzero singular values of `matrix` toward 1 and keeps its singular vectors, by the
/// Newton-Schulz iteration. Unlike Gram-Schmidt, it also accepts more columns than rows.
fn orthonormalize(mut matrix: Matrix) -> Matrix {
    normalize(matrix.as_mut_slice());
    for _ in 0..NEWTON_SCHULZ_ITERATION_COUNT {
        let cube = matrix.multiply(&matrix.compute_gram_matrix(usize::MAX));
        matrix.scale(1.5);
        add_multiple(matrix.as_mut_slice(), -0.5, cube.as_slice());
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn basis_reconstructs_a_matrix_of_that_rank() {
        let mut rng = fastrand::Rng::with_seed(0);
        let [left, right] = [(200, 4), (4, 20)].map(|(row_count, column_count)| {
            let mut factor = Matrix::zeros(row_count, column_count);
            factor.as_mut_slice().fill_with(|| rng.f32() - 0.5);
            factor
        });
        let rows = left.multiply(&right);
        let basis = compute_basis(&rows, 4, &mut rng);
        let reconstructed = rows.multiply(&basis).multiply(&basis.transpose());
        for (actual, expected) in reconstructed.as_slice().iter().zip(rows.as_slice()) {
            assert!((actual - expected).abs() < 1e-2, "{actual} != {expected}");
        }
    }
}
