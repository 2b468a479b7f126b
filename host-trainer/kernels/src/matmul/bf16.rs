//! Matrix multiplication with the AVX-512 bfloat16 dot-product instruction, which has twice the
//! throughput of an `f32` multiply-add. burn and gemm convert bfloat16 to `f32` instead.

#![expect(unsafe_code, reason = "the instruction set is detected at run time")]

use std::arch::x86_64::{__m512, __m512bh, _mm512_dpbf16_ps};
use std::mem::{MaybeUninit, transmute};

use rayon::prelude::*;

use crate::Matrix;
use crate::simd::vectorized;

/// The shape of an output tile, whose accumulators occupy 16 registers.
const TILE_ROWS: usize = 8;
const TILE_COLUMNS: usize = 32;
/// The number of rows in one packed block, which one thread processes and keeps in its cache.
const BLOCK_ROWS: usize = 64;

/// For each of `WIDTH` rows or columns, two bfloat16 values adjacent along the inner dimension.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct PackedPairs<const WIDTH: usize>([u32; WIDTH]);

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512bf16") && is_x86_feature_detected!("avx512f")
}

/// Returns `left * right` with `bias` added to each row, or `None` without AVX-512 BF16 support.
pub(super) fn multiply(
    left: Matrix<'_>,
    right: Matrix<'_>,
    bias: Option<&[f32]>,
) -> Option<Vec<f32>> {
    if !is_supported() {
        return None;
    }
    let row_count = left.row_count();
    let column_count = right.column_count();
    let pair_count = left.column_count().div_ceil(2);
    let right_blocks: Vec<_> = (0..column_count.div_ceil(BLOCK_ROWS))
        .into_par_iter()
        .map(|block_index| pack_block::<TILE_COLUMNS>(right.transposed(), block_index))
        .collect();
    let mut padded_bias = bias.unwrap_or_default().to_vec();
    padded_bias.resize(column_count.next_multiple_of(TILE_COLUMNS), 0.0);

    // Left uninitialized, because zeroing would run on one thread while the others wait.
    let mut product = Vec::with_capacity(row_count * column_count);
    let output = &mut product.spare_capacity_mut()[..row_count * column_count];
    let output_blocks = output.par_chunks_mut(BLOCK_ROWS * column_count);
    output_blocks.enumerate().for_each(|(block_index, output_block)| {
        let left_block = pack_block::<TILE_ROWS>(left, block_index);
        let right_panels = right_blocks.iter().flat_map(|block| block.chunks_exact(pair_count));
        let panels_with_bias = right_panels.zip(padded_bias.as_chunks().0);
        for (panel_index, (right_panel, tile_bias)) in panels_with_bias.enumerate() {
            let output_panels = output_block.chunks_mut(TILE_ROWS * column_count);
            for (left_panel, output_panel) in left_block.chunks(pair_count).zip(output_panels) {
                let tile = &mut output_panel[panel_index * TILE_COLUMNS..];
                // SAFETY: `is_supported` returned true above.
                unsafe { multiply_tile(left_panel, right_panel, tile_bias, tile, column_count) };
            }
        }
    });
    // SAFETY: the tiles initialize every element.
    unsafe { product.set_len(row_count * column_count) };
    Some(product)
}

/// Writes the tile `left_panel * right_panel + bias` to `output`, whose row stride is
/// `output_stride`. `output` must end at the end of a matrix row; the tile is clipped to it.
#[target_feature(enable = "avx512f,avx512bf16")]
fn multiply_tile(
    left_panel: &[PackedPairs<TILE_ROWS>],
    right_panel: &[PackedPairs<TILE_COLUMNS>],
    bias: &[f32; TILE_COLUMNS],
    output: &mut [MaybeUninit<f32>],
    output_stride: usize,
) {
    // SAFETY: any 64 bytes are a valid bfloat16 vector.
    let to_vector = |pairs: [u32; 16]| unsafe { transmute::<[u32; 16], __m512bh>(pairs) };
    let mut accumulators: [[__m512; 2]; TILE_ROWS] = [bytemuck::cast(*bias); TILE_ROWS];
    for (left_pairs, right_pairs) in left_panel.iter().zip(right_panel) {
        let [low, high]: [[u32; 16]; 2] = bytemuck::cast(right_pairs.0);
        for (sums, &pair) in accumulators.iter_mut().zip(&left_pairs.0) {
            sums[0] = _mm512_dpbf16_ps(sums[0], to_vector([pair; 16]), to_vector(low));
            sums[1] = _mm512_dpbf16_ps(sums[1], to_vector([pair; 16]), to_vector(high));
        }
    }
    super::store_tile::<TILE_COLUMNS>(bytemuck::cast_slice(&accumulators), output, output_stride);
}

/// Rounds `low` and `high` to the nearest bfloat16 values, and packs them into one word.
#[inline(always)]
fn pack_pair(low: f32, high: f32) -> u32 {
    let round_bits = |value: f32| value.to_bits().wrapping_add(0x8000);
    round_bits(low) >> 16 | round_bits(high) & 0xFFFF_0000
}

/// Packs row block `block_index` of `matrix` in the layout that [`multiply_tile`] reads:
/// zero-padded panels of `WIDTH` rows.
fn pack_block<const WIDTH: usize>(
    matrix: Matrix<'_>,
    block_index: usize,
) -> Vec<PackedPairs<WIDTH>> {
    let end_row = matrix.row_count().min((block_index + 1) * BLOCK_ROWS);
    let block = matrix.slice_rows(block_index * BLOCK_ROWS..end_row);
    let row_count = block.row_count();
    let inner_size = block.column_count();
    let [row_stride, column_stride] = block.strides();
    let values = block.values();
    let pair_count = inner_size.div_ceil(2);
    let mut panels = vec![PackedPairs([0; WIDTH]); row_count.div_ceil(WIDTH) * pair_count];
    vectorized!({
        if column_stride == 1 {
            let mut packed_row = vec![0; pair_count];
            for row in 0..row_count {
                let (pairs, remainder) = values[row * row_stride..][..inner_size].as_chunks();
                for (packed, &[low, high]) in packed_row.iter_mut().zip(pairs) {
                    *packed = pack_pair(low, high);
                }
                if let [last] = remainder {
                    packed_row[pair_count - 1] = pack_pair(*last, 0.0);
                }
                let panel = &mut panels[row / WIDTH * pair_count..];
                for (pairs, &packed) in panel.iter_mut().zip(&packed_row) {
                    pairs.0[row % WIDTH] = packed;
                }
            }
        } else {
            for pair_index in 0..pair_count {
                let get_column = |index: usize| match index < inner_size {
                    true => &values[index * column_stride..][..row_count],
                    false => &[0.0; BLOCK_ROWS][..row_count],
                };
                let mut packed_column = [0; BLOCK_ROWS];
                let pairs = get_column(2 * pair_index).iter().zip(get_column(2 * pair_index + 1));
                for (packed, (&low, &high)) in packed_column.iter_mut().zip(pairs) {
                    *packed = pack_pair(low, high);
                }
                let panel_columns = packed_column.as_chunks().0;
                for (panel, pairs) in panels.chunks_exact_mut(pair_count).zip(panel_columns) {
                    panel[pair_index].0 = *pairs;
                }
            }
        }
    });
    panels
}
