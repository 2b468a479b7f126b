//! An encoder with classification heads, generic over the backend.

mod encoder;
mod heads;
mod masked_lm;
mod quantization;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::BTreeMap;

use burn_tensor::backend::AutodiffBackend;
use burn_tensor::{Tensor, TensorData};
pub(crate) use heads::HeadConfig;
use lexmote_kernels::{Dropout, Precision, QuantizedLinear};
use lexmote_train::{Progress, RemainingTime, Step};
pub(crate) use masked_lm::DECODER;
use quantization::LinearCall;
pub(crate) use quantization::encode_calibration_text;
use rayon::prelude::*;

use crate::checkpoint::ModelConfig;
use crate::checkpoint::state_dict::{HostTensor, StateDict};
use crate::ops::{PackedSequences, Tensor2, TransformerOps, into_values};
use crate::windowing::{TokenSequence, group_by_token_budget};

/// Device tensors by parameter name: the parameters themselves, their gradients or their moments.
pub(crate) type NamedTensors<B> = BTreeMap<String, Tensor2<B>>;

/// Moves `state_dict` to `device`. A vector becomes a matrix with one row.
pub(crate) fn move_to_device<B: TransformerOps>(
    state_dict: StateDict,
    device: &B::Device,
) -> NamedTensors<B> {
    let move_tensor = |HostTensor { shape, values }: HostTensor| {
        let column_count = shape[shape.len() - 1];
        let shape = [values.len() / column_count, column_count];
        Tensor::from_data(TensorData::new(values, shape), device)
    };
    state_dict.into_iter().map(|(name, tensor)| (name, move_tensor(tensor))).collect()
}

/// Copies `tensors` to host memory. A vector remains a matrix with one row.
pub(crate) fn copy_to_host<B: TransformerOps>(tensors: &NamedTensors<B>) -> StateDict {
    let copy_tensor = |tensor: &Tensor2<B>| HostTensor {
        shape: tensor.dims().into(),
        values: into_values(tensor.clone()),
    };
    tensors.iter().map(|(name, tensor)| (name.clone(), copy_tensor(tensor))).collect()
}

pub(crate) struct Network<B: TransformerOps> {
    pub(crate) config: ModelConfig,
    pub(crate) head_config: HeadConfig,
    pub(crate) parameters: NamedTensors<B>,
    pub(crate) device: B::Device,
    pub(crate) precision: Precision,
    /// The linear layers that have been quantized for inference, by their first module's name.
    quantized_layers: BTreeMap<String, QuantizedLinear>,
}

/// The state of training mode. A forward pass without it applies no dropout.
pub(crate) struct DropoutState {
    /// The generator of dropout mask seeds.
    pub(crate) rng: fastrand::Rng,
    /// The dropout probability before each fine-tuned head's output layer.
    pub(crate) head_dropout_probability: f32,
}

/// The context of one batch's forward pass.
struct ForwardPass<'a, B: TransformerOps> {
    network: &'a Network<B>,
    packed_sequences: PackedSequences<B>,
    dropout_state: Option<&'a mut DropoutState>,
    /// The multiplications so far, if this pass calibrates a quantization.
    linear_calls: Option<RefCell<Vec<LinearCall<B>>>>,
}

/// Returns one result for each of `sequences`, from calls of `process_batch` on batches of at most
/// `max_batch_tokens` tokens. `progress` receives the completed fraction of the batches.
pub(crate) fn map_batches<B: TransformerOps, T: Send>(
    sequences: &[&TokenSequence],
    max_batch_tokens: usize,
    progress: Progress<'_>,
    process_batch: impl Fn(&[&TokenSequence]) -> Vec<T> + Sync,
) -> Vec<T> {
    // Sorting by length minimizes padding in the operations that pad.
    let mut order: Vec<usize> = (0..sequences.len()).collect();
    order.sort_by_key(|&index| sequences[index].len());
    let sorted: Vec<_> = order.iter().map(|&index| sequences[index]).collect();
    let lengths = sorted.iter().map(|sequence| sequence.len());
    let batches = group_by_token_budget(lengths, max_batch_tokens);
    let group_size = B::max_parallel_batches();
    let mut results = Vec::with_capacity(sequences.len());
    for (group_index, group) in batches.chunks(group_size).enumerate() {
        let completed_fraction = (group_index * group_size) as f32 / batches.len() as f32;
        progress(Step::QueryingTeacher(RemainingTime::default()), completed_fraction);
        results.par_extend(
            group.par_iter().flat_map_iter(|range| process_batch(&sorted[range.clone()])),
        );
    }
    let mut indexed_results: Vec<_> = order.into_iter().zip(results).collect();
    indexed_results.sort_unstable_by_key(|&(index, _)| index);
    indexed_results.into_iter().map(|(_, result)| result).collect()
}

impl<B: TransformerOps> Network<B> {
    /// Creates a network, and moves `state_dict` to `device`.
    pub(crate) fn new(
        config: ModelConfig,
        head_config: HeadConfig,
        state_dict: StateDict,
        device: B::Device,
        precision: Precision,
    ) -> Self {
        let parameters = move_to_device(state_dict, &device);
        let quantized_layers = BTreeMap::new();
        Self { config, head_config, parameters, device, precision, quantized_layers }
    }

