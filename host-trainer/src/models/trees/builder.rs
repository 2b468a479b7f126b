//! Best-first tree construction, which can stop at any leaf count.
//!
//! Each row has a sample weight and weighted targets. With one-hot targets, the decrease in squared
//! error equals the decrease in Gini impurity, so one criterion serves classes and gradients.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::binning::{BinnedColumn, MAX_BINS};
use super::tree::Node;
use crate::linalg::add_scaled;

#[derive(Clone, Copy)]
pub(super) struct TreeParams {
    pub(super) max_leaf_count: usize,
    pub(super) max_depth: usize,
    /// The minimum sum of sample weights in a leaf.
    pub(super) min_leaf_weight: f32,
    /// The number of features evaluated per node. The search continues if none of them splits it.
    pub(super) max_features: usize,
    /// Whether to evaluate one random threshold per feature, as extremely randomized trees do.
    pub(super) uses_random_splits: bool,
}

/// A leaf that may still be split.
struct SplitCandidate {
    node_index: usize,
    /// The leaf's range in [`TreeBuilder::row_indices`].
    row_range: Range<usize>,
    depth: usize,
    /// The columns that are not known to be constant in the leaf.
    active_columns: Vec<u32>,
    /// The best split's column, and the last bin that goes left.
    best_split: (u32, u8),
}

pub(super) struct TreeBuilder<'a> {
    columns: &'a [BinnedColumn],
    /// `stride` values per row: the sample weight, then the weighted targets.
    row_stats: &'a [f32],
    stride: usize,
    params: TreeParams,
    rng: fastrand::Rng,
    /// The rows of positive weight, partitioned so that each leaf's rows are contiguous.
    row_indices: Vec<u32>,
    /// The node index of each row's leaf, or `u32::MAX` for a row of zero weight.
    leaf_by_row: Vec<u32>,
    /// Sums of `row_stats` for each bin, then `stride` values of scratch space.
    histogram: Vec<f32>,
    nodes: Vec<Node>,
    candidates: Vec<SplitCandidate>,
    /// A max-heap of `(gain.to_bits(), index in candidates)`.
    queue: BinaryHeap<(u32, usize)>,
}

impl<'a> TreeBuilder<'a> {
    /// Builds one tree from `row_stats`, which has `stride` values per row: the sample weight, then
    /// the weighted targets. Returns the nodes, whose leaves hold mean targets, and each row's
    /// leaf.
    pub(super) fn build(
        columns: &'a [BinnedColumn],
        row_stats: &'a [f32],
        stride: usize,
        params: TreeParams,
        seed: u64,
    ) -> (Vec<Node>, Vec<u32>) {
        let row_count = row_stats.len() / stride;
        let mut builder = Self {
            columns,
            row_stats,
            stride,
            params,
            rng: fastrand::Rng::with_seed(seed),
            row_indices: (0..row_count as u32)
                .filter(|&row| row_stats[row as usize * stride] > 0.0)
                .collect(),
            leaf_by_row: vec![u32::MAX; row_count],
            histogram: vec![0.0; (MAX_BINS + 1) * stride],
            nodes: Vec::new(),
            candidates: Vec::new(),
            queue: BinaryHeap::new(),
        };
        builder.add_leaf(0..builder.row_indices.len(), 0, (0..columns.len() as u32).collect());
        while builder.nodes.len() / 2 + 1 < params.max_leaf_count
            && let Some((_, candidate_index)) = builder.queue.pop()
        {
            builder.split_leaf(candidate_index);
        }
        (builder.nodes, builder.leaf_by_row)
    }

    fn split_leaf(&mut self, candidate_index: usize) {
        let leaf = &mut self.candidates[candidate_index];
        let row_range = leaf.row_range.clone();
        let child_depth = leaf.depth + 1;
        let active_columns = std::mem::take(&mut leaf.active_columns);
        let (column, last_left_bin) = leaf.best_split;
        let binned = &self.columns[column as usize];
        let threshold = binned.thresholds[usize::from(last_left_bin)];
        self.nodes[leaf.node_index] =
            Node::Split { column, threshold, left_child: self.nodes.len() };
        let mut left_end = row_range.start;
        for index in row_range.clone() {
            self.row_indices.swap(index, left_end);
            let bin = binned.bin_by_row[self.row_indices[left_end] as usize];
            left_end += usize::from(bin <= last_left_bin);
        }
        self.add_leaf(row_range.start..left_end, child_depth, active_columns.clone());
        self.add_leaf(left_end..row_range.end, child_depth, active_columns);
    }

    fn add_leaf(&mut self, row_range: Range<usize>, depth: usize, active_columns: Vec<u32>) {
        let node_index = self.nodes.len();
        let leaf =
            SplitCandidate { node_index, row_range, depth, active_columns, best_split: (0, 0) };
        // A constant stride keeps the sums in registers.
        match self.stride {
            2 => self.evaluate_leaf(leaf, &mut [0.0; 2]),
            4 => self.evaluate_leaf(leaf, &mut [0.0; 4]),
            8 => self.evaluate_leaf(leaf, &mut [0.0; 8]),
            stride => self.evaluate_leaf(leaf, &mut vec![0.0; stride]),
        }
    }

