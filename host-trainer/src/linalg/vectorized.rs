//! Dense vector operations for SIMD. Each has a fixed order of operations and
//! no fused multiply-add, so its result does not depend on the instruction set.

use wide::f32x4;

const LANE_COUNT: usize = 4;
/// The number of values that the loops process together.
pub(crate) const BLOCK_LEN: usize = 16;

/// Runs `operation` with the CPU's widest vector instructions. They apply only to inlined code, so
/// the closure must have `#[inline(always)]`.
#[inline(always)]
pub(crate) fn run_vectorized<T>(operation: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(operation)
}

/// Computes `sums += factor * values`.
#[inline(always)]
pub(crate) fn add_multiple(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// Returns the dot product of two slices of equal length.
#[inline(always)]
pub(crate) fn dot_vectorized(left: &[f32], right: &[f32]) -> f32 {
    let (left_blocks, left_tail) = left.as_chunks::<BLOCK_LEN>();
    let (right_blocks, right_tail) = right.as_chunks::<BLOCK_LEN>();
    let mut sums = [f32x4::ZERO; BLOCK_LEN / LANE_COUNT];
    for (left, right) in left_blocks.iter().zip(right_blocks) {
        let vectors = left.as_chunks().0.iter().zip(right.as_chunks().0);
        for (sum, (&left, &right)) in sums.iter_mut().zip(vectors) {
            *sum += f32x4::from_array(left) * f32x4::from_array(right);
        }
    }
    let tail_sum: f32 = left_tail.iter().zip(right_tail).map(|(left, right)| left * right).sum();
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).to_array().iter().sum::<f32>() + tail_sum
}

/// Scales `vector` to a norm of 1, unless it is zero.
pub(crate) fn normalize(vector: &mut [f32]) {
    let factor = dot_vectorized(vector, vector).max(f32::MIN_POSITIVE).sqrt().recip();
    vector.iter_mut().for_each(|value| *value *= factor);
}

/// Computes `sums += vector * matrix`. `matrix` is row-major, with one row for each element of
/// `vector` and one column for each element of `sums`, whose length must be a multiple of 4.
#[inline(always)]
pub(crate) fn add_product(sums: &mut [f32], vector: &[f32], matrix: &[f32]) {
    debug_assert!(sums.len().is_multiple_of(LANE_COUNT));
    let sums = sums.as_chunks_mut().0;
    let matrix = matrix.as_chunks().0;
    let start = add_product_columns::<8>(sums, vector, matrix, 0);
    let start = add_product_columns::<4>(sums, vector, matrix, start);
    add_product_columns::<1>(sums, vector, matrix, start);
}

/// Runs [`add_product`] on groups of `WIDTH` SIMD vectors from index `start`, whose sums stay in
/// registers. Returns the first remaining index.
#[inline(always)]
fn add_product_columns<const WIDTH: usize>(
    sums: &mut [[f32; LANE_COUNT]],
    vector: &[f32],
    matrix: &[[f32; LANE_COUNT]],
    mut start: usize,
) -> usize {
    let row_len = sums.len();
    for group in sums[start..].as_chunks_mut::<WIDTH>().0 {
        let mut totals = group.map(f32x4::from_array);
        for (&factor, row) in vector.iter().zip(matrix.chunks_exact(row_len)) {
            let Some(values) = row[start..].first_chunk::<WIDTH>() else { break };
            for (total, &values) in totals.iter_mut().zip(values) {
                *total += f32x4::splat(factor) * f32x4::from_array(values);
            }
        }
        *group = totals.map(f32x4::to_array);
        start += WIDTH;
    }
    start
}

/// Converts logits to probabilities in place, with a relative error below 0.1%.
#[inline(always)]
pub(crate) fn approximate_softmax(values: &mut [f32]) {
    let (vectors, tail) = values.as_chunks();
    let maxima = vectors
        .iter()
        .fold(f32x4::splat(f32::MIN), |max, &next| max.fast_max(f32x4::from_array(next)));
    let max = maxima.to_array().iter().chain(tail).copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = approximate_exp(*value - max));

    let (vectors, tail) = values.as_chunks();
    let sums = vectors.iter().fold(f32x4::ZERO, |sum, &next| sum + f32x4::from_array(next));
    let factor = sums.to_array().iter().chain(tail).sum::<f32>().recip();
    values.iter_mut().for_each(|value| *value *= factor);
}

/// Returns `e^exponent` for an `exponent` of at most 0, but no less than `2^-40`.
#[inline(always)]
fn approximate_exp(exponent: f32) -> f32 {
    /// Adding this rounds a small number to an integer, which is left in the mantissa's low bits.
    const ROUNDING_BIAS: f32 = 12_582_912.0;
    let power = exponent * std::f32::consts::LOG2_E;
    let power = if power < -40.0 { -40.0 } else { power };
    let biased = power + ROUNDING_BIAS;
    let fraction = power - (biased - ROUNDING_BIAS);
    let mantissa = 1.0 + fraction * (0.693_28 + fraction * (0.242_21 + fraction * 0.055_01));
    f32::from_bits(mantissa.to_bits().wrapping_add(biased.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{dot, softmax};

    /// Lengths that cover every combination of full blocks and a tail.
    const LENGTHS: [usize; 6] = [1, 15, 16, 37, 64, 151];

    fn create_values(len: usize, seed: u64) -> Vec<f32> {
        let mut rng = fastrand::Rng::with_seed(seed);
        (0..len).map(|_| rng.f32() * 8.0 - 4.0).collect()
    }

    #[test]
    fn dot_matches_scalar_dot() {
        for len in LENGTHS {
            let left = create_values(len, 1);
            let right = create_values(len, 2);
            assert!((dot_vectorized(&left, &right) - dot(&left, &right)).abs() < 1e-3, "{len}");
        }
    }

    #[test]
    fn product_equals_sum_of_scaled_rows_on_any_instruction_set() {
        for len in LENGTHS.map(|len| len.next_multiple_of(LANE_COUNT)) {
            let vector = create_values(5, 1);
            let matrix = create_values(5 * len, 2);
            let mut expected = create_values(len, 3);
            let mut actual = expected.clone();
            for (&factor, row) in vector.iter().zip(matrix.chunks(len)) {
                add_multiple(&mut expected, factor, row);
            }
            run_vectorized(
                #[inline(always)]
                || add_product(&mut actual, &vector, &matrix),
            );
            assert_eq!(actual, expected, "{len}");
        }
    }

    #[test]
    fn approximate_softmax_is_close_to_softmax() {
        for len in LENGTHS {
            let mut expected = create_values(len, 1);
            let mut actual = expected.clone();
            softmax(&mut expected);
            approximate_softmax(&mut actual);
            for (actual, expected) in actual.iter().zip(expected) {
                assert!((actual / expected - 1.0).abs() < 1e-3, "{actual} != {expected}");
            }
        }
    }
}
