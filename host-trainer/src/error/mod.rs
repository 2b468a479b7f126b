//! The crate's error type.

mod embeddings;
mod ensemble;
mod evaluation;
mod inference;
mod recipe;
mod stream;
mod teacher;
mod training;

use std::io;
use std::path::{Path, PathBuf};

use lexmote_data::{DataError, UnknownLanguage};
use lexmote_io::files::FileError;

pub use embeddings::{EmbeddingError, EmbeddingFileError};
pub use ensemble::EnsembleError;
pub use evaluation::{EvaluationError, ModelSelectionError};
pub use inference::InferenceError;
pub use recipe::{KeyRequirement, KeySubject, RecipeError};
pub use stream::StreamError;
pub use teacher::{TeacherError, TeacherTableError};
pub use training::{DatasetError, OptionsError, TeacherExposure};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error of this crate. Each message names the cause and any remedy. It may quote users' text,
/// so pass it through [`sanitize_for_terminal`](crate::escape::sanitize_for_terminal) before
/// printing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The content of a file is invalid, or does not suit the operation.
    #[error(
        "{}: {}{message}", path.display(), row.map(|row| format!("row {row}: ")).unwrap_or_default())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The row, as a spreadsheet or an editor numbers it.
        row: Option<u64>,
        /// The cause.
        message: String,
    },
    /// A data file or a lexicon could not be read.
    #[error(transparent)]
    Input(#[from] DataError),
    /// A file could not be read or written, or must not be replaced.
    #[error(transparent)]
    Io(#[from] FileError),
    /// A file could not be fetched from the model hub.
    #[cfg(feature = "download")]
    #[error(transparent)]
    Hub(#[from] lexmote_io::hub::HubError),
    /// A language code is not supported.
    #[error(transparent)]
    Language(#[from] UnknownLanguage),
    /// A data set cannot be trained on.
    #[error("{}: {cause}", path.display())]
    Dataset {
        /// The data set's file.
        path: PathBuf,
        /// The cause.
        cause: DatasetError,
    },
    /// The training options are invalid, alone or for the data.
    #[error(transparent)]
    Options(#[from] OptionsError),
    /// Online learning failed.
    #[error(transparent)]
    Stream(#[from] StreamError),
    /// A recipe is invalid, or does not apply to the other options.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// An ensemble cannot be fitted or encoded.
    #[error(transparent)]
    Ensemble(#[from] EnsembleError),
    /// A teacher could not be loaded, fine-tuned or run.
    #[error(transparent)]
    Teacher(#[from] TeacherError),
    /// Pretrained embeddings could not be loaded.
    #[error(transparent)]
    Embeddings(#[from] EmbeddingError),
    /// No useful model fits the budget.
    #[error("a budget of {budget} bytes is too small: these labels need at least {needed}")]
    Budget {
        /// The bytes allowed.
        budget: usize,
        /// The smallest budget that works.
        needed: usize,
    },
    /// Predictions cannot be written.
    #[error(transparent)]
    Inference(#[from] InferenceError),
    /// A model cannot be scored or compared.
    #[error(transparent)]
    Evaluation(#[from] EvaluationError),
    /// A cross-validation or a grid search cannot run.
    #[error(transparent)]
    ModelSelection(#[from] ModelSelectionError),
    /// Training failed on the rows of one fold.
    #[error("inside a fold: {0}")]
    InFold(Box<Error>),
    /// A path is neither a file nor the name of a built-in model.
    #[error("{}: no such model; give the path of an .lxm file, or a built-in model: {}", path.display(), built_in_names.join(", "))]
    ModelNotFound {
        /// The path.
        path: PathBuf,
        /// The names of the built-in models.
        built_in_names: Vec<&'static str>,
    },
    /// A file does not start with a model's header.
    #[error("{}: {cause}", path.display())]
    NotAModel {
        /// The file.
        path: PathBuf,
        /// The error in the header.
        cause: lexmote_core::Error,
    },
    /// The core rejected a model.
    #[error(transparent)]
    Model(#[from] lexmote_core::Error),
    /// Results could not be written.
    #[error("cannot write the results: {0}")]
    Output(io::Error),
}

impl DatasetError {
    /// Converts to an [`Error`] about the data set at `path`.
    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error::Dataset { path: path.into(), cause: self }
    }
}

impl Error {
    /// Creates an error about the file at `path` as a whole.
    pub fn in_file(path: &Path, message: impl ToString) -> Self {
        Self::File { path: path.into(), row: None, message: message.to_string() }
    }

    /// Creates an error about the row numbered `row` of the file at `path`.
    pub fn in_row(path: &Path, row: u64, message: impl ToString) -> Self {
        Self::File { path: path.into(), row: Some(row), message: message.to_string() }
    }
}
