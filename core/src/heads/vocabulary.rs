//! The parts of a model that a scorer reads.

use crate::features::Settings;
use crate::perfect_hash::PerfectHash;
use crate::weight_table::WeightTable;

/// The known features of a linear model, and their weights.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    /// The map from feature hashes to rows of `weights`.
    pub(crate) index: &'a PerfectHash<'a>,
    pub(crate) weights: &'a WeightTable<'a>,
    /// The settings for splitting an out-of-vocabulary word into character n-grams.
    #[allow(dead_code, reason = "only the host's scorer defers character n-grams")]
    pub(crate) settings: &'a Settings<'a>,
}
