//! Run-time SIMD dispatch, and arithmetic that the compiler can auto-vectorize.

/// The number of `f32` values in the widest SIMD vector.
pub(crate) const LANE_COUNT: usize = 16;
/// The number of values in one parallel task of an element-wise kernel.
pub(crate) const VALUES_PER_TASK: usize = 1 << 14;
/// Adding this to a value leaves the nearest integer in the low bits of the mantissa.
const ROUNDING_BIAS: f32 = 12_582_912.0;

/// Runs a block with the widest SIMD instruction set that this CPU supports. Functions that the
/// block calls use that instruction set only if they are inlined.
macro_rules! vectorized {
    ($body:block) => {
        $crate::simd::dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

/// Calls `kernel` with the widest supported instruction set enabled.
///
/// The bound must be `FnOnce`: any other closure is called through a shim, which is not inlined.
#[inline(always)]
pub(crate) fn dispatch<T>(kernel: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(kernel)
}

/// Applies `map` to each pair of elements of `left` and `right`, and folds the results with
/// `reduce`, starting from `identity`. The evaluation order is the same on every instruction set.
#[inline(always)]
fn map_reduce(
    [left, right]: [&[f32]; 2],
    identity: f32,
    map: impl Fn(f32, f32) -> f32,
    reduce: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (left_vectors, left_remainder) = left.as_chunks::<LANE_COUNT>();
    let (right_vectors, right_remainder) = right.as_chunks::<LANE_COUNT>();
    let mut accumulators = [identity; LANE_COUNT];
    for (left, right) in left_vectors.iter().zip(right_vectors) {
        for lane in 0..LANE_COUNT {
            accumulators[lane] = reduce(accumulators[lane], map(left[lane], right[lane]));
        }
    }
    // Without this barrier, the compiler narrows the loop above to match the tree reduction below.
    let mut accumulators = std::hint::black_box(accumulators);
    for stride in [8, 4, 2, 1] {
        for lane in 0..stride {
            accumulators[lane] = reduce(accumulators[lane], accumulators[lane + stride]);
        }
    }
    let mut result = accumulators[0];
    for (&left, &right) in left_remainder.iter().zip(right_remainder) {
        result = reduce(result, map(left, right));
    }
    result
}

#[inline(always)]
pub(crate) fn sum(values: &[f32]) -> f32 {
    map_reduce([values; 2], 0.0, |value, _| value, |a, b| a + b)
}

#[inline(always)]
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    map_reduce([left, right], 0.0, |a, b| a * b, |a, b| a + b)
}

#[inline(always)]
pub(crate) fn max(values: &[f32]) -> f32 {
    map_reduce([values; 2], f32::MIN, |value, _| value, |a, b| if a > b { a } else { b })
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn min(values: &[f32]) -> f32 {
    map_reduce([values; 2], f32::MAX, |value, _| value, |a, b| if a < b { a } else { b })
}

/// Returns the low byte of the integer that is nearest to `value`, in two's complement.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn round_to_byte(value: f32) -> u8 {
    (value + ROUNDING_BIAS).to_bits() as u8
}

/// Returns `e^exponent` for `exponent <= 0`, to about seven significant digits. `exponent` is
/// clamped to at least -60, because arithmetic on subnormal numbers is slow.
#[inline(always)]
pub(crate) fn exp(exponent: f32) -> f32 {
    /// `ln(2)` is split in two so that the product with the high part is exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;
    let exponent = if exponent < -60.0 { -60.0 } else { exponent };
    let biased_exponent = exponent * std::f32::consts::LOG2_E + ROUNDING_BIAS;
    let binary_exponent = biased_exponent - ROUNDING_BIAS;
    let remainder = exponent - binary_exponent * LN_2_HIGH - binary_exponent * LN_2_LOW;
    let mut polynomial = 1.0 / 720.0;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        polynomial = polynomial * remainder + coefficient;
    }
    polynomial * f32::from_bits(biased_exponent.to_bits().wrapping_add(127) << 23)
}
