//! A flash record: a length, a checksum and a postcard body, padded to a multiple of the word
//! length.

use serde::Serialize;

use super::WORD_LEN;
use crate::CRC;

/// Maximum length of an encoded record, in bytes. Review text has no byte below `0x20`, so it never
/// parses as a length this small, even when a torn header exposes it.
pub(crate) const MAX_LEN: usize = 768;

/// Encodes `value` as a record in `buffer`. Returns `None` if it does not fit.
pub(crate) fn encode<'b>(value: &impl Serialize, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
    buffer.fill(0);
    let (header, rest) = buffer.split_first_chunk_mut::<WORD_LEN>()?;
    let body = postcard::to_slice(value, rest).ok()?;
    let len = body.len();
    *header = (u64::from(!CRC.checksum(body)) << 32 | len as u64).to_le_bytes();
    buffer.get(..compute_encoded_len(len))
}

/// Returns the body of the record at the start of `bytes`, or `None` if there is no valid record.
/// The checksum is inverted, so that zeroed flash is not a valid empty record.
pub(crate) fn decode(bytes: &[u8]) -> Option<&[u8]> {
    let (&header, rest) = bytes.split_first_chunk()?;
    let header = u64::from_le_bytes(header);
    let body = rest
        .get(..header as u32 as usize)
        .filter(|body| compute_encoded_len(body.len()) <= MAX_LEN)?;
    (!CRC.checksum(body) == (header >> 32) as u32).then_some(body)
}

/// Returns the length of a record whose body has `body_len` bytes, including header and padding.
pub(crate) const fn compute_encoded_len(body_len: usize) -> usize {
    WORD_LEN + body_len.next_multiple_of(WORD_LEN)
}
