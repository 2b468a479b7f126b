//! The storage formats of a weight table, and their sizes.

use lexmote_core::heads::WeightTable;

use crate::quantize::perfect_hash;
use crate::targets::Targets;

/// With at most this many outputs, a row of 4-bit weights is about as small as a low-rank row.
const MAX_OUTPUTS_WITHOUT_LOW_RANK: usize = 12;
/// The rank, per square root of the output count, for a table of [`REFERENCE_TABLE_BYTES`].
const RANK_PER_ROOT_OUTPUT_COUNT: f32 = 3.7;
const REFERENCE_TABLE_BYTES: f32 = 28_000.0;
/// The bytes of a low-rank table's scale levels, and of its projection's section header.
const LOW_RANK_FIXED_BYTES: usize = 17 + 8;

/// How a weight table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StorageFormat {
    /// Dense, with 8 bits per weight.
    Bytes,
    /// Dense, with 4-bit indices into a codebook.
    Nibbles,
    /// A list of postings per slot, each an output and an 8-bit weight.
    Sparse,
    /// A scale and `rank` signs per slot, and a 4-bit projection from their sums to the outputs.
    LowRank { rank: u8 },
}

impl StorageFormat {
    pub(crate) const POSTING_BYTES: f32 = 2.0;
    /// A fingerprint, an end offset, and the amortised size of a pilot.
    pub(crate) const SPARSE_SLOT_BYTES: f32 = 3.4;

    /// Returns the formats that model selection compares for the output count of `targets`.
    pub(crate) fn list_candidates(targets: &Targets) -> Vec<Self> {
        let column_count = count_dense_columns(targets);
        let can_be_sparse = targets.count_stored_classes() <= WeightTable::MAX_SPARSE_COLUMNS;
        let formats = [
            (Self::Bytes, column_count <= 8),
            (Self::Nibbles, column_count > 1 && (column_count <= 40 || !can_be_sparse)),
            // Sparse lookup uses more stack, which would take up to 8 outputs past 1 KiB of RAM.
            (Self::Sparse, targets.count_stored_classes() > 8 && can_be_sparse),
        ];
        formats
            .into_iter()
            .filter_map(|(format, is_suitable)| is_suitable.then_some(format))
            .collect()
    }

    /// Returns the low-rank format that suits `targets` and `byte_budget`. Returns `None` if there are
    /// few outputs, if the projection would take over a third of the budget, or if `word_count` words
    /// would not fill the table.
    pub(super) fn select_low_rank(
        targets: &Targets,
        byte_budget: usize,
        word_count: usize,
    ) -> Option<Self> {
        let ideal_rank = RANK_PER_ROOT_OUTPUT_COUNT
            * (targets.output_count() as f32).sqrt()
            * libm::cbrtf(byte_budget as f32 / REFERENCE_TABLE_BYTES);
        // A row has a whole number of bytes if the rank is 4 modulo 8.
        let format = Self::LowRank { rank: (ideal_rank as u8).max(16) & !7 | 4 };
        let is_suitable = targets.output_count() > MAX_OUTPUTS_WITHOUT_LOW_RANK
            && !targets.is_multi_label
            && 3 * format.compute_size(0, 0, targets) <= byte_budget
            && format.compute_capacity(byte_budget, targets) <= word_count;
        is_suitable.then_some(format)
    }

    /// Returns the bytes of the perfect hash and the weights of `feature_count` features.
    pub(crate) fn compute_size(
        self,
        feature_count: usize,
        posting_count: usize,
        targets: &Targets,
    ) -> usize {
        let (bucket_count, slot_count) = perfect_hash::compute_dimensions(feature_count);
        bucket_count + slot_count + self.compute_row_bytes(slot_count, posting_count, targets)
    }

    /// Returns the bytes of the rows of `slot_count` slots. Only sparse rows have postings.
    pub(super) fn compute_row_bytes(
        self,
        slot_count: usize,
        posting_count: usize,
        targets: &Targets,
    ) -> usize {
        match self {
            Self::Bytes => slot_count * count_dense_columns(targets),
            Self::Nibbles => slot_count * count_dense_columns(targets).div_ceil(2) + 17,
            Self::LowRank { rank } => {
                let projection_bytes = targets.output_count() * usize::from(rank) / 2;
                slot_count * usize::from(rank).div_ceil(8) + projection_bytes + LOW_RANK_FIXED_BYTES
            }
            Self::Sparse => {
                slot_count.div_ceil(WeightTable::SPARSE_BLOCK_LEN) * 4
                    + slot_count * 2
                    + posting_count * 2
            }
        }
    }

    /// Returns the number of length-prefixed arrays that hold the rows.
    pub(crate) fn count_arrays(self) -> usize {
        if self == Self::Sparse { 3 } else { 1 }
    }

    pub(crate) fn from_weight_table(table: &WeightTable<'_>) -> Self {
        match table {
            WeightTable::Bytes(_) => Self::Bytes,
            WeightTable::Nibbles { .. } => Self::Nibbles,
            WeightTable::Sparse { .. } | WeightTable::Signs { .. } => Self::Sparse,
        }
    }

    /// Returns the maximum feature count that fits `byte_budget`, with one posting per feature.
    pub(crate) fn compute_capacity(self, byte_budget: usize, targets: &Targets) -> usize {
        let mut low = 0;
        let mut high = perfect_hash::MAX_FEATURES + 1;
        while high - low > 1 {
            let feature_count = (low + high) / 2;
            if self.compute_size(feature_count, feature_count, targets) <= byte_budget {
                low = feature_count;
            } else {
                high = feature_count;
            }
        }
        low
    }
}

/// Dense formats omit each task's first class, whose weight is implicitly zero.
fn count_dense_columns(targets: &Targets) -> usize {
    targets.output_count() - targets.output_ranges.len()
}
