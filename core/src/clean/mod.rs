//! Optional token normalization between the tokenizer and the feature extractor. Requires the cargo
//! feature `cleaning`.
//!
//! The stages run in a fixed order: drop, respell, rewrite, stem. The trainer composes stop words,
//! slang, contractions, emoji names, lemmas and spelling corrections into one rewrite table.

mod respell;
mod rewrites;
#[cfg(feature = "stemmers")]
mod stem;
mod word_buffer;

use serde::Serialize;

pub use rewrites::Rewrites;
#[cfg(feature = "stemmers")]
pub use stem::Stemmer;
use word_buffer::LazyBuffer;

use crate::hash;
use crate::text::{Kind, Letters, MENTION, Revision, Token, TokenSink, Tokenizer, URL};
use crate::wire::FieldDecoder;

/// The bit flags of [`Cleaning::steps`].
pub mod step {
    /// Drop `#hashtags`.
    pub const HASHTAGS: u8 = 1;
    /// Drop `@mentions`.
    pub const MENTIONS: u8 = 2;
    /// Drop URLs.
    pub const URLS: u8 = 4;
    /// Drop punctuation.
    pub const PUNCTUATION: u8 = 8;
    /// Drop the emoji that are not rewritten.
    pub const EMOJI: u8 = 16;
    /// Decode digits in words as letters: `b4gu5` becomes `bagus`.
    pub const DIGITS: u8 = 32;
    /// Collapse repeated letters to one.
    pub const REPEATS: u8 = 64;
}

/// The configuration of token cleaning. The default leaves tokens unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cleaning<'a> {
    /// A bitwise OR of the flags in [`step`].
    pub steps: u8,
    /// The replacements for words and emoji.
    pub rewrites: Rewrites<'a>,
    /// The stemmer, if any. Stored in a separate section.
    #[cfg(feature = "stemmers")]
    #[serde(skip)]
    pub stemmer: Option<Stemmer>,
}

/// The end offset of the hashtag that is being dropped, or `None` outside a hashtag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HashtagState(Option<u32>);

impl HashtagState {
    pub(crate) const NONE: Self = Self(None);

    /// Advances past `token`, and returns whether it is part of a hashtag.
    fn consume_token(&mut self, token: &Token<'_>) -> bool {
        let is_punctuation = |byte: u8| token.hash == hash::hash_code(byte.into());
        let is_continuation = self.0 == Some(token.span.start)
            && (matches!(token.kind, Kind::Word | Kind::Ideograph) || is_punctuation(b'_'));
        self.0 = (is_continuation || is_punctuation(b'#')).then_some(token.span.end);
        self.0.is_some()
    }
}

