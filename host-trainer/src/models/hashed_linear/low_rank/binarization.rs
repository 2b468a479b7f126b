//! Quantisation-aware training of a low-rank table.
//!
//! Real-valued codes are fitted first. Each word's elements are then binarised one at a time, while
//! training continues on the others, which compensate for the rounding error.

use super::optimizer::{BATCH_SIZE, Optimizer, compute_rms};
use super::transfer_set::TransferSet;

/// The magnitude of each scale code, in a geometric series. Code 0 is for empty slots.
pub(super) const SCALE_LEVELS: [u8; 16] =
    [0, 16, 19, 24, 29, 35, 43, 52, 64, 78, 95, 115, 141, 171, 209, 255];
/// The fraction of the samples that train real-valued codes.
const WARM_UP_FRACTION: f32 = 0.1;
/// A word's scale relative to the root mean square of its real-valued code.
const SCALE_PER_RMS: f32 = 0.75;
/// One word in this many has a scale above the highest level, and is clipped.
const WORDS_PER_CLIPPED_SCALE: usize = 200;
/// The factor on the learning rates when binarisation starts. It halves by the end.
const BINARIZATION_RATE_FACTOR: f32 = 4.0;
/// The factor on the codes' squared gradients at each binarisation step, which lets frequent words
/// keep adapting.
const ACCUMULATOR_DECAY: f32 = 0.5;
/// The projection is quantised before this many last binarisation steps.
const STEPS_AFTER_PROJECTION: usize = 3;
/// The projection's unit relative to its root mean square, which is optimal for a Gaussian.
const PROJECTION_UNIT_PER_RMS: f32 = 0.17;

/// The quantised factors of a weight matrix.
pub(super) struct BinaryFactors {
    /// For each word, its index in [`SCALE_LEVELS`], and whether each element is positive.
    pub(super) words: Vec<(u8, Vec<bool>)>,
    /// For each output, `rank` codes from 0 to 15. A coefficient is `2 * code - 15`.
    pub(super) projection_codes: Vec<u8>,
    /// The weight, in logits, of a product of 1 between a scale level and a coefficient.
    pub(super) unit: f32,
    pub(super) biases: Vec<f32>,
}

/// Trains factors of `rank`, which must be at least 4, on about `sample_count` samples.
pub(super) fn fit_binary_factors(
    transfer_set: &TransferSet<'_>,
    rank: usize,
    sample_count: usize,
    seed: u64,
) -> BinaryFactors {
    let mut optimizer = Optimizer::new(transfer_set, rank, seed);
    let batch_count = sample_count / BATCH_SIZE;
    let warm_up_count = (batch_count as f32 * WARM_UP_FRACTION) as usize;
    for batch in 0..warm_up_count {
        optimizer.run_batch(1.0 - 0.7 * batch as f32 / warm_up_count as f32);
    }

    let (scale_codes, scale_unit) = quantize_scales(&optimizer);
    let run_step = |optimizer: &mut Optimizer<'_>, step: usize| {
        for (word, &code) in scale_codes.iter().enumerate() {
            let scale = f32::from(SCALE_LEVELS[usize::from(code)]) * scale_unit;
            binarize_largest_element(optimizer, word, scale);
            optimizer.code_accumulators[word] *= ACCUMULATOR_DECAY;
        }
        for _ in 0..(batch_count - warm_up_count).div_ceil(rank) {
            optimizer.run_batch(BINARIZATION_RATE_FACTOR * (1.0 - 0.5 * step as f32 / rank as f32));
        }
    };
    let projection_step = rank - STEPS_AFTER_PROJECTION;
    (0..projection_step).for_each(|step| run_step(&mut optimizer, step));
    let (projection_codes, projection_unit) = quantize_projection(&mut optimizer);
    (projection_step..rank).for_each(|step| run_step(&mut optimizer, step));

    let list_signs =
        |word: usize| optimizer.codes[word][..rank].iter().map(|&code| code > 0.0).collect();
    let words =
        scale_codes.iter().enumerate().map(|(word, &code)| (code, list_signs(word))).collect();
    let unit = scale_unit * projection_unit;
    BinaryFactors { words, projection_codes, unit, biases: optimizer.biases }
}

/// Returns each word's index in [`SCALE_LEVELS`], and the value of a level of 1.
fn quantize_scales(optimizer: &Optimizer<'_>) -> (Vec<u8>, f32) {
    let scales: Vec<f32> = (0..optimizer.codes.row_count())
        .map(|word| SCALE_PER_RMS * compute_rms(&optimizer.codes[word], optimizer.rank))
        .collect();
    let mut descending = scales.clone();
    descending.sort_by(|left, right| right.total_cmp(left));
    let unit =
        descending.get(scales.len() / WORDS_PER_CLIPPED_SCALE).unwrap_or(&1.0) / f32::from(u8::MAX);
    let find_code = |scale: f32| {
        let compute_error =
            |&code: &u8| (f32::from(SCALE_LEVELS[usize::from(code)]) * unit - scale).abs();
        (1..16)
            .min_by(|left, right| compute_error(left).total_cmp(&compute_error(right)))
            .unwrap_or(1)
    };
    (scales.into_iter().map(find_code).collect(), unit)
}

/// Sets the largest trainable element of the code of `word` to plus or minus `scale`, and freezes it.
fn binarize_largest_element(optimizer: &mut Optimizer<'_>, word: usize, scale: f32) {
    let elements = optimizer.codes[word].iter_mut().zip(&mut optimizer.trainable_mask[word]);
    let trainable = elements.filter(|(_, mask)| **mask > 0.0);
    if let Some((code, mask)) =
        trainable.max_by(|left, right| left.0.abs().total_cmp(&right.0.abs()))
    {
        *code = scale.copysign(*code);
        *mask = 0.0;
    }
}

/// Rounds the projection to 4 bits, and freezes it. Returns its codes and the value of a coefficient
/// of 1.
fn quantize_projection(optimizer: &mut Optimizer<'_>) -> (Vec<u8>, f32) {
    let output_count = optimizer.biases.len();
    let rms = compute_rms(optimizer.projection.as_slice(), output_count * optimizer.rank);
    let unit = PROJECTION_UNIT_PER_RMS * rms;
    let mut codes = Vec::new();
    for output in 0..output_count {
        for value in &mut optimizer.projection[output][..optimizer.rank] {
            let code = ((*value / unit + 15.0) / 2.0).round().clamp(0.0, 15.0);
            *value = (2.0 * code - 15.0) * unit;
            codes.push(code as u8);
        }
    }
    optimizer.projection_learning_rate = 0.0;
    (codes, unit)
}
