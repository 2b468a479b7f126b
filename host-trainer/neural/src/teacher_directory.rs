//! A teacher's directory: a checkpoint that `transformers` can also load, plus `teacher.json`.

use std::fs;
use std::path::{Path, PathBuf};

use lexmote_train::files::AtomicFile;
use lexmote_train::teacher::TeacherMetadata;
use lexmote_train::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::checkpoint::state_dict::{self, StateDict};
use crate::checkpoint::{
    CONFIG_FILE, Checkpoint, CheckpointSource, LoadedFile, ModelConfig, TOKENIZER_CONFIG_FILE,
    TOKENIZER_FILE, WEIGHTS_FILE, compute_sha256, take_parameters,
};
use crate::network::HeadConfig;
use crate::windowing::WindowConfig;

const MANIFEST_FILE: &str = "teacher.json";
/// The resumable state of an unfinished training run.
pub(crate) const TRAINING_STATE_FILE: &str = "progress.safetensors";
/// The encoder as it was before fine-tuning, with its masked-language-model head.
const MASKED_LM_FILE: &str = "masked-lm.safetensors";
const FORMAT_VERSION: u64 = 1;

/// The contents of `teacher.json`. The serialized keys are fixed by format version 1.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TeacherManifest {
    #[serde(rename = "format")]
    format_version: u64,
    /// The SHA-256 digest of the weights file that this manifest describes.
    #[serde(rename = "weights")]
    weights_sha256: String,
    /// The SHA-256 digest of [`MASKED_LM_FILE`], if the teacher has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    masked_lm_sha256: Option<String>,
    #[serde(rename = "cutting")]
    pub(crate) window_config: WindowConfig,
    #[serde(rename = "heads")]
    pub(crate) head_config: HeadConfig,
    /// For each task, the index of the head that predicts it.
    #[serde(rename = "chosen")]
    pub(crate) task_head_indices: Vec<usize>,
    #[serde(rename = "remit")]
    pub(crate) metadata: TeacherMetadata,
}

impl TeacherManifest {
    /// Returns a manifest without a weights digest, which [`save_teacher`] sets.
    pub(crate) fn new(
        window_config: WindowConfig,
        head_config: HeadConfig,
        task_head_indices: Vec<usize>,
        metadata: TeacherMetadata,
    ) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            weights_sha256: String::new(),
            masked_lm_sha256: None,
            window_config,
            head_config,
            task_head_indices,
            metadata,
        }
    }

    /// Reads `teacher.json` from `source`. Without that file, returns a default manifest if
    /// `checkpoint` is a sequence classifier, and `None` otherwise.
    ///
    /// # Errors
    ///
    /// Fails if the file is invalid, has another format version or describes other weights.
    pub(crate) fn load(source: &CheckpointSource, checkpoint: &Checkpoint) -> Result<Option<Self>> {
        let path = match source {
            CheckpointSource::Directory(directory) => {
                Some(directory.join(MANIFEST_FILE)).filter(|path| path.exists())
            }
            CheckpointSource::Hub(_) => None,
        };
        let Some(file) = path.map(LoadedFile::read).transpose()? else {
            return Ok(checkpoint.config.get_labels().map(|labels| {
                let window_config = WindowConfig::from_recipe(&Default::default());
                let metadata = TeacherMetadata::from_labels(labels);
                Self::new(window_config, HeadConfig::Pretrained, vec![0], metadata)
            }));
        };
        let format_version = &file.parse_json::<serde_json::Value>()?["format"];
        if format_version != FORMAT_VERSION {
            return Err(file.create_error(format!(
                "format {format_version} is not supported; this lexmote reads {FORMAT_VERSION}"
            )));
        }
        let manifest: Self = file.parse_json()?;
        if manifest.weights_sha256 != checkpoint.weights_sha256 {
            Err(file.create_error(format!(
                "{WEIGHTS_FILE} is not the one that it describes (the SHA-256 digests differ); \
                 retrain the teacher"
            )))
        } else if !manifest.is_valid() {
            Err(file.create_error(
                "the file is damaged: its tasks, heads and calibration are inconsistent; \
                 retrain the teacher",
            ))
        } else {
            Ok(Some(manifest))
        }
    }

    /// Returns the path of the masked language model in `directory`, or `None` if the teacher has
    /// none or its file has been deleted.
    pub(crate) fn find_masked_lm(&self, directory: &Path) -> Option<PathBuf> {
        let path = directory.join(MASKED_LM_FILE);
        (self.masked_lm_sha256.is_some() && path.exists()).then_some(path)
    }

    /// Returns the parameters of the masked language model at `path`.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, or is not the one that this manifest describes.
    pub(crate) fn load_masked_lm(&self, path: PathBuf, config: &ModelConfig) -> Result<StateDict> {
        let file = LoadedFile::read(path)?;
        if Some(compute_sha256(&file.bytes)) != self.masked_lm_sha256 {
            return Err(file.create_error(format!(
                "its SHA-256 digest is not the one in {MANIFEST_FILE}; \
                 delete the file or retrain the teacher"
            )));
        }
        let (mut tensors, _) = state_dict::deserialize(&file)?;
        take_parameters(&mut tensors, config.get_masked_lm_shapes(), &file.path)
    }

    /// Returns whether every task has a valid head index, and the metadata is valid.
    fn is_valid(&self) -> bool {
        let head_count = match &self.head_config {
            HeadConfig::Pretrained => 1,
            HeadConfig::FineTuned { kinds, .. } => kinds.len(),
        };
        self.task_head_indices.len() == self.metadata.tasks.len()
            && self.task_head_indices.iter().all(|&head_index| head_index < head_count)
            && self.metadata.is_valid()
    }
}

