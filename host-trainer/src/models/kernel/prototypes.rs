//! Prototype generation by k-means within each class.

use super::points::PointSet;
use crate::linalg::SparseMatrix;
use crate::training_data::TrainingData;

const KMEANS_ITERATIONS: usize = 5;

/// Returns at most `max_count` centroids of `data`, allocated to each class in proportion to the
/// square root of its row count.
pub(crate) fn find_prototypes(data: &TrainingData, max_count: usize) -> SparseMatrix {
    let row_counts = data.count_rows_per_class();
    let feature_count = data.x.column_count();
    let sum_of_roots: f32 = row_counts.iter().map(|row_count| row_count.sqrt()).sum();
    let mut centroids = Vec::new();
    for (class, row_count) in row_counts.iter().enumerate().filter(|&(_, &count)| count > 0.0) {
        let rows: Vec<usize> =
            (0..data.y.len()).filter(|&row| usize::from(data.y[row]) == class).collect();
        let cluster_count = (max_count as f32 * row_count.sqrt() / sum_of_roots) as usize;
        centroids
            .extend(fit_kmeans(&data.x.select_rows(&rows), cluster_count.clamp(1, rows.len())));
    }
    centroids.truncate(max_count * feature_count);
    SparseMatrix::from_dense(feature_count, &centroids)
}

/// Returns at most `cluster_count` centroids of `x`, as a dense row-major matrix. Empty clusters
/// are dropped.
fn fit_kmeans(x: &SparseMatrix, cluster_count: usize) -> Vec<f32> {
    // The row order is arbitrary, so the first rows serve as a random initialization.
    let mut cluster_by_row: Vec<Option<usize>> =
        (0..x.len()).map(|row| (row < cluster_count).then_some(row)).collect();
    let mut centroids = Vec::new();
    for iteration in 0..=KMEANS_ITERATIONS {
        let mut clusters = vec![(0.0f32, vec![0.0f32; x.column_count()]); cluster_count];
        for (row, &cluster) in x.rows().zip(&cluster_by_row) {
            let Some(cluster) = cluster else { continue };
            let (row_count, sums) = &mut clusters[cluster];
            *row_count += 1.0;
            row.iter().for_each(|&(column, value)| sums[column as usize] += value);
        }
        centroids = clusters
            .iter()
            .filter(|(row_count, _)| *row_count > 0.0)
            .flat_map(|(row_count, sums)| sums.iter().map(move |sum| sum / row_count))
            .collect();
        if iteration < KMEANS_ITERATIONS {
            let points = PointSet::new(SparseMatrix::from_dense(x.column_count(), &centroids));
            let neighbors_by_row = points.find_neighbors_batched(x, 1);
            cluster_by_row =
                neighbors_by_row.iter().map(|neighbors| neighbors.first().copied()).collect();
        }
    }
    centroids
}
