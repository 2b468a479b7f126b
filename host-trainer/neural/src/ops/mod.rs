//! The tensor operations that the networks are built from.
//!
//! The default methods of [`TransformerOps`] are the reference implementations, written in burn
//! operations, which GPU backends fuse and burn differentiates. The CPU backend fuses nothing, so
//! the `cpu` module overrides them with fused kernels.

mod cpu;
mod packed_sequences;
#[cfg(test)]
mod tests;

use burn_tensor::activation::{gelu, softmax};
use burn_tensor::backend::Backend;
use burn_tensor::{Distribution, FloatDType, Tensor, TensorData};
use lexmote_kernels::adamw::{AdamWStep, BETA1, BETA2, EPSILON};
use lexmote_kernels::{Dropout, Precision, QuantizedLinear};
pub(crate) use packed_sequences::{PackedSequences, create_index_tensor};

/// A rank-2 tensor, the type of all activations and parameters. A vector is stored as one row.
pub(crate) type Tensor2<B> = Tensor<B, 2>;

/// The operations that a backend may override with fused kernels.
pub(crate) trait TransformerOps: Backend {
    /// Returns how many inference batches to schedule on the thread pool together. A GPU runs
    /// batches sequentially.
    fn max_parallel_batches() -> usize {
        1
    }

    /// Returns `input * weight^T + bias`, multiplied in `precision`.
    fn apply_linear(
        [input, weight, bias]: [Tensor2<Self>; 3],
        precision: Precision,
    ) -> Tensor2<Self> {
        matmul(input, weight.transpose(), precision) + bias
    }

    /// Returns the output of `layer`, which is computed on the CPU and has no gradient.
    fn apply_quantized_linear(input: Tensor2<Self>, layer: &QuantizedLinear) -> Tensor2<Self> {
        let row_count = input.dims()[0];
        let device = input.device();
        let output = layer.apply(&into_values(input));
        let shape = [row_count, output.len() / row_count];
        Tensor::from_data(TensorData::new(output, shape), &device)
    }

    fn apply_gelu(input: Tensor2<Self>) -> Tensor2<Self> {
        gelu(input)
    }

    /// Returns a tensor of `shape` whose elements are 0 or `1 / (1 - dropout.probability)`.
    fn create_dropout_mask(
        shape: [usize; 2],
        dropout: Dropout,
        device: &Self::Device,
    ) -> Tensor2<Self> {
        let keep_probability = f64::from(1.0 - dropout.probability);
        Self::seed(device, dropout.seed.into());
        Tensor::random(shape, Distribution::Bernoulli(keep_probability), device) / keep_probability
    }

    /// Returns `layer_norm(dropout(input) + residual) * weight + bias`. `epsilon` is added to the
    /// variance.
    fn apply_residual_layer_norm(
        [input, residual, weight, bias]: [Tensor2<Self>; 4],
        epsilon: f32,
        dropout: Dropout,
    ) -> Tensor2<Self> {
        let sum = apply_dropout(input, dropout) + residual;
        let centered = sum.clone() - sum.mean_dim(1);
        let variance = (centered.clone() * centered.clone()).mean_dim(1);
        centered / (variance + epsilon).sqrt() * weight + bias
    }

    /// Returns multi-head self-attention within each of `sequences`. Each row of `qkv` is one
    /// token's query, key and value, concatenated. The sequences are padded only internally.
    fn apply_self_attention(
        qkv: Tensor2<Self>,
        sequences: &PackedSequences<Self>,
        head_count: usize,
        dropout: Dropout,
        precision: Precision,
    ) -> Tensor2<Self> {
        let hidden_size = qkv.dims()[1] / 3;
        let head_size = hidden_size / head_count;
        let layout = sequences.padded_layout();
        let [batch_size, max_length] = layout.attention_mask.dims();
        let padded_qkv = qkv.select(0, layout.pad_indices.clone());
        let [queries, keys, values] = [0, 1, 2].map(|index| {
            let projection = padded_qkv.clone().narrow(1, index * hidden_size, hidden_size);
            projection.reshape([batch_size, max_length, head_count, head_size]).swap_dims(1, 2)
        });
        let scores = matmul(queries, keys.swap_dims(2, 3), precision) / (head_size as f32).sqrt();
        let mask = layout.attention_mask.clone().reshape([batch_size, 1, 1, max_length]);
        let weights =
            softmax(scores + mask, 3).reshape([batch_size * head_count * max_length, max_length]);
        let weights = apply_dropout(weights, dropout)
            .reshape([batch_size, head_count, max_length, max_length]);
        matmul(weights, values, precision)
            .swap_dims(1, 2)
            .reshape([batch_size * max_length, hidden_size])
            .select(0, layout.unpad_indices.clone())
    }

    /// Returns the squared L2 norm of `gradient`, as a tensor with one element.
    fn compute_squared_norm(gradient: Tensor2<Self>) -> Tensor<Self, 1> {
        (gradient.clone() * gradient).sum()
    }

    /// Returns the parameter, its first moment and its second moment after one AdamW `step`.
    fn apply_adamw_step(
        step: AdamWStep,
        [parameter, first_moment, second_moment]: [Tensor2<Self>; 3],
        gradient: Tensor2<Self>,
    ) -> [Tensor2<Self>; 3] {
        let gradient = gradient * step.gradient_scale;
        let first_moment = first_moment * BETA1 + gradient.clone() * (1.0 - BETA1);
        let second_moment = second_moment * BETA2 + gradient.clone() * gradient * (1.0 - BETA2);
        let denominator = (second_moment.clone() * step.second_moment_correction).sqrt() + EPSILON;
        let parameter = parameter * step.weight_decay_factor
            - first_moment.clone() * step.step_size / denominator;
        [parameter, first_moment, second_moment]
    }
}

pub(crate) fn apply_dropout<B: TransformerOps>(input: Tensor2<B>, dropout: Dropout) -> Tensor2<B> {
    if dropout.probability == 0.0 {
        return input;
    }
    let mask = B::create_dropout_mask(input.dims(), dropout, &input.device());
    input * mask
}

/// Returns the elements of `tensor` in host memory, in row-major order.
pub(crate) fn into_values<B: Backend>(tensor: Tensor2<B>) -> Vec<f32> {
    tensor.into_data().into_vec().expect("every backend's float type is f32")
}

/// Returns the `f32` matrix product of `left` and `right`, which are first cast to `precision`.
fn matmul<B: Backend, const D: usize>(
    left: Tensor<B, D>,
    right: Tensor<B, D>,
    precision: Precision,
) -> Tensor<B, D> {
    let to_bf16 = |operand: Tensor<B, D>| operand.cast(FloatDType::BF16);
    match precision {
        Precision::F32 => left.matmul(right),
        Precision::Bf16 => to_bf16(left).matmul(to_bf16(right)).cast(FloatDType::F32),
    }
}
