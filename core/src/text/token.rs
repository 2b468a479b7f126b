//! The tokenizer's output types.

// The placeholders' codes are above the Unicode range, so they collide with no character.
pub(crate) const URL: u32 = 0x0200_0000;
pub(crate) const MENTION: u32 = 0x0200_0001;

/// The category of a [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Kind {
    /// A run of letters and digits, or a piece of a run longer than
    /// [`MAX_WORD_LEN`](super::MAX_WORD_LEN).
    Word,
    /// One Chinese or Japanese character.
    Ideograph,
    /// An emoji, an emoticon or another pictographic symbol.
    Emoji,
    /// One punctuation mark.
    Punctuation,
    /// Any URL or any `@mention`.
    Placeholder,
}

/// A range of byte offsets from the start of the text. Offsets wrap at 4 GiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Span {
    /// The inclusive start offset.
    pub start: u32,
    /// The exclusive end offset.
    pub end: u32,
}

/// One normalized token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// The token's category.
    pub kind: Kind,
    /// The hash of the token's normalized form.
    pub hash: u32,
    /// For a word, one byte per letter, without accents: lower-case ASCII, or a code of at least
    /// 128 for other scripts. Empty for other kinds.
    pub letters: &'a [u8],
    /// The token's byte range in the text.
    pub span: Span,
}

/// A receiver of tokens, in order. Implemented for every `FnMut(Token)`.
pub trait TokenSink {
    /// Receives the next `token`.
    fn on_token(&mut self, token: Token<'_>);

    /// Receives a word or a punctuation `token` whose letters, padded with zeros, are `block`.
    #[doc(hidden)]
    #[inline(always)]
    fn on_short_token(&mut self, token: Token<'_>, _block: &[u8; crate::hash::BLOCK_LEN]) {
        self.on_token(token);
    }
}

impl<F: FnMut(Token<'_>)> TokenSink for F {
    fn on_token(&mut self, token: Token<'_>) {
        self(token);
    }
}
