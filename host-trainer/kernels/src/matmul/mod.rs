//! Matrix multiplication.

#[cfg(target_arch = "x86_64")]
mod bf16;
#[cfg(target_arch = "x86_64")]
mod int8;
mod quantized;
#[cfg(target_arch = "x86_64")]
mod smoothing;

pub use quantized::QuantizedLinear;
use rayon::prelude::*;

use crate::Matrix;

/// The number of output rows in one parallel task of an `f32` multiplication.
const ROWS_PER_TASK: usize = 256;

/// The precision of a matrix multiplication's operands. Accumulation is always in `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Operands are not rounded.
    F32,
    /// Operands are rounded to bfloat16 (eight significant bits), if the CPU supports it.
    Bf16,
}

impl Precision {
    /// Returns the fastest precision that this CPU supports.
    pub fn detect_fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if bf16::is_supported() {
            return Self::Bf16;
        }
        Self::F32
    }
}

/// Returns the row-major matrix product `left * right`, with `bias` added to each row.
///
/// # Panics
///
/// Panics if the column count of `left` differs from the row count of `right`.
pub fn multiply(
    left: Matrix<'_>,
    right: Matrix<'_>,
    bias: Option<&[f32]>,
    precision: Precision,
) -> Vec<f32> {
    let row_count = left.row_count();
    let column_count = right.column_count();
    assert_eq!(left.column_count(), right.row_count(), "inner dimensions of left and right differ");
    if precision == Precision::Bf16 {
        #[cfg(target_arch = "x86_64")]
        if let Some(product) = bf16::multiply(left, right, bias) {
            return product;
        }
    }
    let mut product = vec![0.0; row_count * column_count];
    let chunks = product.par_chunks_mut(ROWS_PER_TASK * column_count);
    chunks.enumerate().for_each(|(chunk_index, chunk)| {
        let rows = chunk_index * ROWS_PER_TASK..row_count.min((chunk_index + 1) * ROWS_PER_TASK);
        multiply_f32_into(left.slice_rows(rows), right, 1.0, chunk, column_count);
        for row in chunk.chunks_exact_mut(column_count) {
            row.iter_mut().zip(bias.unwrap_or_default()).for_each(|(value, bias)| *value += bias);
        }
    });
    product
}

/// Writes `scale * left * right` to `output`, whose row stride is `output_stride`. Runs on the
/// calling thread. Panics if the shapes are incompatible or `output` is too short.
#[expect(unsafe_code, reason = "gemm takes raw pointers")]
pub(crate) fn multiply_f32_into(
    left: Matrix<'_>,
    right: Matrix<'_>,
    scale: f32,
    output: &mut [f32],
    output_stride: usize,
) {
    let row_count = left.row_count();
    let inner_size = left.column_count();
    let column_count = right.column_count();
    assert!(inner_size == right.row_count() && column_count <= output_stride);
    assert!((row_count - 1) * output_stride + column_count <= output.len());
    let [left_row_stride, left_column_stride] = left.strides().map(|stride| stride as isize);
    let [right_row_stride, right_column_stride] = right.strides().map(|stride| stride as isize);
    // SAFETY: a `Matrix`'s elements lie within its slice, and `output`'s bounds are checked above.
    unsafe {
        gemm::gemm(
            row_count,
            column_count,
            inner_size,
            output.as_mut_ptr(),
            1,
            output_stride as isize,
            false,
            left.values().as_ptr(),
            left_column_stride,
            left_row_stride,
            right.values().as_ptr(),
            right_column_stride,
            right_row_stride,
            0.0,
            scale,
            false,
            false,
            false,
            gemm::Parallelism::None,
        );
    }
}

/// Copies the rows of `tile` to `output`, whose row stride is `output_stride`. `output` must end at
/// the end of a matrix row; the tile is clipped to it.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn store_tile<const WIDTH: usize>(
    tile: &[[f32; WIDTH]],
    output: &mut [std::mem::MaybeUninit<f32>],
    output_stride: usize,
) {
    let remaining_columns = (output.len() - 1) % output_stride + 1;
    for (output_row, tile_row) in output.chunks_mut(output_stride).zip(tile) {
        let output_row = &mut output_row[..remaining_columns];
        match output_row.first_chunk_mut::<WIDTH>() {
            Some(full_row) => _ = full_row.write_copy_of_slice(tile_row),
            None => _ = output_row.write_copy_of_slice(&tile_row[..remaining_columns]),
        }
    }
}

#[test]
fn multiply_matches_naive_implementation() {
    let mut rng = fastrand::Rng::with_seed(1);
    for iteration in 0..60 {
        let row_count = rng.usize(1..300);
        let inner_size = rng.usize(1..70);
        let column_count = rng.usize(1..70);
        // Small integers are exact in both precisions.
        let mut generate_values =
            |count| (0..count).map(|_| rng.i8(-9..=9).into()).collect::<Vec<f32>>();
        let left = generate_values(row_count * inner_size);
        let right = generate_values(inner_size * column_count);
        let bias = generate_values(column_count);
        let create_view = |values, shape: [usize; 2], is_column_major: bool| match is_column_major {
            true => Matrix::new(values, shape[0]).transposed(),
            false => Matrix::new(values, shape[1]),
        };
        let left = create_view(&left, [row_count, inner_size], iteration & 1 == 0);
        let right = create_view(&right, [inner_size, column_count], iteration & 2 == 0);
        let get_element = |matrix: Matrix<'_>, row, column| {
            matrix.slice_rows(row..row + 1).slice_columns(column..column + 1).values()[0]
        };
        let compute_element = |index: usize| {
            let row = index / column_count;
            let column = index % column_count;
            let products =
                (0..inner_size).map(|k| get_element(left, row, k) * get_element(right, k, column));
            products.sum::<f32>() + bias[column]
        };
        let expected: Vec<f32> = (0..row_count * column_count).map(compute_element).collect();
        for precision in [Precision::F32, Precision::Bf16] {
            assert_eq!(multiply(left, right, Some(&bias), precision), expected);
        }
    }
}
