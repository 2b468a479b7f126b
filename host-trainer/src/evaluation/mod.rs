//! Scores a predictor on labelled rows, and compares two. Packed models are scored with the core.

mod compare;
mod export;
mod multi_label;
mod predictions;
mod rejection;
mod scores;
mod task_predictions;

pub use compare::{Comparison, Difference, Disagreement, TaskComparison, compare};
pub use multi_label::MultiLabelScores;
pub use predictions::Predictions;
pub(crate) use predictions::{collect_predictions, predict_dataset};
pub use rejection::RejectionScores;
pub use scores::{Auc, Baseline, ClassScores, Evaluation, TaskEvaluation};
pub use task_predictions::TaskPredictions;
