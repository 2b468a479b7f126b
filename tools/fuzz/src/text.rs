//! Checks that tokens are independent of chunking, and that their spans are ordered and in bounds.
//! The first input byte selects the chunk length.

#![no_main]

use lexmote_core::text::{Token, Tokenizer};

fn collect_tokens(text: &[u8], chunk_len: usize) -> Vec<(u32, u32, u32, Vec<u8>)> {
    let mut tokenizer = Tokenizer::new();
    let mut tokens = Vec::new();
    let mut sink = |token: Token<'_>| {
        tokens.push((token.span.start, token.span.end, token.hash, token.letters.into()))
    };
    text.chunks(chunk_len).for_each(|chunk| tokenizer.feed(chunk, &mut sink));
    tokenizer.finish(&mut sink);
    tokens
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [chunk_len, text @ ..] = input else { return };
    let expected = collect_tokens(text, usize::MAX);
    assert_eq!(collect_tokens(text, usize::from(*chunk_len) + 1), expected);
    assert!(expected.is_sorted_by_key(|token| token.0));
    assert!(expected.iter().all(|token| token.0 <= token.1 && token.1 as usize <= text.len()));
    if let Ok(text) = str::from_utf8(text) {
        assert!(
            expected.iter().all(|token| text.get(token.0 as usize..token.1 as usize).is_some())
        );
    }
});
