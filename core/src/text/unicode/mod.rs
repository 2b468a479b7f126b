//! Unicode normalization and character classes. The tables are pinned, so that a compiler upgrade
//! cannot change a score.

#[rustfmt::skip]
mod tables;

use core::ops::Range;

use super::ascii::{self, SPACE};
use crate::branch::keep_branch;

/// A case-folded character and its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Character {
    Space,
    /// A character that is invisible or only modifies its neighbor, such as a soft hyphen or a skin
    /// tone.
    Ignored,
    Letter {
        letter: u8,
        accent: u8,
    },
    Accent(u8),
    Ideograph,
    Emoji,
    Punctuation,
}

/// A case-folded letter, as a word stores it.
#[derive(Clone, Copy)]
pub(super) struct Letter {
    pub(super) letter: u8,
    pub(super) accent: u8,
}

impl Letter {
    /// The absence of a letter, whose `letter` is zero.
    const NONE: Self = Self { letter: 0, accent: 0 };

    /// Encodes a `code` that needs no folding. The low 7 bits distinguish the letters of one script;
    /// the high bits distinguish scripts.
    #[inline(always)]
    fn from_unfolded(code: u32) -> Self {
        Self { letter: code as u8 | 0x80, accent: (code >> 7) as u8 }
    }
}

/// The accent code of U+0307. It is ignored after `i`, because `İ` folds to that sequence.
pub(super) const DOT_ABOVE: u8 = hash_accent(0x307);

/// The code points of [`find_letter`] that may have a decomposition.
pub(super) const PARTLY_DECOMPOSED: Range<u32> = 0x1E96..0x1EA0;
/// A run of letters that need no folding, which includes the Hangul jamo.
const GEORGIAN_TO_ETHIOPIC: Range<u32> = 0x1090..0x1350;

const fn hash_accent(mark: u32) -> u8 {
    (mark as u8).wrapping_mul(37) | 1
}

/// Stores in `codes`, which must be all zero, the code points that `code` decomposes to, or `code`
/// itself.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn decompose(code: u32, codes: &mut [u32; 3]) {
    codes[0] = code;
    match code {
        0x531..=0x556 => codes[0] += 0x561 - 0x531, // Armenian capitals
        0x1C90..=0x1CBF => codes[0] -= 0x1C90 - 0x10D0, // Georgian capitals
        0x304B..=0x307D => decompose_kana(code, codes),
        0x30AB..=0x30DD => decompose_kana(code - 0x60, codes),
        0xAC00..=0xD7A3 => *codes = decompose_hangul(code - 0xAC00),
        0xFF01..=0xFF5E => codes[0] -= 0xFF01 - 0x21, // full-width ASCII
        _ => {
            while let Some(&[_, first, second]) = find_decomposition(codes[0]) {
                *codes = [first.into(), second.into(), codes[1]];
            }
        }
    }
}

/// Decomposes the kana in `codes` into its base and its voicing mark. `hiragana` is the equivalent
/// hiragana: in both syllabaries, a voiced kana follows its base.
fn decompose_kana(hiragana: u32, codes: &mut [u32; 3]) {
    const VOICED_BITS: u32 = 0x2A55_5555;
    // Two bits per code point, because the h-row syllables also take the semi-voiced mark.
    const H_ROW_MARKS: u32 = 0x2492_4924;
    let voicing = match hiragana {
        0x304C..0x306C => (VOICED_BITS >> (hiragana - 0x304C)) & 1,
        0x306F.. => (H_ROW_MARKS >> (2 * (hiragana - 0x306F))) & 3,
        _ => 0,
    };
    if voicing != 0 {
        (codes[0], codes[1]) = (codes[0] - voicing, 0x3098 + voicing);
    }
}

fn decompose_hangul(syllable: u32) -> [u32; 3] {
    // Division by multiplication, exact in these ranges: a Cortex-M0 has no divide instruction.
    let lead_vowel_index = (syllable * 9363) >> 18;
    let lead = (lead_vowel_index * 3121) >> 16;
    let tail = syllable - lead_vowel_index * 28;
    [
        0x1100 + lead,
        0x1161 + lead_vowel_index - lead * 21,
        if tail == 0 { 0 } else { 0x11A7 + tail },
    ]
}

