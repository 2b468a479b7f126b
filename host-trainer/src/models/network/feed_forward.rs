//! A dense hidden layer with `tanh` activations, which stay bounded for a text of any length.

use lexmote_core::heads::network::Number;

use super::dual::{Dual, LANES, load_lanes, store_lanes};
use super::layer::LinearLayer;
use super::scaling::TARGET_SQUARED_NORM;
use super::training::{HiddenLayer, TwoLayerNetwork};
use crate::linalg::{SparseEntry, add_scaled};
use crate::training_data::TrainingData;

pub(crate) struct TanhLayer(pub(crate) LinearLayer);

impl TanhLayer {
    /// Returns an untrained feed-forward network for `data`, with `unit_count` hidden units.
    pub(super) fn initialize_network(
        unit_count: usize,
        data: &TrainingData,
        rng: &mut fastrand::Rng,
    ) -> TwoLayerNetwork<Self> {
        // Smaller weights start in the linear range of `tanh`, where early stopping may leave them.
        let std_dev = 0.5 / TARGET_SQUARED_NORM.sqrt();
        let mut parameters = Vec::new();
        let layer =
            LinearLayer::new(&mut parameters, [data.x.column_count(), unit_count], std_dev, rng);
        TwoLayerNetwork::new(parameters, Self(layer), [unit_count, data.class_count], rng)
    }
}

impl HiddenLayer for TanhLayer {
    /// The derivative of each unit's activation with respect to its pre-activation.
    type Tape = Vec<f32>;

    fn forward(
        &self,
        parameters: &[f32],
        row: &[SparseEntry],
        tape: &mut Vec<f32>,
        activations: &mut [f32],
    ) {
        activations.copy_from_slice(&parameters[self.0.bias_range()]);
        self.0.add_sparse_outputs(parameters, row, activations);
        tape.resize(activations.len(), 0.0);
        for offset in (0..activations.len()).step_by(LANES) {
            let Dual { value, derivatives: [derivative] } =
                Dual::from_variable(0, load_lanes(activations, offset)).tanh();
            store_lanes(activations, offset, value);
            store_lanes(tape, offset, derivative);
        }
    }

    fn backward(
        &self,
        _: &[f32],
        row: &[SparseEntry],
        tape: &mut Vec<f32>,
        activation_gradient: &mut [f32],
        gradient: &mut [f32],
    ) {
        for (derivative, tanh_derivative) in activation_gradient.iter_mut().zip(tape) {
            *derivative *= *tanh_derivative;
        }
        add_scaled(&mut gradient[self.0.bias_range()], activation_gradient, 1.0);
        self.0.add_sparse_gradient(row, activation_gradient, gradient);
    }
}
