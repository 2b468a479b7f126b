//! Classification of bytes by table lookup.

use super::emoticon::Emoticon;

// A byte of class `PUNCTUATION` or higher, other than a letter or digit, ends a word
// unconditionally.
/// A colon, a backtick or a non-ASCII byte.
pub(super) const OTHER: u8 = 0;
pub(super) const APOSTROPHE: u8 = 1;
pub(super) const PUNCTUATION: u8 = 2;
/// Punctuation that may start an emoticon or a mention.
const PREFIX: u8 = 3;
pub(super) const SPACE: u8 = 4;

static BYTE_CLASSES: [u8; 256] = {
    let mut table = [OTHER; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b':' | b'`' => OTHER,
            b'\'' => APOSTROPHE,
            _ if byte == b'@' || Emoticon::from_eyes(byte).is_some() => PREFIX,
            _ if byte.is_ascii_alphanumeric() => byte.to_ascii_lowercase(),
            _ if byte.is_ascii_graphic() => PUNCTUATION,
            _ => SPACE,
        };
        byte += 1;
    }
    table
};

/// Returns the lower-case form of `byte` if it is a letter or a digit, and otherwise its class
/// constant. Every class constant is less than every letter and digit.
#[inline(always)]
pub(super) fn classify_byte(byte: u8) -> u8 {
    BYTE_CLASSES[usize::from(byte)]
}

/// Returns the number of ASCII letters and digits at the start of `bytes`.
#[inline(never)]
pub(super) fn count_alphanumerics(bytes: &[u8]) -> usize {
    bytes.iter().position(|&byte| classify_byte(byte) <= SPACE).unwrap_or(bytes.len())
}
