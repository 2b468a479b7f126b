//! The second factor of a low-rank weight matrix. Requires the cargo feature `low-rank`.
//!
//! With many classes, a row of one weight per class leaves few bytes for the vocabulary. A low-rank
//! model sums short rows during a text, and projects the sums to the classes once, at its end.

use serde::Serialize;

use crate::wire::FieldDecoder;

/// The number of magnitude bits that a sum may have, so that a dot product fits in an `i32`.
const MAX_SUM_BITS: u32 = 19;

/// A matrix of 4-bit coefficients, which maps the sums of [`Signs`](super::WeightTable::Signs) rows
/// to one sum per stored class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Projection<'a> {
    /// The number of columns of the weight table. It must be 4 modulo 8.
    pub rank: u8,
    /// `rank` codes per stored class of each task, low nibble first. A coefficient is
    /// `2 × code − 15`.
    pub codes: &'a [u8],
}

impl<'a> Projection<'a> {
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self { rank: decoder.read_u8(), codes: decoder.read_bytes() }
    }

    pub(crate) fn is_valid(&self, class_count: usize) -> bool {
        self.codes.len() * 2 == class_count * usize::from(self.rank)
    }

    /// Writes each class's dot product with `sums` to `class_sums`.
    ///
    /// The sums of a very long text are first shifted right. Returns the number of bits, by which
    /// the caller must shift the text's norm too.
    #[inline(never)]
    pub(crate) fn project(&self, sums: &mut [i32], class_sums: &mut [i32]) -> u32 {
        let magnitude_bits = sums.iter().fold(0, |bits, sum| bits | sum.unsigned_abs());
        let shift = (u32::BITS - MAX_SUM_BITS).saturating_sub(magnitude_bits.leading_zeros());
        sums.iter_mut().for_each(|sum| *sum >>= shift);
        let total = compute_total(sums);
        for (class, class_sum) in class_sums.iter_mut().enumerate() {
            *class_sum = self.compute_dot_product(class, sums, total);
        }
        shift
    }

    /// Returns the weight for `class` of the feature whose row is `row`.
    pub(crate) fn compute_weight(&self, class: usize, row: &[i32]) -> i32 {
        self.compute_dot_product(class, row, compute_total(row))
    }

    /// Returns the dot product of `values` with the coefficients of `class`. `total` is the sum of
    /// `values`, which accounts for the codes' offset.
    #[cfg_attr(target_os = "none", inline(never))]
    fn compute_dot_product(&self, class: usize, values: &[i32], total: i32) -> i32 {
        let pairs = values.as_chunks::<2>().0;
        let codes = self.codes.get(class.wrapping_mul(pairs.len())..).unwrap_or_default();
        let product = pairs.iter().zip(codes).fold(0i32, |product, (&[low, high], &codes)| {
            product
                .wrapping_add(low.wrapping_mul((codes & 15).into()))
                .wrapping_add(high.wrapping_mul((codes >> 4).into()))
        });
        product.wrapping_mul(2).wrapping_sub(total.wrapping_mul(15))
    }
}

fn compute_total(values: &[i32]) -> i32 {
    values.iter().fold(0, |total, &value| total.wrapping_add(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_sums_are_shifted_instead_of_overflowing() {
        let projection = Projection { rank: 252, codes: &[[0xFF; 126], [0; 126]].concat() };
        for (sum, expected_shift) in [
            (0, 0),
            ((1 << 19) - 1, 0),
            (1 << 19, 1),
            (i32::MAX, 12),
            (-i32::MAX, 12),
            (i32::MIN, 13),
        ] {
            let mut class_sums = [0; 2];
            assert_eq!(projection.project(&mut [sum; 252], &mut class_sums), expected_shift);
            let expected = i64::from(sum >> expected_shift) * 15 * 252;
            assert_eq!(class_sums.map(i64::from), [expected, -expected], "{sum}");
        }
    }
}
