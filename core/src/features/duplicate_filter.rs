//! The duplicate filter: an approximate set of the features seen in a text, in fixed memory.

/// 256 bytes, used as a tag cache in the first revision and as a Bloom filter in the second.
#[derive(Clone, Debug)]
#[repr(align(4))]
pub(crate) struct DuplicateFilter([u8; 256]);

impl DuplicateFilter {
    pub(crate) const EMPTY: Self = Self([0; 256]);

    /// Sets two bits of one 32-bit word for `hash`, and returns whether either was clear.
    ///
    /// Nothing is evicted, so a duplicate is always recognised. The false positive rate is 0.2% at
    /// 25 entries and 6% at 256; the caller clears the filter at about that size.
    #[inline(always)]
    pub(crate) fn insert_bits(&mut self, hash: u32) -> bool {
        let word = &mut self.0.as_chunks_mut::<4>().0[usize::from(hash as u8 >> 2)];
        let bits = u32::from_le_bytes(*word);
        let updated_bits = bits | 1 << (hash >> 27) | 1 << (hash >> 22 & 31);
        *word = updated_bits.to_le_bytes();
        updated_bits != bits
    }

    /// Stores a 7-bit tag of `hash` in a direct-mapped slot, and returns whether the slot held
    /// another tag. Two hashes that share a slot evict each other, and are new each time.
    #[inline(always)]
    pub(crate) fn insert_tag(&mut self, hash: u32) -> bool {
        self.insert_tag_if(true, hash)
    }

    /// Calls [`Self::insert_tag`] for a bigram's `hash`. If `is_token_new`, the bigram is new and
    /// is not stored.
    #[inline(always)]
    pub(crate) fn insert_bigram_tag(&mut self, is_token_new: bool, hash: u32) -> bool {
        !crate::branch::PREFER_BRANCHLESS && is_token_new
            || is_token_new | self.insert_tag_if(!is_token_new, hash)
    }

    #[inline(always)]
    fn insert_tag_if(&mut self, should_store: bool, hash: u32) -> bool {
        let tag = (hash >> 24) as u8 | 1;
        let slot = &mut self.0[usize::from(hash as u8)];
        core::mem::replace(slot, crate::branch::select(should_store, tag, *slot)) != tag
    }

    /// Empties the filter. Not inlined, because the hot path rarely calls it.
    #[cold]
    #[inline(never)]
    pub(crate) fn clear(&mut self) {
        if crate::branch::PREFER_BRANCHLESS {
            *self = Self::EMPTY;
            return;
        }
        // An opaque zero compiles to unrolled stores, a third of the instructions of `memset`.
        let zero = core::hint::black_box(0u32).to_ne_bytes();
        for block in self.0.as_chunks_mut::<4>().0.as_chunks_mut::<8>().0 {
            let [a, b, c, d, e, f, g, h] = block;
            (*a, *b, *c, *d, *e, *f, *g, *h) = (zero, zero, zero, zero, zero, zero, zero, zero);
        }
    }
}
