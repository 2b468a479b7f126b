//! Trains a recipe that specifies its features and models, as a voting ensemble of one or more members.

mod budget;
mod estimator;
mod fitted;
mod gate;
mod member;
mod quantization_error;
mod selection;
mod task_rows;
mod trainer;
mod vocabulary;
mod voting;

pub(super) use estimator::{EnsembleEstimator, extract_features};
pub(super) use trainer::{predict_test_rows, train};
