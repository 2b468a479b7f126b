//! The token counts that rank rewrites and find misspellings.

use lexmote_core::clean::Cleaning;
use lexmote_core::text::Token;
use rustc_hash::FxHashMap;

use crate::preprocessing::sample::take_leading_texts;

/// The bytes of training text that are sampled to rank the rewrites.
const MAX_SAMPLE_BYTES: usize = 32 << 20;

/// For the hash of each normalised training token: its count, and its first spelling.
pub(super) type Vocabulary<'a> = FxHashMap<u32, (u32, &'a str)>;

/// Counts the tokens of the leading `texts`, after `normalization`.
pub(super) fn count_tokens<'a>(normalization: &Cleaning<'_>, texts: &[&'a str]) -> Vocabulary<'a> {
    let mut vocabulary = Vocabulary::default();
    for text in take_leading_texts(texts, MAX_SAMPLE_BYTES) {
        normalization.tokenize(text.as_bytes(), &mut |token: Token<'_>| {
            let source_text = text.get(token.span.start as usize..token.span.end as usize);
            vocabulary.entry(token.hash).or_insert((0, source_text.unwrap_or_default())).0 += 1;
        });
    }
    vocabulary
}
