//! An incremental UTF-8 decoder, because a chunk may end inside a character.

/// The state of a partially decoded character. It has no padding, whose initialization would link an
/// unaligned `memclr`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decoder {
    code: u32,
    sequence_len: u16,
    remaining_len: u16,
}

impl Decoder {
    pub(super) const fn new() -> Self {
        Self { code: 0, sequence_len: 0, remaining_len: 0 }
    }

    pub(super) fn is_inside_character(&self) -> bool {
        self.remaining_len != 0
    }

    pub(super) fn is_continued_by(&self, byte: u8) -> bool {
        self.is_inside_character() && byte & 0xC0 == 0x80
    }

    /// Consumes `byte`, and returns the code point that it completes, if any. An invalid sequence
    /// decodes as a space.
    pub(super) fn push(&mut self, byte: u8) -> Option<u32> {
        const SPACE: Option<u32> = Some(b' ' as u32);
        if self.is_continued_by(byte) {
            self.code = self.code << 6 | u32::from(byte & 0x3F);
            self.remaining_len -= 1;
            return match (self.remaining_len, self.sequence_len, self.code) {
                (1.., _, _) => None,
                (_, 3, ..0x800 | 0xD800..0xE000) | (_, 4, ..0x1_0000 | 0x11_0000..) => SPACE,
                _ => Some(self.code),
            };
        }
        self.sequence_len = match byte {
            ..0x80 => return Some(byte.into()),
            0xC2..0xE0 => 2,
            0xE0..0xF0 => 3,
            0xF0..0xF5 => 4,
            _ => return SPACE,
        };
        self.remaining_len = self.sequence_len - 1;
        self.code = u32::from(byte & (0x7F >> self.sequence_len));
        None
    }
}

/// Returns `code` with the six bits of `byte` appended, or `None` if `byte` is not a continuation
/// byte.
#[inline(always)]
pub(super) fn append_continuation(code: u32, byte: u8) -> Option<u32> {
    let bits = u32::from(byte).wrapping_sub(0x80);
    (bits < 0x40).then(|| (code << 6) + bits)
}

/// Returns whether `bytes` start with a complete ASCII character, CJK ideograph or common CJK
/// punctuation mark, none of which can modify a preceding symbol.
#[inline(always)]
pub(super) fn starts_with_base_character(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [..0x80, ..]
            | [0xE4..=0xE9, _, _, ..]
            | [0xE3, 0x80, ..0xAA, ..]
            | [0xEF, 0xBC, 0x81..=0xBF, ..]
    )
}
