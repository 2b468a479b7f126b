//! Quantises the default model's weights to 8-bit integers or to a 4-bit codebook.

use super::StorageFormat;
use crate::linalg::Matrix;
use crate::quantize::{MAX_INT8, OwnedWeightTable, compute_scale, round_to_byte};
use crate::targets::Targets;

/// The inputs to quantisation for one slot, other than its weights.
#[derive(Clone, Debug, Default)]
pub(super) struct SlotInfo {
    /// The loss per unit of squared error in the slot's weights.
    pub(super) sensitivity: f32,
    /// In sparse storage, the stored classes whose weights are kept.
    pub(super) outputs: Vec<u8>,
}

pub(super) struct QuantizedWeights {
    /// Each stored task's quantisation step, in logits.
    pub(super) scales: Vec<f32>,
    pub(super) table: OwnedWeightTable,
    /// For a table of signs, the rank and the packed codes of its projection.
    pub(super) projection: Option<(u8, Vec<u8>)>,
}

impl QuantizedWeights {
    /// Quantises `weights`, which has a row for each of `slots`, with one symmetric scale per task.
    pub(super) fn new(
        weights: &Matrix,
        slots: &[SlotInfo],
        storage: StorageFormat,
        targets: &Targets,
    ) -> Self {
        // Each stored column: its stored task, its output, and the reference output that is subtracted.
        let mut columns = Vec::new();
        for (task, outputs) in targets.output_ranges.iter().enumerate() {
            let reference = (storage != StorageFormat::Sparse || targets.is_multi_label)
                .then_some(outputs.start);
            let task = if targets.is_multi_label { 0 } else { task };
            columns.extend(
                outputs
                    .clone()
                    .filter(|&output| Some(output) != reference)
                    .map(|output| (task, output, reference)),
            );
        }
        let mut scales = vec![1e-6f32; columns.last().map_or(0, |&(task, ..)| task + 1)];
        let mut values = Vec::with_capacity(slots.len() * columns.len());
        for row in (0..slots.len()).map(|slot| &weights[slot]) {
            for &(task, output, reference) in &columns {
                let value = row[output] - reference.map_or(0.0, |reference| row[reference]);
                scales[task] = scales[task].max(compute_scale([value], MAX_INT8));
                values.push(value);
            }
        }
        values
            .iter_mut()
            .zip(columns.iter().cycle())
            .for_each(|(value, &(task, ..))| *value /= scales[task]);
        let table = match storage {
            StorageFormat::Bytes => {
                OwnedWeightTable::Bytes(values.iter().copied().map(round_to_byte).collect())
            }
            StorageFormat::Nibbles => quantize_to_nibbles(&values, columns.len(), slots),
            StorageFormat::LowRank { .. } => {
                unreachable!("a low-rank table is trained, not rounded")
            }
            StorageFormat::Sparse => {
                let hidden_count = usize::from(targets.is_multi_label);
                let rows = slots.iter().zip(values.chunks(columns.len()));
                OwnedWeightTable::from_postings(rows.map(|(slot, row)| {
                    let outputs = slot.outputs.iter();
                    outputs.map(|&output| {
                        [output, round_to_byte(row[usize::from(output) - hidden_count])]
                    })
                }))
            }
        };
        Self { scales, table, projection: None }
    }
}

/// Fits a 16-level codebook to `values`, a row-major matrix in `-127..=127`, and encodes them with it.
fn quantize_to_nibbles(
    values: &[f32],
    column_count: usize,
    slots: &[SlotInfo],
) -> OwnedWeightTable {
    let mut histogram = [0.0f32; 255];
    for (slot, row) in slots.iter().zip(values.chunks(column_count)) {
        for value in row {
            histogram[(value.round() + 127.0) as usize] += slot.sensitivity;
        }
    }
    let levels = fit_codebook(&histogram);
    let find_code = |value: &f32| {
        let compute_error = |code: &usize| (f32::from(levels[*code]) - value).abs();
        (0..16).min_by(|a, b| compute_error(a).total_cmp(&compute_error(b))).unwrap_or(0) as u8
    };
    let pairs = values.chunks(column_count).flat_map(|row| row.chunks(2));
    let encode_pair = |pair: &[f32]| find_code(&pair[0]) | pair.get(1).map_or(0, find_code) << 4;
    OwnedWeightTable::Nibbles {
        levels: levels.map(|level| level as u8),
        codes: pairs.map(encode_pair).collect(),
    }
}

/// Returns the 16 levels, including zero, that minimise the squared error on `histogram`, whose bins
/// are `-127..=127`. Solves this one-dimensional k-means problem exactly, by dynamic programming.
fn fit_codebook(histogram: &[f32; 255]) -> [i8; 16] {
    const ZERO_BIN: usize = 127;
    let compute_error = |bins: std::ops::Range<usize>, levels: [usize; 2]| -> f32 {
        bins.map(|bin| {
            histogram[bin] * bin.abs_diff(levels[0]).min(bin.abs_diff(levels[1])).pow(2) as f32
        })
        .sum()
    };
    let interval_errors: Vec<Vec<f32>> = (0..255)
        .map(|high| (0..high).map(|low| compute_error(low..high, [low, high])).collect())
        .collect();
    let create_base_case = |level| {
        let error =
            if level > ZERO_BIN { f32::INFINITY } else { compute_error(0..level, [level; 2]) };
        (error, vec![level])
    };
    // Indexed by the highest level: the minimum error of the bins below it, and the optimal levels.
    let mut solutions: Vec<(f32, Vec<usize>)> = (0..255).map(create_base_case).collect();
    for _ in 1..16 {
        let append_level = |high: usize| {
            let predecessors = if high > ZERO_BIN { ZERO_BIN } else { 0 }..high;
            let sum_errors = |low: &usize| solutions[*low].0 + interval_errors[high][*low];
            let low = predecessors.min_by(|a, b| sum_errors(a).total_cmp(&sum_errors(b)));
            low.map_or((f32::INFINITY, Vec::new()), |low| {
                (sum_errors(&low), [&solutions[low].1[..], &[high]].concat())
            })
        };
        solutions = (0..255).map(append_level).collect();
    }
    let sum_errors = |high: &usize| solutions[*high].0 + compute_error(*high..255, [*high; 2]);
    let high =
        (ZERO_BIN..255).min_by(|a, b| sum_errors(a).total_cmp(&sum_errors(b))).unwrap_or(ZERO_BIN);
    std::array::from_fn(|code| (solutions[high].1[code] as i16 - ZERO_BIN as i16) as i8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codebook_contains_zero_and_each_of_few_distinct_weights() {
        let mut histogram = [0.0; 255];
        let weights = [-127i16, -40, -3, 9, 10, 88];
        weights.iter().for_each(|weight| histogram[(weight + 127) as usize] = 1.0);
        let levels = fit_codebook(&histogram).map(i16::from);
        assert!(weights.iter().chain(&[0]).all(|weight| levels.contains(weight)), "{levels:?}");
    }
}
