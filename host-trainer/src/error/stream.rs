//! Errors in online learning.

use std::error::Error;
use std::path::PathBuf;

use crate::escape::quote_excerpt;

/// Why a stream could not be configured, resumed, learnt from or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError {
    /// The named field of the options is set, and does not apply to a stream.
    #[error(
        "option `{0}` does not apply to a stream; valid options: budget, languages, recipe, lexicons"
    )]
    InapplicableOption(&'static str),
    /// No cleaning stage reads the named lexicon.
    #[error("lexicon {0} does not apply to a stream with this recipe")]
    InapplicableLexicon(String),
    /// The recipe's model cannot learn one row at a time.
    #[error("a stream's model is sgd, naive-bayes or hoeffding")]
    BatchModel,
    /// The recipe weights terms by TF-IDF.
    #[error(
        "`weighting = tfidf` does not apply to a stream, which has no document frequencies; valid \
         values: presence, count"
    )]
    TfidfWeighting,
    /// A row's label is empty.
    #[error("label is empty")]
    EmptyLabel,
    /// A row's label is too long.
    #[error("label is {byte_count} bytes long; the maximum is {max_byte_count}")]
    LabelTooLong {
        /// The label's length.
        byte_count: usize,
        /// The maximum length.
        max_byte_count: usize,
    },
    /// A row's label is new, and the model has the maximum number of classes.
    #[error("label {} would be class {}; the maximum is {max_count}", quote_excerpt(label), max_count + 1)]
    TooManyClasses {
        /// The new label.
        label: String,
        /// The maximum number of classes.
        max_count: usize,
    },
    /// No model can be exported, since only this many labels have occurred.
    #[error("a model needs rows with at least two labels; the stream has had {0}")]
    TooFewClasses(usize),
    /// Too many consecutive rows were skipped.
    #[error("{last_error}; that is more than the limit of {max_count} consecutive bad rows")]
    TooManyBadRows {
        /// The error in the last row.
        last_error: Box<dyn Error + Send + Sync>,
        /// The maximum number of consecutive bad rows.
        max_count: usize,
    },
    /// The state was learnt with other options.
    #[error(
        "{}: it was learnt with other settings ({settings}); give those, or delete it to start afresh",
        path.display()
    )]
    SettingsMismatch {
        /// The state file.
        path: PathBuf,
        /// The description of the options that the state file stores.
        settings: String,
    },
    /// The output holds a model that this stream did not save.
    #[error(
        "{}: this model cannot be resumed and would be lost, since {} {}; choose another name, or \
         delete the model",
        model_path.display(), state_path.display(),
        if *has_state { "belongs to another model" } else { "does not exist" }
    )]
    ForeignModel {
        /// The model file.
        model_path: PathBuf,
        /// The state file.
        state_path: PathBuf,
        /// Whether the state file exists.
        has_state: bool,
    },
    /// [`Feed::check_model`](crate::stream::Feed::check_model) rejected a model.
    #[error(transparent)]
    ModelRejected(Box<dyn Error + Send + Sync>),
}
