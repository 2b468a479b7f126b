//! Temperature scaling and logit adjustment for class imbalance, fitted on validation rows.

mod logits;
mod platt;
pub(crate) mod thresholds;

pub(crate) use logits::Logits;
use logits::{Sample, fit_temperature_scaling};
use platt::{PlattScaling, fit_platt_scaling};

use crate::linalg::argmax;
use crate::metrics::ConfusionMatrix;
use crate::targets::Targets;

/// The grid of logit adjustment strengths is `ADJUSTMENT_STEP` times each of `ADJUSTMENT_GRID`.
const ADJUSTMENT_STEP: f32 = 0.1;
const ADJUSTMENT_GRID: std::ops::RangeInclusive<i32> = -5..=10;
/// Keeps the scores of an uninformative model large enough to quantise.
const MIN_SCALE: f32 = 0.05;
/// The precision of the prior that shrinks each class's log temperature toward its task's.
const CLASS_TEMPERATURE_PRECISION: f32 = 8.0;

/// The slopes of Platt scaling that a model file stores accurately.
const LABEL_SLOPE_BOUNDS: std::ops::RangeInclusive<f32> = 0.125..=3.98;
/// The count of a sample of weight 1 in a confusion matrix, whose counts are integers.
const COUNT_PER_UNIT_WEIGHT: f32 = 1024.0;

/// Maps a raw logit to `(scale * raw + shift) * inverse_temperature`.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Calibration {
    /// One per task.
    pub(crate) scales: Vec<f32>,
    /// One per output.
    pub(crate) shifts: Vec<f32>,
    /// One per output: the factor on all of a task's logits when that output is predicted. Shifting a
    /// rare class up lowers its precision, and this corrects the confidence but keeps the argmax.
    #[serde(rename = "sharpness")]
    pub(crate) inverse_temperatures: Vec<f32>,
}

impl Calibration {
    /// Returns the calibration that changes no logit.
    pub(crate) fn identity(targets: &Targets) -> Self {
        let output_count = targets.output_count();
        Self {
            scales: vec![1.0; targets.output_ranges.len()],
            shifts: vec![0.0; output_count],
            inverse_temperatures: vec![1.0; output_count],
        }
    }

    /// Caps the inverse temperatures so that calibration never scales the raw logits up.
    pub(crate) fn limit_confidence(&mut self, targets: &Targets) {
        for (outputs, scale) in targets.output_ranges.iter().zip(&self.scales) {
            let inverse_temperatures = &mut self.inverse_temperatures[outputs.clone()];
            inverse_temperatures.iter_mut().for_each(|factor| *factor = factor.min(scale.recip()));
        }
    }

    /// Calibrates `logits` in place, as an exported model does.
    pub(crate) fn apply(&self, targets: &Targets, logits: &mut Logits) {
        for index in 0..logits.rows.len() {
            for (outputs, scale) in targets.output_ranges.iter().zip(&self.scales) {
                let task_logits = &mut logits.values[index][outputs.clone()];
                task_logits
                    .iter_mut()
                    .zip(&self.shifts[outputs.clone()])
                    .for_each(|(logit, shift)| *logit = *logit * scale + shift);
                let predicted_class = argmax(task_logits.iter().copied());
                let inverse_temperature =
                    self.inverse_temperatures[outputs.start + predicted_class];
                task_logits.iter_mut().for_each(|logit| *logit *= inverse_temperature);
            }
        }
    }

    /// Fits a calibration to `validation_logits`. For each output, `class_counts` is its number of
    /// training rows, and `logit_offsets` is a user-specified addition to its logit. Multi-label
    /// `targets` ignore both, since their thresholds serve that purpose.
    pub(crate) fn fit(
        validation_logits: &[Logits],
        targets: &Targets,
        class_counts: &[f32],
        logit_offsets: &[f32],
    ) -> Self {
        if targets.is_multi_label {
            return Self::fit_labels(validation_logits, targets);
        }
        let mut calibration = Self::identity(targets);
        for (task, outputs) in targets.output_ranges.iter().enumerate() {
            let raw_samples = Logits::collect_samples(validation_logits, targets, task);
            let scale = fit_temperature_scaling(&raw_samples, 1.0, 1.0).scale.max(MIN_SCALE);
            // Tuning the shifts for macro-F1 would undo the user's class weights.
            let mut shifts = match targets.class_weights {
                Some(_) => vec![0.0; outputs.len()],
                None => fit_logit_adjustment(&raw_samples, scale, &class_counts[outputs.clone()]),
            };
            for (shift, offset) in shifts.iter_mut().zip(&logit_offsets[outputs.clone()]) {
                *shift += offset;
            }
            let adjusted_logits: Vec<Vec<f32>> = raw_samples
                .iter()
                .map(|sample| adjust_logits(sample, scale, &shifts).collect())
                .collect();
            let samples: Vec<_> = raw_samples
                .iter()
                .zip(&adjusted_logits)
                .map(|(&sample, logits)| Sample { logits, ..sample })
                .collect();
            let task_scale = fit_temperature_scaling(&samples, 1.0, 1.0).scale;
            let mut samples_by_prediction = vec![Vec::new(); outputs.len()];
            for &sample in &samples {
                samples_by_prediction[argmax(sample.logits.iter().copied())].push(sample);
            }
            calibration.shifts[outputs.clone()].copy_from_slice(&shifts);
            for (output, samples) in outputs.clone().zip(samples_by_prediction) {
                calibration.inverse_temperatures[output] =
                    fit_temperature_scaling(&samples, task_scale, CLASS_TEMPERATURE_PRECISION)
                        .scale;
            }
            calibration.scales[task] = scale;
        }
        calibration
    }

