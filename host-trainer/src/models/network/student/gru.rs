//! The student's GRU, pooling and output layer, with back-propagation through time for a group of
//! texts.

use std::ops::Range;

use fastrand::Rng;
use lexmote_core::heads::Recurrent;
use lexmote_core::heads::network::{Cell, Number};

use super::lanes::{LANE_COUNT, Lanes, add_matrix_product};
use crate::models::network::layer::LinearLayer;

pub(super) const EMBEDDING_DIM: usize = Recurrent::EMBEDDING_DIM;
/// The quantization step of a gate weight and of an embedding's component.
pub(super) const WEIGHT_STEP: f32 = 1.0 / (1 << Recurrent::WEIGHT_BITS) as f32;
/// The quantization step of a gate's bias.
pub(super) const BIAS_STEP: f32 = 1.0 / (1 << Recurrent::BIAS_BITS) as f32;
/// The largest magnitude of a gate weight, of each layer's part of a gate's bias, and of an
/// embedding's component.
pub(super) const MAX_WEIGHT: f32 = i8::MAX as f32 * WEIGHT_STEP;

/// The locations of the layers in the parameter vector.
#[derive(Clone, Copy)]
pub(super) struct Gru {
    pub(super) unit_count: usize,
    /// The input-to-gate layer, then the hidden-to-gate layer.
    pub(super) gate_layers: [LinearLayer; 2],
    /// Its outputs are padded to a multiple of [`LANE_COUNT`].
    pub(super) output_layer: LinearLayer,
}

/// The parameters for one batch, and the transposed weights of each layer.
pub(super) struct Weights<'a> {
    parameters: &'a [f32],
    transposed: [Vec<f32>; 3],
}

/// The inputs, intermediate values and gradients of a group of texts. A text is aligned to the last
/// step, and its state is zero before its first.
#[derive(Default)]
pub(super) struct Tape {
    /// Each step's embedding, which the backward pass replaces with its gradient.
    pub(super) embeddings: Vec<Lanes>,
    /// For each step, 1 in the lanes whose text has started, and 0 in the others.
    pub(super) masks: Vec<Lanes>,
    /// The factor on each text's sums.
    pub(super) norm_factors: Lanes,
    /// The logits after the forward pass, which the caller replaces with their gradient.
    pub(super) outputs: Vec<Lanes>,
    /// The hidden values before each step, and after the last.
    hidden_values: Vec<Lanes>,
    /// Each step's pre-activations, which the backward pass replaces with their gradients.
    gates: Vec<Lanes>,
    features: Vec<Lanes>,
    feature_gradient: Vec<Lanes>,
    embedding_gradients: Vec<Lanes>,
}

/// The pooled features or their gradients, as [`Recurrent::count_features`] lists them.
struct Features<'a> {
    last_values: &'a mut [Lanes],
    maxima: &'a mut [Lanes],
    hidden_sums: &'a mut [Lanes],
    gated_sums: &'a mut [Lanes],
    embedding_sums: &'a mut [Lanes],
}

impl<'a> Features<'a> {
    #[inline(always)]
    fn new(features: &'a mut [Lanes], unit_count: usize) -> Self {
        let (last_values, rest) = features.split_at_mut(unit_count);
        let (maxima, rest) = rest.split_at_mut(unit_count);
        let (hidden_sums, rest) = rest.split_at_mut(unit_count);
        let (gated_sums, embedding_sums) = rest.split_at_mut(unit_count);
        Self { last_values, maxima, hidden_sums, gated_sums, embedding_sums }
    }

    #[inline(always)]
    fn scale_sums(&mut self, factors: Lanes) {
        for sums in [&mut *self.hidden_sums, self.gated_sums, self.embedding_sums] {
            for sum in sums {
                *sum = *sum * factors;
            }
        }
    }
}

/// Replaces the contents of `buffer` with `len` zeros.
#[inline(always)]
pub(super) fn reset_buffer(buffer: &mut Vec<Lanes>, len: usize) {
    buffer.clear();
    buffer.resize(len, Lanes::ZERO);
}

