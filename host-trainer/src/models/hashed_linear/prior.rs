//! The prior variance of each weight.
//!
//! The variance grows with the feature's inverse document frequency (IDF) and with the magnitude of
//! its naive Bayes log-count ratio for the class. That combines TF-IDF and NBSVM feature scaling at
//! no inference cost, because the scale is absorbed into the weight.

use lexmote_core::features::FeatureKind;

use super::DesignMatrix;
use crate::linalg::Matrix;
use crate::targets::Targets;

/// The additive smoothing of the log-count ratio: a pseudo-count that is distributed over the
/// classes in proportion to their total feature counts.
const SMOOTHING: f32 = 2.0;
/// The squared norm of a text of about 1,000 words. Longer texts all contain the common words, so
/// the prior uses term frequency; they also contain many rare words by chance, so it smooths more.
const LONG_TEXT_SQUARED_NORM: f64 = 3000.0;
/// With more classes than this, few bigrams fit in a model, so they are regularised more strongly.
const LARGE_CLASS_COUNT: usize = 8;
/// The relative variance of a feature whose log-count ratio is zero.
const MIN_RELATIVE_VARIANCE: f32 = 0.2;

fn get_base_variance(kind: FeatureKind, class_count: usize) -> f32 {
    match kind {
        FeatureKind::Token => 1.0,
        FeatureKind::Negated => 1.2,
        FeatureKind::Bigram if class_count > LARGE_CLASS_COUNT => 0.2,
        FeatureKind::Bigram => 0.6,
        FeatureKind::CharNgram => 0.35,
    }
}

/// Returns each feature's document frequency in each class of `rows`, or its term frequency if
/// `counts_duplicates`. The result has `feature_count` rows and a column per output.
pub(super) fn count_features_by_class(
    design: &DesignMatrix<'_>,
    targets: &Targets,
    rows: &[u32],
    feature_count: usize,
    counts_duplicates: bool,
) -> Matrix {
    let mut counts = Matrix::zeros(feature_count, targets.output_count());
    let mut buffer = Vec::new();
    let mut last_row_by_index = vec![u32::MAX; feature_count];
    for &row in rows {
        let active_indices = design.get_active_indices(row as usize, &mut buffer);
        let outputs: Vec<usize> =
            targets.get_true_outputs(row as usize).map(|(_, output)| output).collect();
        let row_weight = targets.get_row_weight(row as usize);
        for &index in active_indices {
            let is_first = std::mem::replace(&mut last_row_by_index[index as usize], row) != row;
            let increment = f32::from(is_first | counts_duplicates) * row_weight;
            outputs.iter().for_each(|&output| counts[index as usize][output] += increment);
        }
    }
    counts
}

/// Returns each coefficient's unnormalised prior variance, estimated from `rows`. `features` is the
/// corpus feature of each coefficient row.
pub(super) fn compute_variances(
    design: &DesignMatrix<'_>,
    targets: &Targets,
    rows: &[u32],
    features: &[u32],
) -> Matrix {
    let get_squared_norm =
        |&row: &u32| f64::from(design.corpus.values[row as usize]).powi(2).recip();
    let mean_squared_norm = rows.iter().map(get_squared_norm).sum::<f64>() / rows.len() as f64;
    let relative_length = (mean_squared_norm / LONG_TEXT_SQUARED_NORM).max(1.0) as f32;
    let has_long_texts = relative_length > 1.0;
    let count_features = |counts_duplicates| {
        count_features_by_class(design, targets, rows, features.len(), counts_duplicates)
    };
    let mut counts = count_features(has_long_texts);
    let document_counts = has_long_texts.then(|| count_features(false));
    let mut class_totals = vec![0.0f64; targets.output_count()];
    for index in 0..features.len() {
        class_totals
            .iter_mut()
            .zip(&counts[index])
            .for_each(|(total, &count)| *total += f64::from(count));
    }
    let mut class_fractions = vec![0.0; targets.output_count()];
    for outputs in &targets.output_ranges {
        let task_total: f64 = class_totals[outputs.clone()].iter().map(|total| total + 1.0).sum();
        for output in outputs.clone() {
            class_fractions[output] = ((class_totals[output] + 1.0) / task_total) as f32;
        }
    }
    for (index, &feature) in features.iter().enumerate() {
        let kind = design.corpus.kinds[feature as usize];
        for outputs in &targets.output_ranges {
            let document_frequency: f32 =
                document_counts.as_ref().unwrap_or(&counts)[index][outputs.clone()].iter().sum();
            let idf = libm::logf((rows.len() as f32 + 1.0) / (document_frequency + 1.0)).max(0.5);
            convert_counts_to_variances(
                &mut counts[index][outputs.clone()],
                &class_fractions[outputs.clone()],
                get_base_variance(kind, outputs.len()) * libm::powf(idf, 1.3),
                SMOOTHING * relative_length * relative_length,
            );
        }
    }
    counts
}

/// Replaces one feature's `counts` in one task's classes with its variances, multiplied by `scale`.
/// `class_fractions` is each class's fraction of all feature counts.
fn convert_counts_to_variances(
    counts: &mut [f32],
    class_fractions: &[f32],
    scale: f32,
    smoothing: f32,
) {
    let total: f32 = counts.iter().sum();
    let compute_variance = |in_class: f32, out_of_class: f32| {
        let log_count_ratio = libm::logf((in_class + smoothing) / (out_of_class + smoothing)).abs();
        scale * (MIN_RELATIVE_VARIANCE + log_count_ratio * log_count_ratio.sqrt())
    };
    // With many classes most counts are zero, and their variances are nearly equal.
    let zero_count_variance = compute_variance(0.0, total / (1.0 - (counts.len() as f32).recip()));
    for (count, fraction) in counts.iter_mut().zip(class_fractions) {
        *count = if *count == 0.0 && *fraction < 0.1 {
            zero_count_variance
        } else {
            compute_variance(*count / fraction, (total - *count) / (1.0 - fraction).max(1e-6))
        };
    }
}
