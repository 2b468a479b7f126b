//! A strided matrix view, which can be transposed or sliced without copying.

use std::ops::Range;

use crate::simd::vectorized;

/// A borrowed, strided view of a matrix. Every element lies within the borrowed slice.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a> {
    values: &'a [f32],
    /// The row count and the column count.
    shape: [usize; 2],
    /// The row stride and the column stride, in elements. One of them is 1.
    strides: [usize; 2],
}

impl<'a> Matrix<'a> {
    /// Views `values` as a row-major matrix with `column_count` columns.
    ///
    /// # Panics
    ///
    /// Panics if the length of `values` is not a multiple of `column_count`.
    pub fn new(values: &'a [f32], column_count: usize) -> Self {
        let length = values.len();
        assert!(
            length.is_multiple_of(column_count),
            "length {length} is not a multiple of column_count {column_count}"
        );
        Self { values, shape: [length / column_count, column_count], strides: [column_count, 1] }
    }

    /// Returns a view with the rows and the columns swapped.
    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    /// Returns a view of the rows in `range`. Panics if `range` is empty or out of bounds.
    pub(crate) fn slice_rows(self, range: Range<usize>) -> Self {
        assert!(
            range.start < range.end && range.end <= self.row_count(),
            "range {range:?} is empty or exceeds the dimension {}",
            self.row_count()
        );
        let values = &self.values[range.start * self.strides[0]..];
        Self { values, shape: [range.len(), self.column_count()], ..self }
    }

    /// Returns a view of the columns in `range`. Panics if `range` is empty or out of bounds.
    pub(crate) fn slice_columns(self, range: Range<usize>) -> Self {
        self.transposed().slice_rows(range).transposed()
    }

    pub(crate) fn row_count(&self) -> usize {
        self.shape[0]
    }

    pub(crate) fn column_count(&self) -> usize {
        self.shape[1]
    }

    /// Returns the row stride and the column stride, in elements.
    pub(crate) fn strides(&self) -> [usize; 2] {
        self.strides
    }

    /// Returns the underlying storage, starting at the first element of the view.
    pub(crate) fn values(&self) -> &'a [f32] {
        self.values
    }
}

/// Returns the element-wise sum of the rows of `values`, a row-major matrix with `column_count`
/// columns.
pub fn sum_rows(values: &[f32], column_count: usize) -> Vec<f32> {
    let mut sums = vec![0.0; column_count];
    vectorized!({
        for row in values.chunks_exact(column_count) {
            for (sum, value) in sums.iter_mut().zip(row) {
                *sum += value;
            }
        }
    });
    sums
}
