//! Access to little-endian integer arrays, in place and at any alignment.

/// Returns the `u16` at element `index` of `bytes`, or `None` if it is out of bounds.
pub(crate) fn read_u16(bytes: &[u8], index: usize) -> Option<u16> {
    bytes.as_chunks().0.get(index).map(|&bytes| u16::from_le_bytes(bytes))
}

/// Returns the `u32` at element `index` of `bytes`, or `None` if it is out of bounds.
pub(crate) fn read_u32(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).map(|&bytes| u32::from_le_bytes(bytes))
}
