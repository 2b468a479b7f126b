//! A fully connected layer with 8-bit weights.

use serde::Serialize;

use super::Fixed;
use crate::arithmetic::IS_ARMV6M;
use crate::branch::{PREFER_BRANCHLESS, keep_branch, unroll};

/// An encoded fully connected layer. Each output has an `i32` gain, an `i32` bias and one `i8`
/// weight per input, and equals `bias + (weighted sum × gain >> GAIN_BITS)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Layer<'a>(pub &'a [u8]);

impl Layer<'_> {
    /// The number of bytes before an output's weights.
    pub const HEADER_LEN: usize = 8;
    /// The number of fractional bits in a gain.
    pub const GAIN_BITS: u32 = 20;

    pub(crate) fn is_valid(self, input_count: usize, output_count: usize) -> bool {
        self.0.len() as u64 == (Self::HEADER_LEN as u64 + input_count as u64) * output_count as u64
    }

    /// Returns the output at `output_index`.
    #[inline(always)]
    pub(crate) fn compute_output(self, output_index: usize, inputs: &[i32]) -> Fixed {
        self.compute_partial_output(output_index, inputs.len(), inputs)
    }

    /// Returns the output at `output_index`, for `input_count` inputs of which all but the leading
    /// `inputs` are zero.
    #[inline(always)]
    pub(crate) fn compute_partial_output(
        self,
        output_index: usize,
        input_count: usize,
        inputs: &[i32],
    ) -> Fixed {
        let Some(record) = self.0.get(output_index.wrapping_mul(Self::HEADER_LEN + input_count)..)
        else {
            return Fixed(0);
        };
        evaluate_record(record, inputs)
    }
}

/// Returns the output whose header and weights start `record`, for as many weights as `inputs`.
#[cfg_attr(target_os = "none", inline(never))]
fn evaluate_record(record: &[u8], mut inputs: &[i32]) -> Fixed {
    let Some((header, weights)) = record.split_first_chunk() else { return Fixed(0) };
    let Some(mut weights) = weights.get(..inputs.len()) else { return Fixed(0) };
    let multiply = |weight: u8, input: i32| input.wrapping_mul((weight as i8).into());
    let mut sum = 0i32;
    // A host vectorizes the plain loop instead.
    if !PREFER_BRANCHLESS {
        let (weight_blocks, weight_rest) = weights.as_chunks::<8>();
        let (input_blocks, input_rest) = inputs.as_chunks::<8>();
        for (weights, inputs) in weight_blocks.iter().zip(input_blocks) {
            unroll!(INDEX in [0 1 2 3 4 5 6 7] {
                sum = sum.wrapping_add(multiply(weights[INDEX], inputs[INDEX]));
            });
        }
        (weights, inputs) = (weight_rest, input_rest);
    }
    let products = weights.iter().zip(inputs).map(|(&weight, &input)| multiply(weight, input));
    scale_sum(products.fold(sum, i32::wrapping_add), header)
}

/// Applies the gain and the bias in an output's `header` to its weighted `sum`.
#[cfg_attr(target_os = "none", inline(never))]
fn scale_sum(sum: i32, header: &[u8; Layer::HEADER_LEN]) -> Fixed {
    let read_field = |index: usize| i32::from_le_bytes(header.as_chunks().0[index]);
    let gain = read_field(0);
    if IS_ARMV6M
        && let Some(product) = scale_narrow(sum, gain)
        && let Some(value) = product.checked_add(read_field(1))
    {
        return Fixed::new(value);
    }
    scale_wide(sum, gain, read_field(1))
}

/// Returns `sum × gain >> GAIN_BITS` with 32-bit products, if either operand fits in 16 bits. An
/// embedding's sum usually does, and so does the gain of hidden values.
#[inline(always)]
fn scale_narrow(mut sum: i32, mut gain: i32) -> Option<i32> {
    if i16::try_from(gain).is_err() {
        keep_branch();
        (sum, gain) = (gain, i16::try_from(sum).ok()?.into());
    }
    Some(((sum >> 16) * gain + (((sum & 0xFFFF) * gain) >> 16)) >> (Layer::GAIN_BITS - 16))
}

#[cfg_attr(target_os = "none", inline(never))]
fn scale_wide(sum: i32, gain: i32, bias: i32) -> Fixed {
    let unclamped = ((i64::from(sum) * i64::from(gain)) >> Layer::GAIN_BITS) + i64::from(bias);
    Fixed(unclamped.clamp((-Fixed::MAX).into(), Fixed::MAX.into()) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    #[test]
    fn narrow_scaling_matches_64_bit_product() {
        let get_values = || {
            (0..600).map(|seed| mix(seed) as i32 >> (seed % 32)).chain([
                i32::MIN,
                i32::MAX,
                32_767,
                -32_768,
            ])
        };
        for sum in get_values() {
            for gain in get_values() {
                let is_narrow = i16::try_from(sum).is_ok() || i16::try_from(gain).is_ok();
                let expected =
                    is_narrow.then_some((i64::from(sum) * i64::from(gain)) >> Layer::GAIN_BITS);
                assert_eq!(scale_narrow(sum, gain).map(i64::from), expected, "{sum} and {gain}");
            }
        }
    }
}
