//! Scores a fitted network, and quantizes it to 8-bit weights.

use std::ops::Range;

use lexmote_core::heads::ensemble::network as stored;
use lexmote_core::heads::network::Layer;
use lexmote_core::model::format::tag;

use super::feed_forward::TanhLayer;
use super::recurrent::RecurrentLayer;
use super::scaling::compute_embedding_scales;
use super::training::TwoLayerNetwork;
use crate::export::ensemble::EncodedHead;
use crate::feature_extraction::SequenceVocabulary;
use crate::linalg::{AffineMap, SparseMatrix};
use crate::models::fitted_model::FittedModel;
use crate::quantize::{MAX_INT8, OwnedCheckedPerfectHash, compute_scale, encode, round_to_byte};

/// The fixed-point representation of an activation of 1.
const FIXED_POINT_ONE: f32 = stored::Network::ONE as f32;

impl FittedModel for TwoLayerNetwork<TanhLayer> {
    fn class_count(&self) -> usize {
        self.output.output_count
    }

    fn compute_scores(
        &self,
        x: &SparseMatrix,
        rows: Range<usize>,
        _: &mut Vec<f32>,
        scores: &mut [f32],
    ) {
        self.compute_batch_scores(rows.map(|row| x.row(row)), scores);
    }

    /// Folds the hidden layer into the inputs, one per unit.
    fn encode(&self, _: usize) -> EncodedHead {
        let hidden = self.hidden.0.to_affine_map(&self.parameters);
        let list_unit_weights =
            |unit: usize| (0..).zip(hidden.weight_rows().map(|row| row[unit])).collect();
        let inputs = (0..hidden.output_count()).map(list_unit_weights).collect();
        EncodedHead { inputs, offsets: hidden.biases, ..encode_network(self, None) }
    }
}

impl FittedModel for TwoLayerNetwork<RecurrentLayer> {
    fn class_count(&self) -> usize {
        self.output.output_count
    }

    fn compute_scores(
        &self,
        x: &SparseMatrix,
        rows: Range<usize>,
        _: &mut Vec<f32>,
        scores: &mut [f32],
    ) {
        self.compute_batch_scores(rows.map(|row| x.row(row)), scores);
    }

    fn encode(&self, state_offset: usize) -> EncodedHead {
        let layer = &self.hidden;
        let quantized = QuantizedRecurrentLayer::new(layer, &self.parameters);
        let embedding_size = layer.gate_layers[0].input_count;
        let recurrence = stored::Recurrence {
            cell: layer.cell,
            reads_tokens: layer.vocabulary.has_token_hashes,
            state_offset: state_offset as u32,
            embedding_dim: embedding_size as u32,
            keys: quantized.keys.borrow(),
            embeddings: &quantized.embeddings,
            layers: quantized.gate_layers.each_ref().map(|bytes| Layer(bytes)),
        };
        let state_len = stored::Recurrence::state_len(self.output.input_count, embedding_size);
        let keys = layer.vocabulary.hashes.clone();
        EncodedHead { state_len, keys, ..encode_network(self, Some(recurrence)) }
    }

    fn vocabulary(&self) -> Option<&SequenceVocabulary> {
        Some(&self.hidden.vocabulary)
    }
}

/// Encodes the output layer of `network` and any `recurrence`, as a head without inputs or state.
fn encode_network<H>(
    network: &TwoLayerNetwork<H>,
    recurrence: Option<stored::Recurrence<'_>>,
) -> EncodedHead {
    let output_layer = network.output.to_affine_map(&network.parameters);
    let output_bytes = encode_layer(&output_layer, |_| FIXED_POINT_ONE.recip());
    EncodedHead {
        tag: tag::NETWORK,
        caches_inputs: true,
        output_scale: FIXED_POINT_ONE.recip(),
        biases: vec![0.0; output_layer.output_count()],
        bytes: encode(&stored::Network {
            unit_count: network.output.input_count as u32,
            output_layer: Layer(&output_bytes),
            recurrence,
        }),
        ..EncodedHead::default()
    }
}

struct QuantizedRecurrentLayer {
    keys: OwnedCheckedPerfectHash,
    /// One row per slot of `keys`.
    embeddings: Vec<u8>,
    /// The input-to-hidden and the hidden-to-hidden layer.
    gate_layers: [Vec<u8>; 2],
}

impl QuantizedRecurrentLayer {
    /// Quantizes `layer`, whose weights are in `parameters`. Each embedding dimension has a separate
    /// scale, which is folded into the input-to-hidden weights.
    fn new(layer: &RecurrentLayer, parameters: &[f32]) -> Self {
        let entries: Vec<_> = (layer.vocabulary.hashes.iter().zip(0..))
            .map(|(&key, index)| (key, layer.get_embedding(parameters, index)))
            .collect();
        let scales = compute_embedding_scales(
            entries.iter().map(|&(_, embedding)| embedding),
            layer.gate_layers[0].input_count,
        );
        let (keys, slots) = OwnedCheckedPerfectHash::build(entries);
        let quantize_embedding = |embedding: Option<&[f32]>| {
            let quantize = |(dimension, scale): (usize, &f32)| {
                embedding.map_or(0, |embedding| round_to_byte(embedding[dimension] / scale))
            };
            scales.iter().enumerate().map(quantize).collect::<Vec<_>>()
        };
        let [input_layer, hidden_layer] =
            layer.gate_layers.map(|gate_layer| gate_layer.to_affine_map(parameters));
        let gate_layers = [
            encode_layer(&input_layer, |dimension| scales[dimension]),
            encode_layer(&hidden_layer, |_| FIXED_POINT_ONE.recip()),
        ];
        let embeddings = slots.into_iter().flat_map(quantize_embedding).collect();
        Self { keys, embeddings, gate_layers }
    }
}

/// Encodes a gain, a bias and 8-bit weights for each output of `affine`. `get_input_scale` returns
/// the quantization step of an input.
pub(super) fn encode_layer(affine: &AffineMap, get_input_scale: impl Fn(usize) -> f32) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (output, bias) in affine.biases.iter().enumerate() {
        let weights = (affine.weight_rows().enumerate())
            .map(|(input, row)| row[output] * get_input_scale(input));
        let gain_scale = (FIXED_POINT_ONE * (1 << Layer::GAIN_BITS) as f32).recip();
        // The gain is rounded first, so that only the weights have rounding error.
        let gain = (compute_scale(weights.clone(), MAX_INT8) / gain_scale).ceil() as i32;
        let bias = (bias * FIXED_POINT_ONE).round() as i32;
        bytes.extend([gain, bias].map(i32::to_le_bytes).as_flattened());
        bytes.extend(weights.map(|weight| round_to_byte(weight / (gain as f32 * gain_scale))));
    }
    bytes
}
