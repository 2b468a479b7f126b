//! [`TransformerOps`] on the CPU: `lexmote-kernels`, with its backward passes registered in burn's
//! autodiff graph.

use std::sync::Arc;

use burn_autodiff::Autodiff;
use burn_autodiff::checkpoint::base::Checkpointer;
use burn_autodiff::checkpoint::strategy::NoCheckpointing;
use burn_autodiff::grads::Gradients;
use burn_autodiff::ops::{Backward, Ops, OpsKind};
use burn_flex::{Flex, FlexDevice, FlexTensor};
use burn_tensor::{Tensor, TensorData, TensorMetadata, TensorPrimitive};
use lexmote_kernels::adamw::{self, AdamWStep};
use lexmote_kernels::attention::Attention;
use lexmote_kernels::layer_norm::ResidualLayerNorm;
use lexmote_kernels::{Dropout, Matrix, Precision, gelu, multiply, sum_rows};

use super::{PackedSequences, Tensor2, TransformerOps};

/// A rank-2 tensor with contiguous row-major storage.
#[derive(Clone, Debug)]
struct ContiguousTensor(FlexTensor);

impl ContiguousTensor {
    fn new(values: Vec<f32>, column_count: usize) -> Self {
        let shape = [values.len() / column_count, column_count];
        Self(FlexTensor::from_data(TensorData::new(values, shape)))
    }

    fn from_tensor(tensor: Tensor2<Flex>) -> Self {
        Self(tensor.into_primitive().tensor().to_contiguous())
    }

    fn column_count(&self) -> usize {
        self.0.shape()[1]
    }

    fn values(&self) -> &[f32] {
        self.0.storage()
    }

    /// Returns the storage for writing. Shared storage is copied first.
    fn values_mut(&mut self) -> &mut [f32] {
        self.0.storage_mut()
    }

    fn as_matrix(&self) -> Matrix<'_> {
        Matrix::new(self.values(), self.column_count())
    }

    fn into_tensor(self) -> Tensor2<Flex> {
        Tensor::from_primitive(TensorPrimitive::Float(self.0))
    }
}

impl TransformerOps for Flex {
    fn max_parallel_batches() -> usize {
        32 * rayon::current_num_threads()
    }

    fn apply_linear(inputs: [Tensor2<Self>; 3], precision: Precision) -> Tensor2<Self> {
        let [input, weight, bias] = inputs.map(ContiguousTensor::from_tensor);
        let transposed_weight = weight.as_matrix().transposed();
        let output = multiply(input.as_matrix(), transposed_weight, Some(bias.values()), precision);
        ContiguousTensor::new(output, bias.column_count()).into_tensor()
    }

    fn apply_gelu(input: Tensor2<Self>) -> Tensor2<Self> {
        let mut input = ContiguousTensor::from_tensor(input);
        gelu::forward(input.values_mut());
        input.into_tensor()
    }

    fn create_dropout_mask(
        [row_count, column_count]: [usize; 2],
        dropout: Dropout,
        _: &FlexDevice,
    ) -> Tensor2<Self> {
        let mut mask = vec![1.0; row_count * column_count];
        dropout.apply(&mut mask, 0);
        ContiguousTensor::new(mask, column_count).into_tensor()
    }

    fn apply_residual_layer_norm(
        inputs: [Tensor2<Self>; 4],
        epsilon: f32,
        dropout: Dropout,
    ) -> Tensor2<Self> {
        let [mut input, residual, weight, bias] = inputs.map(ContiguousTensor::from_tensor);
        let layer_norm = ResidualLayerNorm { weight: weight.values(), epsilon, dropout };
        layer_norm.forward(input.values_mut(), residual.values(), bias.values());
        input.into_tensor()
    }

    fn apply_self_attention(
        qkv: Tensor2<Self>,
        sequences: &PackedSequences<Self>,
        head_count: usize,
        dropout: Dropout,
        _: Precision,
    ) -> Tensor2<Self> {
        let qkv = ContiguousTensor::from_tensor(qkv);
        let attention = Attention { sequence_lengths: &sequences.lengths, head_count, dropout };
        let output = attention.forward(qkv.as_matrix());
        ContiguousTensor::new(output, qkv.column_count() / 3).into_tensor()
    }

    fn compute_squared_norm(gradient: Tensor2<Self>) -> Tensor<Self, 1> {
        let gradient = ContiguousTensor::from_tensor(gradient);
        Tensor::from_data([adamw::compute_squared_norm(gradient.values())], &FlexDevice)
    }

    fn apply_adamw_step(
        step: AdamWStep,
        parameter_and_moments: [Tensor2<Self>; 3],
        gradient: Tensor2<Self>,
    ) -> [Tensor2<Self>; 3] {
        let mut tensors = parameter_and_moments.map(ContiguousTensor::from_tensor);
        let gradient = ContiguousTensor::from_tensor(gradient);
        step.apply(tensors.each_mut().map(ContiguousTensor::values_mut), gradient.values());
        tensors.map(ContiguousTensor::into_tensor)
    }
}

