//! A perfect hash function from feature hashes to slots, which stores no keys.

#[cfg(feature = "cleaning")]
mod checked;

use serde::Serialize;

#[cfg(feature = "cleaning")]
pub use checked::CheckedPerfectHash;

use crate::hash;
use crate::wire::FieldDecoder;

/// A perfect hash that finds a feature's slot in two memory reads.
///
/// The feature's hash selects a bucket. The trainer chooses each bucket's *pilot* so that the
/// features map to distinct slots. Each slot stores an 8-bit fingerprint, so an absent key is a
/// false positive with probability 1/256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PerfectHash<'a> {
    /// One pilot byte per bucket.
    pub pilots: &'a [u8],
    /// One fingerprint byte per slot.
    pub fingerprints: &'a [u8],
}

impl<'a> PerfectHash<'a> {
    /// The maximum number of buckets.
    pub const MAX_BUCKETS: usize = hash::MAX_SHORT_RANGE;
    /// The maximum number of slots.
    pub const MAX_SLOTS: usize = hash::MAX_RANGE;

    #[inline(always)]
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self { pilots: decoder.read_bytes(), fingerprints: decoder.read_bytes() }
    }

    pub(crate) fn is_valid(&self) -> bool {
        (1..=Self::MAX_BUCKETS).contains(&self.pilots.len())
            && (1..=Self::MAX_SLOTS).contains(&self.fingerprints.len())
    }

    /// Returns the bucket index of `feature_hash`, in `0..bucket_count`.
    #[inline(always)]
    pub fn compute_bucket(feature_hash: u32, bucket_count: usize) -> usize {
        hash::reduce_short(feature_hash, bucket_count)
    }

    /// Returns the slot index of `feature_hash` under `pilot`, in `0..slot_count`.
    #[inline(always)]
    pub fn compute_slot(feature_hash: u32, pilot: u8, slot_count: usize) -> usize {
        const MULTIPLIER: u32 = 0xC2B2_AE35;
        hash::reduce(
            (feature_hash ^ u32::from(pilot).wrapping_mul(MULTIPLIER)).wrapping_mul(MULTIPLIER),
            slot_count,
        )
    }

    /// Returns the 8-bit fingerprint of `feature_hash`.
    #[inline(always)]
    pub fn compute_fingerprint(feature_hash: u32) -> u8 {
        feature_hash as u8
    }

    /// Returns the slot index of `feature_hash`, and whether that slot's fingerprint matches. The
    /// result is not an `Option`, so that the caller can avoid an unpredictable branch.
    #[inline(always)]
    pub fn probe(&self, feature_hash: u32) -> (usize, bool) {
        let Some(&pilot) = self.pilots.get(Self::compute_bucket(feature_hash, self.pilots.len()))
        else {
            return (0, false);
        };
        let slot = Self::compute_slot(feature_hash, pilot, self.fingerprints.len());
        (slot, self.fingerprints.get(slot) == Some(&Self::compute_fingerprint(feature_hash)))
    }
}
