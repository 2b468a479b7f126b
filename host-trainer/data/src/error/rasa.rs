//! Errors in Rasa's NLU training data.

use lexmote_io::escape::quote_excerpt;

use crate::limits;

/// Why a file is not valid NLU training data in Rasa's format.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RasaError {
    /// The file is not YAML.
    #[error("not valid YAML: {cause}")]
    InvalidYaml {
        /// The parser's message, with the position.
        cause: String,
    },
    /// No intent has an example.
    #[error("this Rasa YAML file has no intent with examples under `nlu`")]
    NoExamples,
    /// A line in a block of examples is not a list item.
    #[error("the example {} does not start with \"- \"", quote_excerpt(line))]
    MissingHyphen {
        /// The line.
        line: String,
    },
    /// An intent or its examples are a YAML alias.
    #[error("YAML aliases are not supported in intents and examples; write the value out")]
    Alias,
    /// The file exceeds [`limits::MAX_DECOMPRESSED_BYTES`].
    #[error("larger than the limit of {} GiB for a Rasa file", limits::MAX_DECOMPRESSED_BYTES >> 30)]
    TooLarge,
}
