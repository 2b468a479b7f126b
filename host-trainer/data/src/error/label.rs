//! Errors in the labels of a data set.

use std::fmt;

use lexmote_io::escape::quote_excerpt;

use crate::limits;
use crate::stars::{AmbiguousScale, StarScale};

/// Why the cells of a label column cannot be read as a task's classes.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LabelError {
    /// A row of a stream has a blank label.
    #[error("it has no label")]
    Missing,
    /// A row of a stream has a label that looks like a missing value.
    #[error("{label:?} is read as no label")]
    ReadAsMissing {
        /// The cell.
        label: String,
    },
    /// A row has several labels, and the task is single-label.
    #[error("several labels, {}, but a task takes one label a row", quote_excerpt(&labels.join(", ")))]
    SeveralLabels {
        /// The row's labels.
        labels: Vec<String>,
    },
    /// A label to keep is in no row.
    #[error("no row is labelled {}", quote_excerpt(label))]
    UnknownKeptLabel {
        /// The requested label.
        label: String,
    },
    /// A label to drop is in no row.
    #[error("no row is labelled {}", quote_excerpt(label))]
    UnknownDroppedLabel {
        /// The requested label.
        label: String,
    },
    /// A label is to be both kept and dropped.
    #[error("{} is both kept and dropped", quote_excerpt(label))]
    KeptAndDropped {
        /// The requested label.
        label: String,
    },
    /// Ratings were requested, and no label is one.
    #[error(
        "expected ratings from 0 to 100, but {} has labels such as {}",
        quote_excerpt(column),
        quote_excerpt(example)
    )]
    NotRatings {
        /// The column's name.
        column: String,
        /// One of its labels.
        example: String,
    },
    /// Bins were requested, and no label is a number.
    #[error(
        "expected numbers, but {} has labels such as {}",
        quote_excerpt(column),
        quote_excerpt(example)
    )]
    NotScores {
        /// The column's name.
        column: String,
        /// One of its labels.
        example: String,
    },
    /// The ratings fit no scale clearly.
    #[error("in {}, {ambiguity}", quote_excerpt(column))]
    AmbiguousScale {
        /// The column's name.
        column: String,
        /// What the ratings show.
        ambiguity: AmbiguousScale,
    },
    /// Later ratings of a stream contradict the scale that its first rows implied.
    #[error(
        "{exceeding_count} of {rating_count} ratings exceed {scale}, the scale on which the earlier rows were learnt"
    )]
    ScaleExceeded {
        /// The number of ratings above the scale.
        exceeding_count: usize,
        /// The number of ratings so far.
        rating_count: usize,
        /// The inferred scale.
        scale: StarScale,
    },
    /// A number such as `1,200` has two readings.
    #[error(
        "in {}, the comma in {} may separate thousands or decimals; save the numbers with a decimal point and no thousands separator",
        quote_excerpt(column),
        quote_excerpt(value)
    )]
    AmbiguousComma {
        /// The column's name.
        column: String,
        /// The cell.
        value: String,
    },
    /// Numeric labels may be scores or classes.
    #[error("{} has {value_count} different numbers", quote_excerpt(column))]
    AmbiguousNumbers {
        /// The column's name.
        column: String,
        /// The number of distinct labels.
        value_count: usize,
    },
    /// A column exceeds [`limits::MAX_CLASS_COUNT`].
    #[error(
        "{} has {label_count} different labels, and the limit is {}",
        quote_excerpt(column),
        limits::MAX_CLASS_COUNT
    )]
    TooManyClasses {
        /// The column's name.
        column: String,
        /// The number of distinct labels.
        label_count: usize,
    },
    /// A data set exceeds [`limits::MAX_TASK_COUNT`].
    #[error("{task_count} tasks are more than the limit of {}", limits::MAX_TASK_COUNT)]
    TooManyTasks {
        /// The number of tasks.
        task_count: usize,
    },
    /// A test set has far more labels than a model can have.
    #[error("{} has hundreds of labels that the model lacks", quote_excerpt(column))]
    TooManyUnknownLabels {
        /// The column's name.
        column: String,
    },
    /// Ratings were requested for a model that does not predict polarities.
    #[error("ratings give negative, neutral and positive, but the model's labels for {} are {}", quote_excerpt(task), quote_excerpt(&labels.join(", ")))]
    NotPolarities {
        /// The task's name.
        task: String,
        /// The task's labels.
        labels: Vec<String>,
    },
    /// The task's rule cannot read a cell.
    #[error("{} in {} is not {expected}", quote_excerpt(value), quote_excerpt(column))]
    InvalidValue {
        /// The cell.
        value: String,
        /// The column's name.
        column: String,
        /// What the rule reads.
        expected: ExpectedValue,
    },
    /// A list may be a set of labels, or votes or indicators by position.
    #[error("the list {} may be votes or indicators, and not a set of labels", quote_excerpt(cell))]
    AmbiguousList {
        /// The list.
        cell: String,
    },
    /// A label column beside indicator columns has another value.
    #[error(
        "{} in {} is not 0 or 1, as in the other label columns",
        quote_excerpt(value),
        quote_excerpt(column)
    )]
    InvalidIndicator {
        /// The cell.
        value: String,
        /// The column's name.
        column: String,
    },
    /// The requested label separator is in no cell.
    #[error("no label cell contains {separator:?}")]
    UnusedSeparator {
        /// The requested separator.
        separator: char,
    },
    /// Ratings or bins were requested for multi-label data.
    #[error("multi-label data has no ratings or scores to convert")]
    NumericMultiLabel,
    /// Multi-label data names no label.
    #[error("every row has an empty list of labels")]
    NoLabels,
    /// Multi-label data exceeds [`limits::MAX_TASK_COUNT`].
    #[error(
        "{label_count} different labels are more than the limit of {} for multi-label data",
        limits::MAX_TASK_COUNT
    )]
    TooManyLabels {
        /// The number of distinct labels.
        label_count: usize,
    },
    /// Only one of a model and its test set is multi-label.
    #[error("the model is {}, but the data was read as {}", describe_mode(*is_model_multi_label), describe_mode(!is_model_multi_label))]
    MultiLabelMismatch {
        /// Whether the model is the multi-label one.
        is_model_multi_label: bool,
    },
    /// A multi-label test set shares no label with the model.
    #[error("its labels, such as {}, are none of the model's", quote_excerpt(example))]
    NoModelLabel {
        /// One of the data's labels.
        example: String,
    },
}

/// The kind of value that a task's rule reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExpectedValue {
    /// A rating on this scale.
    Rating(StarScale),
    /// Four letters, such as `INTJ`.
    MbtiType,
    /// A numeric score.
    Score,
}

impl fmt::Display for ExpectedValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rating(scale) => write!(formatter, "a rating out of {scale}"),
            Self::MbtiType => formatter.write_str("an MBTI type"),
            Self::Score => formatter.write_str("a number, as the other scores are"),
        }
    }
}

fn describe_mode(is_multi_label: bool) -> &'static str {
    if is_multi_label { "multi-label" } else { "single-label" }
}
