//! The buffer for the word that is being tokenized.

use crate::hash::{self, BLOCK_LEN};

/// The maximum number of letters in a word. A longer run is emitted as overlapping pieces.
pub const MAX_WORD_LEN: usize = 2 * BLOCK_LEN;

/// One byte per letter, padded with zeros. Aligned so that a Cortex-M0 hashes them with 32-bit
/// loads.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub(crate) struct Letters(pub(crate) [u8; MAX_WORD_LEN]);

impl Letters {
    pub(crate) const EMPTY: Self = Self([0; MAX_WORD_LEN]);

    /// Pads the first [`MAX_WORD_LEN`] of `letters`.
    #[cfg(feature = "cleaning")]
    #[inline(always)]
    pub(crate) fn new(letters: &[u8]) -> Self {
        let mut padded = Self::EMPTY;
        padded.0.iter_mut().zip(letters).for_each(|(entry, &letter)| {
            // A call of `memcpy` costs a microcontroller more than a short loop.
            crate::branch::keep_branch();
            *entry = letter;
        });
        padded
    }

    /// Returns the hash of the word that has these letters and no accents.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn hash(&self) -> u32 {
        let mut hash = 0;
        for block in self.0.as_chunks().0 {
            hash = hash::mix(hash) ^ hash::hash_block(block);
            if self.0[BLOCK_LEN] == 0 {
                break;
            }
        }
        hash
    }

    /// Returns the hash of a word of at most [`BLOCK_LEN`] letters.
    #[inline(always)]
    pub(super) fn hash_first_block(&self) -> u32 {
        hash::hash_block(&self.0.as_chunks().0[0])
    }

    /// Returns whether the two letters before index `len` both equal `letter`. The first `CAPACITY`
    /// bytes must be zero from `len` on, because an index before the first letter wraps to them.
    #[inline(always)]
    pub(super) fn ends_with_double<const CAPACITY: usize>(&self, len: usize, letter: u8) -> bool {
        let is_equal = |distance| self.0[len.wrapping_sub(distance) % CAPACITY] == letter;
        is_equal(1) && is_equal(2)
    }

    /// Zeroes the block at `block_index`, which takes four stores instead of a `memset`.
    #[inline(always)]
    pub(super) fn clear_block(&mut self, block_index: usize) {
        self.0.as_chunks_mut().0[block_index] = [0; BLOCK_LEN];
    }
}

/// A word's letters and accents. They are stored separately, so `café` and `cafe` have different
/// hashes but the same character n-grams.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Word {
    pub(super) letters: Letters,
    len: usize,
    /// The hash of the accents of all letters except the last, or zero if they have none.
    accent_hash: u32,
    last_accent: u32,
}

impl Word {
    pub(super) const EMPTY: Self =
        Self { letters: Letters::EMPTY, len: 0, accent_hash: 0, last_accent: 0 };

    /// Starts a word with no accents, whose first `len` letters are already in the first block.
    #[inline(always)]
    pub(super) fn resume(&mut self, len: usize) {
        if self.letters.0[BLOCK_LEN] != 0 {
            self.letters.clear_block(1);
        }
        (self.len, self.accent_hash, self.last_accent) = (len, 0, 0);
    }

    /// Removes all letters.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn clear(&mut self) {
        self.letters.clear_block(0);
        self.resume(0);
    }

    #[inline(always)]
    pub(super) fn reset(&mut self, letter: u8, accent: u8) {
        self.clear();
        self.push(letter, accent);
    }

    pub(super) fn letters(&self) -> &[u8] {
        self.letters.0.get(..self.len).unwrap_or(&self.letters.0)
    }

    pub(super) fn first_eight_bytes(&self) -> u64 {
        self.letters.0.first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(super) fn hash(&self) -> u32 {
        self.letters.hash() ^ self.hash_accents()
    }

    #[inline(always)]
    fn hash_accents(&self) -> u32 {
        match self.last_accent {
            0 => self.accent_hash,
            last => hash::combine(self.accent_hash, hash::mix(last + ((self.len as u32) << 8))),
        }
    }

    /// Appends `letter` with `accent`. Returns `false` if the buffer is full. A third identical
    /// letter replaces the second, so `soooo` becomes `soo`.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn push(&mut self, letter: u8, accent: u8) -> bool {
        let len = self.len;
        if !self.letters.ends_with_double::<MAX_WORD_LEN>(len, letter) || letter.is_ascii_digit() {
            let Some(entry) = self.letters.0.get_mut(len) else { return false };
            *entry = letter;
            self.accent_hash = self.hash_accents();
            self.len = len + 1;
        }
        self.last_accent = accent.into();
        true
    }

    /// Adds `accent` to the last letter. Addition makes the result independent of the accents'
    /// order.
    pub(super) fn add_accent(&mut self, accent: u8) {
        self.last_accent = (self.last_accent as u8).wrapping_add(accent).into();
    }

    /// Keeps only the last three letters of a full word, so that no 4-gram is lost between pieces.
    pub(super) fn start_next_piece(&mut self) {
        let [.., a, b, c] = self.letters.0;
        self.clear();
        (self.letters.0[0], self.letters.0[1], self.letters.0[2], self.len) = (a, b, c, 3);
    }
}
