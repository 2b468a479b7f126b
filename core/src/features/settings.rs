//! The configuration of feature extraction.

use serde::Serialize;

use super::Negators;
use crate::text::Revision;
use crate::wire::FieldDecoder;

/// The feature extraction settings that a model stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Settings<'a> {
    /// The number of character n-gram lengths used for an out-of-vocabulary word, from 0 to 3. The
    /// lengths are 4, 3 and 2, in that order.
    pub ngram_length_count: u8,
    /// The words that negate the words after them.
    pub negators: Negators<'a>,
    /// The rules for tokenization, duplicates and normalization. Stored in a separate section.
    #[serde(skip)]
    pub revision: Revision,
    /// The cleaning that is applied to tokens before extraction. Stored in separate sections.
    #[cfg(feature = "cleaning")]
    #[serde(skip)]
    pub cleaning: crate::clean::Cleaning<'a>,
}

impl<'a> Settings<'a> {
    /// The maximum value of [`Self::ngram_length_count`].
    pub const MAX_NGRAM_LENGTH_COUNT: u8 = 3;

    #[inline(always)]
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>, revision: Revision) -> Self {
        Self {
            revision,
            ngram_length_count: decoder.read_u8(),
            negators: Negators {
                scope_length: decoder.read_u8(),
                multiplier: decoder.read_varint(),
                tags: decoder.read_bytes(),
            },
            #[cfg(feature = "cleaning")]
            cleaning: Default::default(),
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let tag_bytes = self.negators.tags.len();
        self.ngram_length_count <= Self::MAX_NGRAM_LENGTH_COUNT
            && tag_bytes.is_multiple_of(2)
            && tag_bytes <= 2 * Negators::MAX_SLOTS
    }
}
