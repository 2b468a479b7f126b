//! The keys under which the recurrent head looks up a token.

use crate::branch::unroll;
use crate::features::{PerfectHash, SYMBOL_LETTER_COUNT};
use crate::hash::{combine, mix};
use crate::text::{Kind, Token};

/// These separate the hashes of the kinds of sub-word key.
const PREFIX_SALT: u32 = 0x510E_527F;
const SUFFIX_SALT: u32 = 0x9B05_688C;

/// A token's keys, from the most to the least specific: the token, its first 6 letters, its first 4,
/// and its last 3. The first key that is in the model's index gives the token's embedding.
#[derive(Clone, Copy, Debug)]
pub struct TokenKeys<'a> {
    hash: u32,
    letters: &'a [u8],
    /// The number of letters that the token counts as in the text's statistics.
    pub letter_count: u32,
}

impl<'a> TokenKeys<'a> {
    /// The maximum number of keys of a token.
    pub const COUNT: usize = 4;
    /// The number of letters that a match of each key counts as known, at most. A suffix counts for
    /// none, because words of other languages match too.
    const KNOWN_LETTER_COUNTS: [u8; TokenKeys::COUNT] = [u8::MAX, 6, 4, 0];

    /// Returns the keys of `token`.
    #[inline(always)]
    pub fn new(token: &Token<'a>) -> Self {
        let is_symbol = matches!(token.kind, Kind::Ideograph | Kind::Emoji);
        let letter_count = if is_symbol { SYMBOL_LETTER_COUNT } else { token.letters.len() as u32 };
        Self { hash: token.hash, letters: token.letters, letter_count }
    }

    /// Returns the key at `level`, or `None` if the token is too short for it. A word of fewer than 4
    /// letters has no sub-word key.
    #[inline(always)]
    pub fn get_key(&self, level: usize) -> Option<u32> {
        let hash_prefix = |bytes| mix(mix(u32::from_le_bytes(bytes) ^ PREFIX_SALT));
        match (level, self.letters) {
            (0, _) => Some(self.hash),
            (1, &[a, b, c, d, e, f, ..]) => {
                Some(mix(combine(hash_prefix([a, b, c, d]), u16::from_le_bytes([e, f]).into())))
            }
            (2, &[a, b, c, d, ..]) => Some(hash_prefix([a, b, c, d])),
            (3, &[_, .., a, b, c]) => {
                Some(mix(mix(u32::from_le_bytes([a, b, c, 0]) ^ SUFFIX_SALT)))
            }
            _ => None,
        }
    }

    /// Returns the slot of the first key that is in `index`, and the number of letters that it makes
    /// known.
    #[inline(always)]
    pub(super) fn find_slot(&self, index: &PerfectHash<'_>) -> Option<(usize, u32)> {
        unroll!(LEVEL in [0 1 2 3] {
            if let Some((slot, true)) = self.get_key(LEVEL).map(|key| index.probe(key)) {
                return Some((slot, self.letter_count.min(Self::KNOWN_LETTER_COUNTS[LEVEL].into())));
            }
        });
        None
    }
}
