//! Full fine-tuning of an encoder together with its classification heads.

mod data_loader;
mod optimizer;
mod state;
mod trainer;

use std::path::Path;

use data_loader::{DataLoader, EmbeddingSubset};
use lexmote_train::recipe::Head;
use lexmote_train::teacher::TeacherMetadata;
use lexmote_train::{FineTuningData, Progress, Result};
use serde::{Deserialize, Serialize};
use state::TrainerState;
use trainer::{Trainer, TrainerOutput};

use crate::checkpoint::state_dict::{self, HostTensor, StateDict};
use crate::checkpoint::{Checkpoint, CheckpointSource, ModelConfig, WORD_EMBEDDINGS};
use crate::device::Device;
use crate::network::HeadConfig;
use crate::teacher_directory::{
    TRAINING_STATE_FILE, TeacherManifest, prepare_output_directory, save_teacher,
    select_task_logits,
};
use crate::windowing::{WindowConfig, WindowedTokenizer};

/// The losses of one training epoch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EpochMetrics {
    /// The training loss, averaged over the epoch's steps.
    pub training_loss: f32,
    /// The validation losses, indexed by head and then by task.
    #[serde(rename = "losses")]
    pub validation_losses: Vec<Vec<f32>>,
}

impl EpochMetrics {
    /// Returns, for each task, the index of the head with the lowest validation loss.
    fn select_best_heads(&self) -> Vec<usize> {
        let losses = &self.validation_losses;
        let select_best_head = |task_index: usize| {
            (0..losses.len())
                .min_by(|&a, &b| losses[a][task_index].total_cmp(&losses[b][task_index]))
        };
        (0..losses[0].len()).filter_map(select_best_head).collect()
    }

    /// Returns the validation loss of each task's best head, averaged over the tasks.
    pub fn mean_validation_loss(&self) -> f32 {
        let losses = &self.validation_losses;
        let best_heads = self.select_best_heads().into_iter().enumerate();
        let task_losses = best_heads.map(|(task_index, head_index)| losses[head_index][task_index]);
        task_losses.sum::<f32>() / losses[0].len() as f32
    }
}

/// The result of [`train`].
#[derive(Clone, Debug)]
pub struct TrainingSummary {
    /// The metrics of each completed epoch.
    pub epochs: Vec<EpochMetrics>,
    /// The zero-based index of the epoch whose weights were saved.
    pub best_epoch: usize,
    /// The head selected for each task.
    pub heads: Vec<Head>,
    /// The teacher's metadata, including its validation scores.
    pub metadata: TeacherMetadata,
    /// The number of steps that an interrupted run had completed, if this run resumed one.
    pub resumed_from_step: Option<usize>,
    /// The duration of this run's training steps, excluding loading, validation and saving.
    pub training_seconds: f64,
}

