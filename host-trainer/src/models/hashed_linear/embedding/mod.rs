//! Pretrained embeddings as extra inputs of the default model.
//!
//! The model is linear in a text's sparse features and in the sum of its word vectors. The second
//! part therefore folds into one weight row per word, for every word that has a vector.

mod block;
mod fitter;
mod frequencies;
mod search;
mod word_vectors;

pub(super) use fitter::EmbeddingFitter;
pub(super) use search::tune_embeddings;
pub(super) use word_vectors::WordVectors;
