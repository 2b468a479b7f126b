//! A direct-mapped cache of computed values, on the stack.

/// `LEN` slots, each with one key and its value.
pub(crate) struct Cache<const LEN: usize> {
    /// The complement of each slot's key, so that zero marks an empty slot.
    tags: [u32; LEN],
    values: [i32; LEN],
}

impl<const LEN: usize> Cache<LEN> {
    pub(crate) const EMPTY: Self = Self { tags: [0; LEN], values: [0; LEN] };

    /// Returns the value of `key`, if the slot at `index` modulo `LEN` holds it. `key` must not be
    /// `u32::MAX`.
    #[inline(always)]
    pub(crate) fn get(&self, index: usize, key: u32) -> Option<i32> {
        (self.tags[index % LEN] == !key).then(|| self.values[index % LEN])
    }

    /// Stores `key` and `value` in the slot at `index` modulo `LEN`, and returns `value`.
    #[inline(always)]
    pub(crate) fn insert(&mut self, index: usize, key: u32, value: i32) -> i32 {
        (self.tags[index % LEN], self.values[index % LEN]) = (!key, value);
        value
    }
}
