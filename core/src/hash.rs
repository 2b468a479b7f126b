//! The hash functions. Any change to their output invalidates stored models.
//!
//! They use only 32-bit multiplication, because a Cortex-M0 has no wider multiplier.

use crate::branch::{self, select};

/// Mixes the bits of `value`. The function is a bijection.
#[inline(always)]
pub(crate) const fn mix(value: u32) -> u32 {
    let value = value.wrapping_mul(0x9E37_79B1);
    value ^ (value >> 15)
}

/// Returns an order-dependent hash of `first` and `second`.
#[inline(always)]
pub(crate) const fn combine(first: u32, second: u32) -> u32 {
    mix(first.rotate_left(13).wrapping_mul(0x85EB_CA6B) ^ second)
}

/// Hashes a token that is identified by `code`, such as a Unicode code point.
#[inline(always)]
pub(crate) const fn hash_code(code: u32) -> u32 {
    mix(mix(!code))
}

/// The number of bytes that [`hash_block`] hashes.
pub(crate) const BLOCK_LEN: usize = 16;

/// Hashes zero-padded `bytes`. The fixed size avoids a loop, and so a branch on the word's length.
#[inline(always)]
pub(crate) fn hash_block(bytes: &[u8; BLOCK_LEN]) -> u32 {
    hash_block_with(bytes, 0)
}

#[inline(always)]
fn hash_block_with(bytes: &[u8; BLOCK_LEN], second_lane_bits: u32) -> u32 {
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = *bytes;
    let read_lane = u32::from_le_bytes;
    let first_half =
        mix(mix(read_lane([a, b, c, d])) ^ (read_lane([e, f, g, h]) | second_lane_bits));
    let third_lane = read_lane([i, j, k, l]);
    let fourth_lane = read_lane([m, n, o, p]);
    // `mix(0)` is zero, so a target with cheap branches can skip the zero lanes.
    if !branch::PREFER_BRANCHLESS && third_lane | fourth_lane == 0 {
        return mix(first_half);
    }
    let second_half = (mix(third_lane) ^ fourth_lane).wrapping_mul(0x85EB_CA6B);
    mix(first_half.wrapping_add(second_half))
}

/// Returns [`hash_block`] of `letters` if `is_word`, and otherwise [`hash_code`] of `punctuation`,
/// in which case `letters` must be all zero.
#[allow(dead_code, reason = "only a host with vector instructions calls it")]
#[inline(always)]
pub(crate) fn hash_word_or_punctuation(
    is_word: bool,
    letters: &[u8; BLOCK_LEN],
    punctuation: u8,
) -> u32 {
    // `mix(0)` is zero, so a block with only its second lane set hashes as `hash_code` does.
    hash_block_with(letters, select(is_word, 0, !u32::from(punctuation)))
}

/// Maps the top 16 bits of `hash` to `0..range`. Faster but less uniform than [`reduce`].
#[inline(always)]
pub(crate) fn reduce_short(hash: u32, range: usize) -> usize {
    ((hash >> 16).wrapping_mul(range as u32) >> 16) as usize
}

/// The maximum `range` of [`reduce_short`].
pub(crate) const MAX_SHORT_RANGE: usize = 1 << 16;
/// The maximum `range` of [`reduce`].
pub(crate) const MAX_RANGE: usize = 1 << 20;

/// Maps the top 24 bits of `hash` uniformly to `0..range`.
#[inline(always)]
pub(crate) fn reduce(hash: u32, range: usize) -> usize {
    if cfg!(target_pointer_width = "64") {
        ((u64::from(hash >> 8) * range as u64) >> 24) as usize
    } else {
        reduce_narrow(hash, range as u32) as usize
    }
}

/// Computes [`reduce`] with 32-bit multiplications.
#[inline(always)]
fn reduce_narrow(hash: u32, range: u32) -> u32 {
    let low = (hash << 12 >> 20).wrapping_mul(range) >> 12;
    (hash >> 20).wrapping_mul(range).wrapping_add(low) >> 12
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduce_narrow_matches_64_bit_reduction() {
        for range in [0, 1, 3, 4095, 13_999, 65_537, MAX_RANGE as u32] {
            for hash in (0..10_000).map(mix).chain([u32::MAX]) {
                let expected = (u64::from(hash >> 8) * u64::from(range)) >> 24;
                assert_eq!(u64::from(reduce_narrow(hash, range)), expected);
            }
        }
    }
}
