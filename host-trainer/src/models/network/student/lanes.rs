//! SIMD arithmetic with one text in each lane. The order of operations is fixed, and a fused
//! multiply-add is rounded once on every CPU, so results do not depend on the instruction set.

use std::ops::{Add, AddAssign, Mul, Sub};

use lexmote_core::heads::network::Number;
use wide::f32x4;

use crate::models::network::layer::LinearLayer;

/// The number of texts that are processed together. A layer's input and output counts must be
/// multiples of it.
pub(super) const LANE_COUNT: usize = 8;

/// One value for each text of a group.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [f32; LANE_COUNT]);

impl Lanes {
    pub(super) const ZERO: Self = Self::splat(0.0);

    #[inline(always)]
    pub(super) const fn splat(value: f32) -> Self {
        Self([value; _])
    }

    /// Writes `values` to `lane` of consecutive `vectors`.
    #[inline(always)]
    pub(super) fn write_lane(vectors: &mut [Self], lane: usize, values: &[f32]) {
        for (vector, &value) in vectors.iter_mut().zip(values) {
            vector.0[lane] = value;
        }
    }

    /// Reads `values` from `lane` of consecutive `vectors`.
    #[inline(always)]
    pub(super) fn read_lane(vectors: &[Self], lane: usize, values: &mut [f32]) {
        for (vector, value) in vectors.iter().zip(values) {
            *value = vector.0[lane];
        }
    }

    /// Applies `operation` to each lane of `self` and `other`.
    #[inline(always)]
    pub(super) fn combine(mut self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANE_COUNT {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn max(self, other: Self) -> Self {
        self.combine(other, |left, right| if left > right { left } else { right })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.combine(other, |left, right| if left < right { left } else { right })
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.combine(self, |value, _| value.abs())
    }

    #[inline(always)]
    fn add_product(&mut self, left: Self, right: Self) {
        for lane in 0..LANE_COUNT {
            self.0[lane] = left.0[lane].mul_add(right.0[lane], self.0[lane]);
        }
    }

    /// Returns the derivative of [`Number::tanh`] at `self`.
    #[inline(always)]
    pub(super) fn differentiate_tanh(self) -> Self {
        (Self::splat(1.0) - self.abs() * Self::splat(0.5)).max(Self::ZERO)
    }

    /// Returns the derivative of [`Number::sigmoid`] at `self`.
    #[inline(always)]
    pub(super) fn differentiate_sigmoid(self) -> Self {
        (self * Self::splat(0.5)).differentiate_tanh() * Self::splat(0.25)
    }
}

/// The piecewise quadratic activations of the core's recurrent head.
impl Number for Lanes {
    #[inline(always)]
    fn tanh(self) -> Self {
        let clamped = self.min(Self::splat(2.0)).max(Self::splat(-2.0));
        clamped - clamped * clamped.abs() * Self::splat(0.25)
    }

    #[inline(always)]
    fn sigmoid(self) -> Self {
        let half = Self::splat(0.5);
        (self * half).tanh() * half + half
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.combine(other, f32::add)
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.combine(other, f32::sub)
    }
}

impl Mul for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.combine(other, f32::mul)
    }
}

/// Runs `$body` with `$index` set to each lane index, so that an array indexed by it stays in
/// registers.
macro_rules! for_each_lane {
    ($index:ident, $body:expr) => {
        for_each_lane!($index, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident, $body:expr, $($value:literal)*) => {{$(
        let $index: usize = $value;
        $body;
    )*}};
}

/// Adds `inputs * matrix` to `outputs`. `matrix` is row-major, with a row for each input and a column
/// for each output.
#[inline(always)]
pub(super) fn add_matrix_product(matrix: &[f32], inputs: &[Lanes], outputs: &mut [Lanes]) {
    let matrix = matrix.as_chunks::<LANE_COUNT>().0;
    let blocks = outputs.as_chunks_mut::<LANE_COUNT>().0;
    let stride = blocks.len();
    for (block_index, block) in blocks.iter_mut().enumerate() {
        let mut sums = *block;
        let mut offset = block_index;
        for &input in inputs {
            let weights = &matrix[offset];
            for_each_lane!(index, sums[index].add_product(Lanes::splat(weights[index]), input));
            offset = offset.wrapping_add(stride);
        }
        *block = sums;
    }
}

impl LinearLayer {
    /// Adds the layer's outputs for `inputs`, biases included, to `outputs`.
    #[inline(always)]
    pub(super) fn add_lane_outputs(
        self,
        parameters: &[f32],
        inputs: &[Lanes],
        outputs: &mut [Lanes],
    ) {
        for (output, &bias) in outputs.iter_mut().zip(&parameters[self.bias_range()]) {
            *output += Lanes::splat(bias);
        }
        add_matrix_product(&parameters[self.weight_range()], inputs, outputs);
    }

    /// Returns the layer's weights with a row for each output, which maps an output gradient to an
    /// input gradient.
    pub(super) fn transpose_weights(self, parameters: &[f32]) -> Vec<f32> {
        let weights = &parameters[self.weight_range()];
        let get_column = |output: usize| weights[output..].iter().step_by(self.output_count);
        (0..self.output_count).flat_map(get_column).copied().collect()
    }

    /// Adds the weight and bias gradients of every step and lane to `gradient`. `input_steps` has each
    /// step's inputs, and `output_steps` has a step's output gradient at every `output_stride` entries.
    #[inline(always)]
    pub(super) fn add_lane_gradient(
        self,
        input_steps: &[Lanes],
        output_steps: &[Lanes],
        output_stride: usize,
        gradient: &mut [f32],
    ) {
        let output_steps = output_steps.as_chunks::<LANE_COUNT>().0;
        let output_stride = output_stride / LANE_COUNT;
        let step_count = output_steps.len().div_ceil(output_stride);
        // The biases are the weights of a last input that is always 1.
        let ones = [Lanes::splat(1.0)];
        for block_index in 0..self.output_count / LANE_COUNT {
            for input_index in 0..=self.input_count {
                let (inputs, input_stride) = match input_index < self.input_count {
                    true => (input_steps.get(input_index..).unwrap_or_default(), self.input_count),
                    false => (&ones[..], 0),
                };
                let mut sums = [Lanes::ZERO; LANE_COUNT];
                let mut input_offset = 0usize;
                let mut output_offset = block_index;
                for _ in 0..step_count {
                    let input = inputs[input_offset];
                    let outputs = &output_steps[output_offset];
                    for_each_lane!(index, sums[index].add_product(outputs[index], input));
                    input_offset = input_offset.wrapping_add(input_stride);
                    output_offset = output_offset.wrapping_add(output_stride);
                }
                let totals =
                    &mut gradient[self.row_range(input_index)].as_chunks_mut().0[block_index];
                *totals = (Lanes(*totals) + add_across_lanes(std::hint::black_box(&sums))).0;
            }
        }
    }
}

/// Returns the sum of the lanes of each of `vectors`.
#[inline(always)]
fn add_across_lanes(vectors: &[Lanes; LANE_COUNT]) -> Lanes {
    let sum_four = |half: &[Lanes]| {
        let fold = |vector: &Lanes| {
            let halves = vector.0.as_chunks().0;
            f32x4::from_array(halves[0]) + f32x4::from_array(halves[1])
        };
        let [a, b, c, d] =
            f32x4::transpose([fold(&half[0]), fold(&half[1]), fold(&half[2]), fold(&half[3])]);
        ((a + b) + (c + d)).to_array()
    };
    Lanes(wide::bytemuck::cast([sum_four(&vectors[..4]), sum_four(&vectors[4..])]))
}
