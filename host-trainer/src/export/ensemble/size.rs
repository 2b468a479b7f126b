//! The size model of an ensemble's sections.
//!
//! Each function counts the bytes that the encoder writes for a given shape. A varint whose value
//! depends on the rest of the ensemble counts at its maximum length, so a sum of these sizes is an
//! upper bound, and a model that is allocated by them fits without refitting.

use lexmote_core::heads::WeightTable;
use lexmote_core::heads::ensemble::{Gate, Member, Vote};
use lexmote_core::vector::{Input, InputTerm, LexiconKeyKinds, TermSettings, Vector};

use crate::quantize::perfect_hash::compute_dimensions;
use crate::quantize::{MAX_FEATURES, encode};

/// The number of accumulators in a table whose accumulators each count one term.
pub(super) const SINGLE_TERMS_PER_TABLE: usize = WeightTable::MAX_SPARSE_COLUMNS;
/// The length of the varint of any size in a file of under 256 MiB.
const MAX_LENGTH_BYTES: usize = 4;
/// The length of the varint of any accumulator or input index.
const MAX_INDEX_BYTES: usize = 3;
/// The fraction of a budget for tokens that have no weights and only count toward vocabulary
/// coverage.
const COVERAGE_FRACTION: f32 = 0.06;

/// Returns the part of `byte_budget` that remains for weights after the coverage tokens.
pub(crate) fn subtract_coverage_bytes(byte_budget: usize) -> usize {
    (byte_budget as f32 * (1.0 - COVERAGE_FRACTION)) as usize
}

fn count_varint_bytes(value: usize) -> usize {
    value.max(1).ilog2() as usize / 7 + 1
}

/// Returns the size of an array of `byte_count` bytes, with its length prefix.
fn count_array_bytes(byte_count: usize) -> usize {
    count_varint_bytes(byte_count) + byte_count
}

/// Returns the size of a checked perfect hash of `key_count` keys.
fn count_hash_bytes(key_count: usize) -> usize {
    let (bucket_count, slot_count) = compute_dimensions(key_count);
    count_array_bytes(bucket_count) + 2 * count_array_bytes(slot_count)
}

/// The dimensions of a lookup table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableShape {
    pub(crate) key_count: usize,
    pub(crate) column_count: usize,
    /// The number of non-zero weights.
    pub(crate) posting_count: usize,
}

impl TableShape {
    fn slot_count(self) -> usize {
        compute_dimensions(self.key_count).1
    }

    fn count_dense_bytes(self) -> usize {
        count_array_bytes(self.slot_count() * self.column_count)
    }

    /// Returns `usize::MAX` if the table has too many columns for sparse rows.
    fn count_sparse_bytes(self) -> usize {
        if self.column_count > WeightTable::MAX_SPARSE_COLUMNS {
            return usize::MAX;
        }
        let block_count = self.slot_count().div_ceil(WeightTable::SPARSE_BLOCK_LEN);
        [4 * block_count, 2 * self.slot_count(), 2 * self.posting_count]
            .map(count_array_bytes)
            .iter()
            .sum()
    }

    /// Returns whether sparse rows are smaller than dense ones.
    pub(super) fn is_sparse(self) -> bool {
        self.count_sparse_bytes() < self.count_dense_bytes()
    }

    /// Returns the size of the keys and weights of a table of accumulators.
    pub(crate) fn count_table_bytes(self) -> usize {
        count_hash_bytes(self.key_count) + self.count_dense_bytes().min(self.count_sparse_bytes())
    }

    /// Returns the size of the keys and embeddings of a sequence model, which are always dense.
    pub(crate) fn count_embedding_bytes(self) -> usize {
        count_hash_bytes(self.key_count) + self.count_dense_bytes()
    }
}

/// Returns the size of a table's fields other than its keys and weights. `key_kinds` is `None` for
/// a table of terms.
pub(crate) fn count_table_header_bytes(key_kinds: Option<LexiconKeyKinds>) -> usize {
    // The first accumulator, the accumulator count, and the tag of the row encoding.
    encode(&key_kinds).len() + 2 * MAX_INDEX_BYTES + 1
}

