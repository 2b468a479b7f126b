//! Compares the network with `transformers`, on the checkpoints from `tests/fixtures/make.py`.

use std::path::Path;

use lexmote_train::recipe::{Head, PoolingStrategy, format_choice};

use super::*;
use crate::checkpoint::{Checkpoint, CheckpointSource, LoadedFile, state_dict};
use crate::device::{BackendJob, Device};
use crate::windowing::{WindowConfig, WindowedTokenizer};

const MODEL_TYPES: [&str; 4] = ["bert", "distilbert", "roberta", "xlm-roberta"];
const LABEL_COUNT: usize = 3;
const TOLERANCE: f32 = 1e-4;

/// Compares the outputs of the `model_type` fixture with its `expected.safetensors`.
struct ReferenceComparison {
    model_type: &'static str,
    /// The tolerance for gradient norms.
    gradient_tolerance: f32,
}

/// `tolerance` is relative for expected magnitudes above 1, and absolute otherwise.
#[track_caller]
fn assert_close(name: &str, actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len(), "{name}");
    for (actual, expected) in actual.iter().zip(expected) {
        let is_close = (actual - expected).abs() < tolerance * expected.abs().max(1.0);
        assert!(is_close, "{name}: got {actual}, expected {expected}");
    }
}

fn encode_fixture_texts(checkpoint: &Checkpoint) -> Vec<TokenSequence> {
    let tokenizer = WindowedTokenizer {
        tokenizer: &checkpoint.tokenizer,
        model_config: &checkpoint.config,
        text_filter: &Default::default(),
        window_config: &WindowConfig::from_recipe(&Default::default()),
    };
    let texts: Vec<_> = include_str!("../../tests/fixtures/texts.txt").lines().collect();
    tokenizer.encode_batch(&texts).unwrap().concat()
}

impl BackendJob for ReferenceComparison {
    type Output = ();

    fn run<B>(self, device: B::Device, precision: Precision)
    where
        B: TransformerOps + AutodiffBackend<InnerBackend: TransformerOps>,
    {
        let directory =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(self.model_type);
        let source = CheckpointSource::resolve(&directory).unwrap();
        let mut checkpoint = Checkpoint::load(&source, &|_, _| {}).unwrap();
        let expected_file = LoadedFile::read(directory.join("expected.safetensors")).unwrap();
        let (expected, _) = state_dict::deserialize(&expected_file).unwrap();
        let sequences = encode_fixture_texts(&checkpoint);
        let sequences: Vec<_> = sequences.iter().collect();
        let config = checkpoint.config.clone();
        let head_config = HeadConfig::Pretrained;
        let mut state_dict = checkpoint.take_parameters(config.get_encoder_shapes()).unwrap();
        let head_shapes = head_config.get_shapes(&config, LABEL_COUNT);
        state_dict.extend(checkpoint.take_parameters(head_shapes).unwrap());
        let mut network =
            Network::<B::InnerBackend>::new(config, head_config, state_dict, device, precision);

        let assert_matches_reference = |name: &str, actual: Vec<f32>| {
            let tolerance =
                if name.starts_with("gradient.") { self.gradient_tolerance } else { TOLERANCE };
            let label = format!("{} {name}", self.model_type);
            assert_close(&label, &actual, &expected[name].values, tolerance);
        };
        assert_matches_reference("states", into_values(network.compute_hidden_states(&sequences)));
        let logits = network.compute_sequence_logits(&sequences, None);
        assert_matches_reference("logits", into_values(logits));

        // Every PyTorch parameter must have a gradient with the same L2 norm.
        let gradient_norms = compute_gradient_norms(&network.to_autodiff::<B>(), &sequences);
        let expected_names = expected.keys().filter_map(|name| name.strip_prefix("gradient."));
        assert!(gradient_norms.keys().eq(expected_names));
        for (name, norm) in gradient_norms {
            assert_matches_reference(&format!("gradient.{name}"), vec![norm]);
        }

        for kind in [Head::Rnn, Head::Lstm, Head::Gru] {
            network.head_config = HeadConfig::FineTuned {
                kinds: vec![kind],
                pooling: PoolingStrategy::Mean,
                recurrent_size: 5,
            };
            let shapes = network.head_config.get_shapes(&network.config, LABEL_COUNT).into_iter();
            let head_parameters: StateDict =
                shapes.map(|(name, _)| (name.clone(), expected[&name].clone())).collect();
            let parameters = &mut network.parameters;
            parameters.retain(|name, _| name.contains(".layer.") || name.starts_with("embed"));
            parameters.extend(move_to_device(head_parameters.clone(), &network.device));
            let logits = network.compute_sequence_logits(&sequences, None);
            assert_matches_reference(
                &format!("logits.{}", format_choice(kind)),
                into_values(logits),
            );
            let gradient_norms = compute_gradient_norms(&network.to_autodiff::<B>(), &sequences);
            assert!(head_parameters.keys().all(|name| gradient_norms[name] > 0.0));
        }
    }
}

/// Returns the L2 norm of each parameter's gradient, with the sum of squared logits as the loss.
fn compute_gradient_norms<B: TransformerOps + AutodiffBackend>(
    network: &Network<B>,
    sequences: &[&TokenSequence],
) -> BTreeMap<String, f32> {
    let logits = network.compute_sequence_logits(sequences, None);
    let gradients = (logits.clone() * logits).sum().backward();
    let compute_norm = |(name, parameter): (&String, &Tensor2<B>)| {
        let gradient = into_values(parameter.grad(&gradients).expect(name));
        (name.clone(), gradient.iter().map(|value| value * value).sum::<f32>().sqrt())
    };
    network.parameters.iter().map(compute_norm).collect()
}

#[test]
fn cpu_matches_reference_outputs_for_every_model_type() {
    let device = Device::cpu().with_f32_precision();
    for model_type in MODEL_TYPES {
        device.run_job(ReferenceComparison { model_type, gradient_tolerance: TOLERANCE });
    }
}

#[cfg(feature = "vulkan")]
#[test]
fn vulkan_matches_reference_outputs() {
    // burn approximates GELU's derivative, so gradients need a wider tolerance.
    let comparison = ReferenceComparison { model_type: "bert", gradient_tolerance: 3e-3 };
    Device::from_kind(crate::DeviceKind::Vulkan).unwrap().run_job(comparison);
}
