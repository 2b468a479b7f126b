//! Principal component analysis (PCA). Centring is implicit, so that the matrix stays sparse.

use super::lanczos;
use crate::linalg::{SparseMatrix, dot, sparse_dot};

/// Returns the leading `count` `(explained variance, component)` pairs of `x`, after each column is
/// multiplied by its entry in `column_scales`.
pub(crate) fn compute_principal_components(
    x: &SparseMatrix,
    column_scales: &[f32],
    count: usize,
    seed: u64,
) -> Vec<(f32, Vec<f32>)> {
    let means: Vec<f32> = x.compute_mean_variance().iter().map(|&(mean, _)| mean).collect();
    let degrees_of_freedom = (x.len().max(2) - 1) as f32;
    let multiply_by_covariance = |vector: &[f32]| {
        let scaled: Vec<f32> =
            vector.iter().zip(column_scales).map(|(value, scale)| value * scale).collect();
        let mean_score = dot(&scaled, &means);
        let mut product = vec![0.0; x.column_count()];
        // The centred scores sum to zero, so the transposed factor needs no centring.
        for row in x.rows() {
            let score = sparse_dot(row, &scaled) - mean_score;
            row.iter().for_each(|&(column, value)| product[column as usize] += score * value);
        }
        (product.iter().zip(column_scales))
            .map(|(value, scale)| value * scale / degrees_of_freedom)
            .collect()
    };
    lanczos::compute_leading_eigenpairs(x.column_count(), count, None, seed, multiply_by_covariance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_match_scikit_learn() {
        let x = crate::training_data::create_reference_data().x;
        let actual = compute_principal_components(&x, &[1.0; 4], 2, 0);
        let expected = [
            (2.74636, [-0.00492, 0.06928, 0.82103, 0.56664]),
            (2.02669, [0.24708, -0.17248, -0.53070, 0.79219]),
        ];
        for ((variance, component), (expected_variance, expected_component)) in
            actual.iter().zip(expected)
        {
            assert!((variance - expected_variance).abs() < 1e-3, "{variance}");
            assert!(dot(component, &expected_component).abs() > 0.9999, "{component:?}");
        }
    }
}
