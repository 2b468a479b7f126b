//! Diagnostics about a lexicon.

use crate::audit::Finding;

/// Entries of a lexicon that the parser skipped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LexiconWarning {
    /// LIWC entries have no category, or one that the header lacks.
    #[error("{}", Finding { description: "with no category, or one that is not declared", rows: line_numbers }.describe(10))]
    UndeclaredCategories {
        /// The lines of the entries.
        line_numbers: Vec<u64>,
    },
    /// A file of vectors has more words than are read.
    #[error("only the first {word_count} words are used")]
    Truncated {
        /// The number of words that were read.
        word_count: usize,
    },
}
