//! The SIMD fast path for host CPUs. It tokenizes 64 bytes at a time, without branching on a
//! token's kind.

use core::hint::select_unpredictable;

use wide::u8x16;

use super::token::{Kind, Span, Token, TokenSink};
use crate::hash::{self, BLOCK_LEN};

const WINDOW_LEN: usize = 64;
/// A token must end before this offset in the window, because its end depends on the next two
/// bytes.
const MAX_TOKEN_END: usize = WINDOW_LEN - 2;

/// Sends tokens to `sink` until it reaches a special case, and returns the remaining bytes.
/// `end_offset` is the offset of the end of `bytes` in the text.
#[inline(always)]
pub(super) fn emit_tokens<'b>(
    mut bytes: &'b [u8],
    end_offset: u32,
    sink: &mut impl TokenSink,
) -> &'b [u8] {
    const PREFIX_MASKS: &[u8] = [[0xFF; BLOCK_LEN], [0; BLOCK_LEN]].as_flattened();
    while bytes.get(..2).is_some_and(<[u8]>::is_ascii) {
        let mut padded;
        let window = match bytes.first_chunk::<{ WINDOW_LEN + BLOCK_LEN }>() {
            Some(window) => window,
            None => {
                padded = [0x80; WINDOW_LEN + BLOCK_LEN];
                // A trailing space is treated as a special case, because the next chunk may start
                // with `n't`.
                let ([content @ .., 0..=b' '] | content) = bytes;
                if let Some(start) = padded.get_mut(..content.len()) {
                    start.copy_from_slice(content);
                }
                &padded
            }
        };
        let WindowMasks { word_bytes, punctuation, special_cases } = WindowMasks::compute(window);
        // A word that is adjacent to a special case is left entirely to the caller.
        let first_special_case = (special_cases | 1 << MAX_TOKEN_END).trailing_zeros();
        let len = 64 - (!word_bytes & ((1 << first_special_case) - 1)).leading_zeros();
        let mut token_starts = (word_bytes & !(word_bytes << 1) | punctuation) & ((1 << len) - 1);
        let window_offset = end_offset.wrapping_sub(bytes.len() as u32);
        while token_starts != 0 {
            let offset = token_starts.trailing_zeros() as usize % WINDOW_LEN;
            let letter_count = (!word_bytes >> offset).trailing_zeros() as usize % BLOCK_LEN;
            let block = (to_lowercase(load_vector(window, offset))
                & load_vector(PREFIX_MASKS, BLOCK_LEN - letter_count))
            .to_array();
            let is_word = letter_count != 0;
            let start = window_offset.wrapping_add(offset as u32);
            let token = Token {
                kind: select_unpredictable(is_word, Kind::Word, Kind::Punctuation),
                hash: hash::hash_word_or_punctuation(is_word, &block, window[offset]),
                letters: block.get(..letter_count).unwrap_or_default(),
                span: Span { start, end: start.wrapping_add(letter_count.max(1) as u32) },
            };
            sink.on_short_token(token, &block);
            token_starts &= token_starts - 1;
        }
        bytes = bytes.get(len as usize..).unwrap_or_default();
        if first_special_case < MAX_TOKEN_END as u32 || len == 0 {
            break;
        }
    }
    bytes
}

#[inline(always)]
fn load_vector(bytes: &[u8], offset: usize) -> u8x16 {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).map_or(u8x16::ZERO, |&chunk| chunk.into())
}

/// Sets the ASCII lower-case bit of every byte.
#[inline(always)]
fn to_lowercase(bytes: u8x16) -> u8x16 {
    bytes | u8x16::splat(0x20)
}

/// Bit masks with one bit per byte of a window.
struct WindowMasks {
    /// Letters and digits, and apostrophes between them.
    word_bytes: u64,
    punctuation: u64,
    /// Bytes that may require the state machine.
    special_cases: u64,
}

impl WindowMasks {
    #[inline(always)]
    fn compute(window: &[u8; WINDOW_LEN + BLOCK_LEN]) -> Self {
        let match_range = |bytes: u8x16, low: u8, high: u8| {
            let distance = bytes - u8x16::splat(low);
            distance.min(u8x16::splat(high - low)).simd_eq(distance)
        };
        let [
            mut letters,
            mut apostrophes,
            mut graphic,
            mut special_bytes,
            mut doubled,
            mut letters_n,
        ] = [0u64; 6];
        for offset in [0, BLOCK_LEN, 2 * BLOCK_LEN, 3 * BLOCK_LEN] {
            let [current, next] = [offset, offset + 1].map(|offset| load_vector(window, offset));
            let match_byte = |byte| current.simd_eq(u8x16::splat(byte));
            let to_mask = |matches: u8x16| u64::from(matches.to_bitmask()) << offset;
            letters |= to_mask(
                match_range(to_lowercase(current), b'a', b'z') | match_range(current, b'0', b'9'),
            );
            apostrophes |= to_mask(match_byte(b'\''));
            graphic |= to_mask(match_range(current, b'!', b'~'));
            // With the lower-case bit set, `@` equals a backtick.
            let match_lowercase = |byte| to_lowercase(current).simd_eq(u8x16::splat(byte));
            special_bytes |= to_mask(
                current
                    | match_range(current, b':', b'=')
                    | match_byte(b'^')
                    | match_lowercase(b'`'),
            );
            letters_n |= to_mask(match_lowercase(b'n'));
            doubled |= to_mask(to_lowercase(current).simd_eq(to_lowercase(next)));
        }
        let apostrophes_after_letters = apostrophes & letters << 1;
        let word_bytes = letters | apostrophes_after_letters & letters >> 1;
        let long_words = [1, 2, 4, 8].into_iter().fold(word_bytes, |run, shift| run & run >> shift);
        let before_clitics = !graphic & letters_n >> 1 & (apostrophes | special_bytes) >> 2;
        let special_cases = special_bytes
            | long_words
            | before_clitics
            | apostrophes_after_letters & !word_bytes
            | doubled & doubled >> 1 & letters;
        Self { word_bytes, punctuation: graphic & !word_bytes, special_cases }
    }
}
