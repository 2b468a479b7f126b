//! The resumable state of a training run, which is stored in `progress.safetensors`.

use std::path::Path;

use lexmote_train::files::AtomicFile;
use lexmote_train::{Error, Result};
use serde::{Deserialize, Serialize};

use super::EpochMetrics;
use crate::checkpoint::LoadedFile;
use crate::checkpoint::state_dict::{self, StateDict};

/// The current parameters, AdamW's first moments, its second moments, and the best parameters.
pub(super) type TrainerTensors = [StateDict; 4];
/// The stored tensor name prefix of each element of [`TrainerTensors`].
const TENSOR_PREFIXES: [&str; 4] = ["weights/", "means/", "squares/", "best/"];

/// A run's counters and metrics. The serialized keys are fixed by the stored format.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct TrainerState {
    /// The digests of the data, the options and the encoder.
    #[serde(rename = "run")]
    run_fingerprint: String,
    /// The number of completed optimizer steps.
    #[serde(rename = "steps")]
    pub(super) global_step: usize,
    /// The sum of the training losses of the current epoch's steps.
    #[serde(rename = "loss")]
    pub(super) epoch_loss_sum: f32,
    /// The metrics of each completed epoch.
    pub(super) epochs: Vec<EpochMetrics>,
    /// The index of the epoch with the lowest validation loss.
    #[serde(rename = "kept")]
    pub(super) best_epoch: usize,
    /// For each validation row, the concatenated logits of all heads in `best_epoch`.
    #[serde(rename = "logits")]
    pub(super) best_validation_logits: Vec<Vec<f32>>,
}

impl TrainerState {
    /// Loads the state at `path`. If the file does not exist, returns the state of a new run that
    /// starts from `initial_parameters`.
    ///
    /// # Errors
    ///
    /// Fails if the file is unreadable or corrupt, or was not saved with `run_fingerprint`.
    pub(super) fn load_or_create(
        path: &Path,
        run_fingerprint: String,
        initial_parameters: StateDict,
    ) -> Result<(Self, TrainerTensors)> {
        let mut tensors = TrainerTensors::default();
        if !path.exists() {
            tensors[0] = initial_parameters;
            return Ok((Self { run_fingerprint, ..Self::default() }, tensors));
        }
        let file = LoadedFile::read(path.into())?;
        let (prefixed_tensors, state_json) = state_dict::deserialize(&file)?;
        let state = state_json.and_then(|json| serde_json::from_str::<Self>(&json).ok());
        let Some(state) = state.filter(|state| state.run_fingerprint == run_fingerprint) else {
            return Err(file.create_error(
                "the file belongs to an unfinished run with different data, options or encoder; \
                 rerun that command, or delete the file",
            ));
        };
        for (name, tensor) in prefixed_tensors {
            let mut groups = TENSOR_PREFIXES.iter().zip(&mut tensors);
            if let Some((prefix, group)) = groups.find(|(prefix, _)| name.starts_with(*prefix)) {
                group.insert(name[prefix.len()..].into(), tensor);
            }
        }
        Ok((state, tensors))
    }

    /// Atomically writes this state and `tensors` to `path`.
    pub(super) fn save(&self, path: &Path, tensors: TrainerTensors) -> Result<()> {
        let prefixed_tensors = TENSOR_PREFIXES.iter().zip(tensors).flat_map(|(prefix, group)| {
            group.into_iter().map(move |(name, tensor)| (format!("{prefix}{name}"), tensor))
        });
        let state_json =
            serde_json::to_string(self).map_err(|error| Error::in_file(path, error))?;
        let bytes = state_dict::serialize(&prefixed_tensors.collect(), Some(state_json))?;
        Ok(AtomicFile::create(path, &[])?.save(&bytes)?)
    }

    /// Records a completed epoch, and returns whether its validation loss is the lowest so far.
    pub(super) fn record_epoch(
        &mut self,
        metrics: EpochMetrics,
        validation_logits: Vec<Vec<f32>>,
    ) -> bool {
        let best_metrics = self.epochs.get(self.best_epoch);
        let is_best = best_metrics
            .is_none_or(|best| metrics.mean_validation_loss() < best.mean_validation_loss());
        if is_best {
            self.best_epoch = self.epochs.len();
            self.best_validation_logits = validation_logits;
        }
        self.epochs.push(metrics);
        self.epoch_loss_sum = 0.0;
        is_best
    }
}
