//! The masked-language-model head, which predicts the token at each mask.

use super::{ForwardPass, Network};
use crate::ops::{Tensor2, TransformerOps, create_index_tensor, into_values};
use crate::windowing::TokenSequence;

/// The name of the output layer, whose rows are the embeddings of the candidate tokens.
pub(crate) const DECODER: &str = "decoder";

impl<B: TransformerOps> Network<B> {
    /// Quantizes the linear layers of the encoder and of the masked-language-model head.
    pub(crate) fn quantize_masked_lm(&mut self, calibration_sequence: &TokenSequence) {
        self.quantize_layers(calibration_sequence, |pass, states| _ = pass.predict_tokens(states));
    }

    /// Returns the logits of [`DECODER`] at each occurrence of `mask_token_id` in `sequences`, of
    /// which there must be at least one.
    pub(crate) fn compute_mask_logits(
        &self,
        sequences: &[&TokenSequence],
        mask_token_id: u32,
    ) -> Vec<f32> {
        let token_ids = sequences.iter().copied().flatten().enumerate();
        let mask_rows = token_ids.filter(|&(_, &id)| id == mask_token_id).map(|(row, _)| row);
        let mut pass = ForwardPass::new(self, sequences, None);
        let states = pass.encode(sequences).select(0, create_index_tensor(mask_rows, &self.device));
        into_values(pass.predict_tokens(states))
    }
}

impl<B: TransformerOps> ForwardPass<'_, B> {
    /// Returns the logits of [`DECODER`] for each row of `hidden_states`.
    fn predict_tokens(&self, hidden_states: Tensor2<B>) -> Tensor2<B> {
        let names = self.network.config.get_masked_lm_module_names();
        let precision = self.network.precision;
        let states = B::apply_gelu(self.apply_linear(hidden_states, names.transform, precision));
        let zeros = states.zeros_like();
        let states =
            self.apply_residual_layer_norm(states, zeros, names.layer_norm, Default::default());
        self.apply_linear(states, DECODER, precision)
    }
}
