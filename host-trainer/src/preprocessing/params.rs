//! The parameters of cleaning.

use serde::{Deserialize, Serialize};

use crate::params::Params;

/// A cleaning stage. Stages run in this order, whatever their order in the recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Drop `#hashtags`.
    Hashtags,
    /// Drop `@mentions`.
    Mentions,
    /// Drop URLs.
    Urls,
    /// Drop punctuation.
    Punctuation,
    /// Replace digits inside words by the letters that they resemble.
    Digits,
    /// Collapse repeated letters.
    Repeats,
    /// Replace emoji and emoticons by their names.
    EmojiWords,
    /// Drop emoji and emoticons.
    Emoji,
    /// Expand English contractions.
    Contractions,
    /// Replace slang by formal words.
    Slang,
    /// Replace rare words by frequent words that are one edit away.
    Spelling,
    /// Replace words by their lemmas.
    Lemmas,
    /// Drop stop words.
    StopWords,
    /// Stem English or Indonesian.
    Stem,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct CleaningParams {
    /// By default, the stages that read the supplied replacement lexicons.
    #[serde(rename = "clean")]
    pub(crate) stages: Option<Vec<Stage>>,
    /// Whether negators are kept when stop words are removed.
    #[serde(rename = "keep-negations")]
    pub(crate) keeps_negations: bool,
}

impl Default for CleaningParams {
    fn default() -> Self {
        Self { stages: None, keeps_negations: true }
    }
}

impl Params for CleaningParams {}
