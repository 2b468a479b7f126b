//! The training loop, with early stopping and periodic saving of its state.

use std::path::Path;
use std::time::{Duration, Instant};

use burn_tensor::activation::log_softmax;
use burn_tensor::backend::AutodiffBackend;
use burn_tensor::{ElementConversion, Tensor, TensorData};
use lexmote_kernels::Precision;
use lexmote_train::{EtaEstimator, FineTuningData, Progress, Result, Step};

use super::EpochMetrics;
use super::data_loader::{DataLoader, Example, derive_rng};
use super::optimizer::AdamW;
use super::state::{TrainerState, TrainerTensors};
use crate::checkpoint::ModelConfig;
use crate::checkpoint::state_dict::StateDict;
use crate::device::BackendJob;
use crate::network::{
    DropoutState, HeadConfig, NamedTensors, Network, copy_to_host, move_to_device,
};
use crate::ops::{PackedSequences, TransformerOps};

/// The default epoch count is the smallest that reaches this many steps, within the bounds below.
const TARGET_STEP_COUNT: usize = 400;
const MIN_DEFAULT_EPOCHS: usize = 3;
const MAX_DEFAULT_EPOCHS: usize = 20;

pub(super) struct Trainer<'a> {
    pub(super) fine_tuning_data: &'a FineTuningData<'a>,
    pub(super) data_loader: DataLoader<'a>,
    pub(super) config: ModelConfig,
    pub(super) head_config: HeadConfig,
    pub(super) state: TrainerState,
    pub(super) tensors: TrainerTensors,
    /// The file to which `state` and `tensors` are saved periodically.
    pub(super) state_path: &'a Path,
    pub(super) progress: Progress<'a>,
}

pub(super) struct TrainerOutput {
    pub(super) state: TrainerState,
    /// The parameters at the end of `state.best_epoch`.
    pub(super) best_parameters: StateDict,
    /// The duration of the training steps, excluding validation and saving.
    pub(super) training_seconds: f64,
}

impl BackendJob for Trainer<'_> {
    type Output = Result<TrainerOutput>;

    fn run<B>(self, device: B::Device, precision: Precision) -> Self::Output
    where
        B: TransformerOps + AutodiffBackend<InnerBackend: TransformerOps>,
    {
        let Self { fine_tuning_data, data_loader, config, head_config, mut state, .. } = self;
        let recipe = &fine_tuning_data.config;
        let steps_per_epoch = data_loader.steps_per_epoch();
        let epoch_count = recipe.epochs.unwrap_or(
            TARGET_STEP_COUNT
                .div_ceil(steps_per_epoch)
                .clamp(MIN_DEFAULT_EPOCHS, MAX_DEFAULT_EPOCHS),
        );
        let total_steps = epoch_count * steps_per_epoch;
        let [parameters, other_tensors @ ..] = self.tensors;
        let [first_moments, second_moments, mut best_parameters] =
            other_tensors.map(|state_dict| move_to_device(state_dict, &device));
        let hidden_size = config.hidden_size;
        let mut optimizer =
            AdamW { recipe, hidden_size, total_steps, first_moments, second_moments };
        let mut network =
            Network::<B::InnerBackend>::new(config, head_config, parameters, device, precision);
        let mut eta_estimator = EtaEstimator::new(total_steps - state.global_step);
        let mut last_save_time = Instant::now();
        let mut training_seconds = 0.0;

        for epoch in state.epochs.len()..epoch_count {
            let first_batch_index = state.global_step - epoch * steps_per_epoch;
            for batch in &data_loader.create_batches(epoch)[first_batch_index..] {
                let remaining = eta_estimator.estimate_remaining(total_steps - state.global_step);
                let progress_step =
                    Step::Epoch { number: epoch + 1, count: epoch_count, remaining };
                (self.progress)(progress_step, state.global_step as f32 / total_steps as f32);
                let step_start_time = Instant::now();
                let dropout_state = DropoutState {
                    rng: derive_rng(fine_tuning_data.seed, state.global_step as u64),
                    head_dropout_probability: recipe.dropout,
                };
                let (loss, gradients) = compute_loss_and_gradients::<B>(
                    &network,
                    fine_tuning_data,
                    &data_loader.split_batch(batch),
                    dropout_state,
                );
                state.global_step += 1;
                state.epoch_loss_sum += loss;
                optimizer.update_parameters(
                    &mut network.parameters,
                    gradients,
                    state.global_step,
                )?;
                training_seconds += step_start_time.elapsed().as_secs_f64();
                if last_save_time.elapsed() >= Duration::from_secs(recipe.save_every) {
                    let AdamW { first_moments, second_moments, .. } = &optimizer;
                    let tensors =
                        [&network.parameters, first_moments, second_moments, &best_parameters];
                    state.save(self.state_path, tensors.map(copy_to_host))?;
                    last_save_time = Instant::now();
                }
            }
            let DataLoader { validation_texts, max_batch_tokens, .. } = &data_loader;
            let validation_logits =
                network.compute_text_logits(validation_texts, *max_batch_tokens, &|_, _| {});
            let metrics = EpochMetrics {
                training_loss: state.epoch_loss_sum / steps_per_epoch as f32,
                validation_losses: compute_validation_losses(fine_tuning_data, &validation_logits),
            };
            if state.record_epoch(metrics, validation_logits) {
                best_parameters = network.parameters.clone();
            } else if epoch - state.best_epoch >= recipe.patience
                && epoch as f32 >= recipe.warm_up * epoch_count as f32
            {
                break;
            }
        }
        let best_parameters = copy_to_host(&best_parameters);
        Ok(TrainerOutput { state, best_parameters, training_seconds })
    }
}

