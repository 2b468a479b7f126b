//! Decision trees whose leaf values are summed: a single tree, a random forest or boosted trees.

use crate::cache::Cache;
use crate::float::Float;
use crate::vector::Inputs;

/// The number of inputs whose levels are cached while the trees are evaluated.
const LEVEL_CACHE_LEN: usize = 16;

/// A concatenation of encoded decision trees.
///
/// A tree is its first class (`u8`), its class count (`u8`), the byte length of its nodes (`u16`),
/// and its nodes in pre-order. A leaf is [`Self::LEAF_TAG`] and one `i8` per class. A split is an
/// input index (big-endian `u16`), a threshold (`i16`) and the byte length of its left subtree
/// (`u16`). Inputs of at least `threshold + 0.5` go to the right subtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trees<'a>(pub &'a [u8]);

impl<'a> Trees<'a> {
    /// The first byte of a leaf.
    pub const LEAF_TAG: u8 = 0xFF;
    /// The number of bytes before a tree's nodes.
    pub const HEADER_LEN: usize = 4;
    /// The number of bytes in a split node.
    pub const SPLIT_LEN: usize = 6;

    /// Removes the first tree, and returns its range of classes and its nodes.
    pub fn pop_tree(&mut self) -> Option<(core::ops::Range<usize>, &'a [u8])> {
        let (&[first_class, class_count, low, high], rest) = self.0.split_first_chunk()?;
        let (nodes, rest) = rest.split_at_checked(u16::from_le_bytes([low, high]).into())?;
        self.0 = rest;
        Some((first_class.into()..usize::from(first_class) + usize::from(class_count), nodes))
    }

    pub(super) fn is_valid(mut self, input_count: usize, class_count: usize) -> bool {
        while let Some((class_range, mut nodes)) = self.pop_tree() {
            while let Some((_, rest)) = match *nodes {
                [Self::LEAF_TAG, ..] => nodes.split_at_checked(1 + class_range.len()),
                [a, b, ..] if usize::from(u16::from_be_bytes([a, b])) < input_count => {
                    nodes.split_at_checked(Self::SPLIT_LEN)
                }
                _ => None,
            } {
                nodes = rest;
            }
            if class_range.end > class_count || !nodes.is_empty() {
                return false;
            }
        }
        self.0.is_empty()
    }

    /// Sums the trees' leaf values into the zeroed `outputs`, and converts them to `f32` bits. The
    /// node offset only increases, so traversal terminates.
    #[inline(never)]
    pub(super) fn compute_outputs(mut self, inputs: &mut Inputs<'_>, outputs: &mut [i32]) {
        let mut levels = Cache::<LEVEL_CACHE_LEN>::EMPTY;
        while let Some((class_range, mut nodes)) = self.pop_tree() {
            while let [a, b, c, d, e, f, ref subtrees @ ..] = *nodes
                && a != Self::LEAF_TAG
            {
                let input = u16::from_be_bytes([a, b]);
                let level = levels.get(input.into(), input.into()).unwrap_or_else(|| {
                    levels.insert(
                        input.into(),
                        input.into(),
                        compute_level(inputs.get(input.into())),
                    )
                });
                let is_right_branch = level >= i16::from_le_bytes([c, d]).into();
                let child_offset = if is_right_branch { u16::from_le_bytes([e, f]) } else { 0 };
                nodes = subtrees.get(child_offset.into()..).unwrap_or_default();
            }
            for (output, &value) in outputs
                .get_mut(class_range)
                .unwrap_or_default()
                .iter_mut()
                .zip(nodes.iter().skip(1))
            {
                *output = output.wrapping_add((value as i8).into());
            }
        }
        outputs.iter_mut().for_each(|output| *output = Float::from_int(*output).to_entry());
    }
}

/// Returns the highest threshold that sends `value` to the right: `value - 0.5`, rounded down.
/// Returns a number beyond every threshold if `value` is out of their range, and NaN is below them.
#[inline(always)]
fn compute_level(value: Float) -> i32 {
    const OUT_OF_RANGE: f32 = 65_536.0;
    let bits = value.0.to_bits();
    if bits << 1 == 0 {
        return -1;
    } else if bits << 1 >= OUT_OF_RANGE.to_bits() << 1 {
        return if value.0 > 0.0 { i32::MAX } else { i32::MIN };
    }
    // The shift is arithmetic, so it rounds twice the value down.
    let magnitude = (bits & 0x7F_FFFF | 0x80_0000) as i32;
    let significand = if value.0.is_sign_negative() { -magnitude } else { magnitude };
    let halves = significand >> (149 - (bits << 1 >> 24)).min(31);
    (halves - 1) >> 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn level_matches_floating_point_comparison() {
        let thresholds = [i16::MIN, -300, -2, -1, 0, 1, 77, i16::MAX];
        let boundaries = thresholds.map(|threshold| f32::from(threshold) + 0.5);
        let specials = [0.0, -0.0, 1e-42, -1e-42, 7e4, -7e4, f32::INFINITY, f32::MIN, f32::NAN];
        for center in boundaries.into_iter().chain(specials) {
            for value in [center.next_down(), center, center.next_up()] {
                for (threshold, boundary) in thresholds.into_iter().zip(boundaries) {
                    let is_right_branch = compute_level(Float(value)) >= threshold.into();
                    assert_eq!(is_right_branch, value >= boundary, "{value} and {threshold}");
                }
            }
        }
    }
}
