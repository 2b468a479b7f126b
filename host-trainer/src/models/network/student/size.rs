//! Divides a byte budget between a student's layers, codebook and keys.

use lexmote_core::heads::Recurrent;
use lexmote_core::heads::network::Layer;

use super::gru::EMBEDDING_DIM;
use super::lanes::LANE_COUNT;
use crate::quantize::MAX_FEATURES;
use crate::quantize::perfect_hash::compute_dimensions;

/// The fewest bytes for the codebook and the keys of a useful model: about 200 keys.
const MIN_TABLE_BYTES: usize = 640;
/// The codebook takes at most the bytes that the layers leave, divided by this.
const CODEBOOK_DIVISOR: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct StudentSize {
    pub(super) unit_count: usize,
    pub(super) codebook_len: usize,
    pub(super) max_key_count: usize,
}

impl StudentSize {
    /// Returns the fewest bytes that [`Self::new`] needs.
    pub(super) fn count_min_bytes(unit_count: usize, class_count: usize) -> usize {
        count_layer_bytes(unit_count, class_count) + MIN_TABLE_BYTES
    }

    /// Returns the largest size whose arrays take at most `byte_count` bytes, for `class_count` stored
    /// classes.
    pub(super) fn new(unit_count: usize, class_count: usize, byte_count: usize) -> Self {
        let table_bytes = byte_count - count_layer_bytes(unit_count, class_count);
        let codebook_len = (table_bytes / CODEBOOK_DIVISOR / EMBEDDING_DIM / LANE_COUNT
            * LANE_COUNT)
            .min(Recurrent::MAX_CODEBOOK_LEN);
        let key_bytes = table_bytes - codebook_len * EMBEDDING_DIM;
        // A bucket has a pilot, and a slot has a fingerprint and a code.
        let fits_budget = |&key_count: &usize| {
            let (bucket_count, slot_count) = compute_dimensions(key_count);
            bucket_count + 2 * slot_count <= key_bytes
        };
        let max_key_count = (0..=MAX_FEATURES.min(key_bytes / 2)).rfind(fits_budget).unwrap_or(0);
        Self { unit_count, codebook_len, max_key_count }
    }
}

fn count_layer_bytes(unit_count: usize, class_count: usize) -> usize {
    Recurrent::count_gate_bytes(unit_count)
        + (Layer::HEADER_LEN + Recurrent::count_features(unit_count)) * class_count
}
