//! Symmetric linear quantization: zero maps to zero, and the largest magnitude to the largest integer.

/// The largest magnitude of an 8-bit weight.
pub(crate) const MAX_INT8: f32 = 127.0;
/// The largest magnitude of a 16-bit value, which leaves headroom for rounding.
pub(crate) const MAX_INT16: f32 = 32_000.0;

/// Returns the positive quantization step that maps the largest magnitude in `values` to `max_quantized`.
pub(crate) fn compute_scale(values: impl IntoIterator<Item = f32>, max_quantized: f32) -> f32 {
    values.into_iter().fold(1e-20f32, |max, value| max.max(value.abs())) / max_quantized
}

/// Rounds `value` to the nearest `i8`, saturating, and returns its two's complement byte.
pub(crate) fn round_to_byte(value: f32) -> u8 {
    value.round() as i8 as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn largest_magnitude_maps_to_largest_integer() {
        let values = [0.5, -2.54, 0.0, 1.0];
        let scale = compute_scale(values, MAX_INT8);
        assert_eq!(values.map(|value| round_to_byte(value / scale) as i8), [25, -127, 0, 50]);
        assert_eq!(round_to_byte(0.0 / compute_scale([0.0], MAX_INT8)), 0);
    }
}