/// Fine-tunes `encoder`, a directory or a Hugging Face repository ID, on `fine_tuning_data`, and
/// writes the teacher to `output_directory`. If an identical call was interrupted, training resumes
/// from its last saved state.
///
/// # Errors
///
/// Fails if `encoder` cannot be loaded, if training diverges, or if `output_directory` is not
/// writable, contains a checkpoint that is not a teacher, or contains another run's training state.
pub fn train(
    fine_tuning_data: &FineTuningData<'_>,
    encoder: impl AsRef<Path>,
    output_directory: &Path,
    device: &Device,
    progress: Progress<'_>,
) -> Result<TrainingSummary> {
    let source = CheckpointSource::resolve(encoder.as_ref())?;
    let mut checkpoint = Checkpoint::load(&source, progress)?;
    let encoder_manifest = TeacherManifest::load(&source, &checkpoint)?;
    prepare_output_directory(output_directory)?;
    let config = checkpoint.config.clone();
    let recipe = &fine_tuning_data.config;
    let output_count = fine_tuning_data.metadata.output_count();
    let tokenizer = WindowedTokenizer {
        tokenizer: &checkpoint.tokenizer,
        model_config: &config,
        text_filter: &fine_tuning_data.metadata.preprocessor,
        window_config: &WindowConfig::from_recipe(recipe),
    };
    let mut encoded_texts = tokenizer.encode_batch(&fine_tuning_data.texts)?;
    let serialized_masked_lm = checkpoint.serialize_masked_lm()?;
    let mut parameters = checkpoint.take_parameters(config.get_encoder_shapes())?;
    let full_table = parameters.remove(WORD_EMBEDDINGS).expect("an encoder has word embeddings");
    let (embedding_subset, subset_table) = EmbeddingSubset::extract(full_table, &mut encoded_texts);
    parameters.insert(WORD_EMBEDDINGS.into(), subset_table);

    let mut head_kinds = recipe.heads.clone();
    head_kinds.sort_unstable();
    head_kinds.dedup();
    let head_config = HeadConfig::from_recipe(head_kinds.clone(), recipe);
    let seed = fine_tuning_data.seed;
    parameters.extend(head_config.initialize_parameters(&config, output_count, seed));
    let state_path = output_directory.join(TRAINING_STATE_FILE);
    let run_fingerprint = format!("{}{}", fine_tuning_data.fingerprint, checkpoint.weights_sha256);
    let (state, tensors) = TrainerState::load_or_create(&state_path, run_fingerprint, parameters)?;
    let initial_step = state.global_step;
    let trainer = Trainer {
        fine_tuning_data,
        data_loader: DataLoader::new(
            fine_tuning_data,
            encoded_texts,
            device.max_training_batch_tokens(),
        ),
        config: config.clone(),
        head_config,
        state,
        tensors,
        state_path: &state_path,
        progress,
    };
    let TrainerOutput { state, mut best_parameters, training_seconds } = device.run_job(trainer)?;
    let full_table = embedding_subset.merge(&best_parameters[WORD_EMBEDDINGS]);
    best_parameters.insert(WORD_EMBEDDINGS.into(), full_table);

    let (mut manifest, task_heads) = create_manifest(fine_tuning_data, &state, head_kinds);
    // An encoder that is already a classifier has training texts too, which the teacher inherits.
    if let Some(encoder_manifest) = encoder_manifest {
        manifest.metadata.inherit_training_texts(&encoder_manifest.metadata);
    }
    let saved_parameters = select_saved_parameters(best_parameters, &config, &manifest);
    let serialized_weights = state_dict::serialize(&saved_parameters, None)?;
    let metadata = manifest.metadata.clone();
    save_teacher(
        output_directory,
        manifest,
        &checkpoint,
        &serialized_weights,
        serialized_masked_lm.as_deref(),
    )?;
    Ok(TrainingSummary {
        epochs: state.epochs,
        best_epoch: state.best_epoch,
        heads: task_heads,
        metadata,
        resumed_from_step: (initial_step > 0).then_some(initial_step),
        training_seconds,
    })
}

/// Returns the calibrated manifest of the best epoch in `state`, and the head selected for each
/// task. The manifest omits those of the sorted `head_kinds` that no task selected.
fn create_manifest(
    fine_tuning_data: &FineTuningData<'_>,
    state: &TrainerState,
    mut head_kinds: Vec<Head>,
) -> (TeacherManifest, Vec<Head>) {
    let recipe = &fine_tuning_data.config;
    let best_head_indices = state.epochs[state.best_epoch].select_best_heads();
    let task_heads: Vec<Head> = best_head_indices.iter().map(|&index| head_kinds[index]).collect();
    let validation_logits = state.best_validation_logits.iter().flat_map(|all_head_logits| {
        select_task_logits(&fine_tuning_data.metadata, &best_head_indices, all_head_logits)
    });
    let metadata = fine_tuning_data.calibrate(&validation_logits.collect::<Vec<_>>());
    head_kinds.retain(|kind| task_heads.contains(kind));
    let task_head_indices =
        task_heads.iter().flat_map(|kind| head_kinds.binary_search(kind)).collect();
    let manifest = TeacherManifest::new(
        WindowConfig::from_recipe(recipe),
        HeadConfig::from_recipe(head_kinds, recipe),
        task_head_indices,
        metadata,
    );
    (manifest, task_heads)
}

/// Returns the `parameters` of the encoder and of the heads in `manifest`, with vectors reshaped
/// from one-row matrices to rank 1.
fn select_saved_parameters(
    mut parameters: StateDict,
    config: &ModelConfig,
    manifest: &TeacherManifest,
) -> StateDict {
    let head_shapes = manifest.head_config.get_shapes(config, manifest.metadata.output_count());
    let shapes = config.get_encoder_shapes().into_iter().chain(head_shapes);
    let take_parameter = |(name, shape): (String, Vec<usize>)| {
        let values = parameters.remove(&name)?.values;
        Some((name, HostTensor { shape, values }))
    };
    shapes.filter_map(take_parameter).collect()
}