    /// Returns the weight and the bias of one layer that concatenates the outputs of `module_names`.
    fn concatenate_parameters(&self, module_names: &[impl AsRef<str>]) -> [Tensor2<B>; 2] {
        [("weight", 0), ("bias", 1)].map(|(suffix, dimension)| {
            let get_parameter = |name: &str| self.parameters[&format!("{name}.{suffix}")].clone();
            match module_names {
                [name] => get_parameter(name.as_ref()),
                _ => Tensor::cat(
                    module_names.iter().map(|name| get_parameter(name.as_ref())).collect(),
                    dimension,
                ),
            }
        })
    }

    /// Returns the last hidden state of each token of `sequences`.
    pub(crate) fn compute_hidden_states(&self, sequences: &[&TokenSequence]) -> Tensor2<B> {
        ForwardPass::new(self, sequences, None).encode(sequences)
    }

    /// Returns one row for each of `sequences`, with the concatenated logits of all heads.
    /// `dropout_state` is `Some` in training mode.
    pub(crate) fn compute_sequence_logits(
        &self,
        sequences: &[&TokenSequence],
        dropout_state: Option<&mut DropoutState>,
    ) -> Tensor2<B> {
        let mut pass = ForwardPass::new(self, sequences, dropout_state);
        let hidden_states = pass.encode(sequences);
        pass.apply_heads(hidden_states)
    }

    /// Returns the concatenated logits of all heads for each of `texts`, averaged over the text's
    /// sequences. `max_batch_tokens` is the token budget of one forward pass.
    pub(crate) fn compute_text_logits(
        &self,
        texts: &[Vec<TokenSequence>],
        max_batch_tokens: usize,
        progress: Progress<'_>,
    ) -> Vec<Vec<f32>> {
        let compute_batch_logits = |batch: &[&TokenSequence]| {
            let logits = into_values(self.compute_sequence_logits(batch, None));
            logits.chunks_exact(logits.len() / batch.len()).map(Vec::from).collect()
        };
        let mut sequence_logits = map_batches::<B, Vec<f32>>(
            &texts.iter().flatten().collect::<Vec<_>>(),
            max_batch_tokens,
            progress,
            compute_batch_logits,
        )
        .into_iter();
        let average_logits = |sequences: &Vec<TokenSequence>| {
            let weight = (sequences.len() as f32).recip();
            let mut means = Vec::new();
            for logits in sequence_logits.by_ref().take(sequences.len()) {
                means.resize(logits.len(), 0.0);
                means.iter_mut().zip(logits).for_each(|(mean, logit)| *mean += logit * weight);
            }
            means
        };
        texts.iter().map(average_logits).collect()
    }

    /// Returns this network on the autodiff backend `A`, where every parameter requires a gradient.
    pub(crate) fn to_autodiff<A>(&self) -> Network<A>
    where
        A: TransformerOps + AutodiffBackend<InnerBackend = B, Device = B::Device>,
    {
        let track_parameter = |(name, parameter): (&String, &Tensor2<B>)| {
            (name.clone(), Tensor::from_inner(parameter.clone()).require_grad())
        };
        Network {
            config: self.config.clone(),
            head_config: self.head_config.clone(),
            parameters: self.parameters.iter().map(track_parameter).collect(),
            device: self.device.clone(),
            precision: self.precision,
            quantized_layers: BTreeMap::new(),
        }
    }
}

impl<'a, B: TransformerOps> ForwardPass<'a, B> {
    fn new(
        network: &'a Network<B>,
        sequences: &[&TokenSequence],
        dropout_state: Option<&'a mut DropoutState>,
    ) -> Self {
        let lengths = sequences.iter().map(|sequence| sequence.len()).collect();
        let packed_sequences = PackedSequences::new(lengths, &network.device);
        Self { network, packed_sequences, dropout_state, linear_calls: None }
    }

    fn apply_linear(
        &self,
        input: Tensor2<B>,
        module_name: &str,
        precision: Precision,
    ) -> Tensor2<B> {
        self.apply_concatenated_linear(input, &[module_name], precision)
    }

    /// Returns the concatenated outputs of the linear `module_names`, from one multiplication.
    fn apply_concatenated_linear(
        &self,
        input: Tensor2<B>,
        module_names: &[impl AsRef<str>],
        precision: Precision,
    ) -> Tensor2<B> {
        if let Some(calls) = &self.linear_calls {
            let module_names = module_names.iter().map(|name| name.as_ref().into()).collect();
            calls.borrow_mut().push(LinearCall { module_names, input: input.clone() });
        }
        if let Some(layer) = self.network.quantized_layers.get(module_names[0].as_ref()) {
            return B::apply_quantized_linear(input, layer);
        }
        let [weight, bias] = self.network.concatenate_parameters(module_names);
        B::apply_linear([input, weight, bias], precision)
    }

    /// Returns dropout with `probability` and a new seed in training mode, and otherwise a no-op.
    fn sample_dropout(&mut self, probability: f32) -> Dropout {
        match &mut self.dropout_state {
            Some(state) => Dropout { probability, seed: state.rng.u32(..) },
            None => Dropout::default(),
        }
    }
}
