//! The reliability diagram, and the expected calibration error.

use serde::Serialize;

use super::Prediction;
use super::confusion::compute_ratio;

const BIN_COUNT: usize = 10;

/// The predictions whose confidence falls in one tenth of the range from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CalibrationBin {
    /// The number of predictions.
    pub rows: usize,
    /// The mean probability of the predicted class.
    pub confidence: f64,
    /// The fraction of the predictions that are correct.
    pub accuracy: f64,
}

/// Returns the non-empty bins of `rows`. Each bin includes its upper bound.
pub(crate) fn compute_bins(rows: &[Prediction]) -> Vec<CalibrationBin> {
    let mut totals = [(0, 0, 0); BIN_COUNT];
    for row in rows {
        let confidence = usize::from(row.probability(row.predicted_class).per_ten_thousand());
        let (row_count, confidence_sum, correct_count) =
            &mut totals[confidence.saturating_sub(1) * BIN_COUNT / 10_000];
        *row_count += 1;
        *confidence_sum += confidence;
        *correct_count += usize::from(row.is_correct());
    }
    let create_bin = |(row_count, confidence_sum, correct_count)| CalibrationBin {
        rows: row_count,
        confidence: compute_ratio(confidence_sum, row_count * 10_000),
        accuracy: compute_ratio(correct_count, row_count),
    };
    totals.into_iter().filter(|&(row_count, ..)| row_count > 0).map(create_bin).collect()
}

/// Returns the absolute difference of confidence and accuracy, averaged over the rows of `bins`.
pub(crate) fn compute_calibration_error(bins: &[CalibrationBin]) -> f64 {
    let row_count: usize = bins.iter().map(|bin| bin.rows).sum();
    bins.iter()
        .map(|bin| compute_ratio(bin.rows, row_count) * (bin.confidence - bin.accuracy).abs())
        .sum()
}
