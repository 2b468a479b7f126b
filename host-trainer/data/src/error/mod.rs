//! The crate's error types. They carry values and name no option of a front end.

mod arff;
mod column;
mod format;
mod label;
mod lexicon;
mod rasa;
mod weight;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use arff::ArffError;
pub use column::{ColumnError, ColumnProblem, ColumnRef, ColumnRole, ColumnSummary};
pub use format::FormatError;
pub use label::{ExpectedValue, LabelError};
pub use lexicon::LexiconError;
pub use rasa::RasaError;
pub use weight::WeightError;

pub(crate) type Result<T> = std::result::Result<T, DataError>;

/// A data file or a lexicon could not be read. The message may quote the file, so pass it through
/// [`sanitize_for_terminal`](lexmote_io::escape::sanitize_for_terminal) before printing.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {}{kind}", path.display(), row.map(|row| format!("row {row}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct DataError {
    /// The file, or the name of a stream.
    pub path: PathBuf,
    /// The row, as a spreadsheet or an editor numbers it.
    pub row: Option<u64>,
    /// The cause.
    pub kind: Box<DataErrorKind>,
    is_recoverable: bool,
}

impl DataError {
    /// Creates an error about the file at `path` as a whole.
    pub fn in_file(path: &Path, kind: impl Into<DataErrorKind>) -> Self {
        ParseError::new(kind).in_file(path)
    }

    /// Returns the row number if only that row is bad and reading can continue after it.
    pub fn get_recoverable_row(&self) -> Option<u64> {
        self.row.filter(|_| self.is_recoverable)
    }
}

/// The cause of a [`DataError`].
#[derive(Clone, Debug, thiserror::Error)]
pub enum DataErrorKind {
    /// The operating system reported an error.
    #[error(transparent)]
    Io(Arc<io::Error>),
    /// The encoding, the container or the syntax is invalid.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// An ARFF file is invalid.
    #[error(transparent)]
    Arff(#[from] ArffError),
    /// A Rasa file is invalid.
    #[error(transparent)]
    Rasa(#[from] RasaError),
    /// The columns are ambiguous or missing.
    #[error(transparent)]
    Column(#[from] ColumnError),
    /// The labels are ambiguous or invalid.
    #[error(transparent)]
    Label(#[from] LabelError),
    /// A weight is invalid.
    #[error(transparent)]
    Weight(#[from] WeightError),
    /// A lexicon is invalid.
    #[error(transparent)]
    Lexicon(#[from] LexiconError),
    /// One file of a directory could not be read. Its path is relative to the directory.
    #[error(transparent)]
    InDirectory(DataError),
}

impl From<io::Error> for DataErrorKind {
    /// Unwraps a [`FormatError`] that a decompressor returned through [`io::Read`].
    fn from(error: io::Error) -> Self {
        error.downcast().map_or_else(|error| Self::Io(error.into()), Self::Format)
    }
}

/// An error inside a file, from code that does not know the file's path.
#[derive(Clone, Debug)]
pub(crate) struct ParseError {
    pub(crate) row: Option<u64>,
    pub(crate) is_recoverable: bool,
    kind: Box<DataErrorKind>,
}

impl ParseError {
    /// Creates a fatal error about the file as a whole.
    pub(crate) fn new(kind: impl Into<DataErrorKind>) -> Self {
        Self { row: None, is_recoverable: false, kind: Box::new(kind.into()) }
    }

    /// Creates a fatal error in `row`.
    pub(crate) fn in_row(row: u64, kind: impl Into<DataErrorKind>) -> Self {
        Self { row: Some(row), ..Self::new(kind) }
    }

    /// Creates an error that affects only `row`: reading can continue after it.
    pub(crate) fn recoverable(row: u64, kind: impl Into<DataErrorKind>) -> Self {
        Self { is_recoverable: true, ..Self::in_row(row, kind) }
    }

    pub(crate) fn kind(&self) -> &DataErrorKind {
        &self.kind
    }

    /// Marks the error as one after which reading cannot continue.
    pub(crate) fn into_fatal(self) -> Self {
        Self { is_recoverable: false, ..self }
    }

    /// Converts to a [`DataError`] about the file at `path`.
    pub(crate) fn in_file(self, path: &Path) -> DataError {
        let Self { row, is_recoverable, kind } = self;
        DataError { path: path.into(), row, kind, is_recoverable }
    }
}

impl From<io::Error> for ParseError {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}