/// Splits one step's `gates` into those of [`Cell::Gru`].
#[inline(always)]
fn split_gates(gates: &mut [Lanes], unit_count: usize) -> [&mut [Lanes]; Cell::MAX_GATES] {
    let (input_terms, rest) = gates.split_at_mut(unit_count);
    let (resets, rest) = rest.split_at_mut(unit_count);
    let (updates, hidden_terms) = rest.split_at_mut(unit_count);
    [input_terms, resets, updates, &mut hidden_terms[..unit_count]]
}

impl Gru {
    /// Returns an untrained network and its parameters.
    pub(super) fn initialize(
        unit_count: usize,
        output_count: usize,
        rng: &mut Rng,
    ) -> (Self, Vec<f32>) {
        let mut parameters = Vec::new();
        let mut add_layer = |input_count: usize, output_count: usize, gain: f32| {
            let std_dev = gain / (input_count as f32).sqrt();
            LinearLayer::new(&mut parameters, [input_count, output_count], std_dev, rng)
        };
        let [input_gates, hidden_gates] = Recurrent::GATE_RANGES;
        let network = Self {
            unit_count,
            gate_layers: [
                add_layer(EMBEDDING_DIM, input_gates.len() * unit_count, 1.0),
                add_layer(unit_count, hidden_gates.len() * unit_count, 0.5),
            ],
            output_layer: add_layer(
                Recurrent::count_features(unit_count),
                output_count.next_multiple_of(LANE_COUNT),
                0.5,
            ),
        };
        // The update gates start with memories of different lengths.
        let update_biases = &mut parameters[network.gate_layers[0].bias_range()][2 * unit_count..];
        update_biases.iter_mut().for_each(|bias| *bias = 2.5 * rng.f32() - 0.5);
        (network, parameters)
    }

    /// Returns the range of one step's gates that each of the two gate layers writes.
    #[inline(always)]
    fn get_gate_ranges(&self) -> [Range<usize>; 2] {
        Recurrent::GATE_RANGES
            .map(|gates| gates.start * self.unit_count..gates.end * self.unit_count)
    }

    /// Replaces each gate weight and bias in `parameters` with `operation` of it and its quantization
    /// step.
    pub(super) fn map_gate_parameters(
        &self,
        parameters: &mut [f32],
        operation: impl Fn(f32, f32) -> f32,
    ) {
        for layer in self.gate_layers {
            for (range, step) in
                [(layer.weight_range(), WEIGHT_STEP), (layer.bias_range(), BIAS_STEP)]
            {
                parameters[range].iter_mut().for_each(|value| *value = operation(*value, step));
            }
        }
    }

