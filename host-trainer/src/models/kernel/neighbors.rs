//! The k-nearest neighbours classifier.

use rustc_hash::FxHashMap;

use super::model::{KernelKind, KernelModel, MAX_SAMPLE_ROWS, compute_max_point_count};
use super::params::KnnParams;
use super::points::PointSet;
use super::prototypes;
use crate::error::Result;
use crate::linalg::SparseEntry;
use crate::models::estimator::Estimator;
use crate::models::fitted_model::FittedModel;
use crate::training_data::TrainingData;

impl Estimator for KnnParams {
    fn fit(
        &self,
        data: &TrainingData,
        byte_budget: Option<usize>,
        _: u64,
    ) -> Result<Box<dyn FittedModel>> {
        Ok(Box::new(fit_knn(data, self, byte_budget)))
    }
}

/// Fits k-nearest neighbours to `data`. Stores every distinct row if they fit in `byte_budget`, and
/// otherwise prototypes, each with the class distribution of the rows near it.
fn fit_knn(data: &TrainingData, params: &KnnParams, byte_budget: Option<usize>) -> KernelModel {
    let class_count = data.class_count;
    let max_point_count = compute_max_point_count(byte_budget, data);
    // Duplicate rows become one point. Otherwise an arbitrary k of them would decide the vote.
    let mut point_by_entries = FxHashMap::default();
    let mut distinct_rows = Vec::new();
    let assign_point = |(row, entries): (usize, &[SparseEntry])| {
        let mut key: Vec<(u32, u32)> =
            entries.iter().map(|&(column, value)| (column, value.to_bits())).collect();
        key.sort_unstable();
        vec![*point_by_entries.entry(key).or_insert_with(|| {
            distinct_rows.push(row);
            distinct_rows.len() - 1
        })]
    };
    let exact_points_by_row: Vec<Vec<usize>> =
        data.x.rows().enumerate().map(assign_point).collect();
    let stores_all_rows = distinct_rows.len() <= max_point_count;
    let data = &*data.subsample(if stores_all_rows { usize::MAX } else { MAX_SAMPLE_ROWS });
    let points = PointSet::new(if stores_all_rows {
        data.x.select_rows(&distinct_rows)
    } else {
        prototypes::find_prototypes(data, max_point_count)
    });
    let point_count = points.matrix.len();
    let neighbor_count =
        params.neighbor_count.min(point_count.div_ceil(if stores_all_rows { 1 } else { 8 }));
    let points_by_row = if stores_all_rows {
        exact_points_by_row
    } else {
        points.find_neighbors_batched(&data.x, neighbor_count)
    };

    let mut votes = vec![0.0; point_count * class_count];
    let mut row_counts = vec![0.0f32; point_count];
    for ((row_points, &class), weight) in
        points_by_row.iter().zip(&data.y).zip(data.compute_sample_weights(params.is_balanced))
    {
        for &point in row_points {
            votes[point * class_count + usize::from(class)] += weight;
            row_counts[point] += 1.0;
        }
    }
    for (point_votes, row_count) in votes.chunks_mut(class_count).zip(row_counts) {
        // A point with many duplicates outvotes the other neighbours, but counts at most 4k times.
        let scale = if stores_all_rows {
            row_count.min(4.0 * neighbor_count as f32) / row_count
        } else {
            (row_count + 1.0).recip()
        };
        point_votes.iter_mut().for_each(|vote| *vote *= scale / neighbor_count as f32);
    }
    KernelModel {
        points,
        kernel: KernelKind::NearestNeighbors(neighbor_count),
        coefficients: votes,
        biases: vec![0.0; class_count],
    }
}
