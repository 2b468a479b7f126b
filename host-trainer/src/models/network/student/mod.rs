//! A GRU that learns from a teacher, and is stored as the core's recurrent head.
//!
//! Training has three phases. In the first, a word's embedding is the sum of a row for each of its
//! keys. `pruning` then keeps the keys that fit the budget, and the second phase trains their rows
//! through a `codebook`. The third fixes each row's code, and trains the codebook with rounded weights.

mod codebook;
mod corpus;
mod embeddings;
mod encode;
mod estimator;
mod gru;
mod lanes;
mod params;
mod pruning;
mod size;
mod training;

pub(crate) use encode::StudentNetwork;
pub(crate) use estimator::StudentEstimator;
pub(crate) use training::StudentTargets;
