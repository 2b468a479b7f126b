//! A fixed-capacity buffer for editing a word.

use crate::text::Letters;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct WordBuffer {
    len: usize,
    letters: Letters,
}

impl WordBuffer {
    pub(super) const EMPTY: Self = Self { len: 0, letters: Letters::EMPTY };

    #[inline(always)]
    pub(super) fn as_bytes(&self) -> &[u8] {
        self.letters.0.get(..self.len).unwrap_or(&self.letters.0)
    }

    /// Appends `letter`, unless the buffer is full.
    #[inline(always)]
    pub(super) fn push(&mut self, letter: u8) {
        if let Some(entry) = self.letters.0.get_mut(self.len) {
            *entry = letter;
            self.len += 1;
        }
    }

    /// Replaces everything after the first `stem_len` letters with as much of `suffix` as fits.
    #[cfg(feature = "stemmers")]
    pub(super) fn replace_suffix(&mut self, stem_len: usize, suffix: &[u8]) {
        self.len = self.len.min(stem_len);
        suffix.iter().for_each(|&letter| self.push(letter));
    }

    /// Converts the letters to ASCII lower case.
    #[cfg(feature = "stemmers")]
    pub(super) fn make_lowercase(&mut self) {
        self.letters.0.iter_mut().take(self.len).for_each(u8::make_ascii_lowercase);
    }
}

/// Storage for an edited word. It is initialized only for the few words that need it.
pub(super) type LazyBuffer = Option<WordBuffer>;
