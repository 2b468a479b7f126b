//! Pretrained static embeddings, from which the default model learns words that no labelled row has.
//!
//! ```no_run
//! use lexmote_train::data::Dataset;
//! use lexmote_train::embeddings::{EmbeddingOptions, StaticEmbeddings};
//! use lexmote_train::{Options, train};
//!
//! let data = Dataset::read("reviews.csv", &Default::default())?;
//! let model = StaticEmbeddings::load("minishlab/potion-base-8M", &|_, _| {})?;
//! let embeddings = Some(EmbeddingOptions::new(model).into());
//! let trained = train(&data, None, &Options { embeddings, ..Options::default() })?;
//! # Ok::<(), lexmote_train::Error>(())
//! ```

mod model;
mod options;
mod source;
mod table;
mod tokenizer;
mod vocabulary;

pub use model::StaticEmbeddings;
pub use options::{EmbeddingOptions, select_default_model};
pub(crate) use vocabulary::VocabularyWord;
