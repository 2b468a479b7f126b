//! Errors of applying a model to a file.

use std::path::PathBuf;

use crate::escape::quote_excerpt;

/// Predictions cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum InferenceError {
    /// A JSON record has a key that the header of the delimited output lacks.
    #[error("{}: row {row}: the key {} comes too late to get a column", path.display(), quote_excerpt(key))]
    KeyWithoutColumn {
        /// The input file.
        path: PathBuf,
        /// The record's number.
        row: u64,
        /// The key.
        key: String,
    },
}
