//! Trains, evaluates and packs text classifiers of a few kilobytes for [`lexmote_core`].
//!
//! ```
//! use lexmote_core::Model;
//! use lexmote_train::data::Dataset;
//! use lexmote_train::{Options, train};
//!
//! // Or, from a file: `Dataset::read("reviews.csv", &Default::default())?`.
//! let dishes = ["soup", "coffee", "cake", "salad", "pizza", "tea"];
//! let data = Dataset::from_examples(dishes.iter().flat_map(|dish| {
//!     [(format!("Lovely {dish}"), "positive"), (format!("Awful {dish}"), "negative")]
//! }));
//! let trained = train(&data, None, &Options { budget: 4096, ..Options::default() })?;
//!
//! let model = Model::load(&trained.bytes)?;
//! let mut scratch = vec![0; model.scratch_len()];
//! let answer = model.classifier(&mut scratch)?.classify("Lovely pasta").answer().map(|a| a.class);
//! assert_eq!(answer, Ok(1)); // labels are sorted: negative, positive
//! # Ok::<(), lexmote_train::Error>(())
//! ```
//!
//! Work runs on the current rayon pool. Results do not depend on its thread count.

mod calibration;
mod cross_fit;
mod decomposition;
mod distillation;
pub mod embeddings;
pub mod error;
pub mod evaluation;
mod export;
mod feature_extraction;
mod feature_selection;
pub mod files;
pub mod inference;
mod intent;
mod linalg;
pub mod metrics;
pub mod model_selection;
pub mod models;
mod note;
mod out_of_scope;
mod owned_model;
mod params;
mod pipeline;
mod preprocessing;
mod pretrained;
pub mod profile;
mod progress;
mod provenance;
mod quantize;
pub mod recipe;
pub mod reviews;
pub mod stream;
mod targets;
pub mod teacher;
mod training_data;
mod training_set;

pub use cross_fit::Feature;
pub use error::{Error, Result};
pub use export::{Card, TaskCard, ValidationMetrics};
pub use feature_selection::scores::compute_feature_scores;
pub use intent::looks_like_commands;
pub use lexmote_data as data;
pub use lexmote_data::{Language, lexicon};
use lexmote_data::{ragged, split};
pub use lexmote_io::escape;
pub use note::Note;
pub use owned_model::OwnedModel;
pub use pipeline::{
    FineTuningData, Options, Threshold, Trained, extract_training_data, generate_transfer_texts,
    train, train_with_progress,
};
pub use pretrained::PretrainedModel;
pub use progress::{EtaEstimator, ItemProgress, Progress, RemainingTime, Step};
