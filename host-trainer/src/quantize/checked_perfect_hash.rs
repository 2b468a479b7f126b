//! Builds a perfect hash with a check byte per slot, which makes false positives rarer.

use lexmote_core::features::CheckedPerfectHash;

use super::perfect_hash::{MAX_FEATURES, OwnedPerfectHash};

/// The owned form of the core's checked perfect hash.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct OwnedCheckedPerfectHash {
    index: OwnedPerfectHash,
    checks: Vec<u8>,
}

impl OwnedCheckedPerfectHash {
    /// A fingerprint, a check byte, and the amortised size of a pilot.
    pub(crate) const BYTES_PER_KEY: f32 = 2.36;

    /// Builds a hash of the keys of `entries`, which must be distinct, and returns it with the value
    /// of each slot. Trailing entries are dropped if they cannot be inserted.
    pub(crate) fn build<T>(mut entries: Vec<(u32, T)>) -> (Self, Vec<Option<T>>) {
        entries.truncate(MAX_FEATURES);
        let index = OwnedPerfectHash::build_or_truncate(&mut entries, |&(key, _)| key);
        let slot_count = index.borrow().fingerprints.len();
        let mut checks = vec![0; slot_count];
        let mut values = Vec::new();
        values.resize_with(slot_count, || None);
        for (key, value) in entries {
            let (slot, _) = index.borrow().probe(key);
            checks[slot] = CheckedPerfectHash::compute_check_byte(key);
            values[slot] = Some(value);
        }
        (Self { index, checks }, values)
    }

    pub(crate) fn borrow(&self) -> CheckedPerfectHash<'_> {
        CheckedPerfectHash { index: self.index.borrow(), check_bytes: &self.checks }
    }
}

impl From<CheckedPerfectHash<'_>> for OwnedCheckedPerfectHash {
    fn from(keys: CheckedPerfectHash<'_>) -> Self {
        Self { index: keys.index.into(), checks: keys.check_bytes.into() }
    }
}
