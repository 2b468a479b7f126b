//! The reasons for abstaining.

use core::fmt;

/// The reason that a model abstains on a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Unknown {
    /// The text has no words or emoji.
    Empty,
    /// Too little of the text is in the model's vocabulary, as with gibberish or another language.
    Unfamiliar,
    /// The model predicts personality, and the text is much shorter than its training texts.
    Short,
    /// The task is open-set, and the text belongs to none of its classes.
    OutOfScope,
    /// The top label's probability is below the task's minimum.
    Uncertain,
    /// The task is multi-label, and no label's probability reaches its threshold.
    NoLabel,
}

impl Unknown {
    /// Returns the reason in lower case, with hyphens between words.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Unfamiliar => "unfamiliar",
            Self::Short => "short",
            Self::OutOfScope => "out-of-scope",
            Self::Uncertain => "uncertain",
            Self::NoLabel => "no-label",
        }
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
