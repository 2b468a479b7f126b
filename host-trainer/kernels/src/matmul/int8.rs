//! A linear layer with 8-bit weights, for inference. The AVX-512 VNNI dot-product instruction has
//! four times the throughput of an `f32` multiply-add.

#![expect(unsafe_code, reason = "the instruction set is detected at run time")]

use std::arch::x86_64::{
    __m512, __m512i, _mm512_cvtepi32_ps, _mm512_dpbusd_epi32, _mm512_fmadd_ps, _mm512_mul_ps,
    _mm512_set1_epi32, _mm512_set1_ps, _mm512_setzero_si512,
};
use std::mem::MaybeUninit;

use rayon::prelude::*;

use super::smoothing::Smoothing;
use crate::simd::{max, min, round_to_byte, vectorized};

/// The shape of an output tile, whose accumulators occupy 24 registers.
const TILE_ROWS: usize = 6;
const TILE_COLUMNS: usize = 64;
/// The number of input rows that one thread quantizes and keeps in its cache.
const BLOCK_ROWS: usize = 32 * TILE_ROWS;
/// The number of adjacent products that one lane of the instruction sums.
const GROUP_SIZE: usize = 4;

/// One `f32` for each column of a tile.
type TileRow = [__m512; 4];

/// The weights of [`TILE_COLUMNS`] outputs, each with its own symmetric scale.
struct Panel {
    /// For each group of inputs, the weights of every output.
    groups: Vec<[__m512i; 4]>,
    scales: TileRow,
    /// The sum of each output's dequantized weights.
    weight_sums: TileRow,
    biases: TileRow,
}

/// One input row's quantization: `value = offset + scale * byte`.
#[derive(Clone, Copy, Default)]
struct RowQuantization {
    offset: f32,
    scale: f32,
}

/// A layer's weights, in the layout that [`multiply_tile`] reads.
pub(super) struct PackedWeights {
    panels: Vec<Panel>,
    smoothing: Smoothing,
    input_size: usize,
    output_size: usize,
}

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512f")
}

impl PackedWeights {
    /// Quantizes `weight`, which has one row for each element of `bias`, for inputs like the rows
    /// `samples`. Returns `None` without AVX-512 VNNI support.
    pub(super) fn new(mut weight: Vec<f32>, mut bias: Vec<f32>, samples: &[f32]) -> Option<Self> {
        let input_size = weight.len() / bias.len();
        is_supported().then(|| {
            let smoothing = Smoothing::from_samples(samples, input_size);
            smoothing.fold_into(&mut weight, &mut bias);
            let chunks =
                weight.par_chunks(TILE_COLUMNS * input_size).zip(bias.par_chunks(TILE_COLUMNS));
            let panels = chunks.map(|(weight, bias)| pack_panel(weight, bias)).collect();
            Self { panels, smoothing, input_size, output_size: bias.len() }
        })
    }

    /// Returns `input * weight^T + bias`.
    pub(super) fn multiply(&self, input: &[f32]) -> Vec<f32> {
        let Self { input_size, output_size, .. } = *self;
        assert!(input.len().is_multiple_of(input_size), "input has a partial row");
        let value_count = input.len() / input_size * output_size;
        let tile_size = TILE_ROWS * input_size.div_ceil(GROUP_SIZE);
        let mut product = Vec::with_capacity(value_count);
        let output = &mut product.spare_capacity_mut()[..value_count];
        let blocks = output.par_chunks_mut(BLOCK_ROWS * output_size);
        blocks.zip(input.par_chunks(BLOCK_ROWS * input_size)).for_each(|(output, input)| {
            let (groups, rows) = quantize_rows(input, &self.smoothing);
            for (panel_index, panel) in self.panels.iter().enumerate() {
                let input_tiles = groups.chunks_exact(tile_size).zip(rows.as_chunks().0);
                let output_tiles = output.chunks_mut(TILE_ROWS * output_size);
                for ((groups, rows), output) in input_tiles.zip(output_tiles) {
                    let output = &mut output[panel_index * TILE_COLUMNS..];
                    // SAFETY: `new` returns a value only if `is_supported`.
                    unsafe { multiply_tile(groups, rows, panel, output, output_size) };
                }
            }
        });
        // SAFETY: the tiles initialize every element.
        unsafe { product.set_len(value_count) };
        product
    }
}

