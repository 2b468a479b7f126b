//! Negation: the set of negators, and the scope that follows one.

use serde::Serialize;

use crate::branch::{self, keep_branch, select};
use crate::hash;
use crate::text::{Kind, Token};

/// The value that is XORed into the hash of a negated feature.
const NEGATION_SALT: u32 = 0xA54F_F53A;

/// The number of words left in the scope of the last negator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NegationScope(u8);

impl NegationScope {
    /// The state outside any scope, as at the start of a text.
    pub(crate) const NONE: Self = Self(0);

    /// Advances past `token`, which opens a new scope if it is in `negators`. Returns the salt to
    /// XOR into the token's hash, which is zero unless the token is negated.
    #[inline(always)]
    pub(crate) fn advance(&mut self, token: &Token<'_>, negators: &Negators<'_>) -> u32 {
        let remaining_count = self.0;
        let mut salt = 0;
        if branch::PREFER_BRANCHLESS || remaining_count != 0 {
            keep_branch();
            let is_negated =
                matches!(token.kind, Kind::Word | Kind::Ideograph) & (remaining_count != 0);
            self.0 = select(is_negated, remaining_count.wrapping_sub(1), 0);
            salt = select(is_negated, NEGATION_SALT, 0);
        }
        let is_negator = negators.contains(token.hash);
        if branch::PREFER_BRANCHLESS || is_negator {
            self.0 = select(is_negator, negators.scope_length, self.0);
        }
        salt
    }
}

/// A small set of negation words' hashes, with a branchless membership test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Negators<'a> {
    /// The number of words that a negator affects. Punctuation ends the scope early.
    pub scope_length: u8,
    /// The hash multiplier, chosen so that the members map to distinct slots.
    pub multiplier: u32,
    /// One two-byte tag per slot.
    pub tags: &'a [u8],
}

impl Negators<'_> {
    /// The maximum number of slots.
    pub const MAX_SLOTS: usize = hash::MAX_SHORT_RANGE;

    /// Returns the slot index of `token_hash`, in `0..slot_count`, and the tag to store there.
    #[inline(always)]
    pub fn compute_slot_and_tag(
        token_hash: u32,
        multiplier: u32,
        slot_count: usize,
    ) -> (usize, [u8; 2]) {
        let slot = hash::reduce_short(token_hash.wrapping_mul(multiplier), slot_count);
        (slot, [token_hash as u8 | 1, (token_hash >> 8) as u8])
    }

    /// Returns whether `token_hash` is the hash of a negator.
    #[inline(always)]
    pub fn contains(&self, token_hash: u32) -> bool {
        let (tags, _) = self.tags.as_chunks::<2>();
        let (slot, [low, high]) =
            Self::compute_slot_and_tag(token_hash, self.multiplier, tags.len());
        tags.get(slot).is_some_and(|tag| {
            // A microcontroller compares the low byte only for the few tokens whose high byte matches.
            (branch::PREFER_BRANCHLESS || tag[1] == high) && {
                keep_branch();
                (tag[0] == low) & (tag[1] == high)
            }
        })
    }
}
