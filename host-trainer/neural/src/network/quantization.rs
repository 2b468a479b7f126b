//! Replaces a network's large linear layers by 8-bit ones, for inference on a CPU.

use std::cell::RefCell;

use lexmote_kernels::QuantizedLinear;
use lexmote_train::Result;

use super::{ForwardPass, Network};
use crate::checkpoint::{ModelConfig, Tokenizer};
use crate::ops::{Tensor2, TransformerOps, into_values};
use crate::windowing::TokenSequence;

/// A narrower layer keeps its `f32` weights, because quantizing its inputs would cost more than the
/// integer multiplication saves.
const MIN_QUANTIZED_INPUT_SIZE: usize = 128;
/// The text whose activations reveal each layer's outlier channels. It is fixed, so that no result
/// depends on the other texts.
const CALIBRATION_TEXT: &str = "We waited 40 minutes, and nobody came! The soup was cold, but the \
    view from the terrace is lovely. Would I go back? Not until they fix the heating; it's a shame, \
    because the staff try hard and prices are fair.";

/// One multiplication of a forward pass.
pub(super) struct LinearCall<B: TransformerOps> {
    /// The modules whose outputs it concatenates.
    pub(super) module_names: Vec<String>,
    pub(super) input: Tensor2<B>,
}

/// Returns the sequence that [`Network::quantize_encoder`] calibrates on.
///
/// # Errors
///
/// Fails if `tokenizer` cannot encode English text.
pub(crate) fn encode_calibration_text(
    tokenizer: &Tokenizer,
    config: &ModelConfig,
) -> Result<TokenSequence> {
    Ok(tokenizer.build_sequence(&tokenizer.encode(CALIBRATION_TEXT)?, config))
}

impl<B: TransformerOps> Network<B> {
    /// Quantizes the linear layers of the encoder. The network cannot be trained afterwards.
    pub(crate) fn quantize_encoder(&mut self, calibration_sequence: &TokenSequence) {
        self.quantize_layers(calibration_sequence, |_, _| {});
    }

    /// Quantizes the linear layers of the encoder, and those that `apply_head` applies to its output.
    pub(super) fn quantize_layers(
        &mut self,
        calibration_sequence: &TokenSequence,
        apply_head: impl FnOnce(&ForwardPass<'_, B>, Tensor2<B>),
    ) {
        let sequences = &[calibration_sequence];
        let mut pass = ForwardPass::new(self, sequences, None);
        pass.linear_calls = Some(RefCell::default());
        let hidden_states = pass.encode(sequences);
        apply_head(&pass, hidden_states);
        for LinearCall { module_names, input } in pass.linear_calls.unwrap_or_default().take() {
            if input.dims()[1] < MIN_QUANTIZED_INPUT_SIZE {
                continue;
            }
            let [weight, bias] = self.concatenate_parameters(&module_names).map(into_values);
            if let Some(layer) = QuantizedLinear::new(weight, bias, &into_values(input)) {
                self.quantized_layers.insert(module_names[0].clone(), layer);
                for name in module_names {
                    self.parameters.remove(&format!("{name}.weight"));
                }
            }
        }
    }
}
