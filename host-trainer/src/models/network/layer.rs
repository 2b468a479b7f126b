//! A linear layer, as a view into a network's flat parameter vector.

use std::ops::Range;

use crate::linalg::{AffineMap, SparseEntry, add_scaled, dot};

/// The location of a row-major `input_count × output_count` weight matrix, followed by the biases.
#[derive(Clone, Copy)]
pub(crate) struct LinearLayer {
    offset: usize,
    pub(crate) input_count: usize,
    pub(crate) output_count: usize,
}

impl LinearLayer {
    /// Appends uniformly distributed weights with standard deviation `std_dev`, and zero biases, to
    /// `parameters`.
    pub(super) fn new(
        parameters: &mut Vec<f32>,
        [input_count, output_count]: [usize; 2],
        std_dev: f32,
        rng: &mut fastrand::Rng,
    ) -> Self {
        let layer = Self { offset: parameters.len(), input_count, output_count };
        parameters.extend(layer.weight_range().map(|_| (rng.f32() - 0.5) * 12f32.sqrt() * std_dev));
        parameters.resize(layer.bias_range().end, 0.0);
        layer
    }

    pub(super) fn weight_range(self) -> Range<usize> {
        self.offset..self.bias_range().start
    }

    pub(super) fn bias_range(self) -> Range<usize> {
        self.row_range(self.input_count)
    }

    /// Returns the range of the weights from `input` to every output.
    pub(super) fn row_range(self, input: usize) -> Range<usize> {
        self.offset + input * self.output_count..self.offset + (input + 1) * self.output_count
    }

    /// Copies the layer's weights and biases out of `parameters`.
    pub(crate) fn to_affine_map(self, parameters: &[f32]) -> AffineMap {
        let rows = parameters[self.weight_range()].chunks(self.output_count);
        AffineMap::from_rows(rows, parameters[self.bias_range()].into())
    }

    /// Adds the layer's outputs for the dense `inputs`, biases included, to `sums`.
    pub(super) fn add_outputs(self, parameters: &[f32], inputs: &[f32], sums: &mut [f32]) {
        let rows = parameters[self.offset..].chunks_exact(self.output_count);
        add_scaled_rows(sums, inputs.iter().copied().chain([1.0]).zip(rows));
    }

    /// Adds the layer's outputs for the sparse `row`, without the biases, to `sums`.
    pub(super) fn add_sparse_outputs(
        self,
        parameters: &[f32],
        row: &[SparseEntry],
        sums: &mut [f32],
    ) {
        let rows =
            row.iter().map(|&(input, value)| (value, &parameters[self.row_range(input as usize)]));
        add_scaled_rows(sums, rows);
    }

    /// Adds the weight and bias gradients of each `(inputs, output gradient)` pair in `samples` to
    /// `gradient`.
    pub(super) fn add_gradient<'s>(
        self,
        samples: impl Iterator<Item = (&'s [f32], &'s [f32])> + Clone,
        gradient: &mut [f32],
    ) {
        for input in 0..self.input_count {
            let rows =
                samples.clone().map(|(inputs, output_gradient)| (inputs[input], output_gradient));
            add_scaled_rows(&mut gradient[self.row_range(input)], rows);
        }
        let rows = samples.map(|(_, output_gradient)| (1.0, output_gradient));
        add_scaled_rows(&mut gradient[self.bias_range()], rows);
    }

    /// Adds the weight gradient for the sparse `row`, but not the bias gradient, to `gradient`.
    pub(super) fn add_sparse_gradient(
        self,
        row: &[SparseEntry],
        output_gradient: &[f32],
        gradient: &mut [f32],
    ) {
        for &(input, value) in row {
            add_scaled(&mut gradient[self.row_range(input as usize)], output_gradient, value);
        }
    }

    /// Back-propagates `output_gradient`, and returns the derivative for each input.
    pub(super) fn compute_input_gradient(
        self,
        parameters: &[f32],
        output_gradient: &[f32],
    ) -> impl Iterator<Item = f32> {
        let rows = parameters[self.weight_range()].chunks_exact(self.output_count);
        rows.map(|row| dot(row, output_gradient))
    }
}

/// Adds `factor * row` to `sums` for each `(factor, row)` in `rows`, with the widest SIMD
/// instruction set. Every lane performs the same operations, so the result is bit-identical on all
/// processors.
fn add_scaled_rows<'r>(sums: &mut [f32], rows: impl Iterator<Item = (f32, &'r [f32])> + Clone) {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || {
            let offset = add_tiles::<64>(sums, 0, &rows);
            let offset = add_tiles::<48>(sums, offset, &rows);
            let offset = add_tiles::<16>(sums, offset, &rows);
            let offset = add_tiles::<4>(sums, offset, &rows);
            add_tiles::<1>(sums, offset, &rows);
        },
    );
}

/// Adds `rows` to each full tile of `sums` from `offset` on, keeping the tile in registers. Returns
/// the offset after the last tile.
#[inline(always)]
fn add_tiles<'r, const TILE_SIZE: usize>(
    sums: &mut [f32],
    mut offset: usize,
    rows: &(impl Iterator<Item = (f32, &'r [f32])> + Clone),
) -> usize {
    while let Some(tile) = sums[offset..].first_chunk_mut::<TILE_SIZE>() {
        let mut accumulators = *tile;
        for (factor, row) in rows.clone() {
            let values = &row[offset..offset + TILE_SIZE];
            for lane in 0..TILE_SIZE {
                accumulators[lane] += factor * values[lane];
            }
        }
        *tile = accumulators;
        offset += TILE_SIZE;
    }
    offset
}
