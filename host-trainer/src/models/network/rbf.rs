//! A hidden layer of Gaussian radial basis functions. The centres are initialized by k-means, then
//! trained together with `gamma`.

use super::layer::LinearLayer;
use super::training::{HiddenLayer, TwoLayerNetwork};
use crate::linalg::{SparseEntry, SparseMatrix, squared_norm};
use crate::models::kernel::{KernelKind, KernelModel, PointSet, find_prototypes};
use crate::training_data::TrainingData;

pub(super) struct RbfLayer {
    /// Each unit's weights are its centre. The first bias is `ln(gamma / initial_gamma)`.
    centers: LinearLayer,
    initial_gamma: f32,
}

#[derive(Default)]
pub(super) struct RbfTape {
    gamma: f32,
    center_squared_norms: Vec<f32>,
    /// The batch's gradient with respect to `center_squared_norms`.
    squared_norm_gradient: Vec<f32>,
    /// Each unit's `(squared distance, activation)` for the current row.
    unit_outputs: Vec<(f32, f32)>,
}

impl RbfLayer {
    /// Returns an untrained RBF network for `data`, with at most `max_unit_count` hidden units.
    pub(super) fn initialize_network(
        max_unit_count: usize,
        gamma: Option<f32>,
        data: &TrainingData,
        rng: &mut fastrand::Rng,
    ) -> TwoLayerNetwork<Self> {
        let centroids = find_prototypes(data, max_unit_count);
        let unit_count = centroids.len();
        let mut parameters = Vec::new();
        let centers =
            LinearLayer::new(&mut parameters, [centroids.column_count(), unit_count], 0.0, rng);
        for (unit, centroid) in centroids.rows().enumerate() {
            for &(column, value) in centroid {
                parameters[centers.row_range(column as usize)][unit] = value;
            }
        }
        let initial_gamma = gamma.unwrap_or_else(|| data.x.compute_default_gamma());
        let layer = Self { centers, initial_gamma };
        TwoLayerNetwork::new(parameters, layer, [unit_count, data.class_count], rng)
    }

    fn compute_gamma(&self, parameters: &[f32]) -> f32 {
        self.initial_gamma * libm::expf(parameters[self.centers.bias_range().start])
    }
}

impl TwoLayerNetwork<RbfLayer> {
    /// Converts a network that was trained on inputs multiplied by `input_scale` to the equivalent
    /// kernel model on unscaled inputs.
    pub(super) fn to_kernel_model(&self, input_scale: f32) -> KernelModel {
        let centers = self.hidden.centers;
        let parameters = &self.parameters;
        let extract_center = |unit: usize| {
            let coordinates =
                parameters[centers.weight_range()].iter().skip(unit).step_by(centers.output_count);
            (0..).zip(coordinates.map(|value| value / input_scale))
        };
        let points =
            SparseMatrix::new(centers.input_count, (0..centers.output_count).map(extract_center));
        let gamma = self.hidden.compute_gamma(parameters) * input_scale * input_scale;
        let output = self.output.to_affine_map(parameters);
        KernelModel {
            points: PointSet::new(points),
            kernel: KernelKind::RbfNetwork(gamma),
            coefficients: output.weight_rows().flatten().copied().collect(),
            biases: output.biases,
        }
    }
}

impl HiddenLayer for RbfLayer {
    type Tape = RbfTape;
    /// Dropout would bias the distances between rows and centres.
    const SUPPORTS_DROPOUT: bool = false;

    fn begin_batch(&self, parameters: &[f32], tape: &mut RbfTape) {
        let unit_count = self.centers.output_count;
        tape.gamma = self.compute_gamma(parameters);
        tape.center_squared_norms = vec![0.0; unit_count];
        tape.squared_norm_gradient = vec![0.0; unit_count];
        for coordinates in parameters[self.centers.weight_range()].chunks_exact(unit_count) {
            for (sum, coordinate) in tape.center_squared_norms.iter_mut().zip(coordinates) {
                *sum += coordinate * coordinate;
            }
        }
    }

    fn forward(
        &self,
        parameters: &[f32],
        row: &[SparseEntry],
        tape: &mut RbfTape,
        activations: &mut [f32],
    ) {
        let row_squared_norm = squared_norm(row);
        // `activations` first holds the dot product of `row` with each centre.
        activations.fill(0.0);
        self.centers.add_sparse_outputs(parameters, row, activations);
        tape.unit_outputs.clear();
        for (activation, center_squared_norm) in
            activations.iter_mut().zip(&tape.center_squared_norms)
        {
            let squared_distance = row_squared_norm + center_squared_norm - 2.0 * *activation;
            *activation = libm::expf((-tape.gamma * squared_distance).max(-30.0));
            tape.unit_outputs.push((squared_distance, *activation));
        }
    }

    fn backward(
        &self,
        _: &[f32],
        row: &[SparseEntry],
        tape: &mut RbfTape,
        activation_gradient: &mut [f32],
        gradient: &mut [f32],
    ) {
        for ((derivative, norm_derivative), (squared_distance, activation)) in activation_gradient
            .iter_mut()
            .zip(&mut tape.squared_norm_gradient)
            .zip(&tape.unit_outputs)
        {
            let distance_derivative = -tape.gamma * activation * *derivative;
            gradient[self.centers.bias_range().start] += distance_derivative * squared_distance;
            *norm_derivative += distance_derivative;
            *derivative = -2.0 * distance_derivative;
        }
        self.centers.add_sparse_gradient(row, activation_gradient, gradient);
    }

    fn end_batch(&self, parameters: &[f32], tape: &RbfTape, gradient: &mut [f32]) {
        let unit_count = self.centers.output_count;
        let gradient_rows = gradient[self.centers.weight_range()].chunks_exact_mut(unit_count);
        let center_rows = parameters[self.centers.weight_range()].chunks_exact(unit_count);
        for (derivatives, coordinates) in gradient_rows.zip(center_rows) {
            for ((derivative, coordinate), norm_derivative) in
                derivatives.iter_mut().zip(coordinates).zip(&tape.squared_norm_gradient)
            {
                *derivative += 2.0 * coordinate * norm_derivative;
            }
        }
    }
}
