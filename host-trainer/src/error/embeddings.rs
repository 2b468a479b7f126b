//! The errors of loading pretrained embeddings.

use std::path::PathBuf;

use crate::escape::quote_excerpt;

/// Why a static embedding model cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EmbeddingError {
    /// The name is not a directory, and cannot be fetched from the hub.
    #[error("{}: neither a directory nor a hub repository ID such as owner/model", .0.display())]
    UnknownSource(PathBuf),
    /// The directory or the repository lacks a required file.
    #[error("{model} is not a static embedding model: it has no {file_name}")]
    MissingFile {
        /// The directory or the repository ID.
        model: String,
        /// The name of the missing file.
        file_name: &'static str,
    },
    /// A file of the model is invalid or unsupported.
    #[error("{}: {cause}", path.display())]
    InvalidFile {
        /// The file.
        path: PathBuf,
        /// The cause.
        cause: EmbeddingFileError,
    },
}

/// Why a file of a static embedding model is rejected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EmbeddingFileError {
    /// The tokenizer file is not valid JSON of the expected structure.
    #[error("invalid tokenizer: {0}")]
    Json(#[from] serde_json::Error),
    /// The tokenizer has this model type.
    #[error("the tokenizer's type is {}; expected WordPiece or Unigram", quote_excerpt(.0))]
    TokenizerType(String),
    /// The weights file is not in the safetensors format.
    #[error("invalid safetensors file: {0}")]
    Safetensors(String),
    /// The weights file has no embedding matrix, as is the case for a transformer.
    #[error("not a static embedding model: no tensor is named `embeddings` or `embedding.weight`")]
    MissingTensor,
    /// A tensor has an unsupported element type.
    #[error("tensor `{name}` has the unsupported element type {data_type}")]
    DataType {
        /// The tensor's name.
        name: &'static str,
        /// Its element type.
        data_type: String,
    },
    /// A tensor has the wrong number of dimensions, or an unsupported size.
    #[error("tensor `{name}` has the unsupported shape {shape:?}")]
    Shape {
        /// The tensor's name.
        name: &'static str,
        /// Its shape.
        shape: Vec<usize>,
    },
    /// The tokenizer has this token ID, for which the weights have no vector.
    #[error("no vector for the tokenizer's token ID {0}")]
    MissingVector(u32),
    /// The vector of this token ID has an infinite or NaN element, or a norm that overflows.
    #[error("the vector of token ID {0} is not finite")]
    NonFiniteVector(u32),
}
