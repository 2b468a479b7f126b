//! The keys under which a lexicon may store a token.

use serde::Serialize;

use crate::hash;
use crate::text::{Letters, MAX_WORD_LEN, Token};

/// The kinds of key that a lexicon contains, so that lookups skip the other kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct LexiconKeyKinds {
    /// The number of tokens in the longest phrase.
    pub max_phrase_len: u8,
    /// A bit mask of prefix lengths: bit `n` is set if a wildcard follows a prefix of `n + 1`
    /// letters.
    pub wildcard_lengths: u32,
    /// Whether any key depends on the part of speech.
    pub has_pos_hints: bool,
}

impl LexiconKeyKinds {
    /// The maximum number of tokens in a phrase.
    pub const MAX_PHRASE_LEN: usize = 4;
}

/// A hint about an English word's part of speech, derived from the previous word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PosHint {
    /// An article or a possessive: a noun or an adjective follows.
    Determiner = 1,
    /// A pronoun, a modal or `to`: a verb follows.
    Subject,
    /// A form of `be`, or an adverb of degree: an adjective or an adverb follows.
    Degree,
}

impl PosHint {
    pub(super) fn from_previous_word(word: &[u8]) -> Option<Self> {
        match word {
            b"a" | b"an" | b"the" | b"my" | b"your" | b"his" | b"its" | b"our" | b"their"
            | b"no" | b"of" | b"some" | b"any" => Some(Self::Determiner),
            b"i" | b"we" | b"you" | b"they" | b"he" | b"she" | b"to" | b"will" | b"would"
            | b"can" | b"could" | b"should" | b"don't" | b"didn't" | b"doesn't" | b"can't"
            | b"won't" => Some(Self::Subject),
            b"is" | b"are" | b"was" | b"were" | b"be" | b"am" | b"it's" | b"i'm" | b"isn't"
            | b"wasn't" | b"very" | b"so" | b"too" | b"quite" | b"more" | b"most" => {
                Some(Self::Degree)
            }
            _ => None,
        }
    }

    /// Returns the key of the word with `word_hash` when it follows this hint.
    pub fn compute_key(self, word_hash: u32) -> u32 {
        hash::combine(hash::hash_code(self as u32), word_hash)
    }
}

/// A cleaned token and its left context, from which lexicon keys are computed.
#[derive(Clone, Copy, Debug)]
pub struct LookupContext<'a> {
    /// The cleaned token.
    pub token: &'a Token<'a>,
    /// The hashes of the preceding tokens, most recent first.
    pub(super) previous_hashes: &'a [u32],
    pub(super) pos_hint: Option<PosHint>,
}

impl LookupContext<'_> {
    /// Returns the key that matches every word with the prefix `letters`.
    pub fn compute_wildcard_key(letters: &[u8]) -> u32 {
        combine_wildcard(Letters::new(letters).hash())
    }

    /// Returns the key of a phrase, given the hash of its first token and the key of its other
    /// tokens.
    pub fn compute_phrase_key(first_hash: u32, suffix_key: u32) -> u32 {
        hash::combine(first_hash, suffix_key)
    }

    /// Calls `visit` with the key of every phrase that ends at this token, and then with the
    /// token's keys, most specific first, until `visit` returns `true`. Returns whether one of the
    /// token's keys matched. Only the kinds of key in `key_kinds` are visited.
    #[inline(always)]
    pub fn visit_keys(
        &self,
        key_kinds: LexiconKeyKinds,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let Token { hash, letters, .. } = *self.token;
        let mut phrase_key = hash;
        for &previous_hash in self
            .previous_hashes
            .iter()
            .take(usize::from(key_kinds.max_phrase_len).saturating_sub(1))
        {
            phrase_key = Self::compute_phrase_key(previous_hash, phrase_key);
            visit(phrase_key);
        }
        self.pos_hint.is_some_and(|hint| key_kinds.has_pos_hints && visit(hint.compute_key(hash)))
            || visit(hash)
            || key_kinds.wildcard_lengths != 0
                && visit_wildcard_keys(letters, key_kinds.wildcard_lengths, visit)
    }
}

/// Calls `visit` with the wildcard key of each prefix of `letters` whose length is in the mask
/// `lengths`, longest first, until it returns `true`. Returns whether it did.
#[cfg_attr(target_os = "none", inline(never))]
fn visit_wildcard_keys(letters: &[u8], lengths: u32, mut visit: impl FnMut(u32) -> bool) -> bool {
    let mut remaining_lengths = lengths & !u32::MAX.checked_shl(letters.len() as u32).unwrap_or(0);
    if remaining_lengths == 0 {
        return false;
    }
    let mut prefix = Letters::new(letters);
    for index in (0..letters.len().min(MAX_WORD_LEN)).rev() {
        if remaining_lengths >> index != 0 {
            if visit(combine_wildcard(prefix.hash())) {
                return true;
            }
            remaining_lengths ^= 1 << index;
            if remaining_lengths == 0 {
                break;
            }
        }
        prefix.0[index] = 0;
    }
    false
}

#[inline(always)]
fn combine_wildcard(prefix_hash: u32) -> u32 {
    hash::combine(prefix_hash, b'*'.into())
}
