//! A recurrent layer, trained by truncated back-propagation through time. Its output is the final
//! hidden state.

use std::array::from_fn;
use std::ops::Range;

use lexmote_core::heads::network::Cell;
use wide::f32x4;

use super::dual::{Dual, LANES, load_lanes, store_lanes};
use super::layer::LinearLayer;
use super::scaling::quantize_and_scale_embeddings;
use super::training::{HiddenLayer, TwoLayerNetwork};
use crate::feature_extraction::SequenceVocabulary;
use crate::linalg::{SparseEntry, dot};
use crate::training_data::TrainingData;

/// The independent variables of one cell step: the gate pre-activations, then the cell state.
const VARIABLE_COUNT: usize = Cell::MAX_GATES + 1;
/// Back-propagation is truncated after this many time steps, which bounds the tape.
const MAX_BACKPROPAGATION_STEPS: usize = 1000;
/// Back-propagation also stops below this squared gradient norm, before values become subnormal.
const MIN_SQUARED_GRADIENT_NORM: f32 = 1e-16;

pub(crate) struct RecurrentLayer {
    pub(crate) cell: Cell,
    pub(crate) vocabulary: SequenceVocabulary,
    /// The trainable embeddings. Empty if `vocabulary` has fixed ones.
    embedding_layer: LinearLayer,
    /// The input-to-gate layer, then the hidden-to-gate layer.
    pub(crate) gate_layers: [LinearLayer; 2],
}

#[derive(Default)]
pub(crate) struct RecurrentTape {
    /// The hidden state before each recorded time step.
    hidden_states: Vec<f32>,
    /// For each recorded time step and SIMD vector of units, the partial derivatives of the new
    /// hidden state and of the new cell state.
    jacobians: Vec<[[f32x4; VARIABLE_COUNT]; 2]>,
    /// The cell state in the forward pass, and its gradient in the backward pass.
    cell_state: Vec<f32>,
    /// One time step's gate pre-activations in the forward pass, and every step's gate gradients in
    /// the backward pass.
    gates: Vec<f32>,
}

impl RecurrentLayer {
    /// Returns an untrained recurrent network for the sequences in `data`, with `unit_count` hidden
    /// units.
    pub(super) fn initialize_network(
        cell: Cell,
        unit_count: usize,
        mut vocabulary: SequenceVocabulary,
        data: &TrainingData,
        rng: &mut fastrand::Rng,
    ) -> TwoLayerNetwork<Self> {
        quantize_and_scale_embeddings(&mut vocabulary, &data.x);
        let embedding_shape = match vocabulary.fixed_embeddings {
            Some((dimension, _)) => [0, dimension],
            None => [vocabulary.hashes.len(), unit_count],
        };
        let mut parameters = Vec::new();
        let embedding_layer = LinearLayer::new(&mut parameters, embedding_shape, 0.1, rng);
        let [input_gates, recurrent_gates] = cell.gate_ranges();
        let std_dev = 0.5 / (unit_count as f32).sqrt();
        let [input_layer, recurrent_layer] =
            [(embedding_layer.output_count, input_gates), (unit_count, recurrent_gates)].map(
                |(input_count, gates)| {
                    let shape = [input_count, gates.len() * unit_count];
                    LinearLayer::new(&mut parameters, shape, std_dev, rng)
                },
            );
        // Initialize to retain state: a near-identity recurrence, or a positive bias on the GRU's
        // update gate or the LSTM's forget gate.
        match cell {
            Cell::Plain => (0..unit_count).for_each(|unit| {
                let weights = &mut parameters[recurrent_layer.row_range(unit)];
                weights.iter_mut().for_each(|weight| *weight *= 0.1);
                weights[unit] += 0.9;
            }),
            Cell::Gru => parameters[input_layer.bias_range()][2 * unit_count..].fill(1.5),
            Cell::Lstm => {
                parameters[input_layer.bias_range()][unit_count..2 * unit_count].fill(1.5)
            }
        }
        let layer =
            Self { cell, vocabulary, embedding_layer, gate_layers: [input_layer, recurrent_layer] };
        TwoLayerNetwork::new(parameters, layer, [unit_count, data.class_count], rng)
    }

    /// Returns the fixed or learned embedding of vocabulary entry `index`.
    pub(crate) fn get_embedding<'s>(&'s self, parameters: &'s [f32], index: u32) -> &'s [f32] {
        match &self.vocabulary.fixed_embeddings {
            Some((dimension, embeddings)) => {
                &embeddings[index as usize * dimension..][..*dimension]
            }
            None => &parameters[self.embedding_layer.row_range(index as usize)],
        }
    }

    /// Returns the range of one time step's gates that each of the two gate layers writes.
    fn get_gate_ranges(&self, unit_count: usize) -> [Range<usize>; 2] {
        self.cell.gate_ranges().map(|gates| gates.start * unit_count..gates.end * unit_count)
    }
}

impl HiddenLayer for RecurrentLayer {
    type Tape = RecurrentTape;

