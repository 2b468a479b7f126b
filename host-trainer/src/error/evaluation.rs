//! Errors of evaluation and model selection.

use std::path::PathBuf;

use crate::escape::quote_excerpt;

/// The maximum number of labels that a message lists.
const MAX_LISTED_LABELS: usize = 6;

/// A model cannot be scored on a data set, or two models cannot be compared.
#[derive(Debug, thiserror::Error)]
pub enum EvaluationError {
    /// No label of a task in the data is a label of the model.
    #[error(
        "{}: its labels ({}) are none of the model's ({})",
        path.display(),
        format_labels(data_labels),
        format_labels(model_labels)
    )]
    NoCommonLabel {
        /// The data file.
        path: PathBuf,
        /// The labels in the data.
        data_labels: Vec<String>,
        /// The labels of the model.
        model_labels: Vec<String>,
    },
    /// Two models derive different true labels from the same rows.
    #[error(
        "{}: the two models read these labels differently (stars or cut-points), so their scores \
         cannot be compared",
        path.display()
    )]
    DifferentTrueLabels {
        /// The data file.
        path: PathBuf,
    },
    /// Two models share no task.
    #[error("the two models have no task in common")]
    NoCommonTask,
}

/// A cross-validation or a grid search cannot run.
#[derive(Debug, thiserror::Error)]
pub enum ModelSelectionError {
    /// The number of folds is out of range for the data.
    #[error(
        "the number of folds is {fold_count}, and must be from 2 to {group_count}, the number of \
         different texts or groups"
    )]
    FoldCount {
        /// The requested number of folds.
        fold_count: usize,
        /// The number of groups of rows that can be separated.
        group_count: usize,
    },
    /// The number of repeats is zero.
    #[error("the number of repeats must be at least 1")]
    NoRepeats,
    /// The percentage of training rows is out of range.
    #[error("the training rows must be from 1 to 99 percent, not {0}")]
    TrainingPercentage(u8),
    /// The rows have fewer distinct samples than there are folds.
    #[error("training on {percentage}% gives only {split_count} different splits of these rows")]
    TooFewSplits {
        /// The percentage of training rows.
        percentage: u8,
        /// The number of distinct splits that were found.
        split_count: usize,
    },
    /// The teacher may have seen every test row.
    #[error("{}: no fold tests a row that the teacher has not seen", path.display())]
    NoTestableRows {
        /// The data file.
        path: PathBuf,
    },
    /// Selection on all rows was requested for a recipe that selects nothing.
    #[error("selection outside the folds needs a recipe with a selector, and no candidates")]
    NoSelector,
    /// Numeric labels gave other tasks or classes in one fold than in another.
    #[error("the folds derive different tasks or classes from the labels")]
    InconsistentTasks,
    /// Two axes of a grid have the same key.
    #[error("`{0}` is set twice")]
    DuplicateAxis(String),
    /// An axis of a grid is empty.
    #[error("`{0}` has no values")]
    EmptyAxis(String),
    /// A grid is too large.
    #[error("the grid has more than the limit of {limit} combinations")]
    TooManyCombinations {
        /// The maximum number of combinations.
        limit: usize,
    },
}

fn format_labels(labels: &[String]) -> String {
    let quoted = labels.iter().take(MAX_LISTED_LABELS).map(|label| quote_excerpt(label));
    quoted.collect::<Vec<_>>().join(", ")
}
