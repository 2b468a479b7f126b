//! The owned settings of the core's extractors.

use std::sync::Arc;

use lexmote_core::features::Settings;

use crate::preprocessing::{Cleaner, NegatorSet};

/// The configuration of feature extraction: an owned [`Settings`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FeatureConfig {
    /// The number of character n-gram lengths, counting down from 4.
    pub(crate) sub_word_lengths: u8,
    pub(crate) negators: NegatorSet,
    pub(crate) cleaner: Arc<Cleaner>,
}

impl FeatureConfig {
    /// Returns the borrowed form that the core's extractors take.
    pub(crate) fn settings(&self) -> Settings<'_> {
        Settings {
            ngram_length_count: self.sub_word_lengths,
            negators: self.negators.borrow(),
            revision: self.cleaner.revision,
            cleaning: self.cleaner.borrow(),
        }
    }
}
