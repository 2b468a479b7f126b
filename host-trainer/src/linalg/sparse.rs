//! A compressed sparse row (CSR) matrix, and dot products.

use std::ops::AddAssign;

use crate::ragged::RaggedArray;

/// The index and value of one stored element of a sparse vector.
pub(crate) type SparseEntry = (u32, f32);

/// A matrix in compressed sparse row (CSR) format.
#[derive(Clone, Debug)]
pub struct SparseMatrix {
    rows: RaggedArray<SparseEntry>,
    column_count: usize,
}

impl SparseMatrix {
    /// Builds a matrix from each row's `(column, value)` pairs.
    ///
    /// Columns must be unique within a row, except in the input of a recurrent network, which reads
    /// each row's columns as a sequence.
    ///
    /// # Panics
    /// Panics if a column index is not less than `column_count`.
    pub fn new(
        column_count: usize,
        rows: impl IntoIterator<Item: IntoIterator<Item = (u32, f32)>>,
    ) -> Self {
        let rows: RaggedArray<SparseEntry> = rows.into_iter().collect();
        assert!(rows.iter().flatten().all(|&(column, _)| (column as usize) < column_count));
        Self { rows, column_count }
    }

    /// Builds a matrix from dense `values` in row-major order.
    pub(crate) fn from_dense(column_count: usize, values: &[f32]) -> Self {
        let rows = values.chunks(column_count).map(|row| (0..).zip(row.iter().copied()));
        Self::new(column_count, rows)
    }

    /// Returns the number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Returns whether the matrix has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the number of columns.
    pub fn column_count(&self) -> usize {
        self.column_count
    }

    /// Returns the `(column, value)` pairs of row `index`, in insertion order.
    pub fn row(&self, index: usize) -> &[(u32, f32)] {
        &self.rows[index]
    }

    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &[SparseEntry]> {
        self.rows.iter()
    }

    /// Writes row `index` to `buffer` as a dense vector, and returns it.
    pub(crate) fn densify_row<'b>(&self, index: usize, buffer: &'b mut Vec<f32>) -> &'b [f32] {
        buffer.clear();
        buffer.resize(self.column_count, 0.0);
        self.row(index).iter().for_each(|&(column, value)| buffer[column as usize] = value);
        buffer
    }

    /// Returns the submatrix of `columns`, renumbered in the order given.
    pub(crate) fn select_columns(&self, columns: &[u32]) -> Self {
        let mut new_indices = vec![None; self.column_count];
        for (&column, new_index) in columns.iter().zip(0..) {
            new_indices[column as usize] = Some(new_index);
        }
        let renumber =
            |&(column, value): &SparseEntry| Some((new_indices[column as usize]?, value));
        Self {
            rows: self.rows().map(|row| row.iter().filter_map(renumber)).collect(),
            column_count: columns.len(),
        }
    }

    /// Returns the submatrix of `rows`, in the order given.
    pub(crate) fn select_rows(&self, rows: &[usize]) -> Self {
        Self {
            rows: rows.iter().map(|&row| self.row(row).iter().copied()).collect(),
            column_count: self.column_count,
        }
    }

    /// Returns each column's `(row, value)` pairs, sorted by row.
    pub(crate) fn transpose(&self) -> Vec<Vec<SparseEntry>> {
        let mut columns = vec![Vec::new(); self.column_count];
        for (entries, row) in self.rows().zip(0..) {
            entries.iter().for_each(|&(column, value)| columns[column as usize].push((row, value)));
        }
        columns
    }

    /// Returns each column's sum of `transform(value)` over its stored entries.
    pub(crate) fn sum_columns(&self, transform: impl Fn(f32) -> f32) -> Vec<f32> {
        let mut sums = vec![0.0f64; self.column_count];
        self.rows()
            .flatten()
            .for_each(|&(column, value)| sums[column as usize] += f64::from(transform(value)));
        sums.into_iter().map(|sum| sum as f32).collect()
    }

    /// Returns each column's minimum, or 0 for a column with no negative value.
    pub(crate) fn compute_negative_minima(&self) -> Vec<f32> {
        let mut minima = vec![0.0f32; self.column_count];
        for &(column, value) in self.rows().flatten().filter(|&&(_, value)| value < 0.0) {
            minima[column as usize] = minima[column as usize].min(value);
        }
        minima
    }

    /// Returns the default RBF `gamma`: the reciprocal of the sum of the column variances.
    pub(crate) fn compute_default_gamma(&self) -> f32 {
        let moments = self.compute_mean_variance();
        moments.iter().map(|&(_, variance)| variance).sum::<f32>().max(1e-9).recip()
    }

    /// Returns each column's `(mean, variance)`.
    pub(crate) fn compute_mean_variance(&self) -> Vec<(f32, f32)> {
        let row_count = self.len().max(1) as f32;
        let compute_moments = |(sum, sum_of_squares): (f32, f32)| {
            let mean = sum / row_count;
            (mean, (sum_of_squares / row_count - mean * mean).max(0.0))
        };
        self.sum_columns(|value| value)
            .into_iter()
            .zip(self.sum_columns(|value| value * value))
            .map(compute_moments)
            .collect()
    }
}

/// Merges adjacent `entries` that have the same index into one entry that holds their sum.
pub(crate) fn sum_adjacent_duplicates<T: AddAssign + Copy>(entries: &mut Vec<(u32, T)>) {
    entries.dedup_by(|(index, value), (previous_index, sum)| {
        if index == previous_index {
            *sum += *value;
        }
        index == previous_index
    });
}

/// Returns the dot product of `left` and `right`. Eight accumulators in a fixed order let it
/// vectorize and still give the same bits on every machine.
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let (left_chunks, left_remainder) = left.as_chunks::<8>();
    let (right_chunks, right_remainder) = right.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    let remainder = left_remainder.iter().zip(right_remainder).map(|(left, right)| left * right);
    sums.iter().sum::<f32>() + remainder.sum::<f32>()
}

/// Returns the dot product of `sparse` and `dense`. Four accumulators hide the latency of addition.
pub(crate) fn sparse_dot(sparse: &[SparseEntry], dense: &[f32]) -> f32 {
    let multiply = |&(column, value): &SparseEntry| dense[column as usize] * value;
    let (chunks, remainder) = sparse.as_chunks::<4>();
    let sums = chunks.iter().fold([0.0; 4], |sums, chunk| {
        std::array::from_fn(|lane| sums[lane] + multiply(&chunk[lane]))
    });
    sums.iter().sum::<f32>() + remainder.iter().map(multiply).sum::<f32>()
}

/// Returns the squared L2 norm of `row`.
#[inline]
pub(crate) fn squared_norm(row: &[SparseEntry]) -> f32 {
    row.iter().map(|&(_, value)| value * value).sum()
}
