//! Splits text into the normalized words that search and Trends compare.
//!
//! The search index stores no copy of its terms: deleting a review recomputes them. A change to
//! [`build_index_terms`] therefore needs a migration that rebuilds the index. The core's stemmer and
//! first tokenizer revision are safe to use here, because released models pin their output.

use std::fmt::Write;
use std::ops::Range;

use lexmote_core::clean::Stemmer;
use lexmote_core::text::{Kind, MAX_WORD_LEN, Revision, Token, Tokenizer};
use sha2::{Digest, Sha256};

const HYPHENS: [&str; 3] = ["-", "\u{2010}", "\u{2011}"];
/// Starts the term of an ideograph or emoji. No letter normalizes to it.
const SYMBOL_PREFIX: char = '\u{100}';

/// A word, a hyphenated compound, or a run of adjacent ideographs and emoji.
#[derive(Default)]
pub(crate) struct Word {
    /// Its byte range in the text.
    pub(crate) span: Range<usize>,
    /// Its terms, separated by spaces: `wi fi` for `Wi-Fi`, and `didn t` for `didn’t`.
    pub(crate) parts: String,
    /// Its parts concatenated: `wifi`, `didnt`. Empty for ideographs and emoji.
    pub(crate) joined: String,
}

impl Word {
    /// Returns the English stem of `joined`, if it differs.
    pub(crate) fn compute_stem(&self) -> Option<String> {
        let letters = self.joined.as_bytes();
        if !letters.is_ascii() || letters.len() > MAX_WORD_LEN {
            return None;
        }
        Stemmer::English
            .stem(letters, |stem| (stem != letters).then(|| String::from_utf8_lossy(stem).into()))
    }

    fn push_token(&mut self, token: &Token<'_>) {
        if self.parts.is_empty() {
            self.span.start = token.span.start as usize;
        } else {
            self.parts.push(' ');
        }
        self.span.end = token.span.end as usize;
        if token.kind != Kind::Word {
            let _ = write!(self.parts, "{SYMBOL_PREFIX}{:x}", token.hash);
        }
        for &letter in token.letters {
            if letter == b'\'' {
                self.parts.push(' ');
            } else {
                self.parts.push(letter.into());
                self.joined.push(letter.into());
            }
        }
    }

    /// Returns whether `token` belongs to this word, given the text between them.
    fn is_continued_by(&self, token: &Token<'_>, gap: &str) -> bool {
        match (self.joined.is_empty(), token.kind) {
            (false, Kind::Word) => HYPHENS.contains(&gap),
            (true, Kind::Ideograph | Kind::Emoji) => gap.is_empty(),
            _ => false,
        }
    }
}

/// Calls `visit` with each word of `text`, in order. Case and accents are folded.
pub(crate) fn for_each_word(text: &str, mut visit: impl FnMut(&Word)) {
    // Without their punctuation, URLs and e-mail addresses tokenize as words, not as placeholders.
    let mask_punctuation = |byte: u8| match byte {
        b'\'' | b'`' => b'\'',
        _ if byte.is_ascii_punctuation() => b' ',
        _ => byte,
    };
    let masked: Vec<u8> = text.bytes().map(mask_punctuation).collect();
    let mut word = Word::default();
    let mut sink = |token: Token<'_>| {
        if matches!(token.kind, Kind::Punctuation | Kind::Placeholder) {
            return;
        }
        let gap = text.get(word.span.end..token.span.start as usize).unwrap_or_default();
        if !word.parts.is_empty() && !word.is_continued_by(&token, gap) {
            visit(&word);
            word.parts.clear();
            word.joined.clear();
        }
        word.push_token(&token);
    };
    let mut tokenizer = Tokenizer::new();
    tokenizer.set_revision(Revision::First);
    tokenizer.feed(&masked, &mut sink);
    tokenizer.finish(&mut sink);
    if !word.parts.is_empty() {
        visit(&word);
    }
}

/// Returns the space-separated terms under which `text` is indexed: each word's parts in order,
/// followed by the joined forms and stems that differ from them.
pub(crate) fn build_index_terms(text: &str) -> String {
    let mut terms = String::with_capacity(2 * text.len());
    let mut variants = String::new();
    for_each_word(text, |word| {
        terms.extend([&word.parts, " "]);
        if word.joined != word.parts {
            variants.extend([&word.joined, " "]);
        }
        if let Some(stem) = word.compute_stem() {
            variants.extend([&stem, " "]);
        }
    });
    terms + &variants
}

/// Hashes `text`. The hash is stored, so it must not change.
pub(crate) fn hash_text(text: &str) -> u64 {
    let digest = Sha256::digest(text);
    u64::from_le_bytes(std::array::from_fn(|index| digest[index]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored indexes depend on these exact terms.
    #[test]
    fn index_terms_are_pinned() {
        let terms = build_index_terms("Wi-Fi didn’t work - waited at the Café, ann@x.com 好🙂");
        assert_eq!(
            terms.split_whitespace().collect::<Vec<_>>().join(" "),
            "wi fi didn t work waited at the cafe ann x com Āc1b8a6e7 Ā89dd4cf1 wifi didnt wait"
        );
    }
}
