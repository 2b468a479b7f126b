//! Dropout without a stored mask: a hash of the seed and an element's index selects the element.

/// Inverted dropout, which zeroes random elements and rescales the others to preserve the mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dropout {
    /// The probability of zeroing an element, in `0.0..1.0`. Zero disables dropout.
    pub probability: f32,
    /// The seed of the mask. Independent masks need different seeds.
    pub seed: u32,
}

impl Dropout {
    /// Applies the mask to `values` in place. `offset` is the index of `values[0]` within the mask.
    #[inline(always)]
    pub fn apply(self, values: &mut [f32], offset: usize) {
        if self.probability == 0.0 {
            return;
        }
        let threshold = (self.probability * u32::MAX as f32) as u32;
        let scale = (1.0 - self.probability).recip();
        let mut counter = self.seed.wrapping_add(offset as u32);
        for value in values {
            let hash = (counter ^ (counter >> 16)).wrapping_mul(0x85EB_CA6B) ^ self.seed;
            let hash = (hash ^ (hash >> 13)).wrapping_mul(0xC2B2_AE35);
            *value *= if hash < threshold { 0.0 } else { scale };
            counter = counter.wrapping_add(1);
        }
    }
}

#[test]
fn mask_preserves_mean_and_is_uncorrelated() {
    use crate::simd::{dot, sum};

    let create_mask = |seed| {
        let mut mask = vec![1.0; 40_000];
        Dropout { probability: 0.25, seed }.apply(&mut mask, 0);
        mask
    };
    let first_mask = create_mask(7);
    let second_mask = create_mask(0x9E37_79B9);
    let compute_mean_product = |left: &[f32], right: &[f32]| dot(left, right) / left.len() as f32;
    assert!((sum(&first_mask) / 40_000.0 - 1.0).abs() < 0.01);
    assert!((compute_mean_product(&first_mask, &second_mask) - 1.0).abs() < 0.02);
    assert!((compute_mean_product(&first_mask[1..], &first_mask[..39_999]) - 1.0).abs() < 0.02);
}