/// Returns the validation losses, indexed by head and then by task. `validation_logits` has the
/// concatenated logits of all heads for each validation row.
fn compute_validation_losses(
    fine_tuning_data: &FineTuningData<'_>,
    validation_logits: &[Vec<f32>],
) -> Vec<Vec<f32>> {
    let output_count = fine_tuning_data.metadata.output_count();
    let compute_head_losses = |offset: usize| {
        let head_logits =
            validation_logits.iter().flat_map(|row| &row[offset..offset + output_count]);
        fine_tuning_data.compute_losses(&head_logits.copied().collect::<Vec<_>>())
    };
    (0..validation_logits[0].len()).step_by(output_count).map(compute_head_losses).collect()
}

/// Returns a batch's loss and the gradient of every parameter, accumulated over `micro_batches`.
fn compute_loss_and_gradients<B>(
    network: &Network<B::InnerBackend>,
    fine_tuning_data: &FineTuningData<'_>,
    micro_batches: &[&[Example<'_>]],
    mut dropout_state: DropoutState,
) -> (f32, NamedTensors<B::InnerBackend>)
where
    B: TransformerOps + AutodiffBackend<InnerBackend: TransformerOps>,
{
    let mut losses = Vec::new();
    let mut accumulated_gradients = NamedTensors::new();
    for micro_batch in micro_batches {
        let network = network.to_autodiff::<B>();
        let loss =
            compute_cross_entropy(&network, fine_tuning_data, micro_batch, &mut dropout_state);
        let mut gradients = loss.backward();
        for (name, parameter) in network.parameters {
            let gradient =
                parameter.grad_remove(&mut gradients).expect("the loss depends on every parameter");
            let sum = match accumulated_gradients.remove(&name) {
                Some(previous_sum) => previous_sum + gradient,
                None => gradient,
            };
            accumulated_gradients.insert(name, sum);
        }
        losses.push(loss.inner());
    }
    (Tensor::cat(losses, 0).sum().into_scalar().elem(), accumulated_gradients)
}

/// Returns the contribution of `micro_batch` to a full batch's class-weighted cross-entropy, which
/// is a mean over the examples, the heads and the tasks.
fn compute_cross_entropy<B: TransformerOps>(
    network: &Network<B>,
    fine_tuning_data: &FineTuningData<'_>,
    micro_batch: &[Example<'_>],
    dropout_state: &mut DropoutState,
) -> Tensor<B, 1> {
    let example_count = micro_batch.len();
    let sequences: Vec<_> =
        micro_batch.iter().flat_map(|example| &example.sequences).copied().collect();
    let sequence_counts = micro_batch.iter().map(|example| example.sequences.len()).collect();
    // Each example's logits are the mean over its sequences.
    let logits = PackedSequences::new(sequence_counts, &network.device)
        .pool_mean(network.compute_sequence_logits(&sequences, Some(dropout_state)));

    let output_count = fine_tuning_data.metadata.output_count();
    let task_ranges = fine_tuning_data.metadata.output_ranges();
    let head_count = logits.dims()[1] / output_count;
    let mut targets = vec![0.0f32; example_count * output_count];
    for (target_row, example) in targets.chunks_exact_mut(output_count).zip(micro_batch) {
        for (output_index, weight) in fine_tuning_data.get_weighted_targets(example.row_index) {
            target_row[output_index] = weight;
        }
    }
    let targets = TensorData::new(targets, [example_count, 1, output_count]);
    let targets = Tensor::from_data(targets, &network.device);
    let logits = logits.reshape([example_count, head_count, output_count]);
    let log_probabilities = task_ranges
        .iter()
        .map(|range| log_softmax(logits.clone().narrow(2, range.start, range.len()), 2));
    let term_count = fine_tuning_data.config.batch * head_count * task_ranges.len();
    (Tensor::cat(log_probabilities.collect(), 2) * targets).sum() / -(term_count as f32)
}
