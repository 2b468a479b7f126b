//! Runs the core's tokenizer over complete texts.

use lexmote_core::text::{Token, Tokenizer};

/// Calls `sink` with each token of `text`.
pub fn for_each_token(text: &str, mut sink: impl FnMut(Token<'_>)) {
    let mut tokenizer = Tokenizer::new();
    tokenizer.feed(text.as_bytes(), &mut sink);
    tokenizer.finish(&mut sink);
}

/// Returns the hash of the last token of `word`, or 0 if it has none.
pub fn hash_token(word: &str) -> u32 {
    let mut hash = 0;
    for_each_token(word, |token| hash = token.hash);
    hash
}
