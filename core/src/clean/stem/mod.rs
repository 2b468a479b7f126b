//! Stemmers whose output matches Snowball's. Requires the cargo feature `stemmers`.

mod english;
mod indonesian;

use super::word_buffer::{LazyBuffer, WordBuffer};
use crate::text::MAX_WORD_LEN;
use crate::wire::FieldDecoder;

/// A stemming algorithm, identified by its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Stemmer {
    /// The Porter2 algorithm.
    English,
    /// Tala's algorithm.
    Indonesian,
}

impl Stemmer {
    pub(crate) fn read(decoder: &mut FieldDecoder<'_>) -> Option<Self> {
        [Self::English, Self::Indonesian].get(usize::from(decoder.read_u8())).copied()
    }

    /// Calls `callback` with the stem of the lower-case `word`, and returns its result.
    pub fn stem<T>(self, word: &[u8], callback: impl FnOnce(&[u8]) -> T) -> T {
        callback(self.apply(word.get(..MAX_WORD_LEN).unwrap_or(word), &mut None))
    }

    /// Returns the stem of `word`, which is a part of `word` or is stored in `buffer`.
    #[inline(always)]
    pub(super) fn apply<'w>(self, word: &'w [u8], buffer: &'w mut LazyBuffer) -> &'w [u8] {
        match self {
            Self::English => english::stem(word, buffer),
            Self::Indonesian => indonesian::stem(word, buffer),
        }
    }
}
