//! Classification heads, which map the encoder's last hidden states to logits.

use burn_tensor::Tensor;
use burn_tensor::activation::{relu, sigmoid};
use lexmote_kernels::Precision::F32;
use lexmote_train::recipe::{Head, PoolingStrategy, TeacherKeys, format_choice};
use serde::{Deserialize, Serialize};

use super::ForwardPass;
use crate::checkpoint::state_dict::{HostTensor, StateDict};
use crate::checkpoint::{Activation, ModelConfig, ParameterShapes};
use crate::ops::{Tensor2, TransformerOps, apply_dropout, create_index_tensor};

/// A slice's gradient has the size of the sliced tensor, so a recurrent head splits its input into
/// blocks of this many time steps, and then each block into time steps.
const TIME_STEPS_PER_BLOCK: usize = 16;

/// The classification heads of a network. The serialized names are fixed by `teacher.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum HeadConfig {
    /// The sequence classification head that the checkpoint came with.
    #[serde(rename = "given")]
    Pretrained,
    /// Heads that lexmote trained. Each outputs the logits of every task.
    #[serde(rename = "tuned")]
    FineTuned {
        kinds: Vec<Head>,
        /// How the linear head pools the hidden states of a sequence.
        #[serde(rename = "summary")]
        pooling: PoolingStrategy,
        /// The hidden size of each recurrent head.
        #[serde(rename = "state")]
        recurrent_size: usize,
    },
}

/// The names of one fine-tuned head's linear layers. A linear head has only `output`.
struct HeadModuleNames {
    input_to_hidden: String,
    hidden_to_hidden: String,
    output: String,
}

impl HeadModuleNames {
    fn new(kind: Head) -> Self {
        let format_name = |suffix| format!("heads.{}.{suffix}", format_choice(kind));
        Self {
            input_to_hidden: format_name("input"),
            hidden_to_hidden: format_name("state"),
            output: format_name("output"),
        }
    }
}

fn count_gates(kind: Head) -> usize {
    match kind {
        Head::Linear => 0,
        Head::Rnn => 1,
        Head::Gru => 3,
        Head::Lstm => 4,
    }
}

impl HeadConfig {
    /// Returns fine-tuned heads of `kinds`, with the pooling and the recurrent size of `recipe`.
    pub(crate) fn from_recipe(kinds: Vec<Head>, recipe: &TeacherKeys) -> Self {
        Self::FineTuned { kinds, pooling: recipe.summary, recurrent_size: recipe.state }
    }

    /// Returns the names and shapes of the heads' parameters, for `output_count` logits per head.
    pub(crate) fn get_shapes(&self, config: &ModelConfig, output_count: usize) -> ParameterShapes {
        let mut shapes = ParameterShapes::default();
        let hidden_size = config.hidden_size;
        let &Self::FineTuned { ref kinds, recurrent_size, .. } = self else {
            let classifier = config.get_classifier_module_names();
            shapes.add_module(classifier.hidden_layer, &[hidden_size, hidden_size]);
            shapes.add_module(classifier.output_layer, &[output_count, hidden_size]);
            return shapes;
        };
        for &kind in kinds {
            let names = HeadModuleNames::new(kind);
            if kind == Head::Linear {
                shapes.add_module(&names.output, &[output_count, hidden_size]);
            } else {
                let gates_size = count_gates(kind) * recurrent_size;
                shapes.add_module(&names.input_to_hidden, &[gates_size, hidden_size]);
                shapes.add_module(&names.hidden_to_hidden, &[gates_size, recurrent_size]);
                shapes.add_module(&names.output, &[output_count, recurrent_size]);
            }
        }
        shapes
    }

    /// Returns initial head parameters: weights uniform within `1 / sqrt(fan_in)` of zero, drawn
    /// from `seed`, and zero biases except for the LSTM's forget gate.
    pub(crate) fn initialize_parameters(
        &self,
        config: &ModelConfig,
        output_count: usize,
        seed: u64,
    ) -> StateDict {
        let mut rng = fastrand::Rng::with_seed(seed);
        let initialize_parameter = |(name, shape): (String, Vec<usize>)| {
            let bound = shape.get(1).map_or(0.0, |&fan_in| (fan_in as f32).sqrt().recip());
            let mut values: Vec<f32> =
                (0..shape.iter().product()).map(|_| (rng.f32() * 2.0 - 1.0) * bound).collect();
            // A forget gate bias of 1 lets gradients reach the early tokens.
            if name == "heads.lstm.state.bias" {
                values[shape[0] / 4..shape[0] / 2].fill(1.0);
            }
            (name, HostTensor { shape, values })
        };
        self.get_shapes(config, output_count).into_iter().map(initialize_parameter).collect()
    }
}

