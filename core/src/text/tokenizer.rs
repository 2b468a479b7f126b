//! The tokenizer, which uses the fast paths where they apply and the state machine elsewhere.

use super::ascii_fast_path;
use super::revision::Revision;
use super::state_machine::StateMachine;
#[cfg(any(feature = "cleaning", feature = "recurrent"))]
use super::token::Token;
use super::token::TokenSink;
use crate::branch::unwrap_or_empty;

/// Input that flushes any token in progress: the first space ends it, and the second rules out a
/// clitic.
pub(crate) const END_OF_TEXT: &[u8] = b"  ";

/// A streaming tokenizer. Its output does not depend on how the text is divided into chunks.
#[derive(Clone, Debug)]
pub struct Tokenizer {
    state_machine: StateMachine,
}

impl Default for Tokenizer {
    fn default() -> Self {
        Self::new()
    }
}

impl Tokenizer {
    /// Creates a tokenizer at the start of a text, with the latest [`Revision`].
    pub const fn new() -> Self {
        Self { state_machine: StateMachine::new(Revision::Second) }
    }

    /// Selects the rules of `revision` for the following texts. Must be called between texts.
    #[inline(always)]
    pub fn set_revision(&mut self, revision: Revision) {
        self.state_machine.revision = revision;
    }

    /// Feeds the next `bytes` of the text, and sends each completed token to `sink`.
    #[inline(always)]
    pub fn feed(&mut self, mut bytes: &[u8], sink: &mut impl TokenSink) {
        let state_machine = &mut self.state_machine;
        let end_offset = state_machine.position().wrapping_add(bytes.len() as u32);
        loop {
            if state_machine.is_idle() {
                let scanned_len = loop {
                    #[cfg(all(
                        any(target_feature = "sse2", target_feature = "neon"),
                        not(target_os = "none")
                    ))]
                    {
                        bytes = super::simd::emit_tokens(bytes, end_offset, sink);
                    }
                    let block = state_machine.letters_mut();
                    match ascii_fast_path::emit_token(bytes, end_offset, block, sink) {
                        Ok(rest) => bytes = rest,
                        Err(scanned_len) => break scanned_len,
                    }
                };
                if bytes.is_empty() {
                    return state_machine.skip_to(end_offset);
                }
                state_machine.resume(end_offset.wrapping_sub(bytes.len() as u32), scanned_len);
                bytes = unwrap_or_empty(bytes.get(scanned_len..));
            }
            let mut rest = bytes;
            match state_machine.advance(&mut rest) {
                Some(token) => sink.on_token(token),
                None if rest.is_empty() => return,
                None => {}
            }
            bytes = rest;
        }
    }

    /// Sends any remaining tokens to `sink`, and resets the tokenizer for another text.
    #[inline(always)]
    pub fn finish(&mut self, sink: &mut impl TokenSink) {
        let mut rest = END_OF_TEXT;
        while !self.state_machine.is_idle() {
            if let Some(token) = self.state_machine.advance(&mut rest) {
                sink.on_token(token);
            }
        }
        self.state_machine.skip_to(0);
    }
}

/// Dynamically dispatched methods, so that the optional stages share one copy of the tokenizer's
/// code.
#[cfg(any(feature = "cleaning", feature = "recurrent"))]
impl Tokenizer {
    #[inline(never)]
    pub(crate) fn feed_dyn(&mut self, bytes: &[u8], sink: &mut dyn TokenSink) {
        self.feed(bytes, &mut |token: Token<'_>| sink.on_token(token));
    }

    #[inline(never)]
    pub(crate) fn finish_dyn(&mut self, sink: &mut dyn TokenSink) {
        self.finish(&mut |token: Token<'_>| sink.on_token(token));
    }
}