impl<'a> Cleaning<'a> {
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            steps: decoder.read_u8(),
            rewrites: Rewrites::read(decoder),
            #[cfg(feature = "stemmers")]
            stemmer: None,
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.steps < 2 * step::REPEATS && self.rewrites.is_valid()
    }

    /// Returns whether any cleaning stage is enabled.
    #[inline(always)]
    pub fn is_enabled(&self) -> bool {
        self.steps != 0 || !self.rewrites.end_offsets.is_empty() || self.has_stemmer()
    }

    fn has_stemmer(&self) -> bool {
        #[cfg(feature = "stemmers")]
        return self.stemmer.is_some();
        #[cfg(not(feature = "stemmers"))]
        false
    }

    /// Tokenizes all of `text` with the latest [`Revision`], and sends the cleaned tokens to
    /// `sink`.
    pub fn tokenize(&self, text: &[u8], sink: &mut dyn TokenSink) {
        self.tokenize_with_revision(Revision::default(), text, sink);
    }

    /// Tokenizes all of `text` with the rules of `revision`, and sends the cleaned tokens to
    /// `sink`.
    pub fn tokenize_with_revision(
        &self,
        revision: Revision,
        text: &[u8],
        sink: &mut dyn TokenSink,
    ) {
        let mut hashtag = HashtagState::NONE;
        tokenize(revision, text, &mut |token: Token<'_>| {
            self.clean_token(revision, &mut hashtag, &token, &mut |cleaned| {
                sink.on_token(*cleaned)
            });
        });
    }

    /// Sends the zero or more tokens that replace `token` to `sink`. Returns whether `token` was
    /// found in the rewrite table.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn clean_token(
        &self,
        revision: Revision,
        hashtag: &mut HashtagState,
        token: &Token<'_>,
        sink: &mut dyn FnMut(&Token<'_>),
    ) -> bool {
        if self.steps != 0 && self.is_dropped(hashtag, token) {
            return false;
        }
        let mut buffer = None;
        let letters = self.respell(token.letters, &mut buffer);
        if !self.rewrites.end_offsets.is_empty()
            && let Some(replacement) = self.rewrites.get(hash_edited_word(letters, token))
        {
            if !replacement.is_empty() {
                self.emit_replacement(revision, replacement, token, sink);
            }
            return true;
        }
        if !(token.kind == Kind::Emoji && self.steps & step::EMOJI != 0) {
            self.emit_token(token, letters, sink);
        }
        false
    }

    /// Advances `hashtag` past `token`, and returns whether a stage before rewriting drops it.
    #[inline(always)]
    fn is_dropped(&self, hashtag: &mut HashtagState, token: &Token<'_>) -> bool {
        let is_step_enabled = |step| self.steps & step != 0;
        is_step_enabled(step::HASHTAGS) && hashtag.consume_token(token)
            || is_step_enabled(step::PUNCTUATION) && token.kind == Kind::Punctuation
            || is_step_enabled(step::MENTIONS) && token.hash == hash::hash_code(MENTION)
            || is_step_enabled(step::URLS) && token.hash == hash::hash_code(URL)
    }

    #[inline(always)]
    fn respell<'w>(&self, word: &'w [u8], buffer: &'w mut LazyBuffer) -> &'w [u8] {
        if self.steps & (step::DIGITS | step::REPEATS) == 0 {
            return word;
        }
        respell::respell(word, self.steps, buffer)
    }

    /// Sends the cleaned tokens of `replacement` to `sink`, each with the span of `original`.
    #[inline(never)]
    fn emit_replacement(
        &self,
        revision: Revision,
        replacement: &[u8],
        original: &Token<'_>,
        sink: &mut dyn FnMut(&Token<'_>),
    ) {
        tokenize(revision, replacement, &mut |word: Token<'_>| {
            let word = Token { span: original.span, ..word };
            self.emit_token(&word, self.respell(word.letters, &mut None), sink);
        });
    }

    /// Sends `token` to `sink`, with the stem of its respelled `letters`.
    #[cfg_attr(target_os = "none", inline(never))]
    fn emit_token(&self, token: &Token<'_>, letters: &[u8], sink: &mut dyn FnMut(&Token<'_>)) {
        #[cfg(feature = "stemmers")]
        let mut buffer = None;
        #[cfg(feature = "stemmers")]
        let letters = match self.stemmer {
            Some(stemmer) => stemmer.apply(letters, &mut buffer),
            None => letters,
        };
        if core::ptr::eq(letters, token.letters) {
            sink(token);
        } else {
            sink(&Token { hash: hash_edited_word(letters, token), letters, ..*token });
        }
    }
}

/// Returns the hash of the word with `letters`. If they equal those of `original`, returns its hash,
/// which includes its accents.
#[inline(always)]
fn hash_edited_word(letters: &[u8], original: &Token<'_>) -> u32 {
    #[inline(never)]
    fn hash_copy(letters: &[u8], original: &Token<'_>) -> u32 {
        if letters == original.letters { original.hash } else { Letters::new(letters).hash() }
    }
    if core::ptr::eq(letters, original.letters) {
        original.hash
    } else {
        hash_copy(letters, original)
    }
}

#[inline(always)]
fn tokenize(revision: Revision, text: &[u8], sink: &mut dyn TokenSink) {
    let mut tokenizer = Tokenizer::new();
    tokenizer.set_revision(revision);
    tokenizer.feed_dyn(text, sink);
    tokenizer.finish_dyn(sink);
}
