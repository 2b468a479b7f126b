//! The predictions for one task, paired with the true labels.

use serde::{Deserialize, Serialize};

use crate::metrics::{ConfusionMatrix, Prediction};

/// The predictions for one task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TaskPredictions {
    /// The task's name.
    pub name: String,
    /// The model's labels, then any that only the data has.
    pub labels: Vec<String>,
    /// The number of leading `labels` that the model has.
    pub model_label_count: usize,
    /// One prediction for each in-scope row that is labelled for this task, and for each repeat.
    pub rows: Vec<Prediction>,
    /// The rows that the model should reject, each with its label. Their `true_class` is meaningless.
    pub out_of_scope_rows: Vec<(String, Prediction)>,
    /// Whether the model was trained to reject out-of-scope texts.
    pub is_open_set: bool,
    /// Whether the task is one label of a multi-label model.
    pub is_multi_label: bool,
}

impl TaskPredictions {
    /// Counts the predictions by true and predicted class.
    pub fn compute_confusion_matrix(&self) -> ConfusionMatrix {
        ConfusionMatrix::from_pairs(
            self.labels.len(),
            self.rows.iter().map(|row| (row.true_class, row.predicted_class)),
        )
    }
}
