//! The Lanczos method: leading eigenpairs of a symmetric matrix from matrix-vector products alone.

use nalgebra::DMatrix;

use crate::linalg::{add_scaled, dot};

/// Returns at most `count` `(eigenvalue, eigenvector)` pairs, largest eigenvalue first, of the
/// `dimension × dimension` matrix that `multiply` applies. The eigenvectors are orthogonal to the
/// unit vector `deflation_vector`, if it is given.
pub(super) fn compute_leading_eigenpairs(
    dimension: usize,
    count: usize,
    deflation_vector: Option<Vec<f32>>,
    seed: u64,
    multiply: impl Fn(&[f32]) -> Vec<f32>,
) -> Vec<(f32, Vec<f32>)> {
    let mut basis: Vec<Vec<f32>> = deflation_vector.into_iter().collect();
    let deflated_count = basis.len();
    let mut rng = fastrand::Rng::with_seed(seed);
    let step_count = dimension.saturating_sub(deflated_count).min(3 * count + 40);
    if step_count == 0 {
        return Vec::new();
    }
    let mut tridiagonal = DMatrix::<f64>::zeros(step_count, step_count);
    let mut vector = vec![0.0; dimension];
    for step in 0..step_count {
        let initial_norm = dot(&vector, &vector).sqrt();
        let mut norm = orthogonalize(&mut vector, &basis);
        if norm > 1e-5 * initial_norm {
            tridiagonal[(step, step - 1)] = norm.into();
        } else {
            // The basis spans an invariant subspace, so restart from a random vector.
            vector.fill_with(|| rng.f32() - 0.5);
            norm = orthogonalize(&mut vector, &basis);
        }
        vector.iter_mut().for_each(|value| *value /= norm.max(1e-20));
        let product = multiply(&vector);
        tridiagonal[(step, step)] = dot(&product, &vector).into();
        basis.push(std::mem::replace(&mut vector, product));
    }

    let eigen = tridiagonal.symmetric_eigen();
    let mut order: Vec<usize> = (0..step_count).collect();
    order.sort_by(|&left, &right| eigen.eigenvalues[right].total_cmp(&eigen.eigenvalues[left]));
    let compute_ritz_pair = |&index: &usize| {
        let mut eigenvector = vec![0.0; dimension];
        for (basis_vector, &coefficient) in
            basis[deflated_count..].iter().zip(eigen.eigenvectors.column(index).iter())
        {
            add_scaled(&mut eigenvector, basis_vector, coefficient as f32);
        }
        (eigen.eigenvalues[index] as f32, eigenvector)
    };
    order.iter().take(count).map(compute_ritz_pair).collect()
}

/// Orthogonalizes `vector` against `basis`, and returns its remaining norm. The last two basis
/// vectors carry nearly all of the projection, so they are subtracted twice.
fn orthogonalize(vector: &mut [f32], basis: &[Vec<f32>]) -> f32 {
    for basis_vector in basis.iter().rev().take(2).chain(basis) {
        let projection = dot(vector, basis_vector);
        add_scaled(vector, basis_vector, -projection);
    }
    dot(vector, vector).sqrt()
}
