//! Fits a recurrent student to a teacher's probabilities on a transfer set.

use super::transfer_set::TransferSplit;
use crate::error::{Error, Result};
use crate::export::{ByteBudget, ModelMetadata};
use crate::linalg::{Matrix, softmax};
use crate::models::network::{StudentEstimator, StudentNetwork, StudentParams, StudentTargets};
use crate::progress::{Progress, Step, start_time_estimator};
use crate::targets::Targets;

/// Dividing the teacher's logits by this keeps the soft targets from saturating.
const TEMPERATURE: f32 = 2.0;
/// The part of a labelled row's target that is its true label.
const LABEL_FRACTION: f32 = 0.25;

/// The tokenized texts of a transfer set, and the size of their student.
pub(super) struct RecurrentStudent(StudentEstimator);

impl RecurrentStudent {
    /// Tokenizes `texts`, which are the training set's rows followed by the added texts. `targets` has
    /// the tasks' outputs. Removes the features that a recurrent head does not read from `metadata`.
    ///
    /// # Errors
    /// `params` has an unsupported number of units, or the smallest student exceeds `budget`.
    pub(super) fn new(
        texts: &[&str],
        targets: &Targets,
        metadata: &mut ModelMetadata<'_>,
        params: StudentParams,
        budget: ByteBudget,
        seed: u64,
    ) -> Result<Self> {
        metadata.features.negators = Default::default();
        metadata.features.sub_word_lengths = 0;
        let shape = [params.get_unit_count()?, targets.count_stored_classes()];
        // The overhead counts an empty linear head, which is longer than an empty recurrent one.
        let overhead = metadata.compute_overhead();
        let min_bytes = overhead + StudentEstimator::count_min_bytes(shape);
        if min_bytes > budget.total {
            return Err(Error::Budget { budget: budget.total, needed: min_bytes });
        }
        let byte_count = (budget.total - budget.reserved).max(min_bytes) - overhead;
        let settings = metadata.features.settings();
        Ok(Self(StudentEstimator::new(texts, &settings, params, shape, byte_count, seed)))
    }

    /// Fits a student to the rows of `split`. `sample_weights` is each row's weight in the choice of
    /// words.
    pub(super) fn fit(
        &self,
        split: &TransferSplit,
        sample_weights: &[f32],
        progress: Progress<'_>,
    ) -> StudentNetwork {
        let targets = StudentTargets {
            rows: &split.rows,
            weighted_probabilities: compute_weighted_probabilities(split),
            output_ranges: &split.targets.output_ranges,
            temperature: TEMPERATURE,
        };
        let estimate_remaining = start_time_estimator();
        let report_fraction =
            |fraction| progress(Step::FittingStudent(estimate_remaining(fraction)), fraction);
        self.0.fit(&targets, sample_weights, &report_fraction)
    }
}

/// Returns the [`StudentTargets::weighted_probabilities`] of the rows of `split`.
fn compute_weighted_probabilities(split: &TransferSplit) -> Matrix {
    let targets = &split.targets;
    // Without the user's weights, the teacher's balance stands, and calibration adjusts it.
    let class_weights = (targets.class_weights.is_some())
        .then(|| targets.compute_class_weights(&split.rows[..split.labelled_count]));
    let mut probabilities = split.logits.clone();
    probabilities.scale(TEMPERATURE.recip());
    for (index, row) in split.rows.iter().map(|&row| row as usize).enumerate() {
        let values = &mut probabilities[row];
        targets.output_ranges.iter().for_each(|outputs| softmax(&mut values[outputs.clone()]));
        if index < split.labelled_count {
            for (outputs, true_output) in targets.get_true_outputs(row) {
                values[outputs].iter_mut().for_each(|value| *value *= 1.0 - LABEL_FRACTION);
                values[true_output] += LABEL_FRACTION;
            }
        }
        for (output, value) in values[..targets.output_count()].iter_mut().enumerate() {
            *value *= targets.get_row_weight(row)
                * class_weights.as_ref().map_or(1.0, |weights| weights[output]);
        }
    }
    probabilities
}
