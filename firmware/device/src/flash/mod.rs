//! Memory-mapped flash, and records in it that survive a power cut.

mod partition;
pub(crate) mod record;
mod ring;

pub use partition::Partition;
pub(crate) use ring::Ring;

/// The write granularity in bytes: every write's offset and length are multiples of it.
pub const WORD_LEN: usize = 8;

/// An erase or a write failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct FlashError;

/// A page-aligned region of memory-mapped flash, with arbitrary initial contents. This crate never
/// writes a word twice between erases.
pub trait Area {
    /// Returns the current contents of the area.
    fn bytes(&self) -> &[u8];

    /// Returns the erase granularity in bytes: a power of two, and at least 1,024.
    fn page_len(&self) -> usize;

    /// Sets the page that starts at `offset` to `0xFF`.
    ///
    /// # Errors
    ///
    /// [`FlashError`] if the erase fails.
    fn erase(&mut self, offset: usize) -> Result<(), FlashError>;

    /// Writes `bytes` at `offset`. The range lies within one page.
    ///
    /// # Errors
    ///
    /// [`FlashError`] if the write fails.
    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<(), FlashError>;
}

/// Writes `bytes` at `offset` and reads them back, because worn flash fails silently.
pub(crate) fn write_verified(
    area: &mut impl Area,
    offset: usize,
    bytes: &[u8],
) -> Result<(), FlashError> {
    area.write(offset, bytes)?;
    (area.bytes().get(offset..offset + bytes.len()) == Some(bytes)).then_some(()).ok_or(FlashError)
}

pub(crate) fn is_erased(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0xFF)
}
