//! The crate's error type.

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// A report, or a part of one, could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Training, scoring or writing a file failed.
    #[error(transparent)]
    Train(#[from] lexmote_train::Error),
    /// A template failed.
    #[error("cannot render the report: {0:#}")]
    Template(#[from] minijinja::Error),
    /// No point of any curve could be trained.
    #[error("too few rows to train on a subset of them")]
    TooFewRows,
    /// Curves were requested for multi-label data, whose page has none.
    #[error("the data is multi-label")]
    MultiLabel,
    /// Curves were requested for a teacher, which has no byte budget to vary.
    #[error("this is a teacher")]
    Teacher,
}

impl From<lexmote_train::files::FileError> for Error {
    fn from(error: lexmote_train::files::FileError) -> Self {
        Self::Train(error.into())
    }
}
