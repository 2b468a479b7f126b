//! The set of negation words that a model stores.

use lexmote_core::clean::Cleaning;
use lexmote_core::features::Negators;
use lexmote_core::text::Token;

use crate::Language;
use lexmote_data::tokens::hash_token;

/// The number of words after a negator that are marked as negated.
const SCOPE_LENGTH: u8 = 4;

/// A perfect hash set of negators: an owned [`Negators`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NegatorSet {
    multiplier: u32,
    tags: Vec<[u8; 2]>,
}

impl NegatorSet {
    /// Builds the set for `languages`. The table grows until some multiplier has no collisions.
    pub(crate) fn new(languages: &[Language], cleaning: &Cleaning<'_>) -> Self {
        // Negators are matched after cleaning. One ending in `ly` is dropped if cleaning changes
        // it, because `hardly` stems to `hard`.
        let hash_cleaned = |word: &str| {
            let mut last_hash = None;
            cleaning
                .tokenize(word.as_bytes(), &mut |token: Token<'_>| last_hash = Some(token.hash));
            last_hash.filter(|&hash| !word.ends_with("ly") || hash == hash_token(word))
        };
        let mut negator_hashes: Vec<u32> = languages
            .iter()
            .flat_map(|language| language.negators())
            .filter_map(hash_cleaned)
            .collect();
        negator_hashes.sort_unstable();
        negator_hashes.dedup();
        let mut slot_count = negator_hashes.len();
        loop {
            let mut multipliers = (0..4096u32).map(|attempt| attempt.wrapping_mul(0x9E37_79B2) | 1);
            if let Some(set) = multipliers
                .find_map(|multiplier| Self::try_build(&negator_hashes, multiplier, slot_count))
            {
                return set;
            }
            slot_count += slot_count / 4 + 1;
        }
    }

    /// Builds a table of `slot_count` slots, or returns `None` if two of `negator_hashes` collide.
    fn try_build(negator_hashes: &[u32], multiplier: u32, slot_count: usize) -> Option<Self> {
        let mut tags = vec![[0; 2]; slot_count];
        for &hash in negator_hashes {
            let (slot, tag) = Negators::compute_slot_and_tag(hash, multiplier, slot_count);
            if std::mem::replace(&mut tags[slot], tag) != [0; 2] {
                return None;
            }
        }
        Some(Self { multiplier, tags })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    pub(crate) fn borrow(&self) -> Negators<'_> {
        Negators {
            scope_length: SCOPE_LENGTH,
            multiplier: self.multiplier,
            tags: self.tags.as_flattened(),
        }
    }
}

impl From<Negators<'_>> for NegatorSet {
    fn from(negators: Negators<'_>) -> Self {
        Self { multiplier: negators.multiplier, tags: negators.tags.as_chunks().0.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_contains_negators_of_all_languages() {
        let set = NegatorSet::new(&Language::ALL, &Cleaning::default());
        for hash in Language::ALL.into_iter().flat_map(Language::negators).map(hash_token) {
            let (slot, tag) = Negators::compute_slot_and_tag(hash, set.multiplier, set.tags.len());
            assert_eq!(set.tags[slot], tag);
        }
    }
}
