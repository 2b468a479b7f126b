//! Classifies raw text with a model of a few kilobytes, on a microcontroller or anywhere else.
//!
//! The crate has no allocator and no `unsafe`, cannot panic, and uses the same memory for a text of
//! any length. Scores are identical on every target.
//!
//! ```
//! use lexmote_core::{Error, Model};
//!
//! // Written by `lexmote train`, and read in place from flash.
//! static MODEL: &[u8] = include_bytes!("../examples/reviews.lxm");
//!
//! let model = Model::load(MODEL)?;
//! let mut scratch = [0; 8]; // one entry per class
//! let mut classifier = model.classifier(&mut scratch)?;
//!
//! classifier.feed(b"Friendly staff and deli");
//! classifier.feed(b"cious coffee!");
//! let answer = classifier.finish().answer();
//! assert_eq!(answer.map(|answer| answer.label), Ok("positive"));
//! # Ok::<(), Error>(())
//! ```
//!
//! The modules expose the pipeline to tools that train or inspect models: [`text`], [`features`],
//! [`heads`], and the file format in [`model`].
//!
//! The default build runs the default models. Other recipes require cargo features, which
//! `lexmote inspect` lists: `cleaning`, `stemmers`, `ensembles`, `trees`, `kernels`, `networks`,
//! `low-rank`, `recurrent`, or `all-models`.

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]
#![cfg_attr(not(test), deny(clippy::panic, clippy::unwrap_used, clippy::expect_used))]

mod arithmetic;
mod branch;
#[cfg(feature = "ensembles")]
mod cache;
mod classifier;
#[cfg(feature = "cleaning")]
pub mod clean;
mod explain;
pub mod features;
#[cfg(feature = "ensembles")]
mod float;
mod hash;
pub mod heads;
pub mod model;
mod perfect_hash;
mod polarity;
mod prediction;
mod probability;
#[cfg(feature = "low-rank")]
mod sign_rows;
mod tasks;
pub mod text;
#[cfg(feature = "ensembles")]
pub mod vector;
mod weight_table;
mod wire;

pub use classifier::Classifier;
pub use explain::{Contribution, Explanation};
pub use model::{Error, Model, Task, TaskKind};
pub use polarity::Polarity;
pub use prediction::{Answer, Prediction, Predictions, Unknown};
pub use probability::Probability;
