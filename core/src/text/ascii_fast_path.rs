//! The fast path for the most frequent tokens: ASCII punctuation, and mentions, CJK ideographs and
//! short ASCII words that lie within one chunk.
//!
//! It leaves every special case to the state machine, so it never changes a token. The tests
//! compare the two.

use super::ascii::{self, APOSTROPHE, OTHER, PUNCTUATION, SPACE};
use super::token::{Kind, MENTION, Span, Token, TokenSink};
use super::utf8;
use super::word::{Letters, MAX_WORD_LEN};
use crate::hash::{self, BLOCK_LEN};

/// The consumed length reported for a word that the state machine must finish. It is past the end of
/// any slice.
const NEEDS_STATE_MACHINE: usize = usize::MAX;

/// Sends the token at the start of `bytes` to `sink`, or skips one space, and returns the remaining
/// bytes. `end_offset` is the offset of the end of `bytes` in the text.
///
/// # Errors
///
/// The state machine is required. The value is the number of bytes that start a word and have been
/// copied into `block`, which may be zero.
#[inline(always)]
pub(super) fn emit_token<'b>(
    bytes: &'b [u8],
    end_offset: u32,
    block: &mut Letters,
    sink: &mut impl TokenSink,
) -> Result<&'b [u8], usize> {
    let &first = bytes.first().ok_or(0usize)?;
    let class = ascii::classify_byte(first);
    let mut emit = |kind, hash, letters: &[u8], len: usize| {
        let start = end_offset.wrapping_sub(bytes.len() as u32);
        let span = Span { start, end: start.wrapping_add(len as u32) };
        sink.on_token(Token { kind, hash, letters, span });
    };
    if class > SPACE {
        let (len, consumed_len) = scan_word(bytes, block);
        let remaining_bytes = bytes.get(consumed_len..).ok_or(len)?;
        let letters = &block.0[..len % MAX_WORD_LEN];
        emit(Kind::Word, block.hash_first_block(), letters, len);
        return Ok(remaining_bytes);
    }
    let mut rest = bytes.get(1..).ok_or(0usize)?;
    if class == SPACE {
        return Ok(rest);
    }
    let (kind, code);
    if matches!(class, APOSTROPHE | PUNCTUATION) {
        (kind, code) = (Kind::Punctuation, first.into());
    } else if first == b'@' {
        (kind, code, rest) = (Kind::Placeholder, MENTION, skip_name(rest).ok_or(0usize)?);
    } else {
        kind = Kind::Ideograph;
        (code, rest) = split_ideograph(bytes).ok_or(0usize)?;
    }
    emit(kind, hash::hash_code(code), &[], bytes.len() - rest.len());
    Ok(rest)
}

/// Returns the bytes after the mention's name at the start of `bytes`, if they are certain to end
/// it.
#[inline(always)]
fn skip_name(bytes: &[u8]) -> Option<&[u8]> {
    let len = ascii::count_alphanumerics(bytes);
    let is_end = len != 0 && matches!(*bytes.get(len)?, next @ ..0x80 if next != b'_');
    if is_end { bytes.get(len..) } else { None }
}

/// Returns the code point of the three-byte CJK ideograph at the start of `bytes`, and the bytes
/// after it, if they cannot start with a mark.
#[inline(always)]
fn split_ideograph(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let [first @ 0xE4..=0xE9, second, third, ref rest @ ..] = *bytes else { return None };
    let code = utf8::append_continuation(u32::from(first & 0x0F), second)?;
    let code = utf8::append_continuation(code, third)?;
    utf8::starts_with_base_character(rest).then_some((code, rest))
}

/// Copies the letters, digits and inner apostrophes at the start of `bytes` into `block`, in lower
/// case. Returns their count, and the number of bytes to consume, which includes one trailing space,
/// or is [`NEEDS_STATE_MACHINE`] if the word may continue.
///
/// The loop is unrolled for short words, which saves a Cortex-M0 about 6 instructions per byte.
#[inline(never)]
fn scan_word(bytes: &[u8], block: &mut Letters) -> (usize, usize) {
    block.clear_block(0);
    let len = 'scan: {
        let Some(prefix) = bytes.first_chunk::<10>() else { break 'scan 0 };
        let mut letter = ascii::classify_byte(prefix[0]);
        block.0[0] = letter;
        let len = 'letters: {
            macro_rules! copy_letters {
                ($($index:literal)*) => {$(
                    let previous_letter = letter;
                    letter = ascii::classify_byte(prefix[$index]);
                    if letter <= SPACE {
                        break 'letters $index;
                    } else if letter == previous_letter {
                        break 'scan $index;
                    }
                    block.0[$index] = letter;
                )*};
            }
            copy_letters!(1 2 3 4 5 6 7 8);
            break 'scan 9;
        };
        if letter == PUNCTUATION {
            return (len, len);
        } else if letter == SPACE && prefix[len + 1] | 0x20 != b'n' {
            return (len, len + 1);
        }
        len
    };
    finish_word(bytes, block, len)
}

/// The general form of [`scan_word`], for a word whose first `len` letters are already in `block`.
/// Stops when `block` is full, and before the third of three equal characters.
#[inline(never)]
fn finish_word(bytes: &[u8], block: &mut Letters, mut len: usize) -> (usize, usize) {
    let get_class =
        |index: usize| bytes.get(index).map_or(OTHER, |&byte| ascii::classify_byte(byte));
    loop {
        let mut letter = get_class(len);
        if letter <= SPACE {
            match letter {
                APOSTROPHE if get_class(len + 1) > SPACE => letter = b'\'',
                // The clitic `n't` continues a word after a space.
                SPACE
                    if !matches!(get_class(len + 1), b'n' | OTHER)
                        || get_class(len + 2) >= PUNCTUATION =>
                {
                    return (len, len + 1);
                }
                PUNCTUATION..SPACE => return (len, len),
                _ => break,
            }
        }
        if len >= BLOCK_LEN || block.ends_with_double::<BLOCK_LEN>(len, letter) {
            break;
        }
        block.0[len] = letter;
        len += 1;
    }
    (len, NEEDS_STATE_MACHINE)
}