impl<B: TransformerOps> ForwardPass<'_, B> {
    /// Returns one row per sequence, with the concatenated logits of all heads.
    pub(super) fn apply_heads(&mut self, hidden_states: Tensor2<B>) -> Tensor2<B> {
        let HeadConfig::FineTuned { kinds, pooling, recurrent_size } = &self.network.head_config
        else {
            return self.apply_pretrained_classifier(hidden_states);
        };
        let dropout_probability =
            self.dropout_state.as_ref().map_or(0.0, |state| state.head_dropout_probability);
        let head_logits = kinds.iter().map(|&kind| {
            let hidden_states = hidden_states.clone();
            let pooled = match (kind, pooling) {
                (Head::Linear, PoolingStrategy::Mean) => {
                    self.packed_sequences.pool_mean(hidden_states)
                }
                (Head::Linear, PoolingStrategy::First) => {
                    self.packed_sequences.pool_first(hidden_states)
                }
                _ => self.apply_recurrent_layer(kind, hidden_states, *recurrent_size),
            };
            let pooled = apply_dropout(pooled, self.sample_dropout(dropout_probability));
            self.apply_linear(pooled, &HeadModuleNames::new(kind).output, F32)
        });
        Tensor::cat(head_logits.collect(), 1)
    }

    fn apply_pretrained_classifier(&self, hidden_states: Tensor2<B>) -> Tensor2<B> {
        let classifier = self.network.config.get_classifier_module_names();
        let pooled = self.packed_sequences.pool_first(hidden_states);
        let hidden = self.apply_linear(pooled, classifier.hidden_layer, F32);
        let activated = match classifier.activation {
            Activation::Tanh => hidden.tanh(),
            Activation::Relu => relu(hidden),
        };
        self.apply_linear(activated, classifier.output_layer, F32)
    }

    /// Runs the recurrent head `kind` over `encoder_states`, and returns its hidden state after the
    /// last token of each sequence.
    fn apply_recurrent_layer(
        &self,
        kind: Head,
        encoder_states: Tensor2<B>,
        recurrent_size: usize,
    ) -> Tensor2<B> {
        let names = HeadModuleNames::new(kind);
        let device = &self.network.device;
        let layout = self.packed_sequences.padded_layout();
        let [batch_size, max_length] = layout.attention_mask.dims();
        let time_major_indices =
            layout.pad_indices.clone().reshape([batch_size, max_length]).transpose().flatten(0, 1);
        let input_gates = self
            .apply_linear(encoder_states, &names.input_to_hidden, self.network.precision)
            .select(0, time_major_indices);
        let blocks = input_gates.split(TIME_STEPS_PER_BLOCK * batch_size, 0).into_iter();

        // The hidden state and the cell state.
        let mut state = [(); 2].map(|()| Tensor::zeros([batch_size, recurrent_size], device));
        let hidden_states =
            blocks.flat_map(|block| block.split(batch_size, 0)).map(|input_gates| {
                let hidden_gates =
                    self.apply_linear(state[0].clone(), &names.hidden_to_hidden, F32);
                state = apply_recurrent_cell(kind, input_gates, hidden_gates, state.clone());
                state[0].clone()
            });
        let lengths = self.packed_sequences.lengths.iter().enumerate();
        let last_step_indices =
            lengths.map(|(sequence_index, length)| (length - 1) * batch_size + sequence_index);
        Tensor::cat(hidden_states.collect(), 0)
            .select(0, create_index_tensor(last_step_indices, device))
    }
}

/// Returns the hidden state and the cell state after one time step. `input_gates` and
/// `hidden_gates` are pre-activations in PyTorch's gate order. Only an LSTM uses `cell_state`.
fn apply_recurrent_cell<B: TransformerOps>(
    kind: Head,
    input_gates: Tensor2<B>,
    hidden_gates: Tensor2<B>,
    [hidden_state, cell_state]: [Tensor2<B>; 2],
) -> [Tensor2<B>; 2] {
    let size = hidden_state.dims()[1];
    let get_gate = |gates: &Tensor2<B>, index: usize| gates.clone().narrow(1, index * size, size);
    let gates = input_gates.clone() + hidden_gates.clone();
    match kind {
        // The gates are input, forget, cell and output.
        Head::Lstm => {
            let cell_state = sigmoid(get_gate(&gates, 1)) * cell_state
                + sigmoid(get_gate(&gates, 0)) * get_gate(&gates, 2).tanh();
            [sigmoid(get_gate(&gates, 3)) * cell_state.clone().tanh(), cell_state]
        }
        // The gates are reset, update and new.
        Head::Gru => {
            let candidate = (get_gate(&input_gates, 2)
                + sigmoid(get_gate(&gates, 0)) * get_gate(&hidden_gates, 2))
            .tanh();
            let hidden_state =
                candidate.clone() + sigmoid(get_gate(&gates, 1)) * (hidden_state - candidate);
            [hidden_state, cell_state]
        }
        Head::Rnn | Head::Linear => [gates.tanh(), cell_state],
    }
}
