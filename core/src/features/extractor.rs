//! Extraction of unigram, bigram and character n-gram features from tokens.

use super::duplicate_filter::DuplicateFilter;
use super::negation::NegationScope;
use super::text_stats::WINDOW_SQUARED_NORM;
use super::{
    DeferredToken, Feature, FeatureKind, FeatureSink, Settings, TextStats, emit_char_ngrams,
};
use crate::branch::{self, select};
#[cfg(feature = "cleaning")]
use crate::clean::HashtagState;
use crate::hash::{self, BLOCK_LEN};
use crate::text::{Kind, Revision, Span, Token, TokenSink, Tokenizer};

/// The hash that represents the start or end of the text in a bigram.
const BOUNDARY_HASH: u32 = 0x6C78_6D21;
/// The number of letters that an emoji or an ideograph counts as.
pub(crate) const SYMBOL_LETTER_COUNT: u32 = 3;

/// Converts a text, fed in chunks, to hashed features.
#[derive(Clone, Debug)]
pub struct Extractor {
    context: Context,
    tokenizer: Tokenizer,
    #[cfg(feature = "cleaning")]
    hashtag: HashtagState,
}

/// The state that is carried between tokens. Small fields come first, because a Cortex-M0 load has
/// an immediate offset of at most 31 bytes or words.
#[derive(Clone, Debug)]
#[repr(C)]
struct Context {
    negation_scope: NegationScope,
    /// The kind of the previous token if it was new, and otherwise `Kind::Punctuation`.
    previous_new_kind: Kind,
    previous_hash: u32,
    stats: TextStats,
    duplicates: DuplicateFilter,
}

impl Default for Extractor {
    fn default() -> Self {
        Self::new()
    }
}

impl Extractor {
    /// Creates an extractor at the start of a text.
    #[inline(always)]
    pub const fn new() -> Self {
        let context = Context {
            negation_scope: NegationScope::NONE,
            previous_new_kind: Kind::Punctuation,
            previous_hash: BOUNDARY_HASH,
            stats: TextStats::INITIAL,
            duplicates: DuplicateFilter::EMPTY,
        };
        Self {
            context,
            tokenizer: Tokenizer::new(),
            #[cfg(feature = "cleaning")]
            hashtag: HashtagState::NONE,
        }
    }

    /// Feeds the next `bytes` of the text, and sends their features to `sink`.
    #[inline(always)]
    pub fn feed(&mut self, settings: &Settings<'_>, bytes: &[u8], sink: &mut impl FeatureSink) {
        self.tokenizer.set_revision(settings.revision);
        #[cfg(feature = "cleaning")]
        if settings.cleaning.is_enabled() {
            return self.feed_cleaned(settings, bytes, sink);
        }
        self.tokenizer
            .feed(bytes, &mut ExtractorSink { context: &mut self.context, settings, sink });
    }

    /// Sends the remaining features to `sink`, resets the extractor, and returns the text's
    /// statistics.
    pub fn finish(&mut self, settings: &Settings<'_>, sink: &mut impl FeatureSink) -> TextStats {
        #[cfg(feature = "cleaning")]
        if settings.cleaning.is_enabled() {
            self.feed_cleaned(settings, crate::text::END_OF_TEXT, sink);
            self.hashtag = HashtagState::NONE;
        }
        self.tokenizer.finish(&mut ExtractorSink { context: &mut self.context, settings, sink });
        let context = &mut self.context;
        let hash = hash::combine(context.previous_hash, BOUNDARY_HASH);
        sink.on_feature(Feature { hash, kind: FeatureKind::Bigram, span: Span::default() });
        context.negation_scope = NegationScope::NONE;
        context.previous_new_kind = Kind::Punctuation;
        context.previous_hash = BOUNDARY_HASH;
        context.duplicates.clear();
        core::mem::replace(&mut context.stats, TextStats::INITIAL)
    }

    #[cfg(feature = "cleaning")]
    #[inline(never)]
    fn feed_cleaned(&mut self, settings: &Settings<'_>, bytes: &[u8], sink: &mut impl FeatureSink) {
        let token_sink = &mut ExtractorSink { context: &mut self.context, settings, sink };
        self.tokenizer.feed_dyn(bytes, &mut |token: Token<'_>| {
            settings.cleaning.clean_token(
                settings.revision,
                &mut self.hashtag,
                &token,
                &mut |cleaned| token_sink.on_token(*cleaned),
            );
        });
    }

    pub(crate) fn stats_mut(&mut self) -> &mut TextStats {
        &mut self.context.stats
    }
}

/// The adapter that converts tokens to features for `sink`.
struct ExtractorSink<'a, S> {
    context: &'a mut Context,
    settings: &'a Settings<'a>,
    sink: &'a mut S,
}