/// Returns the size of the tables that give each of `term_count` terms its own accumulator.
pub(crate) fn count_single_term_bytes(term_count: usize) -> usize {
    let count_bytes = |first_term: usize| {
        let key_count = (term_count - first_term).min(SINGLE_TERMS_PER_TABLE);
        let shape = TableShape { key_count, column_count: key_count, posting_count: key_count };
        count_table_header_bytes(None) + shape.count_table_bytes()
    };
    (0..term_count).step_by(SINGLE_TERMS_PER_TABLE).map(count_bytes).sum()
}

/// Returns the size of `input_count` inputs that each sum `addend_count` addends.
pub(crate) const fn count_input_bytes(input_count: usize, addend_count: usize) -> usize {
    input_count * (Input::LEN + addend_count * InputTerm::LEN)
}

/// Returns the size of a member of `class_count` classes, without its inputs and its body.
pub(crate) fn count_member_bytes(class_count: usize) -> usize {
    let member = Member {
        tag: 0,
        first_input: Vector::MAX_LEN as u32,
        input_count: Vector::MAX_LEN as u32,
        weight: 0.0,
        scale: 0.0,
        biases: &vec![0; size_of::<f32>() * class_count],
        body: &[],
    };
    encode(&member).len() + MAX_LENGTH_BYTES - 1
}

/// Returns the size of a task's vote over `class_count` classes, with any gate's input but without
/// its members.
pub(crate) fn count_vote_bytes(class_count: usize, has_gate: bool) -> usize {
    let vote = Vote {
        is_majority: false,
        gate: has_gate.then_some(Gate { input: Vector::MAX_LEN as u32, class: 0 }),
        scale: 0.0,
        shifts: &vec![0; size_of::<f32>() * class_count],
        members: &[],
    };
    encode(&vote).len() + MAX_LENGTH_BYTES - 1 + count_input_bytes(has_gate.into(), 1)
}

/// Returns the size of both sections, with no table, input, vote or coverage token.
pub(crate) fn count_section_bytes() -> usize {
    let (bucket_count, slot_count) = compute_dimensions(0);
    let index_bytes =
        count_array_bytes(count_array_bytes(bucket_count) + count_array_bytes(slot_count));
    // Three counts, and the lengths of the section, its tables, addends, inputs and votes.
    let ensemble_bytes =
        encode(&TermSettings::default()).len() + 3 * MAX_INDEX_BYTES + 5 * MAX_LENGTH_BYTES;
    let tag_bytes = 2;
    tag_bytes + index_bytes + ensemble_bytes
}

/// Returns the largest key count of a perfect hash for which `fits` holds, or 0.
fn find_max_key_count(fits: impl Fn(usize) -> bool) -> usize {
    let mut low = 0;
    let mut high = MAX_FEATURES + 1;
    while high - low > 1 {
        let key_count = low.midpoint(high);
        if fits(key_count) {
            low = key_count;
        } else {
            high = key_count;
        }
    }
    low
}

/// Returns the number of coverage tokens that enlarge the empty index by at most `byte_budget`.
pub(super) fn compute_coverage_capacity(byte_budget: usize) -> usize {
    let count_bytes = |key_count: usize| {
        let (bucket_count, slot_count) = compute_dimensions(key_count);
        count_array_bytes(count_array_bytes(bucket_count) + count_array_bytes(slot_count))
    };
    find_max_key_count(|key_count| count_bytes(key_count) - count_bytes(0) <= byte_budget)
}

/// Returns the number of terms that one linear member of `class_count` classes can weight in
/// sections of `byte_budget` bytes, after the fraction for coverage tokens.
pub(crate) fn compute_linear_capacity(byte_budget: usize, class_count: usize) -> usize {
    let column_count = class_count - 1;
    let fixed_bytes = count_section_bytes()
        + count_vote_bytes(class_count, false)
        + count_member_bytes(class_count)
        + count_input_bytes(column_count, 1)
        + count_table_header_bytes(None);
    let table_budget = subtract_coverage_bytes(byte_budget.saturating_sub(fixed_bytes));
    find_max_key_count(|key_count| {
        let shape = TableShape { key_count, column_count, posting_count: key_count * column_count };
        shape.count_table_bytes() <= table_budget
    })
}