#[inline(always)]
fn find_decomposition(code: u32) -> Option<&'static [u16; 3]> {
    if !(0x80..0x3100).contains(&code) {
        return None;
    }
    tables::SPLITS.get(tables::SPLITS.binary_search_by_key(&code, |entry| entry[0].into()).ok()?)
}

/// Returns whether the second revision reads `code` as an apostrophe, in addition to the characters
/// that [`decompose`] folds to one: the backtick, Windows-1252's quotation marks decoded as
/// Latin-1, and the modifier letters and the reversed prime that resemble one.
#[inline(always)]
pub(super) fn resembles_apostrophe(code: u32) -> bool {
    code == 0x60
        || code > 0x90 && matches!(code, 0x91 | 0x92 | 0x2B9 | 0x2BB | 0x2CA | 0x2CB | 0x2035)
}

/// Returns the letter of the non-ASCII `code`, or a zero letter unless a directly indexed table lists
/// it. Those cover the common letters of the alphabetic scripts. Such a `code` has no decomposition,
/// unless it is in [`PARTLY_DECOMPOSED`].
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn find_letter(code: u32) -> Letter {
    let get_index = |first_code: u32| code.wrapping_sub(first_code) as usize;
    let entry = if let Some(bits) = tables::PLAIN_LETTERS.get(get_index(0x560) / 8) {
        if bits >> (code % 8) & 1 != 0 {
            return Letter::from_unfolded(code);
        }
        tables::ARABIC_HAMZA.get(get_index(0x622))
    } else if let Some(entry) = tables::GREEK_CYRILLIC.get(get_index(0x386)) {
        Some(entry)
    } else if let Some(entry) = tables::LATIN.get(get_index(0xC0)) {
        Some(entry)
    } else if let Some(entry) = tables::LATIN_PAIRS.get(get_index(0x1E00) / 2) {
        Some(entry)
    } else if GEORGIAN_TO_ETHIOPIC.contains(&code) {
        return Letter::from_unfolded(code);
    } else {
        tables::CYRILLIC_PAIRS.get(get_index(0x4D0) / 2)
    };
    keep_branch();
    let Some(&[letter, accent]) = entry else { return Letter::NONE };
    Letter { letter, accent }
}

/// Classifies `code`, which must be an output of [`decompose`].
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn classify(code: u32) -> Character {
    let to_letter = |Letter { letter, accent }| Character::Letter { letter, accent };
    if code < 0x80 {
        return classify_ascii(code as u8);
    } else if let letter @ Letter { letter: 1.., .. } = find_letter(code) {
        return to_letter(letter);
    }
    match find_range_class(code) {
        Some(1) => to_letter(Letter::from_unfolded(code)),
        Some(2) => Character::Accent(hash_accent(code)),
        Some(3) => Character::Ideograph,
        Some(4) => Character::Emoji,
        Some(5) => Character::Punctuation,
        Some(6) => Character::Ignored,
        _ => Character::Space,
    }
}

/// Returns the class number of the range that contains the non-ASCII `code`.
#[inline(always)]
fn find_range_class(code: u32) -> Option<u16> {
    // The last range starts at the first character of the last page, and has no end.
    let page = (code as usize >> 13).min(tables::PAGE_STARTS.len() - 2);
    let mut low = usize::from(*tables::PAGE_STARTS.get(page)?);
    let mut high = usize::from(*tables::PAGE_STARTS.get(page + 1)?);
    let key = (code << 3 | 7) as u16;
    while low < high {
        let middle = (low + high) / 2;
        if *tables::RANGES.get(middle)? <= key {
            keep_branch();
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Some(tables::RANGES.get(low.wrapping_sub(1))? & 7)
}

fn classify_ascii(byte: u8) -> Character {
    match ascii::classify_byte(byte) {
        ..SPACE => Character::Punctuation,
        SPACE => Character::Space,
        letter => Character::Letter { letter, accent: 0 },
    }
}
