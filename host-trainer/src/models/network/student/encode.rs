//! Quantizes a fitted student, and encodes it as the core's recurrent head.

use lexmote_core::heads::Recurrent;
use lexmote_core::heads::network::{Cell, Layer};
use lexmote_core::model::format::tag;

use super::embeddings::Vector;
use super::gru::{BIAS_STEP, EMBEDDING_DIM, Gru, WEIGHT_STEP};
use crate::export::{EncodeSections, ModelMetadata, encode_section};
use crate::linalg::AffineMap;
use crate::models::network::encode::encode_layer;
use crate::quantize::{OwnedPerfectHash, round_to_byte};

/// The fixed-point representation of 1 in a pooled feature.
const FIXED_POINT_ONE: f32 = (1 << Recurrent::FRACTION_BITS) as f32;

/// A fitted student, before calibration.
pub(crate) struct StudentNetwork {
    unit_count: usize,
    index: OwnedPerfectHash,
    /// The code of each slot of `index`, then the default code.
    codes: Vec<u8>,
    codebook: Vec<u8>,
    gates: Vec<u8>,
    /// The map from the pooled features to the logit of each output, and to those of any padding.
    output_layer: AffineMap,
}

impl StudentNetwork {
    /// Quantizes `network`, whose logits are those of its targets divided by `temperature`.
    pub(super) fn new(
        network: &Gru,
        parameters: &[f32],
        temperature: f32,
        index: OwnedPerfectHash,
        codes: Vec<u8>,
        centroids: &[Vector],
    ) -> Self {
        Self {
            unit_count: network.unit_count,
            index,
            codes,
            codebook: centroids
                .as_flattened()
                .iter()
                .map(|value| round_to_byte(value / WEIGHT_STEP))
                .collect(),
            gates: encode_gates(network, parameters),
            output_layer: network.output_layer.to_affine_map(parameters).into_scaled(temperature),
        }
    }

    /// Returns the map from the pooled features to the calibrated base-2 logit of each stored class.
    fn calibrate_output_layer(&self, metadata: &ModelMetadata<'_>) -> AffineMap {
        let convert_row = |row: &[f32], shifts: &mut dyn Iterator<Item = &f32>| -> Vec<f32> {
            let logits: Vec<f32> = (row.iter().zip(metadata.list_output_scales()).zip(shifts))
                .map(|((value, scale), shift)| (value * scale + shift) * std::f32::consts::LOG2_E)
                .collect();
            metadata.to_stored_classes(logits)
        };
        let rows: Vec<Vec<f32>> = self
            .output_layer
            .weight_rows()
            .map(|row| convert_row(row, &mut std::iter::repeat(&0.0)))
            .collect();
        let biases =
            convert_row(&self.output_layer.biases, &mut metadata.calibration.shifts.iter());
        AffineMap::from_rows(rows.iter().map(Vec::as_slice), biases)
    }
}

impl EncodeSections for StudentNetwork {
    fn encode_sections(&self, metadata: &ModelMetadata<'_>) -> Vec<u8> {
        let (&default_code, codes) = self.codes.split_last().expect("there is a default code");
        let output_layer =
            encode_layer(&self.calibrate_output_layer(metadata), |_| FIXED_POINT_ONE.recip());
        let head = Recurrent {
            unit_count: self.unit_count as u8,
            default_code,
            codes,
            codebook: &self.codebook,
            gates: &self.gates,
            output_layer: Layer(&output_layer),
        };
        [encode_section(tag::INDEX, &self.index.borrow()), encode_section(tag::RECURRENT, &head)]
            .concat()
    }
}

/// Returns the [`Recurrent::gates`] of `network`.
fn encode_gates(network: &Gru, parameters: &[f32]) -> Vec<u8> {
    let unit_count = network.unit_count;
    let gate_ranges = Recurrent::GATE_RANGES;
    // Returns the output of the input layer (0) or the hidden layer (1) for a unit's gate.
    let find_output = |layer: usize, gate: usize, unit: usize| {
        let gates = &gate_ranges[layer];
        gates.contains(&gate).then(|| (gate - gates.start) * unit_count + unit)
    };
    let encode_bias = |gate: usize, unit: usize| {
        let biases = network.gate_layers.iter().enumerate().filter_map(|(index, layer)| {
            Some(parameters[layer.bias_range()][find_output(index, gate, unit)?])
        });
        round_to_byte(biases.sum::<f32>() / BIAS_STEP).wrapping_add(Recurrent::WEIGHT_OFFSET)
    };
    let encode_weight = |gate: usize, unit: usize, input: usize| {
        let (layer, row) = input.checked_sub(EMBEDDING_DIM).map_or((0, input), |row| (1, row));
        let output = find_output(layer, gate, unit).expect("the gate reads this layer");
        let weight = parameters[network.gate_layers[layer].row_range(row)][output];
        round_to_byte(weight / WEIGHT_STEP).wrapping_add(Recurrent::WEIGHT_OFFSET)
    };
    let mut bytes = Vec::new();
    for first_unit in (0..unit_count).step_by(Recurrent::GROUP_LEN) {
        let units = first_unit..first_unit + Recurrent::GROUP_LEN;
        for gate in 0..Cell::MAX_GATES {
            bytes.extend(units.clone().map(|unit| encode_bias(gate, unit)));
            for input in Recurrent::get_gate_inputs(gate, unit_count).step_by(2) {
                let encode_pair =
                    |unit| [input, input + 1].map(|input| encode_weight(gate, unit, input));
                bytes.extend(units.clone().flat_map(encode_pair));
            }
        }
    }
    bytes
}
