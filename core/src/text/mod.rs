//! Streaming tokenization of bytes, in fixed memory.
//!
//! ```
//! use lexmote_core::text::{Kind, Token, Tokenizer};
//!
//! let mut kinds = Vec::new();
//! let mut sink = |token: Token<'_>| kinds.push(token.kind);
//! let mut tokenizer = Tokenizer::new();
//! tokenizer.feed(b"Soooo go", &mut sink);
//! tokenizer.feed(b"od!:)", &mut sink);
//! tokenizer.finish(&mut sink);
//! assert_eq!(kinds, [Kind::Word, Kind::Word, Kind::Punctuation, Kind::Emoji]);
//! ```

mod ascii;
mod ascii_fast_path;
mod emoticon;
mod letter_run;
mod revision;
#[cfg(all(any(target_feature = "sse2", target_feature = "neon"), not(target_os = "none")))]
mod simd;
mod state_machine;
mod token;
mod tokenizer;
mod unicode;
mod utf8;
mod word;

pub use revision::Revision;
pub use token::{Kind, Span, Token, TokenSink};
pub use tokenizer::Tokenizer;
pub use word::MAX_WORD_LEN;
#[cfg(feature = "cleaning")]
pub(crate) use {token::MENTION, token::URL, tokenizer::END_OF_TEXT, word::Letters};
