//! The approximate k-nearest-neighbour graph by cosine similarity, built with an inverted index.

use rayon::prelude::*;

use crate::linalg::{SparseEntry, squared_norm};
use crate::training_data::TrainingData;

/// Each posting list keeps only this many of its largest values, so that time is linear in the row
/// count. Frequent terms contribute little to a cosine.
const MAX_POSTINGS: usize = 400;

/// Returns the symmetric adjacency lists, as `(row, cosine)`, that link each row of `data` to its
/// `neighbor_count` most similar rows. If `is_supervised`, only rows of the same class are linked.
pub(super) fn build_knn_graph(
    data: &TrainingData,
    neighbor_count: usize,
    is_supervised: bool,
) -> Vec<Vec<SparseEntry>> {
    let TrainingData { x, y, .. } = data;
    let norms: Vec<f32> = x.rows().map(|row| squared_norm(row).sqrt().max(1e-9)).collect();
    let mut posting_lists = x.transpose();
    posting_lists.par_iter_mut().for_each(|postings| {
        postings.iter_mut().for_each(|(row, value)| *value /= norms[*row as usize]);
        retain_top_k(postings, MAX_POSTINGS);
    });
    // `accumulators` has one zero per row on entry, and again on return.
    let find_neighbors = |accumulators: &mut Vec<f32>, row: usize| {
        let mut candidates = Vec::new();
        for &(column, value) in x.row(row) {
            for &(other_row, other_value) in &posting_lists[column as usize] {
                candidates.extend((accumulators[other_row as usize] == 0.0).then_some(other_row));
                accumulators[other_row as usize] += value * other_value;
            }
        }
        let take_cosine = |other_row: u32| {
            (other_row, std::mem::take(&mut accumulators[other_row as usize]) / norms[row])
        };
        let is_eligible = |&(other_row, cosine): &SparseEntry| {
            let other_row = other_row as usize;
            cosine > 0.0 && other_row != row && (!is_supervised || y[other_row] == y[row])
        };
        let mut neighbors: Vec<SparseEntry> =
            candidates.into_iter().map(take_cosine).filter(is_eligible).collect();
        retain_top_k(&mut neighbors, neighbor_count);
        // The copy drops the excess capacity.
        neighbors.to_vec()
    };
    let rows = (0..x.len()).into_par_iter().with_min_len(1024);
    let neighbors_by_row: Vec<Vec<SparseEntry>> =
        rows.map_init(|| vec![0.0; x.len()], find_neighbors).collect();
    let mut adjacency = neighbors_by_row.clone();
    for (neighbors, row) in neighbors_by_row.iter().zip(0..) {
        for &(neighbor, cosine) in neighbors {
            adjacency[neighbor as usize].push((row, cosine));
        }
    }
    for edges in &mut adjacency {
        edges.sort_by(|left, right| left.0.cmp(&right.0).then(right.1.total_cmp(&left.1)));
        edges.dedup_by_key(|&mut (neighbor, _)| neighbor);
    }
    adjacency
}

/// Keeps the `k` `entries` with the largest values, unsorted. Ties go to the lower index.
fn retain_top_k(entries: &mut Vec<SparseEntry>, k: usize) {
    if entries.len() > k {
        entries.select_nth_unstable_by(k, |left, right| {
            right.1.total_cmp(&left.1).then(left.0.cmp(&right.0))
        });
        entries.truncate(k);
    }
}