impl<S: FeatureSink> ExtractorSink<'_, S> {
    /// Sends the features of a token to the sink. The token's fields are separate parameters, so
    /// that they are passed in registers and an unused `span` is never computed.
    #[inline(never)]
    fn emit_features(&mut self, hash: u32, kind: Kind, letters: &[u8], span: Span) {
        let token = Token { kind, hash, letters, span };
        self.sink.on_token(span);
        let (salt, bigram_hash) = self.context.advance(&token, self.settings);
        let (is_new, is_bigram_new) = self.context.filter_duplicates(
            token.kind,
            token.hash ^ salt,
            bigram_hash,
            self.settings,
        );
        if is_bigram_new {
            self.sink.on_feature(Feature { hash: bigram_hash, kind: FeatureKind::Bigram, span });
        }
        if !is_new {
            return;
        }
        let kind = if salt == 0 { FeatureKind::Token } else { FeatureKind::Negated };
        let is_known = self.sink.on_feature(Feature { hash: token.hash ^ salt, kind, span });
        let is_symbol = matches!(token.kind, Kind::Ideograph | Kind::Emoji);
        let letter_count = if is_symbol { SYMBOL_LETTER_COUNT } else { letters.len() as u32 };
        let known_letter_count = match is_known {
            true => letter_count,
            false => emit_char_ngrams(
                token.letters,
                salt,
                self.settings.ngram_length_count,
                span,
                self.sink,
            ),
        };
        self.context.count_token(true, letter_count, known_letter_count, self.settings);
    }
}

impl<S: FeatureSink> TokenSink for ExtractorSink<'_, S> {
    #[inline(always)]
    fn on_token(&mut self, token: Token<'_>) {
        self.emit_features(token.hash, token.kind, token.letters, token.span);
    }

    #[inline(always)]
    fn on_short_token(&mut self, token: Token<'_>, block: &[u8; BLOCK_LEN]) {
        if !S::DEFERS_LOOKUPS {
            return self.on_token(token);
        }
        let (salt, bigram_hash) = self.context.advance(&token, self.settings);
        let hash = token.hash ^ salt;
        let letter_count = token.letters.len() as u8;
        let (is_new, is_bigram_new) =
            self.context.filter_duplicates(token.kind, hash, bigram_hash, self.settings);
        self.context.count_token(is_new, letter_count.into(), 0, self.settings);
        self.sink.defer_token(DeferredToken {
            bigram_hash,
            is_bigram_new,
            hash,
            is_new,
            salt,
            letter_count,
            block,
        });
    }
}

impl Context {
    /// Updates the negation scope and the previous hash for `token`. Returns the token's salt,
    /// which is zero unless it is negated, and the hash of the bigram that it ends.
    #[inline(always)]
    fn advance(&mut self, token: &Token<'_>, settings: &Settings<'_>) -> (u32, u32) {
        let salt = self.negation_scope.advance(token, &settings.negators);
        (salt, hash::combine(core::mem::replace(&mut self.previous_hash, token.hash), token.hash))
    }

    /// Inserts a token's `hash` into the filter. Returns whether the token is new, and whether the
    /// bigram that it ends is new.
    #[inline(always)]
    fn filter_duplicates(
        &mut self,
        kind: Kind,
        hash: u32,
        bigram_hash: u32,
        settings: &Settings<'_>,
    ) -> (bool, bool) {
        if settings.revision == Revision::First {
            let is_new = self.duplicates.insert_tag(hash);
            return (is_new, self.duplicates.insert_bigram_tag(is_new, bigram_hash));
        }
        // A bigram that contains a new token is new, so bigrams need no entries in the filter.
        let is_new = self.duplicates.insert_bits(hash);
        if !branch::PREFER_BRANCHLESS && is_new {
            self.previous_new_kind = kind;
            return (true, true);
        }
        let is_bigram_new = is_new | (self.previous_new_kind != Kind::Punctuation);
        self.previous_new_kind = select(is_new, kind, Kind::Punctuation);
        (is_new, is_bigram_new)
    }

    /// Adds a token to the statistics if `is_new`, and clears the filter at the end of a window.
    #[inline(always)]
    fn count_token(
        &mut self,
        is_new: bool,
        letter_count: u32,
        known_letter_count: u32,
        settings: &Settings<'_>,
    ) {
        let previous_squared_norm = self.stats.squared_norm;
        self.stats.add_token(is_new, letter_count, known_letter_count);
        if previous_squared_norm ^ self.stats.squared_norm >= WINDOW_SQUARED_NORM
            && settings.revision != Revision::First
        {
            self.duplicates.clear();
        }
    }
}
