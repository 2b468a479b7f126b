//! Confusion matrices, ROC curves, calibration error, confidence intervals and significance tests.

mod confusion;
mod interval;
mod prediction;
pub(crate) mod reliability;
mod roc;
mod significance;

pub use confusion::ConfusionMatrix;
pub(crate) use confusion::compute_ratio;
pub(crate) use interval::Influences;
pub use interval::Interval;
pub use prediction::Prediction;
pub use reliability::CalibrationBin;
pub(crate) use roc::RocHistogram;
pub use significance::sign_test;
