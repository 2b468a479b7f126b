//! The BERT encoder, which all supported model types share. Sequences are packed without padding.

use lexmote_kernels::Dropout;

use super::ForwardPass;
use crate::checkpoint::{
    EMBEDDINGS_LAYER_NORM, LayerModuleNames, POSITION_EMBEDDINGS, TOKEN_TYPE_EMBEDDINGS,
    WORD_EMBEDDINGS,
};
use crate::ops::{Tensor2, TransformerOps, apply_dropout, create_index_tensor};
use crate::windowing::TokenSequence;

impl<B: TransformerOps> ForwardPass<'_, B> {
    /// Returns the last hidden state of each token of `sequences`.
    pub(super) fn encode(&mut self, sequences: &[&TokenSequence]) -> Tensor2<B> {
        let config = &self.network.config;
        let embeddings = self.embed_tokens(sequences);
        (0..config.num_hidden_layers).fold(embeddings, |hidden_states, layer_index| {
            self.apply_layer(hidden_states, &config.get_module_names(layer_index))
        })
    }

    fn embed_tokens(&mut self, sequences: &[&TokenSequence]) -> Tensor2<B> {
        let config = &self.network.config;
        let parameters = &self.network.parameters;
        let device = &self.network.device;
        let offset = config.position_offset();
        let token_ids = sequences.iter().copied().flatten().map(|&token_id| token_id as usize);
        let position_ids = sequences.iter().flat_map(|sequence| offset..offset + sequence.len());
        let word_embeddings =
            parameters[WORD_EMBEDDINGS].clone().select(0, create_index_tensor(token_ids, device));
        let mut position_embeddings = parameters[POSITION_EMBEDDINGS]
            .clone()
            .select(0, create_index_tensor(position_ids, device));
        // Every token has token type 0.
        if let Some(type_embeddings) = parameters.get(TOKEN_TYPE_EMBEDDINGS) {
            position_embeddings = position_embeddings + type_embeddings.clone().narrow(0, 0, 1);
        }
        let embeddings = self.apply_residual_layer_norm(
            word_embeddings,
            position_embeddings,
            EMBEDDINGS_LAYER_NORM,
            Dropout::default(),
        );
        apply_dropout(embeddings, self.sample_dropout(config.hidden_dropout_prob))
    }

    /// Applies the encoder layer whose modules are `names`: self-attention, then feed-forward.
    fn apply_layer(&mut self, hidden_states: Tensor2<B>, names: &LayerModuleNames) -> Tensor2<B> {
        let config = &self.network.config;
        let precision = self.network.precision;
        let attention_dropout = self.sample_dropout(config.attention_probs_dropout_prob);
        let attention_output_dropout = self.sample_dropout(config.hidden_dropout_prob);
        let output_dropout = self.sample_dropout(config.hidden_dropout_prob);

        let qkv = self.apply_concatenated_linear(
            hidden_states.clone(),
            &names.qkv_projections,
            precision,
        );
        let context = B::apply_self_attention(
            qkv,
            &self.packed_sequences,
            config.num_attention_heads,
            attention_dropout,
            precision,
        );
        let attention_output = self.apply_linear(context, &names.attention_output, precision);
        let hidden_states = self.apply_residual_layer_norm(
            attention_output,
            hidden_states,
            &names.attention_layer_norm,
            attention_output_dropout,
        );

        let intermediate =
            B::apply_gelu(self.apply_linear(hidden_states.clone(), &names.intermediate, precision));
        let output = self.apply_linear(intermediate, &names.output, precision);
        self.apply_residual_layer_norm(
            output,
            hidden_states,
            &names.output_layer_norm,
            output_dropout,
        )
    }

    /// Applies the LayerNorm `module_name` to `dropout(input) + residual`.
    pub(super) fn apply_residual_layer_norm(
        &self,
        input: Tensor2<B>,
        residual: Tensor2<B>,
        module_name: &str,
        dropout: Dropout,
    ) -> Tensor2<B> {
        let [weight, bias] = self.network.concatenate_parameters(&[module_name]);
        let epsilon = self.network.config.layer_norm_epsilon();
        B::apply_residual_layer_norm([input, residual, weight, bias], epsilon, dropout)
    }
}
