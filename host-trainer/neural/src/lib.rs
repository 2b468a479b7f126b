//! Fine-tunes BERT, DistilBERT, RoBERTa and XLM-R on the host, and runs them as classifiers and as
//! teachers of lexmote's small models.
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use lexmote_neural::{Device, Transformer};
//! use lexmote_train::data::Dataset;
//! use lexmote_train::FineTuningData;
//! use lexmote_train::teacher::DistillationOptions;
//! use lexmote_train::{Options, train};
//!
//! let data = Dataset::read("reviews.csv", &Default::default())?;
//! let fine_tuning_data = FineTuningData::new(&data, None, &Options::default())?;
//! let device = Device::best();
//! let encoder = "sentence-transformers/all-MiniLM-L6-v2";
//! lexmote_neural::train(&fine_tuning_data, encoder, "teacher".as_ref(), &device, &|_, _| {})?;
//!
//! let teacher = Arc::new(Transformer::open("teacher", &device, &|_, _| {})?);
//! let distillation = Some(Arc::new(DistillationOptions::new(teacher)));
//! let student = train(&data, None, &Options { distillation, ..Options::default() })?;
//! assert!(student.bytes.len() <= 32 * 1024);
//! # Ok::<(), lexmote_train::Error>(())
//! ```
//!
//! The cargo features `cuda` and `vulkan` each add a GPU backend. On a CPU, training is faster with
//! a global allocator that retains freed memory, such as mimalloc.

mod checkpoint;
mod device;
mod masked_lm;
mod network;
mod ops;
mod teacher_directory;
#[cfg(test)]
mod tests;
mod train;
mod transformer;
mod windowing;

pub use device::{Device, DeviceKind};
pub use train::{EpochMetrics, TrainingSummary, train};
pub use transformer::Transformer;
