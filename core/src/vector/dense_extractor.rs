//! The single-pass feature extractor for ensembles.

use super::length::FILTER_CAPACITY;
use super::{Counter, LexiconKeyKinds, LookupContext, PosHint, TermSettings, TextLength};
use crate::branch::PREFER_BRANCHLESS;
use crate::clean::HashtagState;
use crate::features::{DuplicateFilter, NegationScope, SYMBOL_LETTER_COUNT, Settings};
use crate::text::{END_OF_TEXT, Kind, Revision, Token, Tokenizer};

/// The kind of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    /// The most recent token.
    Unigram,
    /// The most recent token, in the scope of a negation.
    Negated,
    /// The most recent token and its predecessor.
    Bigram,
}

/// A receiver of a text's counts, tokens and terms. Implemented by both the trainer and the scorer.
pub trait TermSink {
    /// Adds `amount` to `counter`.
    fn increment(&mut self, counter: Counter, amount: usize);

    /// Receives a cleaned token in `context`, before its terms. Returns whether the token is in the
    /// vocabulary.
    fn on_token(&mut self, context: &LookupContext<'_>) -> bool;

    /// Receives the term with `hash` and `kind`.
    fn on_term(&mut self, hash: u32, kind: TermKind);
}

/// Converts a text, fed in chunks, to calls on a [`TermSink`].
#[derive(Clone, Debug)]
pub struct DenseExtractor {
    tokenizer: Tokenizer,
    raw_state: RawTokenState,
    cleaned_state: CleanedTokenState,
}

/// The state that is carried between tokens before cleaning.
#[derive(Clone, Debug)]
#[repr(C)]
struct RawTokenState {
    hashtag: HashtagState,
    pos_hint: Option<PosHint>,
    is_in_sentence: bool,
    duplicates: DuplicateFilter,
}

/// The state that is carried between tokens after cleaning.
#[derive(Clone, Debug)]
#[repr(C)]
struct CleanedTokenState {
    negation_scope: NegationScope,
    previous_hashes: [u32; LexiconKeyKinds::MAX_PHRASE_LEN - 1],
    token_count: usize,
    length: TextLength,
    duplicates: DuplicateFilter,
}

impl Default for DenseExtractor {
    fn default() -> Self {
        Self::new()
    }
}

impl DenseExtractor {
    /// Creates an extractor at the start of a text.
    pub const fn new() -> Self {
        Self {
            tokenizer: Tokenizer::new(),
            raw_state: RawTokenState {
                hashtag: HashtagState::NONE,
                pos_hint: None,
                is_in_sentence: false,
                duplicates: DuplicateFilter::EMPTY,
            },
            cleaned_state: CleanedTokenState {
                previous_hashes: [0; _],
                token_count: 0,
                negation_scope: NegationScope::NONE,
                length: TextLength::ZERO,
                duplicates: DuplicateFilter::EMPTY,
            },
        }
    }

    /// Feeds the next `bytes` of the text, and sends their counts, tokens and terms to `sink`.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn feed(
        &mut self,
        settings: &Settings<'_>,
        term_settings: TermSettings,
        bytes: &[u8],
        sink: &mut impl TermSink,
    ) {
        let Self { tokenizer, raw_state, cleaned_state } = self;
        tokenizer.set_revision(settings.revision);
        let is_cleaned = settings.cleaning.is_enabled();
        tokenizer.feed_dyn(bytes, &mut |token: Token<'_>| {
            let mut is_known = false;
            let pos_hint = raw_state.pos_hint;
            let mut process_cleaned = |token: &Token<'_>| {
                is_known |=
                    cleaned_state.process_token(token, pos_hint, settings, term_settings, sink);
            };
            if is_cleaned {
                let hashtag = &mut raw_state.hashtag;
                is_known |= settings.cleaning.clean_token(
                    settings.revision,
                    hashtag,
                    &token,
                    &mut process_cleaned,
                );
            } else {
                process_cleaned(&token);
            }
            raw_state.process_token(&token, is_known, sink);
        });
    }

    /// Sends the remaining output to `sink`, resets the extractor, and returns the text's length.
    pub fn finish(
        &mut self,
        settings: &Settings<'_>,
        term_settings: TermSettings,
        sink: &mut impl TermSink,
    ) -> TextLength {
        self.feed(settings, term_settings, END_OF_TEXT, sink);
        sink.increment(Counter::One, 1);
        self.reset()
    }

    /// Returns to the start of a text, in place, and returns the finished text's length.
    fn reset(&mut self) -> TextLength {
        let Self { tokenizer, raw_state, cleaned_state } = self;
        tokenizer.finish_dyn(&mut |_: Token<'_>| ());
        raw_state.hashtag = HashtagState::NONE;
        raw_state.pos_hint = None;
        raw_state.is_in_sentence = false;
        raw_state.duplicates.clear();
        cleaned_state.token_count = 0;
        cleaned_state.negation_scope = NegationScope::NONE;
        cleaned_state.duplicates.clear();
        core::mem::take(&mut cleaned_state.length)
    }
}