fn pack_panel(weight: &[f32], bias: &[f32]) -> Panel {
    let input_size = weight.len() / bias.len();
    let mut groups = vec![bytemuck::Zeroable::zeroed(); input_size.div_ceil(GROUP_SIZE)];
    let bytes: &mut [[[i8; GROUP_SIZE]; TILE_COLUMNS]] = bytemuck::cast_slice_mut(&mut groups);
    let [mut scales, mut weight_sums, mut biases] = [[0.0f32; TILE_COLUMNS]; 3];
    biases[..bias.len()].copy_from_slice(bias);
    for (column, values) in weight.chunks_exact(input_size).enumerate() {
        scales[column] = max(values).max(-min(values)).max(1e-30) / 127.0;
        let inverse_scale = scales[column].recip();
        let mut sum = 0;
        for (index, value) in values.iter().enumerate() {
            let byte = round_to_byte(value * inverse_scale).cast_signed();
            bytes[index / GROUP_SIZE][column][index % GROUP_SIZE] = byte;
            sum += i32::from(byte);
        }
        weight_sums[column] = sum as f32 * scales[column];
    }
    let [scales, weight_sums, biases] = [scales, weight_sums, biases].map(bytemuck::cast);
    Panel { groups, scales, weight_sums, biases }
}

/// Returns the bytes of each smoothed row of `input`, in groups, and each row's quantization. Both are
/// zero-padded to whole tiles.
fn quantize_rows(input: &[f32], smoothing: &Smoothing) -> (Vec<i32>, Vec<RowQuantization>) {
    let input_size = smoothing.means.len();
    let values = &mut vec![0.0; input_size][..];
    let row_count = (input.len() / input_size).next_multiple_of(TILE_ROWS);
    let group_count = input_size.div_ceil(GROUP_SIZE);
    let mut groups = vec![0; row_count * group_count];
    let mut rows = vec![RowQuantization::default(); row_count];
    vectorized!({
        let outputs = groups.chunks_exact_mut(group_count).zip(&mut rows);
        for (input_row, (groups, row)) in input.chunks_exact(input_size).zip(outputs) {
            let channels = input_row.iter().zip(&smoothing.means).zip(&smoothing.factors);
            for (value, ((input, mean), factor)) in values.iter_mut().zip(channels) {
                *value = (input - mean) * factor;
            }
            let offset = min(values);
            let scale = (max(values) - offset).max(1e-30) / 255.0;
            let inverse_scale = scale.recip();
            for (byte, value) in bytemuck::cast_slice_mut::<_, u8>(groups).iter_mut().zip(&*values)
            {
                *byte = round_to_byte((value - offset) * inverse_scale);
            }
            *row = RowQuantization { offset, scale };
        }
    });
    (groups, rows)
}

/// Writes the tile for `input_groups` and `panel` to `output`, whose row stride is `output_stride`.
/// `output` must end at the end of a matrix row; the tile is clipped to it.
#[target_feature(enable = "avx512f,avx512vnni")]
fn multiply_tile(
    input_groups: &[i32],
    rows: &[RowQuantization; TILE_ROWS],
    panel: &Panel,
    output: &mut [MaybeUninit<f32>],
    output_stride: usize,
) {
    let group_count = panel.groups.len();
    let input_rows: [&[i32]; TILE_ROWS] =
        std::array::from_fn(|row| &input_groups[row * group_count..][..group_count]);
    let mut accumulators = [[_mm512_setzero_si512(); 4]; TILE_ROWS];
    for (group_index, weights) in panel.groups.iter().enumerate() {
        for row in 0..TILE_ROWS {
            let inputs = _mm512_set1_epi32(input_rows[row][group_index]);
            // Indexed, because an incremental build does not inline `zip` here.
            let sums = &mut accumulators[row];
            for index in 0..4 {
                sums[index] = _mm512_dpbusd_epi32(sums[index], inputs, weights[index]);
            }
        }
    }
    let mut tile = [panel.biases; TILE_ROWS];
    for row in 0..TILE_ROWS {
        let offset = _mm512_set1_ps(rows[row].offset);
        let scale = _mm512_set1_ps(rows[row].scale);
        for (index, value) in tile[row].iter_mut().enumerate() {
            let sum = _mm512_cvtepi32_ps(accumulators[row][index]);
            let constant = _mm512_fmadd_ps(offset, panel.weight_sums[index], *value);
            *value = _mm512_fmadd_ps(sum, _mm512_mul_ps(scale, panel.scales[index]), constant);
        }
    }
    super::store_tile::<TILE_COLUMNS>(bytemuck::cast_slice(&tile), output, output_stride);
}
