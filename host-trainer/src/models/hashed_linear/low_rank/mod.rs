//! The low-rank table, for many classes: a scale and a few dozen signs per word, and one projection
//! from their sums to the classes. It is distilled from the unpruned model, and holds only words.

mod binarization;
mod optimizer;
mod subspace;
mod table;
mod transfer_set;

pub(super) use table::LowRankTable;