impl TransformerOps for Autodiff<Flex> {
    fn apply_linear(inputs: [Tensor2<Self>; 3], precision: Precision) -> Tensor2<Self> {
        let backward = move |inputs: &[ContiguousTensor; 3], gradient: ContiguousTensor| {
            let [input, weight, bias] = inputs;
            let matmul = |left, right| {
                ContiguousTensor::new(multiply(left, right, None, precision), input.column_count())
            };
            let (input_gradient, (weight_gradient, bias_gradient)) = rayon::join(
                || matmul(gradient.as_matrix(), weight.as_matrix()),
                || {
                    let weight_gradient =
                        matmul(gradient.as_matrix().transposed(), input.as_matrix());
                    (weight_gradient, sum_rows(gradient.values(), bias.column_count()))
                },
            );
            let bias_gradient = ContiguousTensor::new(bias_gradient, bias.column_count());
            [input_gradient, weight_gradient, bias_gradient]
        };
        apply_custom_op(inputs, |inputs| Flex::apply_linear(inputs, precision), backward)
    }

    fn apply_gelu(input: Tensor2<Self>) -> Tensor2<Self> {
        let backward = |[input]: &[ContiguousTensor; 1], mut gradient: ContiguousTensor| {
            gelu::backward(input.values(), gradient.values_mut());
            [gradient]
        };
        apply_custom_op([input], |[input]| Flex::apply_gelu(input), backward)
    }

    fn create_dropout_mask(
        shape: [usize; 2],
        dropout: Dropout,
        device: &FlexDevice,
    ) -> Tensor2<Self> {
        Tensor::from_inner(Flex::create_dropout_mask(shape, dropout, device))
    }

    fn apply_residual_layer_norm(
        inputs: [Tensor2<Self>; 4],
        epsilon: f32,
        dropout: Dropout,
    ) -> Tensor2<Self> {
        let backward = move |inputs: &[ContiguousTensor; 4], gradient: ContiguousTensor| {
            let [input, residual, weight, _] = inputs;
            ResidualLayerNorm { weight: weight.values(), epsilon, dropout }
                .backward(input.values(), residual.values(), gradient.values())
                .map(|values| ContiguousTensor::new(values, weight.column_count()))
        };
        let forward = |inputs| Flex::apply_residual_layer_norm(inputs, epsilon, dropout);
        apply_custom_op(inputs, forward, backward)
    }

    fn apply_self_attention(
        qkv: Tensor2<Self>,
        sequences: &PackedSequences<Self>,
        head_count: usize,
        dropout: Dropout,
        precision: Precision,
    ) -> Tensor2<Self> {
        let lengths = sequences.lengths.clone();
        let inner_sequences = PackedSequences::new(sequences.lengths.clone(), &FlexDevice);
        let backward = move |[qkv]: &[ContiguousTensor; 1], gradient: ContiguousTensor| {
            let attention = Attention { sequence_lengths: &lengths, head_count, dropout };
            let qkv_gradient = attention.backward(qkv.as_matrix(), gradient.as_matrix());
            [ContiguousTensor::new(qkv_gradient, qkv.column_count())]
        };
        let forward = |[qkv]: [Tensor2<Flex>; 1]| {
            Flex::apply_self_attention(qkv, &inner_sequences, head_count, dropout, precision)
        };
        apply_custom_op([qkv], forward, backward)
    }
}

/// Returns `forward(inputs)`, and registers `backward` in the autodiff graph. `backward` maps the
/// inputs and the output's gradient to the inputs' gradients.
fn apply_custom_op<const N: usize>(
    inputs: [Tensor2<Autodiff<Flex>>; N],
    forward: impl FnOnce([Tensor2<Flex>; N]) -> Tensor2<Flex>,
    backward: impl Fn(&[ContiguousTensor; N], ContiguousTensor) -> [ContiguousTensor; N]
    + Send
    + Sync
    + 'static,
) -> Tensor2<Autodiff<Flex>> {
    let inputs = inputs.map(|input| input.into_primitive().tensor());
    let saved_inputs =
        inputs.each_ref().map(|input| ContiguousTensor(input.primitive.to_contiguous()));
    let output = forward(saved_inputs.clone().map(ContiguousTensor::into_tensor));
    let output = ContiguousTensor::from_tensor(output).0;
    let op = CustomBackward(Arc::new(move |gradient| backward(&saved_inputs, gradient)));
    let input_nodes = inputs.each_ref().map(|input| input.node.clone());
    let output = match op.prepare::<NoCheckpointing>(input_nodes).compute_bound().stateful() {
        OpsKind::Tracked(builder) => builder.finish((), output),
        OpsKind::UnTracked(builder) => builder.finish(output),
    };
    Tensor::from_primitive(TensorPrimitive::Float(output))
}

/// A function from an operation's output gradient to the gradients of its `N` inputs.
struct CustomBackward<const N: usize>(
    Arc<dyn Fn(ContiguousTensor) -> [ContiguousTensor; N] + Send + Sync>,
);

impl<const N: usize> std::fmt::Debug for CustomBackward<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("CustomBackward")
    }
}

impl<const N: usize> Backward<Flex, N> for CustomBackward<N> {
    type State = ();

    fn backward(self, op: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let output_gradient = ContiguousTensor(gradients.consume::<Flex>(&op.node).to_contiguous());
        for (parent, input_gradient) in op.parents.into_iter().zip(self.0(output_gradient)) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, input_gradient.0);
            }
        }
    }
}
