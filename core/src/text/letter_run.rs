//! The fast path inside a word, for the letters of every alphabetic script.

use super::ascii::{self, SPACE};
use super::unicode::{self, Letter};
use super::utf8;
use super::word::Word;

/// Appends the letters at the start of `bytes` to `word`, and returns the number of bytes consumed.
/// Stops at a character that requires the state machine, and when `word` is full.
#[inline(never)]
pub(super) fn append_letters(word: &mut Word, bytes: &[u8]) -> usize {
    let mut len = 0;
    while let Some(&first) = bytes.get(len) {
        let (Letter { letter, accent }, end) = if first.is_ascii() {
            (Letter { letter: ascii::classify_byte(first), accent: 0 }, len + 1)
        } else {
            let Some((code, end)) = decode_character(bytes, len, first) else { break };
            (unicode::find_letter(code), end)
        };
        if letter <= SPACE || !word.push(letter, accent) {
            break;
        }
        len = end;
    }
    len
}

/// Returns the code point and the end offset of the non-ASCII character that starts with the byte
/// `first` at `offset` in `bytes`, if [`unicode::find_letter`] applies to it.
#[inline(always)]
fn decode_character(bytes: &[u8], offset: usize, first: u8) -> Option<(u32, usize)> {
    let code = utf8::append_continuation(u32::from(first) ^ 0xC0, *bytes.get(offset + 1)?)?;
    // An overlong sequence decodes below U+0080, where the tables have no letters.
    if code < 0x800 {
        return Some((code, offset + 2));
    }
    // Any lead byte but 0xE0 or 0xE1 puts the result out of range.
    let code = utf8::append_continuation(code - 0x800, *bytes.get(offset + 2)?)?;
    let is_in_range =
        (0x800..0x2000).contains(&code) && !unicode::PARTLY_DECOMPOSED.contains(&code);
    is_in_range.then_some((code, offset + 3))
}