    fn forward(
        &self,
        parameters: &[f32],
        sequence: &[SparseEntry],
        tape: &mut RecurrentTape,
        hidden_state: &mut [f32],
    ) {
        let RecurrentTape { hidden_states, jacobians, cell_state, gates } = tape;
        let unit_count = hidden_state.len();
        let [input_layer, recurrent_layer] = self.gate_layers;
        let [input_gates, recurrent_gates] = self.get_gate_ranges(unit_count);
        hidden_state.fill(0.0);
        cell_state.clear();
        cell_state.resize(unit_count, 0.0);
        jacobians.clear();
        hidden_states.clear();
        for (step, &(token, _)) in sequence.iter().enumerate() {
            gates.clear();
            gates.resize(Cell::MAX_GATES * unit_count, 0.0);
            let embedding = self.get_embedding(parameters, token);
            input_layer.add_outputs(parameters, embedding, &mut gates[input_gates.clone()]);
            recurrent_layer.add_outputs(
                parameters,
                hidden_state,
                &mut gates[recurrent_gates.clone()],
            );
            let is_recorded = sequence.len() - step <= MAX_BACKPROPAGATION_STEPS;
            hidden_states.extend(if is_recorded { &*hidden_state } else { &[] });
            for offset in (0..unit_count).step_by(LANES) {
                let load_gate = |gate| {
                    let pre_activations = &gates[gate * unit_count..][..unit_count];
                    Dual::from_variable(gate, load_lanes(pre_activations, offset))
                };
                let old_cell = Dual::from_variable(Cell::MAX_GATES, load_lanes(cell_state, offset));
                let [new_hidden, new_cell]: [Dual<VARIABLE_COUNT>; 2] =
                    self.cell.step(from_fn(load_gate), old_cell);
                store_lanes(hidden_state, offset, new_hidden.value);
                store_lanes(cell_state, offset, new_cell.value);
                jacobians
                    .extend(is_recorded.then_some([new_hidden.derivatives, new_cell.derivatives]));
            }
        }
    }

    fn backward(
        &self,
        parameters: &[f32],
        sequence: &[SparseEntry],
        tape: &mut RecurrentTape,
        hidden_gradient: &mut [f32],
        gradient: &mut [f32],
    ) {
        let RecurrentTape {
            hidden_states,
            jacobians,
            cell_state: cell_gradient,
            gates: gate_gradients,
        } = tape;
        let unit_count = hidden_gradient.len();
        let gates_per_step = Cell::MAX_GATES * unit_count;
        let [input_layer, recurrent_layer] = self.gate_layers;
        let [input_gates, recurrent_gates] = self.get_gate_ranges(unit_count);
        cell_gradient.fill(0.0);
        gate_gradients.clear();
        for (&(token, _), step_jacobians) in
            sequence.iter().rev().zip(jacobians.rchunks(unit_count.div_ceil(LANES)))
        {
            let squared_norm =
                dot(hidden_gradient, hidden_gradient) + dot(cell_gradient, cell_gradient);
            if squared_norm < MIN_SQUARED_GRADIENT_NORM {
                break;
            }
            let step_start = gate_gradients.len();
            gate_gradients.resize(step_start + gates_per_step, 0.0);
            let step_gradient = &mut gate_gradients[step_start..];
            for (offset, [hidden_partials, cell_partials]) in
                (0..).step_by(LANES).zip(step_jacobians)
            {
                let hidden_lanes = load_lanes(hidden_gradient, offset);
                let cell_lanes = load_lanes(cell_gradient, offset);
                let compute_derivative = |variable: usize| {
                    hidden_lanes * hidden_partials[variable] + cell_lanes * cell_partials[variable]
                };
                for gate in 0..Cell::MAX_GATES {
                    let gate_gradient = &mut step_gradient[gate * unit_count..][..unit_count];
                    store_lanes(gate_gradient, offset, compute_derivative(gate));
                }
                store_lanes(cell_gradient, offset, compute_derivative(Cell::MAX_GATES));
            }
            let previous_gradient = recurrent_layer
                .compute_input_gradient(parameters, &step_gradient[recurrent_gates.clone()]);
            for (derivative, previous) in hidden_gradient.iter_mut().zip(previous_gradient) {
                *derivative = previous;
            }
            if self.vocabulary.fixed_embeddings.is_none() {
                let input_gradient = input_layer
                    .compute_input_gradient(parameters, &step_gradient[input_gates.clone()]);
                let embedding_gradient =
                    &mut gradient[self.embedding_layer.row_range(token as usize)];
                for (sum, derivative) in embedding_gradient.iter_mut().zip(input_gradient) {
                    *sum += derivative;
                }
            }
        }
        let slice_steps = |gates: Range<usize>| {
            gate_gradients.chunks(gates_per_step).map(move |step| &step[gates.clone()])
        };
        let embeddings =
            sequence.iter().rev().map(|&(token, _)| self.get_embedding(parameters, token));
        // Collected, because `add_gradient` iterates over the samples once per input.
        let mut samples: Vec<_> = embeddings.zip(slice_steps(input_gates)).collect();
        input_layer.add_gradient(samples.iter().copied(), gradient);
        samples.clear();
        samples.extend(hidden_states.rchunks(unit_count).zip(slice_steps(recurrent_gates)));
        recurrent_layer.add_gradient(samples.iter().copied(), gradient);
    }
}
