//! The parameters of feature extraction for an ensemble.

use lexmote_core::vector::TermSettings;
use serde::Deserialize;

use crate::error::RecipeError;
use crate::params::{Params, check_count, check_range};

/// A kind of term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TermKind {
    /// Unigrams: words, emoji and punctuation.
    Words,
    /// Bigrams.
    #[serde(rename = "pairs")]
    Bigrams,
    /// Negation marking: a word in the scope of a negator is a separate term.
    Negations,
}

/// The value of a term in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Weighting {
    /// The raw count.
    Count,
    /// The count times the inverse document frequency, divided by the square root of the text's
    /// term count.
    Tfidf,
    /// TF-IDF, except that a recently seen term is not counted again.
    Presence,
}

/// The terms of a text and their scaling, which all members of an ensemble share.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct TermParams {
    #[serde(rename = "terms")]
    pub(crate) kinds: Vec<TermKind>,
    pub(crate) weighting: Weighting,
    #[serde(rename = "min-count")]
    pub(crate) min_document_frequency: u32,
    /// The total variance of the dense features, relative to 1 for the terms.
    pub(crate) lexicon_weight: f32,
}

impl TermParams {
    /// Returns whether a word in the scope of a negator is a separate term.
    pub(crate) fn marks_negation(&self) -> bool {
        self.kinds.contains(&TermKind::Negations)
    }

    /// Returns the settings of the core's dense extractor.
    pub(crate) fn to_settings(&self) -> TermSettings {
        TermSettings {
            unigrams: self.kinds.contains(&TermKind::Words) || self.marks_negation(),
            bigrams: self.kinds.contains(&TermKind::Bigrams),
            drops_duplicates: self.weighting == Weighting::Presence,
        }
    }
}

impl Default for TermParams {
    fn default() -> Self {
        Self {
            kinds: vec![TermKind::Words, TermKind::Bigrams, TermKind::Negations],
            weighting: Weighting::Tfidf,
            min_document_frequency: 2,
            lexicon_weight: 0.3,
        }
    }
}

impl Params for TermParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_count("min-count", self.min_document_frequency as usize, 1_000_000)?;
        check_range("lexicon-weight", self.lexicon_weight, 1e-6..=1e6)
    }
}

/// The dense features that one member requests.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct DenseParams {
    /// Whether style ratios, which need no lexicon, are features.
    #[serde(rename = "style")]
    pub(crate) uses_style: bool,
    /// Whether the lexicons' scores are features.
    #[serde(rename = "scores")]
    pub(crate) uses_scores: bool,
}

impl Default for DenseParams {
    fn default() -> Self {
        Self { uses_style: false, uses_scores: true }
    }
}

impl Params for DenseParams {}
