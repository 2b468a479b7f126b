//! Pairwise distances between a batch of query rows and many stored points.

use wide::f32x4;

use crate::linalg::{SparseEntry, SparseMatrix, squared_norm};
use crate::models::fitted_model::BATCH_SIZE;

/// The number of points whose distances are accumulated together in registers.
const TILE_SIZE: usize = 64;

/// Stored points, with a tiled copy for fast distance computation.
pub(crate) struct PointSet {
    /// One row per point.
    pub(crate) matrix: SparseMatrix,
    /// Each tile of points in column-major order, so a sparse query reads only its own columns.
    tiles: Vec<[f32; TILE_SIZE]>,
    /// The squared norms of each tile's points.
    squared_norms: Vec<[f32; TILE_SIZE]>,
}

/// The distance loop, for dispatch to the widest SIMD instruction set. Every lane performs the same
/// operations, so the result is bit-identical on all processors.
struct DistanceLoop<'a> {
    points: &'a PointSet,
    queries: &'a [&'a [SparseEntry]],
    distances: &'a mut [[f32; TILE_SIZE]],
}

impl pulp::WithSimd for DistanceLoop<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        let Self { points, queries, distances } = self;
        let tiles = points.tiles.chunks(points.matrix.column_count()).zip(&points.squared_norms);
        for (tile_index, (tile, squared_norms)) in tiles.enumerate() {
            for (query_index, query) in queries.iter().enumerate() {
                let mut sums = *squared_norms;
                for &(column, value) in *query {
                    let coordinates = &tile[column as usize];
                    for lane in 0..TILE_SIZE {
                        sums[lane] -= (value + value) * coordinates[lane];
                    }
                }
                distances[query_index * points.squared_norms.len() + tile_index] = sums;
            }
        }
    }
}

impl PointSet {
    pub(crate) fn new(points: SparseMatrix) -> Self {
        let mut squared_norms = vec![[0.0; TILE_SIZE]; points.len().div_ceil(TILE_SIZE).max(1)];
        let mut tiles = vec![[0.0; TILE_SIZE]; squared_norms.len() * points.column_count()];
        for (index, point) in points.rows().enumerate() {
            let tile_index = index / TILE_SIZE;
            let lane = index % TILE_SIZE;
            squared_norms[tile_index][lane] = squared_norm(point);
            for &(column, value) in point {
                tiles[tile_index * points.column_count() + column as usize][lane] = value;
            }
        }
        Self { matrix: points, tiles, squared_norms }
    }

    /// Returns each query's squared distances to the points, minus the query's squared norm. Each
    /// slice lies in `buffer` and is padded to a multiple of [`TILE_SIZE`].
    fn compute_reduced_distances<'b>(
        &self,
        queries: &[&[SparseEntry]],
        buffer: &'b mut Vec<f32>,
    ) -> std::slice::ChunksMut<'b, f32> {
        let padded_point_count = self.squared_norms.len() * TILE_SIZE;
        buffer.resize(queries.len() * padded_point_count, 0.0);
        let distances = buffer.as_chunks_mut().0;
        pulp::Arch::new().dispatch(DistanceLoop { points: self, queries, distances });
        buffer.chunks_mut(padded_point_count)
    }

    /// Returns the RBF kernel between each of `queries` and every point, as slices of `buffer`.
    pub(super) fn compute_rbf_kernel<'b>(
        &self,
        queries: &[&[SparseEntry]],
        gamma: f32,
        buffer: &'b mut Vec<f32>,
    ) -> Vec<&'b [f32]> {
        let convert_to_kernel = |(values, query): (&'b mut [f32], &&[SparseEntry])| {
            let query_squared_norm = squared_norm(query);
            for lanes in values.as_chunks_mut().0 {
                let exponent = (f32x4::from(*lanes) + query_squared_norm) * -gamma;
                *lanes = exponent.fast_max(f32x4::splat(-60.0)).exp().to_array();
            }
            &values[..self.matrix.len()]
        };
        let distances = self.compute_reduced_distances(queries, buffer);
        distances.zip(queries).map(convert_to_kernel).collect()
    }

    /// Returns the indices of the `neighbor_count` points nearest to each of `queries`. Ties go to
    /// the lower index. `buffer` is scratch space.
    pub(super) fn find_neighbors(
        &self,
        queries: &[&[SparseEntry]],
        neighbor_count: usize,
        buffer: &mut Vec<f32>,
    ) -> Vec<Vec<usize>> {
        const CHUNK_SIZE: usize = 16;
        let select_nearest = |distances: &mut [f32]| {
            let mut neighbors = Vec::<(f32, usize)>::with_capacity(neighbor_count + 1);
            let mut max_distance = f32::INFINITY;
            distances[self.matrix.len()..].fill(f32::INFINITY);
            for (chunk_index, chunk) in distances.as_chunks::<CHUNK_SIZE>().0.iter().enumerate() {
                // The test is branchless, because nearly every chunk has no nearer point.
                if !chunk.iter().fold(false, |any, &distance| any | (distance < max_distance)) {
                    continue;
                }
                for (&distance, point) in chunk.iter().zip(chunk_index * CHUNK_SIZE..) {
                    if distance < max_distance {
                        let rank = neighbors.partition_point(|&(other, _)| other <= distance);
                        neighbors.insert(rank, (distance, point));
                        neighbors.truncate(neighbor_count);
                        if let Some(&(kth_distance, _)) = neighbors.get(neighbor_count - 1) {
                            max_distance = kth_distance;
                        }
                    }
                }
            }
            neighbors.into_iter().map(|(_, point)| point).collect()
        };
        self.compute_reduced_distances(queries, buffer).map(select_nearest).collect()
    }

    /// Returns the indices of the `neighbor_count` points nearest to each row of `x`.
    pub(super) fn find_neighbors_batched(
        &self,
        x: &SparseMatrix,
        neighbor_count: usize,
    ) -> Vec<Vec<usize>> {
        let queries: Vec<_> = x.rows().collect();
        let mut buffer = Vec::new();
        queries
            .chunks(BATCH_SIZE)
            .flat_map(|batch| self.find_neighbors(batch, neighbor_count, &mut buffer))
            .collect()
    }
}
