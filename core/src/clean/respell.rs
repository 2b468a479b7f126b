//! Normalization of informal spellings.

use super::step;
use super::word_buffer::{LazyBuffer, WordBuffer};

/// Returns `word` after the respelling stages in the flags `steps`. Uses `buffer` if it changes.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn respell<'w>(word: &'w [u8], steps: u8, buffer: &'w mut LazyBuffer) -> &'w [u8] {
    let mut previous_letter = 0;
    let may_change =
        |&letter: &u8| letter <= b'9' || core::mem::replace(&mut previous_letter, letter) == letter;
    if !word.iter().any(may_change) {
        return word;
    }
    // A word of only digits is unchanged.
    let Some(first_letter_index) = word.iter().position(|letter| !letter.is_ascii_digit()) else {
        return word;
    };
    let decodes_digits = steps & step::DIGITS != 0;
    let mut rest =
        if decodes_digits { word.get(first_letter_index..).unwrap_or(word) } else { word };
    let respelled = buffer.insert(WordBuffer::EMPTY);
    previous_letter = 0;
    while let [first, tail @ ..] = rest {
        let letter;
        (letter, rest) = if decodes_digits {
            decode_digit(*first, tail, previous_letter)
        } else {
            (*first, tail)
        };
        let is_repeat = letter == previous_letter && !letter.is_ascii_digit();
        if !(is_repeat && steps & step::REPEATS != 0) {
            respelled.push(letter);
        }
        previous_letter = letter;
    }
    respelled.as_bytes()
}

/// Returns the letter that `first` resembles, or `first` itself unless it is a digit, and what remains
/// of the `tail` after it. `00` is `u`, and `2` repeats `previous_letter`.
#[inline(always)]
fn decode_digit(first: u8, tail: &[u8], previous_letter: u8) -> (u8, &[u8]) {
    match (first, tail) {
        (b'0', [b'0', rest @ ..]) => (b'u', rest),
        (b'2', _) => (previous_letter, tail),
        _ => (*b"oi2easgtbg".get(usize::from(first.wrapping_sub(b'0'))).unwrap_or(&first), tail),
    }
}
