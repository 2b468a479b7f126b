//! Regularized locality-preserving indexing (RLPI; Cai, He, Zhang and Han, 2007).

use rayon::prelude::*;

use super::params::ReductionParams;
use super::{graph, lanczos};
use crate::linalg::{Ridge, dot, sparse_dot};
use crate::training_data::TrainingData;

/// Returns the ridge regression weights from the features of `data` to each leading non-trivial
/// solution of `W y = λ D y`, where `W` is the neighbour graph and `D` is its degree matrix.
pub(super) fn compute_components(
    data: &TrainingData,
    params: &ReductionParams,
    seed: u64,
) -> Vec<Vec<f32>> {
    let adjacency = graph::build_knn_graph(data, params.neighbor_count, params.is_supervised);
    let row_count = adjacency.len() as f32;
    let degrees =
        adjacency.iter().map(|edges| edges.iter().map(|&(_, weight)| weight).sum::<f32>());
    // Every row also has a weak edge to all rows. Otherwise each cluster of near-duplicates would
    // be a connected component with a leading eigenvector to itself.
    let added_degree = (degrees.clone().sum::<f32>() / row_count).max(1e-6);
    let sqrt_degrees: Vec<f32> = degrees.map(|degree| (degree + added_degree).sqrt()).collect();
    let norm = dot(&sqrt_degrees, &sqrt_degrees).sqrt();
    let trivial_eigenvector = sqrt_degrees.iter().map(|sqrt_degree| sqrt_degree / norm).collect();
    let divide_by_sqrt_degrees = |vector: &[f32]| -> Vec<f32> {
        vector.iter().zip(&sqrt_degrees).map(|(value, sqrt_degree)| value / sqrt_degree).collect()
    };
    let multiply_by_normalized_adjacency = |vector: &[f32]| {
        let y = divide_by_sqrt_degrees(vector);
        let weak_edge_sum = added_degree * y.iter().sum::<f32>() / row_count;
        (adjacency.iter().zip(&sqrt_degrees))
            .map(|(edges, sqrt_degree)| (sparse_dot(edges, &y) + weak_edge_sum) / sqrt_degree)
            .collect()
    };
    let eigenpairs = lanczos::compute_leading_eigenpairs(
        adjacency.len(),
        params.component_count,
        Some(trivial_eigenvector),
        seed,
        multiply_by_normalized_adjacency,
    );
    let ridge = Ridge::new(&data.x);
    eigenpairs
        .par_iter()
        .map(|(_, eigenvector)| ridge.solve(&divide_by_sqrt_degrees(eigenvector)))
        .collect()
}
