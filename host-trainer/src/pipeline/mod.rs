//! The training pipeline: prepare, fit folds, calibrate, refit and export.
//!
//! `prepare` resolves the options against the rows. `default_model`, `student` and `ensemble` each build a
//! [`Trainer`](crate::cross_fit::Trainer), and `driver` runs it.

mod default_model;
mod driver;
mod ensemble;
mod fine_tuning_data;
mod options;
pub(crate) mod prepare;
mod rejection;
mod search;
mod student;
mod thresholds;
mod train;
mod transfer_texts;

pub use driver::Trained;
pub use fine_tuning_data::FineTuningData;
pub use options::Options;
pub use thresholds::Threshold;
pub use train::{extract_training_data, train, train_with_progress};
pub(crate) use train::{predict_without_export, train_model};
pub use transfer_texts::generate_transfer_texts;
