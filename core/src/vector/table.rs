//! Accumulation of terms and lexicon matches into sums.

use serde::Serialize;

use super::{Counter, LexiconKeyKinds, LookupContext, Vector};
use crate::branch::{PREFER_BRANCHLESS, unwrap_or_empty};
use crate::perfect_hash::{CheckedPerfectHash, PerfectHash};
use crate::weight_table::WeightTable;
use crate::wire::FieldDecoder;

/// A map from keys to rows of weights, which are added to a contiguous range of sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Table<'a> {
    /// The kinds of key if the table is a lexicon, or `None` if its keys are terms.
    pub key_kinds: Option<LexiconKeyKinds>,
    /// The index of the table's first sum.
    pub first_sum: u32,
    /// The number of sums that the table adds to, which is the length of a row.
    pub sum_count: u32,
    /// The map from keys to slots.
    pub keys: CheckedPerfectHash<'a>,
    /// The weights, with one row per slot.
    pub weights: WeightTable<'a>,
}

impl<'a> Table<'a> {
    const EMPTY: Self = Self {
        key_kinds: None,
        first_sum: 0,
        sum_count: 0,
        keys: CheckedPerfectHash {
            index: PerfectHash { pilots: &[], fingerprints: &[] },
            check_bytes: &[],
        },
        weights: WeightTable::Bytes(&[]),
    };

    #[inline(never)]
    pub(super) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        let key_kinds = decoder.read_bool().then(|| LexiconKeyKinds {
            max_phrase_len: decoder.read_u8(),
            wildcard_lengths: decoder.read_varint(),
            has_pos_hints: decoder.read_bool(),
        });
        let first_sum = decoder.read_varint();
        let sum_count = decoder.read_varint();
        Self {
            key_kinds,
            first_sum,
            sum_count,
            keys: CheckedPerfectHash::read(decoder),
            weights: WeightTable::read(decoder),
        }
    }

    pub(super) fn is_valid(&self, total_sum_count: usize) -> bool {
        self.first_sum as usize >= Counter::COUNT
            && self
                .first_sum
                .checked_add(self.sum_count)
                .is_some_and(|end| end as usize <= total_sum_count)
            && self.keys.is_valid()
            && !self.weights.is_low_rank()
            && self.weights.is_valid(self.keys.slot_count(), self.sum_count as usize)
    }

    /// Adds a lexicon's rows for the token in `context` to `sums`. Returns whether the table contains
    /// the token.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn add_token(&self, context: &LookupContext<'_>, sums: &mut [i32]) -> bool {
        match self.key_kinds {
            Some(key_kinds) => {
                context.visit_keys(key_kinds, move |key| self.add_row_for_key(key, sums))
            }
            None => self.keys.find_slot(context.token.hash).is_some(),
        }
    }

    /// Adds the row for `key` to the table's range of `sums`. Returns whether the table contains
    /// `key`.
    #[inline(always)]
    fn add_row_for_key(&self, key: u32, sums: &mut [i32]) -> bool {
        self.keys.find_slot(key).inspect(|&slot| self.add_row(slot, sums)).is_some()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn add_row(&self, slot: usize, sums: &mut [i32]) {
        if let Some(sums) = sums.get_mut(self.first_sum as usize..)
            && let Some(sums) = sums.get_mut(..self.sum_count as usize)
        {
            self.weights.add_row(slot, sums);
        }
    }
}

/// The number of tables that stay decoded. A microcontroller saves RAM by decoding any others, which
/// few models have, for each key.
const DECODED_TABLE_COUNT: usize = if PREFER_BRANCHLESS { Vector::MAX_TABLES } else { 5 };

/// A vector's tables, ready for lookups.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Tables<'a> {
    /// The encoded tables that do not fit in `decoded`.
    remaining_bytes: &'a [u8],
    /// The suffix of `remaining_bytes` that starts at its first table of terms, if it has one.
    remaining_term_bytes: &'a [u8],
    /// The number of tables of terms, at the start of `decoded`.
    term_table_count: usize,
    /// The index of the first of the lexicons, which are at the end of `decoded`.
    first_lexicon_index: usize,
    decoded: [Table<'a>; DECODED_TABLE_COUNT],
}

impl<'a> Tables<'a> {
    pub(crate) const EMPTY: Self = Self {
        remaining_bytes: &[],
        remaining_term_bytes: &[],
        term_table_count: 0,
        first_lexicon_index: DECODED_TABLE_COUNT,
        decoded: [Table::EMPTY; _],
    };

    /// Adds the tables of `vector`.
    pub(crate) fn decode(&mut self, vector: &Vector<'a>) {
        let decoder = &mut FieldDecoder(Some(vector.tables));
        while let Some([_, ..]) = decoder.0
            && let Some(vacant @ [_, ..]) =
                self.decoded.get_mut(self.term_table_count..self.first_lexicon_index)
        {
            let table = Table::read(decoder);
            if table.key_kinds.is_none() {
                vacant[0] = table;
                self.term_table_count += 1;
            } else {
                vacant[vacant.len() - 1] = table;
                self.first_lexicon_index -= 1;
            }
        }
        self.remaining_bytes = decoder.0.unwrap_or_default();
        while let Some(bytes @ [_, ..]) = decoder.0 {
            if Table::read(decoder).key_kinds.is_none() {
                self.remaining_term_bytes = bytes;
                break;
            }
        }
    }

    /// Adds the lexicons' rows for the token in `context` to `sums`. Returns whether the token
    /// `is_known` or any table contains it.
    #[inline(always)]
    pub(crate) fn add_token(
        &self,
        context: &LookupContext<'_>,
        mut is_known: bool,
        sums: &mut [i32],
    ) -> bool {
        for table in unwrap_or_empty(self.decoded.get(self.first_lexicon_index..)) {
            is_known |= table.add_token(context, sums);
        }
        if !self.remaining_bytes.is_empty() {
            is_known |= self.add_token_to_remaining(context, sums);
        }
        is_known
            || self
                .get_term_tables()
                .iter()
                .any(|table| table.keys.find_slot(context.token.hash).is_some())
    }

    /// Adds the rows for the term with `hash` to `sums`.
    #[inline(always)]
    pub(crate) fn add_term(&self, hash: u32, sums: &mut [i32]) {
        for table in self.get_term_tables() {
            table.add_row_for_key(hash, sums);
        }
        if !self.remaining_term_bytes.is_empty() {
            self.add_term_to_remaining(hash, sums);
        }
    }

    #[inline(always)]
    fn get_term_tables(&self) -> &[Table<'a>] {
        unwrap_or_empty(self.decoded.get(..self.term_table_count))
    }

    #[inline(never)]
    fn add_token_to_remaining(&self, context: &LookupContext<'_>, sums: &mut [i32]) -> bool {
        let tables = FieldDecoder::read_valid_list(self.remaining_bytes, Table::read);
        tables.fold(false, |is_known, table| table.add_token(context, sums) | is_known)
    }

    #[inline(never)]
    fn add_term_to_remaining(&self, hash: u32, sums: &mut [i32]) {
        let tables = FieldDecoder::read_valid_list(self.remaining_term_bytes, Table::read);
        for table in tables.filter(|table| table.key_kinds.is_none()) {
            table.add_row_for_key(hash, sums);
        }
    }
}