/// Returns each task's logits from the head that `task_head_indices` assigns to it.
/// `all_head_logits` holds the concatenated logits of all heads for one text.
pub(crate) fn select_task_logits<'a>(
    metadata: &TeacherMetadata,
    task_head_indices: &'a [usize],
    all_head_logits: &'a [f32],
) -> impl Iterator<Item = f32> + use<'a> {
    let output_count = metadata.output_count();
    let tasks = metadata.output_ranges().into_iter().zip(task_head_indices);
    tasks
        .flat_map(move |(range, head_index)| &all_head_logits[head_index * output_count..][range])
        .copied()
}

/// Creates `directory` and checks that it is writable. An existing teacher in it remains usable
/// until [`save_teacher`] replaces it.
///
/// # Errors
///
/// Fails on an I/O error, or if `directory` contains a checkpoint that is not a lexmote teacher.
pub(crate) fn prepare_output_directory(directory: &Path) -> Result<()> {
    let contains_file = |file_name: &&str| directory.join(file_name).exists();
    if [CONFIG_FILE, TOKENIZER_FILE, TOKENIZER_CONFIG_FILE, WEIGHTS_FILE].iter().any(contains_file)
        && ![MANIFEST_FILE, TRAINING_STATE_FILE].iter().any(contains_file)
    {
        let message = "the directory contains a checkpoint without teacher.json, which would be \
                       lost; choose another output directory";
        return Err(Error::in_file(directory, message));
    }
    fs::create_dir_all(directory).map_err(|error| Error::in_file(directory, error))?;
    AtomicFile::create(&directory.join(MANIFEST_FILE), &[])?;
    Ok(())
}

/// Writes `manifest`, `serialized_weights`, `serialized_masked_lm`, and the configuration and
/// tokenizer of `checkpoint` to `directory`. No file is replaced until all are written, and the
/// training state is deleted last.
///
/// # Errors
///
/// Fails on a serialization or I/O error.
pub(crate) fn save_teacher(
    directory: &Path,
    mut manifest: TeacherManifest,
    checkpoint: &Checkpoint,
    serialized_weights: &[u8],
    serialized_masked_lm: Option<&[u8]>,
) -> Result<()> {
    manifest.masked_lm_sha256 = serialized_masked_lm.map(compute_sha256);
    manifest.weights_sha256 = compute_sha256(serialized_weights);
    let manifest_json =
        serde_json::to_vec(&manifest).map_err(|error| Error::in_file(directory, error))?;
    let tokenizer_json = checkpoint.tokenizer.to_json()?;
    let tokenizer_config_json =
        checkpoint.tokenizer.to_config_json(checkpoint.config.max_sequence_length());
    let contents = [
        (MANIFEST_FILE, &manifest_json[..]),
        (CONFIG_FILE, &checkpoint.config_json),
        (TOKENIZER_FILE, tokenizer_json.as_bytes()),
        (TOKENIZER_CONFIG_FILE, tokenizer_config_json.as_bytes()),
        (WEIGHTS_FILE, serialized_weights),
    ];
    let masked_lm = serialized_masked_lm.map(|bytes| (MASKED_LM_FILE, bytes));
    (contents.into_iter().chain(masked_lm))
        .map(|(name, bytes)| AtomicFile::create(&directory.join(name), &[])?.append(bytes))
        .collect::<std::result::Result<Vec<_>, _>>()?
        .into_iter()
        .try_for_each(AtomicFile::commit)?;
    let obsolete_masked_lm = masked_lm.is_none().then_some(MASKED_LM_FILE);
    for name in obsolete_masked_lm.into_iter().chain([TRAINING_STATE_FILE]) {
        let path = directory.join(name);
        if path.exists() {
            fs::remove_file(&path).map_err(|error| Error::in_file(&path, error))?;
        }
    }
    Ok(())
}
