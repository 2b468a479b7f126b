//! The table that maps tokens to replacement text.

use serde::Serialize;

use crate::perfect_hash::CheckedPerfectHash;
use crate::wire::{FieldDecoder, le};

/// A map from token hashes to replacement text. A stop word's replacement is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Rewrites<'a> {
    /// The perfect hash over the respelled tokens' hashes.
    pub keys: CheckedPerfectHash<'a>,
    /// One `u16` per slot: the end offset of its replacement in `text`.
    pub end_offsets: &'a [u8],
    /// The concatenated replacements.
    pub text: &'a [u8],
}

impl<'a> Rewrites<'a> {
    pub(super) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            keys: CheckedPerfectHash::read(decoder),
            end_offsets: decoder.read_bytes(),
            text: decoder.read_bytes(),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let slot_count = self.keys.slot_count();
        *self == Self::default()
            || self.keys.is_valid()
                && self.end_offsets.len() == slot_count * 2
                && (0..slot_count).all(|slot| self.get_replacement(slot).is_some())
    }

    pub(super) fn get(&self, token_hash: u32) -> Option<&'a [u8]> {
        self.get_replacement(self.keys.find_slot(token_hash)?)
    }

    fn get_replacement(&self, slot: usize) -> Option<&'a [u8]> {
        let start = le::read_u16(self.end_offsets, slot.wrapping_sub(1)).unwrap_or(0);
        self.text.get(start.into()..le::read_u16(self.end_offsets, slot)?.into())
    }
}
