//! A linear layer whose weights are quantized once, for inference.

#[cfg(target_arch = "x86_64")]
use super::int8::{PackedWeights, is_supported};

/// A linear layer that multiplies in 8-bit integers. Each output's weights have their own scale,
/// and so does each input row, so a row's result does not depend on the other rows.
pub struct QuantizedLinear(PackedWeights);

impl QuantizedLinear {
    /// Returns whether this CPU has the required instructions, which are AVX-512 VNNI.
    pub fn is_supported() -> bool {
        is_supported()
    }

    /// Quantizes the row-major `weight`, which has one row for each element of `bias`.
    /// `samples` has at least one typical input row, which calibrates the quantization of each input
    /// channel. Returns `None` unless [`Self::is_supported`].
    pub fn new(weight: Vec<f32>, bias: Vec<f32>, samples: &[f32]) -> Option<Self> {
        PackedWeights::new(weight, bias, samples).map(Self)
    }

    /// Returns the row-major `input * weight^T + bias`.
    ///
    /// # Panics
    ///
    /// Panics if the length of `input` is not a multiple of the column count of `weight`.
    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        self.0.multiply(input)
    }
}

#[cfg(not(target_arch = "x86_64"))]
enum PackedWeights {}

#[cfg(not(target_arch = "x86_64"))]
fn is_supported() -> bool {
    false
}

#[cfg(not(target_arch = "x86_64"))]
impl PackedWeights {
    fn new(_weight: Vec<f32>, _bias: Vec<f32>, _samples: &[f32]) -> Option<Self> {
        None
    }

    fn multiply(&self, _input: &[f32]) -> Vec<f32> {
        match *self {}
    }
}

#[test]
fn quantized_product_is_close_to_f32_and_independent_of_other_rows() {
    use crate::{Matrix, Precision, multiply};

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let row_count = rng.usize(1..400);
        let input_size = rng.usize(1..70);
        let output_size = rng.usize(1..140);
        let mut generate_values =
            |count| (0..count).map(|_| rng.f32() * 2.0 - 1.0).collect::<Vec<f32>>();
        let mut input = generate_values(row_count * input_size);
        let mut weight = generate_values(output_size * input_size);
        let bias = generate_values(output_size);
        // The first channel is an outlier, and the first output's weights have no range.
        input.iter_mut().step_by(input_size).for_each(|value| *value += 50.0);
        weight[..input_size].fill(0.0);
        let Some(layer) = QuantizedLinear::new(weight.clone(), bias.clone(), &input) else {
            return assert!(!QuantizedLinear::is_supported());
        };
        let [left, right] = [&input, &weight].map(|values| Matrix::new(values, input_size));
        let expected = multiply(left, right.transposed(), Some(&bias), Precision::F32);
        let actual = layer.apply(&input);
        assert_eq!(actual.len(), expected.len());
        let tolerance = 0.015 * (input_size as f32).sqrt();
        for (actual, expected) in actual.iter().zip(expected) {
            assert!((actual - expected).abs() < tolerance, "got {actual}, expected {expected}");
        }
        let last_row = layer.apply(&input[input.len() - input_size..]);
        assert_eq!(last_row, actual[actual.len() - output_size..]);
    }
}
