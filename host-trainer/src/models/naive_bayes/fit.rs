//! Fits naive Bayes to a batch of rows.

use super::counts::NaiveBayes;
use super::params::NaiveBayesParams;
use crate::linalg::AffineMap;
use crate::models::estimator::LinearEstimator;
use crate::training_data::TrainingData;

impl LinearEstimator for NaiveBayesParams {
    /// A feature with negative values is shifted so that its minimum is 0.
    fn fit_linear(&self, data: &TrainingData, _: u64) -> AffineMap {
        let shifts: Vec<_> = (0..)
            .zip(data.x.compute_negative_minima())
            .filter(|&(_, minimum)| minimum < 0.0)
            .map(|(column, minimum)| (column, -minimum))
            .collect();
        let mut counts = NaiveBayes::default();
        counts.resize(data.class_count, data.x.column_count());
        for (class, row_count) in data.sum_weights_per_class().into_iter().enumerate() {
            counts.add_features(
                class,
                shifts.iter().map(|&(column, shift)| (column, shift * row_count)),
            );
        }
        for (index, (row, &class)) in data.x.rows().zip(&data.y).enumerate() {
            counts.partial_fit(row, class.into(), data.get_sample_weight(index));
        }
        let mut model = counts.to_affine_map(*self, 0..data.class_count);
        let mut biases = model.biases.clone();
        model.transform_row(&shifts, &mut biases);
        model.biases = biases;
        model
    }
}
