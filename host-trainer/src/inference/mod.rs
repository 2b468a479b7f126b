//! Applies a trained model: predictions for files and streams of any length, explanations, and
//! descriptions.

mod cost;
mod explain;
mod fields;
mod inspect;
mod labels;
mod lines;
mod predictor;
mod progress;
mod row_writer;
mod suggest;
mod table;
mod teacher;
mod text_prediction;

pub use cost::CostEstimate;
pub use explain::{TaskExplanation, WordContribution, explain, explain_task};
pub use inspect::{Inspection, TaskInspection};
pub use labels::{UNKNOWN, choose_abstention_label};
pub use lines::{LineFormat, predict_lines};
pub use predictor::{PredictionSink, Predictor};
pub use progress::ProgressPredictor;
pub use row_writer::TableFormat;
pub use suggest::suggest;
pub use table::TablePredictor;
pub use text_prediction::{Detail, TaskPrediction, TextPrediction};
