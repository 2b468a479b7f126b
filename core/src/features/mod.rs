//! Conversion of tokens to hashed features.
//!
//! The trainer and the scorer each implement [`FeatureSink`] and use the same [`Extractor`], so
//! they get identical features from a text.

mod char_ngrams;
mod duplicate_filter;
mod extractor;
mod negation;
mod settings;
mod text_stats;

pub(crate) use char_ngrams::emit_char_ngrams;
pub use extractor::Extractor;
#[cfg(any(feature = "ensembles", feature = "recurrent"))]
pub(crate) use extractor::SYMBOL_LETTER_COUNT;
pub use negation::Negators;
pub use settings::Settings;
pub use text_stats::TextStats;
#[cfg(feature = "ensembles")]
pub(crate) use {duplicate_filter::DuplicateFilter, negation::NegationScope};

use crate::hash::BLOCK_LEN;
#[cfg(feature = "cleaning")]
pub use crate::perfect_hash::CheckedPerfectHash;
pub use crate::perfect_hash::PerfectHash;
use crate::text::Span;

/// The kind of a [`Feature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    /// A token that is not in the duplicate filter.
    Token,
    /// A token in the scope of a negation. Replaces the token's ordinary feature.
    Negated,
    /// A character n-gram of the preceding token, which was out of the sink's vocabulary.
    CharNgram,
    /// Two adjacent tokens, or the first or last token and the text boundary.
    Bigram,
}

/// One hashed feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// The hash that identifies the feature.
    pub hash: u32,
    /// The kind of feature.
    pub kind: FeatureKind,
    /// The byte range of the feature's token. A bigram precedes the other features of its second
    /// token and has that token's span, which is empty at the end of the text.
    pub span: Span,
}

/// A short token and the bigram that it ends, for a deferred lookup. Each counts only if it is new.
#[doc(hidden)]
pub struct DeferredToken<'a> {
    pub bigram_hash: u32,
    pub is_bigram_new: bool,
    pub hash: u32,
    pub is_new: bool,
    pub salt: u32,
    pub letter_count: u8,
    pub block: &'a [u8; BLOCK_LEN],
}

/// A receiver of a text's features, in order. Implemented for every `FnMut(Feature) -> bool`.
pub trait FeatureSink {
    /// Receives `feature`, and returns whether it is in the vocabulary. Only out-of-vocabulary
    /// words are split into character n-grams: a model folds a known word's n-gram weights into the
    /// word's weights.
    fn on_feature(&mut self, feature: Feature) -> bool;

    /// Whether the sink receives short tokens through `defer_token` and looks them up later. Such a
    /// sink counts their known letters itself.
    #[doc(hidden)]
    const DEFERS_LOOKUPS: bool = false;

    #[doc(hidden)]
    #[inline(always)]
    fn defer_token(&mut self, _token: DeferredToken<'_>) {}

    /// Receives the span of every token, before its features. A duplicate token may have no
    /// features.
    #[inline(always)]
    fn on_token(&mut self, _span: Span) {}
}

impl<F: FnMut(Feature) -> bool> FeatureSink for F {
    fn on_feature(&mut self, feature: Feature) -> bool {
        self(feature)
    }
}
