//! Errors in loading, fine-tuning and running a teacher.

use std::error::Error;
use std::path::PathBuf;

use crate::escape::quote_excerpt;

/// The number of expected columns that a message lists.
const MAX_LISTED_COLUMNS: usize = 8;

/// Why a teacher could not be loaded, fine-tuned or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TeacherError {
    /// The teacher returned too few logits, or one that is not finite.
    #[error("the teacher returned missing or non-finite logits; its weights are damaged")]
    InvalidLogits,
    /// The teacher returned another number of completed texts than it was given.
    #[error("the teacher did not return one text for each text with masks")]
    UnfilledMasks,
    /// A table cannot be a teacher.
    #[error("{}: {}{cause}", path.display(), row.map_or_default(|row| format!("row {row}: ")))]
    Table {
        /// The table's file.
        path: PathBuf,
        /// The number of the invalid row, if the cause is in one.
        row: Option<u64>,
        /// What is invalid.
        cause: TeacherTableError,
    },
    /// A table was asked for the logits of this text, which it lacks.
    #[error("the teacher's table has no row for the text {}", quote_excerpt(.0))]
    TextNotInTable(String),
    /// A table has other classes than the data, and too few training rows to map them.
    #[error(
        "the teacher's table has other labels than {}, and only {row_count} of the training texts; \
         fitting a mapping needs {min_row_count}",
        quote_excerpt(task)
    )]
    TooFewRowsForMapping {
        /// The task's name.
        task: String,
        /// The number of training rows in the table.
        row_count: usize,
        /// The minimum.
        min_row_count: usize,
    },
    /// The named task of an `.lxm` model is multi-label or open-set.
    #[error("this model cannot be a teacher, since its task {} is multi-label or rejects out-of-scope texts", quote_excerpt(.0))]
    NotSingleLabel(String),
    /// A checkpoint's directory lacks a file.
    #[error("{} has no {file}", directory.display())]
    MissingFile {
        /// The directory.
        directory: PathBuf,
        /// The name or names of the file.
        file: String,
    },
    /// A checkpoint's repository on the hub lacks a file.
    #[error("{repository} is not a local directory, and its hub repository has no {file}")]
    MissingHubFile {
        /// The repository's identifier.
        repository: String,
        /// The name or names of the file.
        file: String,
    },
    /// The build lacks the named compute backend.
    #[error("this build has no {backend} support; build with `--features {feature}`")]
    BackendDisabled {
        /// The backend's name.
        backend: &'static str,
        /// The cargo feature that enables it.
        feature: &'static str,
    },
    /// NVIDIA's driver could not be loaded.
    #[error("CUDA requires the NVIDIA driver (libcuda), which was not found")]
    MissingCudaDriver,
    /// There is an NVIDIA GPU, but the named part of the CUDA toolkit was not found.
    #[error(
        "the NVIDIA GPU cannot be used without {0}; install the CUDA toolkit (the package \
         cuda-toolkit from NVIDIA, or nvidia-cuda-toolkit on Debian and Ubuntu), and if it is not \
         in /usr/local/cuda, set CUDA_PATH and add its libraries to the library search path"
    )]
    MissingCudaComponent(&'static str),
    /// CUDA found no GPU, and returned the named status.
    #[error("CUDA found no GPU: {0}")]
    NoCudaDevice(String),
    /// Vulkan found no GPU.
    #[error("Vulkan found no GPU; check the Vulkan driver")]
    NoVulkanDevice,
    /// The gradient is not finite.
    #[error(
        "training diverged: the gradient norm at step {step} is {gradient_norm}; lower `rate` or \
         `head-rate`"
    )]
    Diverged {
        /// The optimizer's step.
        step: usize,
        /// The norm of the gradient.
        gradient_norm: f32,
    },
    /// The weights could not be serialised.
    #[error("cannot serialize the weights: {0}")]
    Serialization(Box<dyn Error + Send + Sync>),
    /// The tokenizer failed.
    #[error("the tokenizer failed: {0}")]
    Tokenizer(Box<dyn Error + Send + Sync>),
    /// An error of another implementation of [`Teacher`](crate::teacher::Teacher).
    #[error(transparent)]
    Other(Box<dyn Error + Send + Sync>),
}

/// Why a table cannot be a [`TableTeacher`](crate::teacher::TableTeacher).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TeacherTableError {
    /// No set of columns is named after a task's labels.
    #[error(
        "a teacher's table needs a column of probabilities for each label, such as {}",
        expected_names.iter().take(MAX_LISTED_COLUMNS).map(|name| quote_excerpt(name)).collect::<Vec<_>>().join(", ")
    )]
    MissingColumns {
        /// One valid name for each column.
        expected_names: Vec<String>,
    },
    /// Two sets of columns are named after a task's labels.
    #[error(
        "the columns {} and {} could both be the probability of one label; remove one set of columns",
        quote_excerpt(first),
        quote_excerpt(second)
    )]
    AmbiguousColumns {
        /// The name of a column of one set.
        first: String,
        /// The name of the same label's column in the other set.
        second: String,
    },
    /// A cell is not a number, or is negative or too large.
    #[error(
        "{} in column {} is not a probability or a percentage; logits need a softmax first",
        quote_excerpt(value),
        quote_excerpt(column)
    )]
    InvalidProbability {
        /// The column's name.
        column: String,
        /// The cell.
        value: String,
    },
    /// This cell of the column `source_keys` is not a list of keys.
    #[error("{} in column \"source_keys\" is not a list of keys; keep that column unchanged", quote_excerpt(.0))]
    InvalidSourceKeys(String),
    /// Every row lacks a text or probabilities.
    #[error("no row has both a text and probabilities")]
    NoRows,
}
