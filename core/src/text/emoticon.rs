//! Recognition of ASCII emoticons.

/// A possibly incomplete emoticon: eyes, an optional nose and an optional mouth. Zero marks an
/// absent part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Emoticon {
    pub(super) eyes: u8,
    pub(super) nose: u8,
    /// A letter or digit, which counts as a mouth only if it does not start a word: `:D`, but not
    /// `:Dinner`.
    pub(super) mouth: u8,
}

/// The result of appending one character to a partial emoticon.
pub(super) enum Transition {
    /// The character was consumed, and the emoticon may continue.
    Partial(Emoticon),
    /// The character was consumed as the mouth, which completes the emoticon.
    Complete(Emoticon),
    /// The character is not part of the emoticon.
    Rejected,
}

impl Emoticon {
    pub(super) const NONE: Self = Self { eyes: 0, nose: 0, mouth: 0 };

    pub(super) const fn from_eyes(byte: u8) -> Option<Self> {
        match byte {
            b':' | b';' | b'=' | b'<' | b'^' => Some(Self { eyes: byte, ..Self::NONE }),
            _ => None,
        }
    }

    /// Returns the result of appending `byte`, which must be in lower case.
    pub(super) fn advance(self, byte: u8) -> Transition {
        let with_mouth = Self { mouth: byte, ..self };
        if self.mouth != 0 {
            return if byte == self.mouth {
                Transition::Partial(self)
            } else {
                Transition::Rejected
            };
        }
        match (self.eyes, self.nose, byte) {
            (b'<', 0, b'/') | (b'^', 0, b'_') => Transition::Partial(Self { nose: byte, ..self }),
            (b'<', _, b'3') => Transition::Partial(with_mouth),
            (b'^', _, b'^') => Transition::Complete(with_mouth),
            (b'<' | b'^', _, _) => Transition::Rejected,
            (_, 0, b'-' | b'\'') => Transition::Partial(Self { nose: byte, ..self }),
            (_, _, b'd' | b'p' | b'o') => Transition::Partial(with_mouth),
            (_, _, b')' | b'(' | b']' | b'[' | b'/' | b'|' | b'*') => {
                Transition::Complete(with_mouth)
            }
            _ => Transition::Rejected,
        }
    }

    /// Returns a code that is equal for equivalent emoticons, such as `:-)`, `=)` and `:)`.
    #[inline(never)]
    pub(super) fn to_code(self) -> u32 {
        let eyes = if self.eyes == b'=' { b':' } else { self.eyes };
        let nose = if matches!(self.nose, b'-' | b'_') { 0 } else { self.nose };
        u32::from_le_bytes([eyes, nose, self.mouth, 1])
    }
}
