//! Errors in a lexicon file.

/// Why a file is not a valid lexicon.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LexiconError {
    /// The file is a workbook.
    #[error("a lexicon cannot be a workbook; save it as CSV")]
    Workbook,
    /// The file is binary.
    #[error("this is not text, since it has NUL bytes")]
    NulBytes,
    /// The file has only comments and blank lines.
    #[error("the file has no entries")]
    Empty,
    /// No line is an entry of the requested or detected kind.
    #[error("the file has no entries when read as {kind}")]
    NoEntries {
        /// The name of the kind.
        kind: String,
    },
    /// The file may be slang or lemmas, whose columns are in opposite order.
    #[error("two columns of words may be slang or lemmas")]
    AmbiguousPairs,
    /// The file is too long.
    #[error("more than the limit of {limit} lines")]
    TooManyLines {
        /// The maximum number of lines.
        limit: usize,
    },
    /// An entry has too many scores.
    #[error("more than the limit of {limit} categories or dimensions")]
    TooManyScores {
        /// The maximum number of scores.
        limit: usize,
    },
    /// A line of a weighted list has no number.
    #[error("a word must be followed by its weight")]
    MissingWeight,
    /// A line of a list of pairs has one field.
    #[error("a line must have at least two fields")]
    MissingField,
    /// A line of LIWC's header is malformed.
    #[error("each line between the two % lines must have a category's number and name")]
    InvalidLiwcCategory,
    /// A line of the MRC database is malformed.
    #[error("expected a fixed-width line of mrc2.dct")]
    InvalidMrcLine,
    /// A line of SentiWordNet is malformed.
    #[error("a line must have a part of speech, an id, two scores and words")]
    InvalidSentiWordNetLine,
    /// A line does not end in a vector.
    #[error("a word must be followed by {dimension} numbers")]
    InvalidVector {
        /// The expected number of components.
        dimension: usize,
    },
    /// The first line of a binary word2vec file is malformed.
    #[error("a binary word2vec file must start with its word count and dimension")]
    InvalidWord2VecHeader,
    /// A vector of a binary word2vec file is truncated or not finite.
    #[error("the file is cut short or corrupt at word {word_number} of {word_count}")]
    CorruptWord2Vec {
        /// The position of the word, from 1.
        word_number: usize,
        /// The number of words that the header declares.
        word_count: usize,
    },
}
