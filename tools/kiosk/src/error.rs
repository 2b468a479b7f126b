//! The crate's error type. Its messages are shown to the kiosk's owner.

use std::io;
use std::path::Path;

use rusqlite::ErrorCode;

use crate::locale::{LocaleError, Message};

/// The result of a fallible operation in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// A kiosk error. Each message names its cause, and may quote untrusted text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is invalid, or not allowed in the current state.
    #[error("{0}")]
    Refused(Message),
    /// A message file in the data directory is invalid.
    #[error(transparent)]
    Locale(#[from] LocaleError),
    /// SQLite failed, for example because the disk is full.
    #[error("the database failed: {0}")]
    Database(#[from] rusqlite::Error),
    /// A file or socket operation failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The trainer library failed to read or write a file, or to train a model.
    #[error(transparent)]
    Trainer(#[from] lexmote_train::Error),
}

impl From<lexmote_train::data::DataError> for Error {
    fn from(error: lexmote_train::data::DataError) -> Self {
        Self::Trainer(error.into())
    }
}

impl From<lexmote_train::files::FileError> for Error {
    fn from(error: lexmote_train::files::FileError) -> Self {
        Self::Trainer(error.into())
    }
}

impl Error {
    /// Returns the text for a page. The messages of other libraries are not translated.
    pub(crate) fn to_message(&self) -> Message {
        match self {
            Self::Refused(message) => message.clone(),
            _ => self.to_string().into(),
        }
    }

    /// Returns whether SQLite found a file to be corrupt, or not to be a database.
    pub(crate) fn is_corruption(&self) -> bool {
        let Self::Database(error) = self else { return false };
        matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        )
    }
}

impl From<lexmote_core::Error> for Error {
    fn from(error: lexmote_core::Error) -> Self {
        Self::Trainer(error.into())
    }
}

/// Returns [`Error::Refused`] with `message`.
pub(crate) fn refuse<T>(message: impl Into<Message>) -> Result<T> {
    Err(Error::Refused(message.into()))
}

/// Returns a function that converts an error to an [`Error`] that names `path`.
pub(crate) fn add_path_context<E: ToString>(path: &Path) -> impl Fn(E) -> Error {
    move |error| lexmote_train::Error::in_file(path, error).into()
}
