//! The line editor for the review or line that is being typed.

use heapless::{String, Vec};

use super::Action;
use crate::log::MAX_REVIEW_LEN;

const ESCAPE: u8 = 0x1B;

#[derive(Default)]
pub(crate) struct Editor {
    pub(crate) text: String<MAX_REVIEW_LEN>,
    /// Whether input was lost since the text was last cleared.
    pub(crate) is_damaged: bool,
    /// Whether the start of the line has been moved from `text` to the classifier.
    pub(crate) has_flushed_prefix: bool,
    is_after_carriage_return: bool,
    /// The bytes so far of an incomplete UTF-8 character or escape sequence.
    pending_bytes: Vec<u8, 4>,
}

impl Editor {
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.is_damaged = false;
        self.has_flushed_prefix = false;
    }

    /// Whether the next character may not fit in `text`.
    pub(crate) fn is_almost_full(&self) -> bool {
        self.text.len() + char::MAX_LEN_UTF8 > MAX_REVIEW_LEN
    }

    /// Processes a keyboard `byte`, and returns the action that it triggers, if any. Control
    /// characters never enter the text.
    pub(crate) fn push(&mut self, byte: u8) -> Option<Action> {
        let mut pending_bytes = core::mem::take(&mut self.pending_bytes);
        let is_after_carriage_return =
            core::mem::replace(&mut self.is_after_carriage_return, byte == b'\r');
        match (&pending_bytes[..], byte) {
            (_, b'\n') if is_after_carriage_return => {}
            (_, b'\r' | b'\n') => return Some(Action::Submit),
            // Ctrl-C and Ctrl-U.
            (_, 0x03 | 0x15) => return Some(Action::Clear),
            (_, 0x08 | 0x7F) => _ = self.text.pop(),
            // Arrow and function keys do nothing.
            ([ESCAPE], b'[' | b'O') => self.pending_bytes = Vec::from_array([ESCAPE, byte]),
            ([ESCAPE, _], 0x20..0x40) => self.pending_bytes = pending_bytes,
            ([ESCAPE, _], 0x40..0x80) => {}
            (_, ESCAPE | 0xC2..) => self.pending_bytes = Vec::from_array([byte]),
            (_, b'\t') => self.append_character(" "),
            (_, ..0x80) => self.append_character(char::from(byte).encode_utf8(&mut [0; 4])),
            ([0xC2..=0xFF, ..], _) => {
                match pending_bytes.push(byte).map(|()| str::from_utf8(&pending_bytes)) {
                    Ok(Ok(character)) => self.append_character(character),
                    Ok(Err(_)) => self.pending_bytes = pending_bytes,
                    Err(_) => {}
                }
            }
            _ => {}
        }
        None
    }

    fn append_character(&mut self, character: &str) {
        if !character.starts_with(char::is_control) {
            // Input beyond the length limit is ignored; the limit is displayed.
            _ = self.text.push_str(character);
        }
    }
}
