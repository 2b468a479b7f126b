//! Remedies for errors of `eval`, `compare` and `cv`.

use lexmote_train::error::{EvaluationError, ModelSelectionError};

pub(super) fn get_evaluation_advice(error: &EvaluationError) -> Option<&'static str> {
    matches!(error, EvaluationError::NoCommonLabel { .. })
        .then_some("check --label, or pass --stars for ratings")
}

pub(super) fn get_model_selection_advice(error: &ModelSelectionError) -> Option<&'static str> {
    match error {
        ModelSelectionError::FoldCount { .. } | ModelSelectionError::TooFewSplits { .. } => {
            Some("lower --folds")
        }
        ModelSelectionError::NoTestableRows { .. } => Some("raise --folds"),
        ModelSelectionError::NoSelector => Some("pass --select, or remove --select-outside"),
        ModelSelectionError::InconsistentTasks => Some("pass --bins or --classes"),
        _ => None,
    }
}
