//! Chooses a network's number of hidden units for a byte budget.

use lexmote_core::heads::network::Layer;

use super::params::Architecture;
use crate::models::estimator::SizeLimit;

/// An upper bound on the bytes of an encoded network's fixed fields and length prefixes.
const HEADER_BYTES: usize = 32;
/// If each term stores one weight per unit, the budget must also hold this many terms.
const MIN_TERM_COUNT: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct NetworkSize {
    pub(super) unit_count: usize,
    /// The encoded size, without per-term weights or embeddings.
    pub(super) byte_count: usize,
}

impl NetworkSize {
    /// Returns the largest size of at most `max_unit_count` units within `limit`, or one unit if
    /// none fits. `input_count` is the input dimension, or `None` if it equals the unit count.
    pub(super) fn fit_to_limit(
        architecture: Architecture,
        max_unit_count: usize,
        input_count: Option<usize>,
        limit: SizeLimit,
    ) -> Self {
        let class_count = limit.class_count;
        let count_layer_bytes = |input_count: usize, output_count: usize| {
            (Layer::HEADER_LEN + input_count) * output_count
        };
        let compute_size = |unit_count: usize| {
            let input_count = input_count.unwrap_or(unit_count);
            let weight_bytes = match architecture {
                Architecture::Rbf => unit_count * (input_count + 2 * class_count),
                Architecture::FeedForward => count_layer_bytes(unit_count, class_count),
                Architecture::Recurrent(cell) => {
                    let [input_gate_count, recurrent_gate_count] =
                        cell.gate_ranges().map(|gates| gates.len() * unit_count);
                    count_layer_bytes(input_count, input_gate_count)
                        + count_layer_bytes(unit_count, recurrent_gate_count)
                        + count_layer_bytes(unit_count, class_count)
                }
            };
            Self { unit_count, byte_count: HEADER_BYTES + weight_bytes }
        };
        let fits_budget = |size: &Self| {
            let term_bytes =
                if input_count.is_none() { MIN_TERM_COUNT * size.unit_count } else { 0 };
            size.byte_count + term_bytes <= limit.byte_budget
        };
        let mut sizes = (1..=max_unit_count).rev().map(compute_size);
        sizes.find(fits_budget).unwrap_or_else(|| compute_size(1))
    }
}
