//! The estimator of all networks.

use std::sync::Arc;

use fastrand::Rng;
use lexmote_core::heads::network::Cell;

use super::feed_forward::TanhLayer;
use super::params::{Architecture, NetworkParams};
use super::rbf::RbfLayer;
use super::recurrent::RecurrentLayer;
use super::scaling::scale_features;
use super::size::NetworkSize;
use crate::error::{RecipeError, Result};
use crate::feature_extraction::SequenceVocabulary;
use crate::models::estimator::{Estimator, FixedSize, SequenceEstimator, SizeLimit};
use crate::models::fitted_model::FittedModel;
use crate::models::student_params::StudentParams;
use crate::params::Params;
use crate::training_data::TrainingData;

#[derive(Clone, Copy, Debug)]
pub(super) struct NetworkClassifier {
    architecture: Architecture,
    params: NetworkParams,
}

impl NetworkClassifier {
    /// Reads the hyperparameters of a network with `architecture` from a recipe's `table`.
    pub(super) fn from_table(
        architecture: Architecture,
        table: &toml::Table,
    ) -> Result<Self, RecipeError> {
        Ok(Self { architecture, params: NetworkParams::from_table(table)? })
    }

    fn unit_count(&self) -> usize {
        self.params.get_unit_count(self.architecture)
    }

    fn learning_rate(&self) -> f32 {
        self.params.get_learning_rate(self.architecture)
    }

    /// Returns whether each term stores a weight per unit: a first layer that is folded into the
    /// tables, or a learnt embedding.
    fn has_unit_weights_per_term(&self, limit: SizeLimit) -> bool {
        match self.architecture {
            Architecture::FeedForward => true,
            Architecture::Rbf => false,
            Architecture::Recurrent(_) => !limit.has_reduction,
        }
    }

    fn fit_feed_forward(&self, data: &TrainingData, rng: &mut Rng) -> Box<dyn FittedModel> {
        let (data, input_scale) = scale_features(data);
        let mut network = TanhLayer::initialize_network(self.unit_count(), &data, rng);
        network.train(&data, &self.params, self.learning_rate(), rng);
        let input_weights = &mut network.parameters[network.hidden.0.weight_range()];
        input_weights.iter_mut().for_each(|weight| *weight *= input_scale);
        Box::new(network)
    }

    /// Returns the equivalent kernel model.
    fn fit_rbf(&self, data: &TrainingData, rng: &mut Rng) -> Box<dyn FittedModel> {
        let (data, input_scale) = scale_features(data);
        let gamma = self.params.gamma.map(|gamma| gamma / (input_scale * input_scale));
        let mut network = RbfLayer::initialize_network(self.unit_count(), gamma, &data, rng);
        network.train(&data, &self.params, self.learning_rate(), rng);
        Box::new(network.to_kernel_model(input_scale))
    }

    fn fit_recurrent(
        &self,
        cell: Cell,
        sequences: &TrainingData,
        vocabulary: SequenceVocabulary,
        rng: &mut Rng,
    ) -> Box<dyn FittedModel> {
        let mut network =
            RecurrentLayer::initialize_network(cell, self.unit_count(), vocabulary, sequences, rng);
        network.train(sequences, &self.params, self.learning_rate(), rng);
        Box::new(network)
    }

    /// Fits the network to `data`. Only a recurrent network calls `get_vocabulary`.
    fn fit_network(
        &self,
        data: &TrainingData,
        get_vocabulary: impl FnOnce() -> SequenceVocabulary,
        seed: u64,
    ) -> Box<dyn FittedModel> {
        let rng = &mut Rng::with_seed(seed);
        match self.architecture {
            Architecture::FeedForward => self.fit_feed_forward(data, rng),
            Architecture::Rbf => self.fit_rbf(data, rng),
            Architecture::Recurrent(cell) => self.fit_recurrent(cell, data, get_vocabulary(), rng),
        }
    }
}

impl Estimator for NetworkClassifier {
    fn fit(
        &self,
        data: &TrainingData,
        _: Option<usize>,
        seed: u64,
    ) -> Result<Box<dyn FittedModel>> {
        Ok(self.fit_network(data, || SequenceVocabulary::from_columns(&data.x), seed))
    }

    fn as_sequential(&self) -> Option<&dyn SequenceEstimator> {
        matches!(self.architecture, Architecture::Recurrent(_)).then_some(self)
    }

