//! The default model: multinomial logistic regression on hashed features, with a Gaussian prior on
//! each weight, pruned to a byte budget.
//!
//! A [`Problem`] gives the unpruned weights. `pruning` selects the features that fit, and a
//! [`PrunedTable`] refits and quantises them. A [`TableFitter`] does all that for a set of rows, and
//! a [`TableTrainer`] runs one for the training pipeline.

mod base_table;
mod budget;
mod decode;
mod design;
mod embedding;
mod fitter;
mod hyperparameters;
mod low_rank;
mod prepare;
mod prior;
mod problem;
mod pruned_table;
mod pruning;
mod quantized_weights;
mod shards;
mod solver;
mod storage;
mod trainer;

pub(crate) use base_table::{BaseTable, TableUpdate};
pub(crate) use budget::TableBudget;
pub(crate) use decode::{compute_slot_coverage, decode_weights};
use design::DesignMatrix;
pub(crate) use fitter::{LabelFitter, TableFitter};
pub(crate) use hyperparameters::HyperparameterSearch;
pub(crate) use prepare::prepare_trainer;
pub(crate) use problem::Problem;
pub(crate) use pruned_table::PrunedTable;
pub(crate) use solver::{Solver, Supervision};
pub(crate) use storage::StorageFormat;
use trainer::BoxedTrainer;
pub(crate) use trainer::{TableTrainer, select_storage};