    /// Fits a Platt scaling to each label of multi-label `targets`. The labels share one scale in a
    /// model file, so each slope is an inverse temperature.
    fn fit_labels(validation_logits: &[Logits], targets: &Targets) -> Self {
        let mut calibration = Self::identity(targets);
        for (label, outputs) in targets.output_ranges.iter().enumerate() {
            let mut samples = Logits::collect_samples(validation_logits, targets, label);
            if let Some(weights) = &targets.class_weights {
                samples
                    .iter_mut()
                    .for_each(|sample| sample.weight *= weights[outputs.start + sample.class]);
            }
            let PlattScaling { slope, intercept } = fit_platt_scaling(&samples);
            let slope = slope.clamp(*LABEL_SLOPE_BOUNDS.start(), *LABEL_SLOPE_BOUNDS.end());
            calibration.inverse_temperatures[outputs.clone()].fill(slope);
            calibration.shifts[outputs.start + 1] = intercept / slope;
        }
        calibration
    }
}

fn adjust_logits(sample: &Sample<'_>, scale: f32, shifts: &[f32]) -> impl Iterator<Item = f32> {
    sample.logits.iter().zip(shifts).map(move |(logit, shift)| logit * scale + shift)
}

/// Returns a shift for each class: a multiple of the log of its inverse frequency in `class_counts`.
/// Only that multiple is tuned for macro-F1 on `samples`, since per-class thresholds would overfit.
fn fit_logit_adjustment(samples: &[Sample<'_>], scale: f32, class_counts: &[f32]) -> Vec<f32> {
    let max_count = class_counts.iter().copied().fold(1.0, f32::max);
    let compute_shifts = |step: i32| -> Vec<f32> {
        class_counts
            .iter()
            .map(|count| step as f32 * ADJUSTMENT_STEP * libm::logf(max_count / count.max(1.0)))
            .collect()
    };
    let f1_by_step: Vec<(i32, f64)> = ADJUSTMENT_GRID
        .map(|step| {
            let shifts = compute_shifts(step);
            let mut confusion = ConfusionMatrix::from_pairs(class_counts.len(), []);
            for sample in samples {
                let predicted_class = argmax(adjust_logits(sample, scale, &shifts));
                confusion.0[sample.class][predicted_class] +=
                    (sample.weight * COUNT_PER_UNIT_WEIGHT) as usize;
            }
            (step, confusion.macro_f1())
        })
        .collect();
    // Average the steps with softmax weights, at a temperature of about the standard error of F1.
    let standard_error = 0.2 / (samples.len().max(1) as f64).sqrt();
    let max_f1 = f1_by_step.iter().map(|&(_, f1)| f1).fold(0.0, f64::max);
    let compute_weight = |f1: f64| libm::exp((f1 - max_f1) / standard_error);
    let total_weight: f64 = f1_by_step.iter().map(|&(_, f1)| compute_weight(f1)).sum();
    let weighted_sum: f64 =
        f1_by_step.iter().map(|&(step, f1)| f64::from(step) * compute_weight(f1)).sum();
    compute_shifts((weighted_sum / total_weight).round() as i32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::softmax;

    const ROW_COUNT: u32 = 2000;

    /// Returns two balanced classes with an accuracy of exactly 75%, and logits whose margin is
    /// `temperature` times the calibrated margin, `ln(3)`.
    fn create_miscalibrated_logits(temperature: f32) -> (Logits, Targets) {
        let mut logits = Logits::zeros((0..ROW_COUNT).collect(), 2);
        let mut classes = Vec::new();
        for row in 0..ROW_COUNT as usize {
            let predicted_class = row % 2;
            let is_correct = row % 8 < 6;
            logits.values[row][predicted_class] = temperature * 3.0f32.ln();
            let true_class = if is_correct { predicted_class } else { 1 - predicted_class };
            classes.push(Some(true_class as u8));
        }
        (logits, Targets::new([2], vec![classes]))
    }

    #[test]
    fn calibration_recovers_known_temperature() {
        for temperature in [0.5, 1.0, 2.0] {
            let (logits, targets) = create_miscalibrated_logits(temperature);
            let class_counts = targets.count_rows_by_class(&logits.rows);
            let mut splits = [logits];
            let calibration = Calibration::fit(&splits, &targets, &class_counts, &[0.0; 2]);
            // The stopping tolerance is 0.5%, and the prior's bias is below 0.2%.
            assert!((calibration.scales[0] * temperature - 1.0).abs() < 0.02, "{calibration:?}");
            assert_eq!(calibration.shifts, [0.0; 2]);

            calibration.apply(&targets, &mut splits[0]);
            let probabilities = &mut splits[0].values[0][..2];
            softmax(probabilities);
            assert!((probabilities[0] - 0.75).abs() < 0.01, "{probabilities:?}");
        }
    }
}
