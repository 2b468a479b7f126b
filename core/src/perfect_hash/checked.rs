//! A perfect hash with a lower false positive rate.

use serde::Serialize;

use super::PerfectHash;
use crate::wire::FieldDecoder;

/// A [`PerfectHash`] with a second fingerprint byte, so that an absent key is a false positive with
/// probability 1/65,536. A frequent word that falsely matched a rare lexicon category or a stop
/// word would dominate a text's features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CheckedPerfectHash<'a> {
    /// The underlying perfect hash.
    pub index: PerfectHash<'a>,
    /// One check byte per slot.
    pub check_bytes: &'a [u8],
}

impl<'a> CheckedPerfectHash<'a> {
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self { index: PerfectHash::read(decoder), check_bytes: decoder.read_bytes() }
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.index.fingerprints.len()
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.index.is_valid() && self.check_bytes.len() == self.slot_count()
    }

    /// Returns the second fingerprint byte of `key`.
    pub fn compute_check_byte(key: u32) -> u8 {
        (key >> 8) as u8
    }

    /// Returns the slot index of `key`, or `None` if it is absent.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn find_slot(&self, key: u32) -> Option<usize> {
        let (slot, is_match) = self.index.probe(key);
        (is_match && self.check_bytes.get(slot) == Some(&Self::compute_check_byte(key)))
            .then_some(slot)
    }
}
