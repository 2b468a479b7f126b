//! Compares the fused CPU kernels with the reference implementations, which GPUs run.

use burn_autodiff::Autodiff;
use burn_autodiff::checkpoint::strategy::BalancedCheckpointing;
use burn_flex::{Flex, FlexDevice};
use burn_tensor::TensorData;
use burn_tensor::backend::AutodiffBackend;

use super::*;

type FusedBackend = Autodiff<Flex>;
/// A distinct type with the same arithmetic, which gets the default `TransformerOps` methods.
type ReferenceBackend = Autodiff<Flex, BalancedCheckpointing>;

impl TransformerOps for ReferenceBackend {
    fn create_dropout_mask(
        shape: [usize; 2],
        dropout: Dropout,
        device: &FlexDevice,
    ) -> Tensor2<Self> {
        Tensor::from_inner(Flex::create_dropout_mask(shape, dropout, device))
    }
}

const SEQUENCE_LENGTHS: [usize; 4] = [1, 37, 16, 20];
const TOKEN_COUNT: usize = 74;
/// The seed of the random weights that reduce an operation's output to a scalar loss.
const LOSS_SEED: u64 = 99;

fn create_random_tensor<B: Backend>(shape: [usize; 2], seed: u64) -> Tensor2<B> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let values = (0..shape[0] * shape[1]).map(|_| rng.f32() * 4.0 - 2.0).collect();
    Tensor::from_data(TensorData::new(values, shape), &Default::default())
}

/// Runs `op` on random inputs of `input_shapes`. Returns each input's gradient, then the output.
fn run_forward_and_backward<B: AutodiffBackend, const N: usize>(
    input_shapes: [[usize; 2]; N],
    op: impl Fn([Tensor2<B>; N]) -> Tensor2<B>,
) -> Vec<Vec<f32>> {
    let inputs: [_; N] = std::array::from_fn(|index| {
        create_random_tensor(input_shapes[index], index as u64).require_grad()
    });
    let output = op(inputs.clone());
    let loss = (output.clone() * create_random_tensor(output.dims(), LOSS_SEED)).sum();
    let gradients = loss.backward();
    let input_gradients = inputs.iter().map(|input| into_values(input.grad(&gradients).unwrap()));
    input_gradients.chain([into_values(output)]).collect()
}

/// `tolerance` is relative to the largest magnitude in each expected tensor.
#[track_caller]
fn assert_close(actual: &[Vec<f32>], expected: &[Vec<f32>], tolerance: f32) {
    for (actual, expected) in actual.iter().zip(expected) {
        let max_magnitude = expected.iter().fold(0.0, |max, value| value.abs().max(max));
        assert!(max_magnitude > 0.0 && actual.len() == expected.len());
        for (actual, expected) in actual.iter().zip(expected) {
            let is_close = (actual - expected).abs() <= tolerance * max_magnitude;
            assert!(is_close, "got {actual}, expected {expected}");
        }
    }
}

/// Asserts that `$op` has the same output and input gradients on both backends.
macro_rules! assert_backends_match {
    ($input_shapes:expr, $tolerance:expr, |$backend:ident| $op:expr) => {{
        let actual = {
            type $backend = FusedBackend;
            run_forward_and_backward::<$backend, _>($input_shapes, $op)
        };
        type $backend = ReferenceBackend;
        let expected = run_forward_and_backward::<$backend, _>($input_shapes, $op);
        assert_close(&actual, &expected, $tolerance);
    }};
}

#[test]
fn linear_matches_reference_in_both_precisions() {
    let shapes = [[TOKEN_COUNT, 45], [70, 45], [1, 70]];
    for (precision, tolerance) in [(Precision::F32, 1e-5), (Precision::Bf16, 1e-2)] {
        assert_backends_match!(shapes, tolerance, |B| |inputs| B::apply_linear(inputs, precision));
    }
}

#[test]
fn gelu_matches_reference() {
    let shapes = [[TOKEN_COUNT, 45]];
    assert_backends_match!(shapes, 1e-5, |B| |[input]| B::apply_gelu(input * 4.0));
}

#[test]
fn layer_norm_with_dropout_matches_reference() {
    let shapes = [[TOKEN_COUNT, 45], [TOKEN_COUNT, 45], [1, 45], [1, 45]];
    let dropout = Dropout { probability: 0.2, seed: 5 };
    assert_backends_match!(shapes, 1e-5, |B| |inputs| {
        B::apply_residual_layer_norm(inputs, 1e-5, dropout)
    });
}

fn run_attention<B: TransformerOps>(
    qkv: Tensor2<B>,
    dropout: Dropout,
    precision: Precision,
) -> Tensor2<B> {
    let sequences = PackedSequences::new(SEQUENCE_LENGTHS.into(), &Default::default());
    B::apply_self_attention(qkv, &sequences, 3, dropout, precision)
}

#[test]
fn attention_matches_reference_in_both_precisions() {
    for (precision, tolerance) in [(Precision::F32, 1e-5), (Precision::Bf16, 3e-2)] {
        assert_backends_match!([[TOKEN_COUNT, 72]], tolerance, |B| |[qkv]| {
            run_attention::<B>(qkv, Dropout::default(), precision)
        });
    }
}

/// The backends draw different attention dropout masks, so they cannot be compared directly.
#[test]
fn attention_gradient_with_dropout_matches_finite_difference() {
    let shape = [TOKEN_COUNT, 72];
    let dropout = Dropout { probability: 0.3, seed: 5 };
    let gradient = &run_forward_and_backward::<FusedBackend, _>([shape], |[qkv]| {
        run_attention(qkv, dropout, Precision::F32)
    })[0];
    let direction = create_random_tensor::<Flex>(shape, 7);
    let compute_loss = |step_size: f32| {
        let qkv = create_random_tensor::<Flex>(shape, 0) + direction.clone() * step_size;
        let output = run_attention(qkv, dropout, Precision::F32);
        (output.clone() * create_random_tensor(output.dims(), LOSS_SEED)).sum().into_scalar()
    };
    let directional_derivative =
        gradient.iter().zip(into_values(direction.clone())).map(|(a, b)| a * b).sum();
    let finite_difference = (compute_loss(2e-3) - compute_loss(-2e-3)) / 4e-3;
    assert_close(&[vec![finite_difference]], &[vec![directional_derivative]], 1e-2);
}

#[test]
fn adamw_step_matches_reference() {
    fn run_step<B: TransformerOps>() -> Vec<Vec<f32>> {
        let [parameter, first_moment, second_moment, gradient] =
            [0, 1, 2, 3].map(|seed| create_random_tensor([300, 70], seed));
        let squared_norm = into_values(B::compute_squared_norm(gradient.clone()).unsqueeze());
        let step = AdamWStep {
            gradient_scale: 0.5,
            weight_decay_factor: 0.9,
            step_size: 0.1,
            second_moment_correction: 3.0,
        };
        let updated =
            B::apply_adamw_step(step, [parameter, first_moment, second_moment.abs()], gradient);
        updated.map(into_values).into_iter().chain([squared_norm]).collect()
    }
    assert_close(&run_step::<Flex>(), &run_step::<ReferenceBackend>(), 1e-5);
}