    /// Appends `leaf` to the nodes, and queues it if a split has positive gain. `leaf_sums` is one
    /// stride of zeros.
    #[inline(always)]
    fn evaluate_leaf(&mut self, mut leaf: SplitCandidate, leaf_sums: &mut [f32]) {
        let stride = leaf_sums.len();
        for &row in &self.row_indices[leaf.row_range.clone()] {
            self.leaf_by_row[row as usize] = leaf.node_index as u32;
            add_scaled(leaf_sums, &self.row_stats[row as usize * stride..][..stride], 1.0);
        }
        let means = leaf_sums[1..].iter().map(|sum| sum / leaf_sums[0].max(1e-9));
        self.nodes.push(Node::Leaf(means.collect()));
        let is_pure = stride > 2 && leaf_sums[1..].iter().filter(|&&sum| sum != 0.0).count() < 2;
        if is_pure || leaf.row_range.len() < 2 || leaf.depth == self.params.max_depth {
            return;
        }
        let mut best_gain = 0.0;
        let mut evaluated_count = 0;
        let mut index = 0;
        while index < leaf.active_columns.len()
            && (evaluated_count < self.params.max_features || best_gain == 0.0)
        {
            if self.params.max_features < self.columns.len() {
                let drawn_index = self.rng.usize(index..leaf.active_columns.len());
                leaf.active_columns.swap(index, drawn_index);
            }
            let column = leaf.active_columns[index];
            let bin_mask = self.build_histogram(&self.columns[column as usize], &leaf, leaf_sums);
            let (gain, last_left_bin) = self.find_best_split(bin_mask, leaf_sums);
            if gain > best_gain {
                best_gain = gain;
                leaf.best_split = (column, last_left_bin);
            }
            evaluated_count += 1;
            match bin_mask.count_ones() {
                ..2 => _ = leaf.active_columns.swap_remove(index),
                _ => index += 1,
            }
        }
        if best_gain > 0.0 {
            self.queue.push((best_gain.to_bits(), self.candidates.len()));
            self.candidates.push(leaf);
        }
    }

    /// Sums the rows of `leaf` by their bin in `column`, and returns a mask of the non-empty bins
    /// (0 if all rows are in the zero bin).
    ///
    /// Iterates over the leaf's rows or the column's non-zero rows, whichever are fewer, and
    /// derives the zero bin by subtraction from `leaf_sums`.
    #[inline(always)]
    fn build_histogram(
        &mut self,
        column: &BinnedColumn,
        leaf: &SplitCandidate,
        leaf_sums: &[f32],
    ) -> u64 {
        let stride = leaf_sums.len();
        let mut bin_mask = 0u64;
        let mut nonzero_count = 0;
        let mut add_row = |row: u32| {
            let bin = usize::from(column.bin_by_row[row as usize]);
            let stats = &self.row_stats[row as usize * stride..][..stride];
            add_scaled(&mut self.histogram[bin * stride..][..stride], stats, 1.0);
            bin_mask |= 1 << bin;
            nonzero_count += 1;
        };
        if column.nonzero_rows.len() < leaf.row_range.len() {
            column
                .nonzero_rows
                .iter()
                .filter(|&&row| self.leaf_by_row[row as usize] == leaf.node_index as u32)
                .for_each(|&row| add_row(row));
        } else {
            let rows = self.row_indices[leaf.row_range.clone()].iter();
            rows.filter(|&&row| column.bin_by_row[row as usize] != column.zero_bin)
                .for_each(|&row| add_row(row));
        }
        if nonzero_count == leaf.row_range.len() || nonzero_count == 0 {
            return bin_mask;
        }
        let zero_offset = usize::from(column.zero_bin) * stride;
        for (index, leaf_sum) in leaf_sums.iter().enumerate() {
            let nonzero_sum: f32 =
                iter_set_bits(bin_mask).map(|bin| self.histogram[bin * stride + index]).sum();
            self.histogram[zero_offset + index] = leaf_sum - nonzero_sum;
        }
        bin_mask | 1 << column.zero_bin
    }

    /// Returns the gain of the best split between the bins in `bin_mask`, and the last bin that
    /// goes left. Clears the histogram.
    #[inline(always)]
    fn find_best_split(&mut self, bin_mask: u64, leaf_sums: &[f32]) -> (f32, u8) {
        let stride = leaf_sums.len();
        let split_count = (bin_mask.count_ones() as usize).saturating_sub(1);
        let random_split = (self.params.uses_random_splits && split_count > 0)
            .then(|| self.rng.usize(..split_count));
        let (histogram, scratch) = self.histogram.split_at_mut(MAX_BINS * stride);
        let left_sums = &mut scratch[..stride];
        left_sums.fill(0.0);
        let mut best_gain = 0.0;
        let mut best_bin = 0;
        for (split_index, bin) in iter_set_bits(bin_mask).enumerate() {
            let bin_sums = &mut histogram[bin * stride..][..stride];
            add_scaled(left_sums, bin_sums, 1.0);
            bin_sums.fill(0.0);
            let left_weight = left_sums[0];
            let right_weight = leaf_sums[0] - left_weight;
            if split_index < split_count
                && left_weight.min(right_weight) >= self.params.min_leaf_weight
                && random_split.is_none_or(|random_index| random_index == split_index)
            {
                let left_fraction = left_weight / leaf_sums[0];
                let deviations = (left_sums[1..].iter().zip(&leaf_sums[1..]))
                    .map(|(left_sum, leaf_sum)| left_sum - leaf_sum * left_fraction);
                let gain = deviations.map(|deviation| deviation * deviation).sum::<f32>()
                    / (right_weight * left_fraction);
                if gain > best_gain && gain > 1e-9 {
                    best_gain = gain;
                    // The threshold lies halfway to the next non-empty bin.
                    best_bin = bin + (bin_mask >> bin >> 1).trailing_zeros() as usize / 2;
                }
            }
        }
        (best_gain, best_bin as u8)
    }
}

/// Iterates over the indices of the set bits of `mask`, in ascending order.
fn iter_set_bits(mask: u64) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)))
        .take_while(|&mask| mask != 0)
        .map(|mask| mask.trailing_zeros() as usize)
}