    /// Prepares `parameters` for the passes of one batch.
    pub(super) fn prepare_weights<'a>(&self, parameters: &'a [f32]) -> Weights<'a> {
        let [input_layer, hidden_layer] = self.gate_layers;
        let layers = [input_layer, hidden_layer, self.output_layer];
        Weights { parameters, transposed: layers.map(|layer| layer.transpose_weights(parameters)) }
    }

    /// Computes the outputs of `tape` from its embeddings, masks and norm factors.
    #[inline(always)]
    pub(super) fn forward(&self, weights: &Weights<'_>, tape: &mut Tape) {
        let unit_count = self.unit_count;
        let parameters = weights.parameters;
        let [input_layer, hidden_layer] = self.gate_layers;
        let step_count = tape.masks.len();
        let gate_count = Cell::MAX_GATES * unit_count;
        let [input_gates, hidden_gates] = self.get_gate_ranges();
        reset_buffer(&mut tape.hidden_values, (step_count + 1) * unit_count);
        reset_buffer(&mut tape.gates, step_count * gate_count);
        reset_buffer(&mut tape.features, self.output_layer.input_count);
        reset_buffer(&mut tape.outputs, self.output_layer.output_count);
        let mut features = Features::new(&mut tape.features, unit_count);
        for (step, &mask) in tape.masks.iter().enumerate() {
            let embedding = &tape.embeddings.as_chunks::<EMBEDDING_DIM>().0[step];
            let gates = &mut tape.gates[step * gate_count..][..gate_count];
            let (previous, next) = tape.hidden_values[step * unit_count..].split_at_mut(unit_count);
            input_layer.add_lane_outputs(parameters, embedding, &mut gates[input_gates.clone()]);
            hidden_layer.add_lane_outputs(parameters, previous, &mut gates[hidden_gates.clone()]);
            let [input_terms, resets, updates, hidden_terms] = split_gates(gates, unit_count);
            for unit in 0..unit_count {
                let unit_gates =
                    [input_terms[unit], resets[unit], updates[unit], hidden_terms[unit]];
                let hidden = Cell::Gru.step(unit_gates, previous[unit])[0] * mask;
                next[unit] = hidden;
                features.maxima[unit] = features.maxima[unit].max(hidden);
                features.hidden_sums[unit] += hidden;
                features.gated_sums[unit] += previous[unit] * embedding[unit % EMBEDDING_DIM];
            }
            for (sum, &component) in features.embedding_sums.iter_mut().zip(embedding) {
                *sum += component;
            }
        }
        features.last_values.copy_from_slice(&tape.hidden_values[step_count * unit_count..]);
        features.scale_sums(tape.norm_factors);
        self.output_layer.add_lane_outputs(parameters, &tape.features, &mut tape.outputs);
    }

    /// Back-propagates the output gradient in `tape`, and adds the parameters' gradient to `gradient`.
    #[inline(always)]
    pub(super) fn backward(&self, weights: &Weights<'_>, tape: &mut Tape, gradient: &mut [f32]) {
        let unit_count = self.unit_count;
        let [input_layer, hidden_layer] = self.gate_layers;
        let [input_weights, hidden_weights, output_weights] = &weights.transposed;
        let gate_count = Cell::MAX_GATES * unit_count;
        let [input_gates, hidden_gates] = self.get_gate_ranges();
        reset_buffer(&mut tape.feature_gradient, tape.features.len());
        reset_buffer(&mut tape.embedding_gradients, tape.embeddings.len());
        add_matrix_product(output_weights, &tape.outputs, &mut tape.feature_gradient);
        let maxima = Features::new(&mut tape.features, unit_count).maxima;
        let mut pooled = Features::new(&mut tape.feature_gradient, unit_count);
        pooled.scale_sums(tape.norm_factors);
        let hidden_gradient = pooled.last_values;
        for (step, &mask) in tape.masks.iter().enumerate().rev() {
            let embedding = &tape.embeddings.as_chunks::<EMBEDDING_DIM>().0[step];
            let embedding_gradient =
                &mut tape.embedding_gradients.as_chunks_mut::<EMBEDDING_DIM>().0[step];
            embedding_gradient.copy_from_slice(pooled.embedding_sums);
            let gates = &mut tape.gates[step * gate_count..][..gate_count];
            let (previous, next) = tape.hidden_values[step * unit_count..].split_at(unit_count);
            let [input_terms, resets, updates, hidden_terms] = split_gates(gates, unit_count);
            for unit in 0..unit_count {
                // The last step that reaches the maximum takes its gradient.
                let is_maximum = next[unit]
                    .combine(maxima[unit], |value, max| if value == max { 1.0 } else { 0.0 });
                let maximum_gradient = pooled.maxima[unit] * is_maximum;
                pooled.maxima[unit] = pooled.maxima[unit] - maximum_gradient;
                let derivative =
                    (hidden_gradient[unit] + pooled.hidden_sums[unit] + maximum_gradient) * mask;

                let reset = resets[unit].sigmoid();
                let update = updates[unit].sigmoid();
                let candidate_input = input_terms[unit] + reset * hidden_terms[unit];
                let retained = derivative * update;
                let candidate_derivative =
                    (derivative - retained) * candidate_input.differentiate_tanh();
                input_terms[unit] = candidate_derivative;
                resets[unit] = candidate_derivative
                    * hidden_terms[unit]
                    * resets[unit].differentiate_sigmoid();
                updates[unit] = derivative
                    * (previous[unit] - candidate_input.tanh())
                    * updates[unit].differentiate_sigmoid();
                hidden_terms[unit] = candidate_derivative * reset;

                let component = unit % EMBEDDING_DIM;
                hidden_gradient[unit] = retained + pooled.gated_sums[unit] * embedding[component];
                embedding_gradient[component] += pooled.gated_sums[unit] * previous[unit];
            }
            add_matrix_product(input_weights, &gates[input_gates.clone()], embedding_gradient);
            add_matrix_product(hidden_weights, &gates[hidden_gates.clone()], hidden_gradient);
        }
        let layers = [
            (input_layer, &tape.embeddings, &tape.gates[..], gate_count),
            (
                hidden_layer,
                &tape.hidden_values,
                tape.gates.get(hidden_gates.start..).unwrap_or_default(),
                gate_count,
            ),
            (self.output_layer, &tape.features, &tape.outputs[..], tape.outputs.len()),
        ];
        for (layer, inputs, output_gradients, stride) in layers {
            layer.add_lane_gradient(inputs, output_gradients, stride, gradient);
        }
        std::mem::swap(&mut tape.embeddings, &mut tape.embedding_gradients);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradients_match_finite_differences() {
        const EPSILON: f32 = 0.002;
        const STEP_COUNT: usize = 4;
        let rng = &mut Rng::with_seed(1);
        let (network, parameters) = Gru::initialize(16, 3, rng);
        let mut generate_lanes = |len: usize| -> Vec<Lanes> {
            (0..len).map(|_| Lanes([(); _].map(|()| 2.0 * rng.f32() - 1.0))).collect()
        };
        // The text in lane `i` starts at step `i % 5`, so some texts are empty.
        let masks: Vec<Lanes> = (0..STEP_COUNT)
            .map(|step| Lanes(std::array::from_fn(|lane| f32::from(lane % 5 <= step))))
            .collect();
        let embeddings = generate_lanes(STEP_COUNT * EMBEDDING_DIM);
        let output_gradient = generate_lanes(LANE_COUNT);
        let run_forward = |parameters: &[f32], embeddings: &[Lanes]| {
            let mut tape = Tape {
                embeddings: embeddings.into(),
                masks: masks.clone(),
                norm_factors: Lanes::splat(0.6),
                ..Tape::default()
            };
            network.forward(&network.prepare_weights(parameters), &mut tape);
            let products = tape.outputs.iter().zip(&output_gradient).map(|(&a, &b)| a * b);
            (products.flat_map(|product| product.0).map(f64::from).sum::<f64>(), tape)
        };
        let (_, mut tape) = run_forward(&parameters, &embeddings);
        tape.outputs.clone_from(&output_gradient);
        let mut gradient = vec![0.0; parameters.len()];
        network.backward(&network.prepare_weights(&parameters), &mut tape, &mut gradient);

        let mut error_count = 0;
        let mut check = |analytic: f32, compute_loss: &dyn Fn(f32) -> f64| {
            let numeric = (compute_loss(EPSILON) - compute_loss(-EPSILON)) as f32 / (2.0 * EPSILON);
            error_count += usize::from((numeric - analytic).abs() > 1e-3 + 0.01 * analytic.abs());
        };
        for (index, &analytic) in gradient.iter().enumerate() {
            check(analytic, &|offset| {
                let mut shifted = parameters.clone();
                shifted[index] += offset;
                run_forward(&shifted, &embeddings).0
            });
        }
        for (index, analytic) in tape.embeddings.iter().enumerate() {
            check(analytic.0[0], &|offset| {
                let mut shifted = embeddings.clone();
                shifted[index].0[0] += offset;
                run_forward(&parameters, &shifted).0
            });
        }
        let nonzero_count = gradient.iter().filter(|derivative| derivative.abs() > 0.005).count();
        assert!(nonzero_count > gradient.len() / 2, "{nonzero_count} derivatives are non-zero");
        // A difference is inexact where it crosses a change of the maximum.
        assert!(error_count < 8, "{error_count} derivatives differ");
    }
}
