//! Framing for a serial line that also carries keyboard input.
//!
//! A frame's delimiters never occur in UTF-8, so typed text is never parsed as a frame. Its payload
//! is UTF-8 continuation bytes with six data bits each, so a frame that loses its start delimiter
//! produces no text.

use heapless::Vec;
use serde::Serialize;

use super::VERSION;
use crate::CRC;

/// Maximum length of a request frame in bytes, before [`encode_frame`].
pub const MAX_REQUEST_LEN: usize = super::MAX_CHUNK_LEN + 32;
/// Maximum length of a response frame in bytes, before [`encode_frame`]. A score takes at most four
/// bytes.
pub const MAX_RESPONSE_LEN: usize = super::MAX_CLASSES * 4 + 32;

const START: u8 = 0xFE;
const END: u8 = 0xFF;

/// A frame with a valid checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    /// The sender's protocol version.
    pub version: u8,
    /// The request id, which the host chooses and each response repeats.
    pub id: u32,
    /// A request or a response, in postcard.
    pub body: &'a [u8],
    /// The CRC-32 of the version, id and body.
    pub checksum: u32,
}

impl<'a> Frame<'a> {
    /// Serializes a frame with `id` and `body` into `buffer`. Returns `None` if it does not fit.
    pub fn build<'b>(id: u32, body: &impl Serialize, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        let len = postcard::to_slice(&(VERSION, id.to_le_bytes(), body), buffer).ok()?.len();
        let (content, rest) = buffer.split_at_mut(len);
        *rest.first_chunk_mut()? = CRC.checksum(content).to_le_bytes();
        buffer.get(..len + 4)
    }

    /// Parses `bytes` as a frame. Returns `None` if they are too short or fail the checksum.
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (content, &checksum) = bytes.split_last_chunk()?;
        let (&[version, id @ ..], body) = content.split_first_chunk::<5>()?;
        let id = u32::from_le_bytes(id);
        let checksum = u32::from_le_bytes(checksum);
        (CRC.checksum(content) == checksum).then_some(Self { version, id, body, checksum })
    }
}

/// Encodes `frame`, the output of [`Frame::build`], for the serial line: six bits per byte, between
/// delimiters.
pub fn encode_frame(frame: &[u8]) -> impl Iterator<Item = u8> {
    let sextets = (0..(frame.len() * 8).div_ceil(6)).map(|index| {
        let get_byte = |delta: usize| frame.get(index * 6 / 8 + delta).copied().unwrap_or(0);
        0x80 | (u16::from_le_bytes([get_byte(0), get_byte(1)]) >> (index * 6 % 8)) as u8 & 0x3F
    });
    [START].into_iter().chain(sextets).chain([END])
}

/// The result of [`Demultiplexer::push`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<'a> {
    /// The byte is part of an incomplete or corrupt frame.
    Incomplete,
    /// Keyboard input: the byte that was deferred, if any, followed by the current byte.
    Text(Option<u8>, u8),
    /// The byte completed a valid frame.
    Frame(Frame<'a>),
}

/// Separates serial input into frames of up to `N` bytes and keyboard text.
#[derive(Debug, Default)]
pub struct Demultiplexer<const N: usize> {
    frame: Vec<u8, N>,
    is_in_frame: bool,
    /// A text byte received inside a frame. One such byte is treated as corruption; two in a row
    /// mean that the frame was abandoned.
    deferred_byte: Option<u8>,
    /// Decoded bits that do not yet fill a byte.
    bit_buffer: u16,
    bit_count: u8,
}

impl<const N: usize> Demultiplexer<N> {
    /// Consumes the next received `byte`, and returns the text or frame that it completes.
    pub fn push(&mut self, byte: u8) -> Input<'_> {
        let deferred_byte = self.deferred_byte.take();
        match byte {
            START => {
                self.frame.clear();
                (self.is_in_frame, self.bit_buffer, self.bit_count) = (true, 0, 0);
            }
            END if core::mem::take(&mut self.is_in_frame) => {
                return Frame::parse(&self.frame).map_or(Input::Incomplete, Input::Frame);
            }
            END => {}
            0x80..0xC0 if self.is_in_frame => {
                (self.bit_buffer, self.bit_count) = (
                    self.bit_buffer | u16::from(byte & 0x3F) << self.bit_count,
                    self.bit_count + 6,
                );
                if self.bit_count >= 8 {
                    // A frame that is too long fails its checksum.
                    _ = self.frame.push(self.bit_buffer as u8);
                    (self.bit_buffer, self.bit_count) = (self.bit_buffer >> 8, self.bit_count - 8);
                }
            }
            _ if self.is_in_frame && deferred_byte.is_none() => self.deferred_byte = Some(byte),
            _ => {
                self.is_in_frame = false;
                return Input::Text(deferred_byte, byte);
            }
        }
        Input::Incomplete
    }
}
