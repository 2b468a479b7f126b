//! AdamW with linear warmup, linear learning rate decay and gradient norm clipping.

use burn_tensor::{ElementConversion, Tensor};
use lexmote_kernels::adamw::{AdamWStep, BETA1, BETA2};
use lexmote_train::error::TeacherError;
use lexmote_train::recipe::TeacherKeys;
use lexmote_train::{Error, Result};

use crate::network::NamedTensors;
use crate::ops::TransformerOps;

/// The gradients are clipped to this global L2 norm.
const MAX_GRADIENT_NORM: f32 = 1.0;
const BERT_BASE_LEARNING_RATE: f32 = 3e-5;
const BERT_BASE_HIDDEN_SIZE: f32 = 768.0;
const MAX_DEFAULT_LEARNING_RATE: f32 = 1e-3;

pub(super) struct AdamW<'a, B: TransformerOps> {
    pub(super) recipe: &'a TeacherKeys,
    /// The encoder's hidden size, which determines its default learning rate.
    pub(super) hidden_size: usize,
    /// The number of steps in the learning rate schedule.
    pub(super) total_steps: usize,
    pub(super) first_moments: NamedTensors<B>,
    pub(super) second_moments: NamedTensors<B>,
}

impl<B: TransformerOps> AdamW<'_, B> {
    /// Returns the fraction of the peak learning rate at `step`, which counts from 1.
    fn compute_schedule_factor(&self, step: f32) -> f32 {
        let total_steps = self.total_steps as f32;
        let warmup_steps = (total_steps * self.recipe.warm_up).max(1.0);
        (step / warmup_steps).min((total_steps + 1.0 - step) / (total_steps + 1.0 - warmup_steps))
    }

    /// Returns the encoder's default peak learning rate. A smaller hidden size needs a higher rate.
    fn compute_default_learning_rate(&self) -> f32 {
        let size_ratio = BERT_BASE_HIDDEN_SIZE / self.hidden_size as f32;
        (BERT_BASE_LEARNING_RATE * size_ratio.powf(1.5)).min(MAX_DEFAULT_LEARNING_RATE)
    }

    /// Updates `parameters` and the moments from `gradients`. `step` counts from 1.
    ///
    /// # Errors
    ///
    /// Fails if the global gradient norm is not finite.
    pub(super) fn update_parameters(
        &mut self,
        parameters: &mut NamedTensors<B>,
        gradients: NamedTensors<B>,
        step: usize,
    ) -> Result<()> {
        let squared_norms = gradients.values().cloned().map(B::compute_squared_norm).collect();
        let gradient_norm = Tensor::cat(squared_norms, 0).sum().into_scalar().elem::<f32>().sqrt();
        if !gradient_norm.is_finite() {
            return Err(Error::Teacher(TeacherError::Diverged { step, gradient_norm }));
        }
        let default_learning_rate = self.compute_default_learning_rate();
        let [first_bias_correction, second_bias_correction] =
            [BETA1, BETA2].map(|beta| 1.0 - beta.powf(step as f32));
        for (name, gradient) in gradients {
            let peak_learning_rate = match name.starts_with("heads.") {
                true => self.recipe.head_rate,
                false => self.recipe.rate.unwrap_or(default_learning_rate),
            };
            let learning_rate = peak_learning_rate * self.compute_schedule_factor(step as f32);
            // Embeddings have no weight decay, so that the trained rows keep the scale of the rows
            // for tokens that do not occur in the data.
            let has_weight_decay = gradient.dims()[0] > 1 && !name.starts_with("embeddings.");
            let coefficients = AdamWStep {
                gradient_scale: (MAX_GRADIENT_NORM / gradient_norm).min(1.0),
                weight_decay_factor: match has_weight_decay {
                    true => 1.0 - learning_rate * self.recipe.decay,
                    false => 1.0,
                },
                step_size: learning_rate / first_bias_correction,
                second_moment_correction: second_bias_correction.recip(),
            };
            // Removing the tensors from their maps leaves one reference, so they update in place.
            let mut maps = [&mut *parameters, &mut self.first_moments, &mut self.second_moments];
            let tensors = maps
                .each_mut()
                .map(|map| map.remove(&name).unwrap_or_else(|| gradient.zeros_like()));
            let updated_tensors = B::apply_adamw_step(coefficients, tensors, gradient);
            for (map, tensor) in maps.into_iter().zip(updated_tensors) {
                map.insert(name.clone(), tensor);
            }
        }
        Ok(())
    }
}
