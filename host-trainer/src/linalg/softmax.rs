//! Operations on one row of logits.

/// Returns the index of the largest of `values`. The first wins a tie, as in `lexmote_core`.
pub(crate) fn argmax(values: impl Iterator<Item = f32>) -> usize {
    values.enumerate().fold((0, f32::MIN), |max, next| if next.1 > max.1 { next } else { max }).0
}

/// Subtracts the mean from one task's logits or weights, which changes no probability.
pub(crate) fn center(values: &mut [f32]) {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    values.iter_mut().for_each(|value| *value -= mean);
}

/// Converts logits to probabilities in place. Uses `libm`, so that results are bit-identical on
/// every platform.
pub(crate) fn softmax(values: &mut [f32]) {
    let max = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = libm::expf((*value - max).max(-30.0)));
    let sum: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_softmax<const N: usize>(mut values: [f32; N], expected: [f32; N]) {
        softmax(&mut values);
        let is_close = values.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
        assert!(is_close, "expected {expected:?}, found {values:?}");
    }

    #[test]
    fn softmax_normalizes_exponentials() {
        assert_softmax([1.0, 2.0, 5.0].map(f32::ln), [0.125, 0.25, 0.625]);
    }

    #[test]
    fn softmax_does_not_overflow() {
        assert_softmax([1000.0, 1000.0, -1000.0], [0.5, 0.5, 0.0]);
    }

    #[test]
    fn argmax_returns_first_maximum() {
        assert_eq!(argmax([-3.0, -2.0, -1.0].into_iter()), 2);
        assert_eq!(argmax([1.0, 4.0, 4.0, 2.0].into_iter()), 1);
    }
}