impl RawTokenState {
    #[cfg_attr(target_os = "none", inline(never))]
    fn process_token(&mut self, token: &Token<'_>, is_known: bool, sink: &mut impl TermSink) {
        let counter = Counter::from_token(token);
        let letters = token.letters;
        sink.increment(counter, 1);
        self.pos_hint = PosHint::from_previous_word(letters);
        if matches!(counter, Counter::Words | Counter::Emoji) {
            let len = if letters.is_empty() { SYMBOL_LETTER_COUNT as usize } else { letters.len() };
            sink.increment(Counter::Letters, len);
            sink.increment(Counter::KnownLetters, if is_known { len } else { 0 });
        }
        match counter {
            Counter::Words => {
                let is_sentence_start = !core::mem::replace(&mut self.is_in_sentence, true);
                increment_if(sink, Counter::Sentences, is_sentence_start);
                increment_if(sink, Counter::LongWords, letters.len() > 6);
                increment_if(sink, Counter::NewWords, self.duplicates.insert_tag(token.hash));
                increment_if(
                    sink,
                    Counter::Numbers,
                    letters.first().is_some_and(u8::is_ascii_digit),
                );
                increment_if(sink, Counter::Apostrophes, letters.contains(&b'\''));
            }
            Counter::Periods | Counter::Questions | Counter::Exclamations => {
                self.is_in_sentence = false
            }
            _ => {}
        }
    }
}

impl CleanedTokenState {
    /// Sends a cleaned `token` and its terms to `sink`. Returns whether the token is in the
    /// vocabulary.
    #[cfg_attr(target_os = "none", inline(never))]
    fn process_token(
        &mut self,
        token: &Token<'_>,
        pos_hint: Option<PosHint>,
        settings: &Settings<'_>,
        term_settings: TermSettings,
        sink: &mut impl TermSink,
    ) -> bool {
        let previous_hashes =
            self.previous_hashes.get(..self.token_count).unwrap_or(&self.previous_hashes);
        let is_known = sink.on_token(&LookupContext { token, previous_hashes, pos_hint });
        let is_kept = matches!(token.kind, Kind::Word | Kind::Ideograph | Kind::Emoji);
        increment_if(sink, Counter::KeptTokens, is_kept);
        self.length.kept_count = self.length.kept_count.saturating_add(is_kept.into());

        let salt = self.negation_scope.advance(token, &settings.negators);
        if term_settings.unigrams {
            let kind = if salt == 0 { TermKind::Unigram } else { TermKind::Negated };
            self.emit_term(token.hash ^ salt, kind, term_settings, settings.revision, sink);
        }
        if term_settings.bigrams && self.token_count != 0 {
            let hash = LookupContext::compute_phrase_key(self.previous_hashes[0], token.hash);
            self.emit_term(hash, TermKind::Bigram, term_settings, settings.revision, sink);
        }
        let [previous_hash, second_previous_hash, _] = self.previous_hashes;
        (self.previous_hashes, self.token_count) =
            ([token.hash, previous_hash, second_previous_hash], self.token_count.saturating_add(1));
        is_known
    }

    /// Sends the term with `hash` and `kind` to `sink`, unless it is dropped as a duplicate.
    #[cfg_attr(target_os = "none", inline(never))]
    fn emit_term(
        &mut self,
        hash: u32,
        kind: TermKind,
        term_settings: TermSettings,
        revision: Revision,
        sink: &mut impl TermSink,
    ) {
        if self.register_term(hash, term_settings.drops_duplicates, revision) {
            sink.increment(Counter::Terms, 1);
            sink.on_term(hash, kind);
        }
    }

    /// Inserts `hash` into the duplicate filter. Returns whether the term counts, which it always
    /// does unless `drops_duplicates`.
    #[inline(always)]
    fn register_term(&mut self, hash: u32, drops_duplicates: bool, revision: Revision) -> bool {
        if revision == Revision::First {
            return !drops_duplicates || self.duplicates.insert_tag(hash);
        }
        let is_new = self.duplicates.insert_bits(hash);
        if is_new {
            self.length.distinct_term_count = self.length.distinct_term_count.saturating_add(1);
            if self.length.distinct_term_count.is_multiple_of(FILTER_CAPACITY) {
                self.duplicates.clear();
            }
        }
        is_new || !drops_duplicates
    }
}

/// Adds one to `counter` if `condition` holds.
#[inline(always)]
fn increment_if(sink: &mut impl TermSink, counter: Counter, condition: bool) {
    if PREFER_BRANCHLESS || condition {
        sink.increment(counter, condition.into());
    }
}
