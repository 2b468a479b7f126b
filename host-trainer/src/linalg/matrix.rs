//! A dense `f32` matrix with one column per model output.

use std::ops::{Index, IndexMut};

use super::vectorized::{add_product, dot_vectorized, run_vectorized};

/// A row-major matrix whose rows are zero-padded to a multiple of the SIMD width.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    stride: usize,
    values: Vec<f32>,
}

/// The number of `f32` lanes in a SIMD register.
const LANE_COUNT: usize = 4;

impl Matrix {
    pub(crate) fn zeros(row_count: usize, column_count: usize) -> Self {
        let stride = column_count.next_multiple_of(LANE_COUNT);
        Self { stride, values: vec![0.0; row_count * stride] }
    }

    pub(crate) fn row_count(&self) -> usize {
        self.values.len() / self.stride
    }

    /// Returns the length of a row, including its padding.
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    /// Returns the rows, concatenated with their padding.
    pub(crate) fn as_slice(&self) -> &[f32] {
        &self.values
    }

    /// Returns the rows, concatenated with their padding, for writing.
    pub(crate) fn as_mut_slice(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Truncates the matrix to `row_count` rows, or appends rows of zeros.
    pub(crate) fn resize_rows(&mut self, row_count: usize) {
        self.values.resize(row_count * self.stride, 0.0);
    }

    /// Returns the transpose, in which each column of padding is a row.
    pub(crate) fn transpose(&self) -> Self {
        let mut transposed = Self::zeros(self.stride, self.row_count());
        for (row, values) in self.values.chunks_exact(self.stride).enumerate() {
            let column = transposed.values[row..].iter_mut().step_by(transposed.stride);
            column.zip(values).for_each(|(target, &value)| *target = value);
        }
        transposed
    }

    /// Returns the matrix product with `right`.
    pub(crate) fn multiply(&self, right: &Self) -> Self {
        let mut product = Self::zeros(self.row_count(), right.stride);
        run_vectorized(
            #[inline(always)]
            || {
                for row in 0..self.row_count() {
                    add_product(&mut product[row], &self[row], &right.values);
                }
            },
        );
        product
    }

    /// Returns `transpose(A) * A`, where `A` is at most the first `max_row_count` rows.
    pub(crate) fn compute_gram_matrix(&self, max_row_count: usize) -> Self {
        let len = self.row_count().min(max_row_count) * self.stride;
        let leading_rows = Self { stride: self.stride, values: self.values[..len].into() };
        leading_rows.transpose().multiply(&leading_rows)
    }

    /// Adds each row's dot product with `vector` to the corresponding element of `sums`.
    pub(crate) fn add_dot_products(&self, vector: &[f32], sums: &mut [f32]) {
        run_vectorized(
            #[inline(always)]
            || {
                for (sum, row) in sums.iter_mut().zip(self.values.chunks_exact(self.stride)) {
                    *sum += dot_vectorized(row, vector);
                }
            },
        );
    }

    /// Multiplies every element by `factor`.
    pub(crate) fn scale(&mut self, factor: f32) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }

    /// Interpolates linearly toward `other`: a `fraction` of 0 keeps `self`, and 1 gives `other`.
    pub(crate) fn lerp(&mut self, other: &Self, fraction: f32) {
        self.values
            .iter_mut()
            .zip(&other.values)
            .for_each(|(value, target)| *value += (target - *value) * fraction);
    }

    /// Sets `sums`, whose length must be the stride, to the sum of the rows at `indices`.
    pub(crate) fn sum_rows(&self, indices: &[u32], sums: &mut [f32]) {
        match self.stride {
            4 => sums.copy_from_slice(&self.sum_fixed_size_rows::<4>(indices)),
            8 => sums.copy_from_slice(&self.sum_fixed_size_rows::<8>(indices)),
            12 => sums.copy_from_slice(&self.sum_fixed_size_rows::<12>(indices)),
            16 => sums.copy_from_slice(&self.sum_fixed_size_rows::<16>(indices)),
            _ => {
                sums.fill(0.0);
                indices.iter().for_each(|&index| add_row(sums, &self[index as usize]));
            }
        }
    }

    /// Sums the rows at `indices`. A constant `STRIDE` keeps the accumulators in registers.
    fn sum_fixed_size_rows<const STRIDE: usize>(&self, indices: &[u32]) -> [f32; STRIDE] {
        let rows = self.values.as_chunks::<STRIDE>().0;
        let mut sums = [0.0; STRIDE];
        indices.iter().for_each(|&index| add_row(&mut sums, &rows[index as usize]));
        sums
    }

    /// Computes `self[index] += scales[index] * step`, element-wise, for each of `indices`.
    pub(crate) fn add_scaled(&mut self, indices: &[u32], scales: &Self, step: &[f32]) {
        match self.stride {
            4 => self.add_scaled_with_stride(4, indices, scales, step),
            8 => self.add_scaled_with_stride(8, indices, scales, step),
            12 => self.add_scaled_with_stride(12, indices, scales, step),
            16 => self.add_scaled_with_stride(16, indices, scales, step),
            stride => self.add_scaled_with_stride(stride, indices, scales, step),
        }
    }

    #[inline(always)]
    fn add_scaled_with_stride(
        &mut self,
        stride: usize,
        indices: &[u32],
        scales: &Self,
        step: &[f32],
    ) {
        let step = step[..stride].as_chunks::<LANE_COUNT>().0;
        for &index in indices {
            let offset = index as usize * stride;
            let values = self.values[offset..][..stride].as_chunks_mut::<LANE_COUNT>().0;
            let scales = scales.values[offset..][..stride].as_chunks::<LANE_COUNT>().0;
            for ((values, scales), step) in values.iter_mut().zip(scales).zip(step) {
                *values = std::array::from_fn(|lane| values[lane] + scales[lane] * step[lane]);
            }
        }
    }
}

#[inline(always)]
fn add_row(sums: &mut [f32], row: &[f32]) {
    sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
}

impl Index<usize> for Matrix {
    type Output = [f32];

    fn index(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.stride]
    }
}

impl IndexMut<usize> for Matrix {
    fn index_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][..self.stride]
    }
}