    fn get_student_params(&self) -> Option<StudentParams> {
        matches!(self.architecture, Architecture::Recurrent(Cell::Gru)).then_some(StudentParams {
            unit_count: self.params.unit_count,
            learning_rate: self.params.learning_rate,
            epoch_count: self.params.max_epoch_count,
            dropout: self.params.dropout,
        })
    }

    fn count_projections(&self, limit: SizeLimit) -> Option<usize> {
        let compute_size =
            || NetworkSize::fit_to_limit(self.architecture, self.unit_count(), None, limit);
        self.has_unit_weights_per_term(limit).then(|| compute_size().unit_count)
    }

    fn fix_size(&self, input_count: usize, limit: SizeLimit) -> Option<FixedSize> {
        let input_count = (!self.has_unit_weights_per_term(limit)).then_some(input_count);
        let NetworkSize { unit_count, byte_count } =
            NetworkSize::fit_to_limit(self.architecture, self.unit_count(), input_count, limit);
        let mut resized = *self;
        resized.params.unit_count = Some(unit_count);
        Some(FixedSize {
            estimator: Arc::new(resized),
            byte_count,
            reduced_unit_count: (unit_count < self.unit_count()).then_some(unit_count),
        })
    }

    fn reports_quantization_error(&self) -> bool {
        true
    }
}

impl SequenceEstimator for NetworkClassifier {
    fn fit_sequences(
        &self,
        sequences: &TrainingData,
        vocabulary: SequenceVocabulary,
        seed: u64,
    ) -> Box<dyn FittedModel> {
        self.fit_network(sequences, || vocabulary, seed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::SparseMatrix;
    use crate::models::network::training::{HiddenLayer, TwoLayerNetwork};

    /// Asserts that the analytic gradient of `network` on `data` matches central differences.
    fn check_gradient(
        name: &str,
        mut network: TwoLayerNetwork<impl HiddenLayer>,
        data: &TrainingData,
    ) {
        const EPSILON: f32 = 0.01;
        let batch: Vec<_> =
            data.x.rows().zip(&data.y).map(|(row, &class)| (row, class, 0.5)).collect();
        // Perturb the initial parameters, so that most derivatives far exceed the tolerance.
        let mut rng = fastrand::Rng::with_seed(2);
        network.parameters.iter_mut().for_each(|parameter| *parameter += rng.f32() * 1.6 - 0.8);
        let mut gradient = vec![0.0; network.parameters.len()];
        network.compute_loss(batch.iter().copied(), &mut Default::default(), Some(&mut gradient));
        let nonzero_count = gradient.iter().filter(|derivative| derivative.abs() > 0.001).count();
        assert!(
            nonzero_count > gradient.len() / 2,
            "{name}: only {nonzero_count} of {} derivatives are non-zero",
            gradient.len()
        );
        for (index, analytic) in gradient.into_iter().enumerate() {
            let original = network.parameters[index];
            let [loss_above, loss_below, _] = [EPSILON, -EPSILON, 0.0].map(|offset| {
                network.parameters[index] = original + offset;
                network.compute_loss(batch.iter().copied(), &mut Default::default(), None)
            });
            let numeric = (loss_above - loss_below) / (2.0 * EPSILON);
            assert!(
                (numeric - analytic).abs() < 2e-4 + 0.01 * analytic.abs(),
                "{name}, parameter {index}: analytic {analytic}, numeric {numeric}"
            );
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let rows =
            [vec![(0, 0.5), (3, -1.0), (1, 0.7), (2, 0.2)], vec![(2, 1.0), (0, 0.3)], vec![]];
        let data = &TrainingData::new(SparseMatrix::new(4, rows), vec![0, 2, 1], 3);
        check_gradient("feed-forward", TanhLayer::initialize_network(5, data, rng), data);
        check_gradient("rbf", RbfLayer::initialize_network(3, None, data, rng), data);
        for cell in [Cell::Plain, Cell::Gru, Cell::Lstm] {
            for pretrained in [None, Some((3, (0..12).map(|_| rng.f32() - 0.5).collect()))] {
                let vocabulary = SequenceVocabulary {
                    fixed_embeddings: pretrained,
                    ..SequenceVocabulary::from_columns(&data.x)
                };
                let network = RecurrentLayer::initialize_network(cell, 5, vocabulary, data, rng);
                check_gradient(&format!("{cell:?}"), network, data);
            }
        }
    }
}
