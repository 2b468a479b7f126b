//! Quantile binning of features, for histogram-based split finding.

use rayon::prelude::*;

use crate::linalg::{SparseEntry, SparseMatrix};

/// The maximum number of bins per feature, so that a set of bins is a `u64` mask.
pub(super) const MAX_BINS: usize = 64;

/// One feature, discretized.
pub(super) struct BinnedColumn {
    /// The inclusive upper bound of each bin but the last.
    pub(super) thresholds: Vec<f32>,
    /// The bin that contains the value 0.
    pub(super) zero_bin: u8,
    pub(super) bin_by_row: Vec<u8>,
    /// The rows that are not in `zero_bin`.
    pub(super) nonzero_rows: Vec<u32>,
}

pub(super) fn bin_columns(x: &SparseMatrix) -> Vec<BinnedColumn> {
    x.transpose().par_iter().map(|entries| BinnedColumn::new(entries, x.len())).collect()
}

impl BinnedColumn {
    /// Bins a column's `(row, value)` `entries` into bins of about equal size, with a separate bin
    /// for zero.
    fn new(entries: &[SparseEntry], row_count: usize) -> Self {
        let mut values: Vec<f32> = entries.iter().map(|&(_, value)| value).collect();
        values.extend((entries.len() < row_count).then_some(0.0));
        values.sort_unstable_by(f32::total_cmp);
        let find_boundaries =
            || values.windows(2).enumerate().filter(|(_, pair)| pair[0] < pair[1]);
        let min_bin_size = if find_boundaries().count() < MAX_BINS {
            0
        } else {
            values.len().div_ceil(MAX_BINS - 3)
        };
        let mut bin_start = 0;
        let try_end_bin = |&(index, pair): &(usize, &[f32])| {
            let ends_bin = index + 1 - bin_start >= min_bin_size || pair.contains(&0.0);
            bin_start = if ends_bin { index + 1 } else { bin_start };
            ends_bin
        };
        let thresholds: Vec<f32> = find_boundaries()
            .filter(try_end_bin)
            .map(|(_, pair)| pair[0] / 2.0 + pair[1] / 2.0)
            .collect();
        let find_bin =
            |value: f32| thresholds.partition_point(|&threshold| threshold < value) as u8;
        let zero_bin = find_bin(0.0);
        let mut nonzero_rows = Vec::new();
        let mut bin_by_row = vec![zero_bin; row_count];
        for &(row, value) in entries {
            bin_by_row[row as usize] = find_bin(value);
            nonzero_rows.extend((bin_by_row[row as usize] != zero_bin).then_some(row));
        }
        Self { thresholds, zero_bin, bin_by_row, nonzero_rows }
    }
}
