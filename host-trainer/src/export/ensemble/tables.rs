//! Encodes one lookup table: its keys, and each key's contributions to the table's accumulators.

use lexmote_core::vector::Table;
use rustc_hash::FxHashMap;

use super::size::TableShape;
use super::spec::FeatureSources;
use crate::quantize::{
    MAX_INT8, OwnedCheckedPerfectHash, OwnedWeightTable, compute_scale, encode, round_to_byte,
};

/// The table that updates an accumulator. Tables are stored in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TableId {
    /// The table of weighted sums over several terms.
    WeightedTerms,
    /// One of the tables whose accumulators each count one term.
    SingleTerms(usize),
    Lexicon(usize),
}

/// An accumulator's weights, keyed by term hash or by the index of a lexicon's accumulator.
pub(super) type SparseWeights = Vec<(u32, f32)>;

/// The index of each accumulator that a key updates, and the value that it adds.
type Contributions = Vec<(usize, f32)>;

pub(super) struct EncodedTable {
    pub(super) bytes: Vec<u8>,
    pub(super) keys: Vec<u32>,
    /// Each accumulator's quantization scale.
    pub(super) scales: Vec<f32>,
}

/// Encodes the table that updates `accumulators`, of which the first has the global index
/// `first_accumulator`.
pub(super) fn encode_table(
    sources: &FeatureSources<'_>,
    table: TableId,
    accumulators: &[SparseWeights],
    first_accumulator: usize,
) -> EncodedTable {
    let column_count = accumulators.len();
    let mut rows: Vec<(u32, Contributions)> = Vec::new();
    let mut row_by_key = FxHashMap::default();
    for (column, weights) in accumulators.iter().enumerate() {
        for &(key, weight) in weights {
            let row = *row_by_key.entry(key).or_insert(rows.len());
            if row == rows.len() {
                rows.push((key, Vec::new()));
            }
            rows[row].1.push((column, weight));
        }
    }
    let mut key_kinds = None;
    if let TableId::Lexicon(index) = table {
        // Compose the lexicon's scores with the weights, to get one row per lexicon key.
        let (lexicon, key_indices) = sources.lexicons[index];
        let mut totals = vec![0.0; column_count];
        let compose_row = |&key_index: &u32| {
            for &(accumulator, value) in lexicon.get_contributions(key_index) {
                let weights =
                    row_by_key.get(&accumulator.into()).map_or(&[][..], |&row| &rows[row].1);
                weights.iter().for_each(|&(column, weight)| totals[column] += weight * value);
            }
            let contributions: Contributions = (totals.iter_mut().map(std::mem::take).enumerate())
                .filter(|&(_, total)| total != 0.0)
                .collect();
            (lexicon.keys[key_index as usize].0, contributions)
        };
        rows = key_indices
            .iter()
            .map(compose_row)
            .filter(|(_, contributions)| !contributions.is_empty() || lexicon.has_fallback_keys())
            .collect();
        key_kinds = Some(lexicon.key_kinds);
    }

    let mut columns = vec![Vec::new(); column_count];
    for &(column, value) in rows.iter().flat_map(|(_, contributions)| contributions) {
        columns[column].push(value);
    }
    // A count keeps a scale of 1, because no scale is applied to a divisor.
    let is_count = |values: &[f32]| values.iter().all(|&value| value == 1.0);
    let scales: Vec<f32> =
        columns
            .iter()
            .map(|values| {
                if is_count(values) { 1.0 } else { compute_scale(values.iter().copied(), MAX_INT8) }
            })
            .collect();
    let posting_count: usize = columns.iter().map(Vec::len).sum();
    let is_sparse = TableShape { key_count: rows.len(), column_count, posting_count }.is_sparse();

    let row_keys = rows.iter().map(|&(key, _)| key).collect();
    let (keys, slots) = OwnedCheckedPerfectHash::build(rows);
    let quantize_row = |row: Option<Contributions>| {
        let contributions = row.into_iter().flatten();
        contributions.map(|(column, value)| (column, round_to_byte(value / scales[column])))
    };
    let weight_table = if is_sparse {
        OwnedWeightTable::from_postings(slots.into_iter().map(|row| {
            quantize_row(row)
                .filter(|&(_, weight)| weight != 0)
                .map(|(column, weight)| [column as u8, weight])
        }))
    } else {
        let mut weights = vec![0; slots.len() * column_count];
        for (dense_row, row) in weights.chunks_mut(column_count).zip(slots) {
            quantize_row(row).for_each(|(column, weight)| dense_row[column] = weight);
        }
        OwnedWeightTable::Bytes(weights)
    };
    let bytes = encode(&Table {
        key_kinds,
        first_sum: first_accumulator as u32,
        sum_count: column_count as u32,
        keys: keys.borrow(),
        weights: weight_table.borrow(),
    });
    EncodedTable { bytes, keys: row_keys, scales }
}

#[cfg(test)]
mod tests {
    use lexmote_core::vector::{Counter, TermSettings, Vector};

    use super::*;
    use crate::export::ensemble::size::count_table_header_bytes;

    #[test]
    fn table_size_equals_encoded_size() {
        let sources = FeatureSources {
            terms: TermSettings::default(),
            term_divisor: Counter::One,
            dense_features: &[],
            lexicons: Vec::new(),
        };
        let mut rng = fastrand::Rng::with_seed(1);
        for (key_count, column_count, columns_per_key) in
            [(1, 1, 1), (130, 2, 2), (700, 40, 3), (200, 200, 1), (20, 300, 2)]
        {
            let mut accumulators = vec![Vec::new(); column_count];
            for index in 0..key_count {
                let key = rng.u32(..);
                (0..columns_per_key).for_each(|offset| {
                    accumulators[(index + offset) % column_count].push((key, 0.5))
                });
            }
            let shape =
                TableShape { key_count, column_count, posting_count: key_count * columns_per_key };
            let table =
                encode_table(&sources, TableId::WeightedTerms, &accumulators, Vector::MAX_LEN);
            // The size model counts the accumulator count at its maximum length.
            let unused_bytes = encode(&Vector::MAX_LEN).len() - encode(&column_count).len();
            assert_eq!(
                table.bytes.len() + unused_bytes,
                count_table_header_bytes(None) + shape.count_table_bytes(),
                "{shape:?}"
            );
        }
    }
}
