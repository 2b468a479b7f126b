//! A pretrained model's files, in the layout of `save_pretrained` in `transformers`.

mod config;
pub(crate) mod state_dict;
mod tokenizer;

use std::path::{Path, PathBuf};

pub(crate) use config::{
    Activation, EMBEDDINGS_LAYER_NORM, LayerModuleNames, ModelConfig, POSITION_EMBEDDINGS,
    ParameterShapes, TOKEN_TYPE_EMBEDDINGS, WORD_EMBEDDINGS,
};
use lexmote_io::hub::Repository;
use lexmote_train::error::TeacherError;
use lexmote_train::{Error, Progress, Result, Step};
use sha2::{Digest, Sha256};
use state_dict::{HostTensor, StateDict};
pub(crate) use tokenizer::Tokenizer;

pub(crate) const CONFIG_FILE: &str = "config.json";
pub(crate) const TOKENIZER_FILE: &str = "tokenizer.json";
pub(crate) const TOKENIZER_CONFIG_FILE: &str = "tokenizer_config.json";
pub(crate) const WEIGHTS_FILE: &str = "model.safetensors";

/// The location of a checkpoint's files.
pub(crate) enum CheckpointSource {
    Directory(PathBuf),
    Hub(Repository),
}

impl CheckpointSource {
    /// Interprets `name_or_path` as a directory if one exists, and otherwise as a repository ID.
    ///
    /// # Errors
    ///
    /// Fails if `name_or_path` is neither a directory nor a well-formed repository ID.
    pub(crate) fn resolve(name_or_path: &Path) -> Result<Self> {
        if name_or_path.is_dir() {
            return Ok(Self::Directory(name_or_path.into()));
        }
        name_or_path.to_str().and_then(Repository::from_id).map(Self::Hub).ok_or_else(|| {
            let message = "this is neither a folder nor a hub repository ID such as owner/model";
            Error::in_file(name_or_path, message)
        })
    }

    /// Reads `file_name`, or returns `None` if the checkpoint has no such file.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be downloaded or read.
    pub(crate) fn read_file(
        &self,
        file_name: &str,
        progress: Progress<'_>,
    ) -> Result<Option<LoadedFile>> {
        let path = match self {
            Self::Directory(directory) => {
                Some(directory.join(file_name)).filter(|path| path.exists())
            }
            Self::Hub(repository) => repository.fetch_file(file_name, &|fraction| {
                progress(Step::Downloading(file_name), fraction)
            })?,
        };
        path.map(LoadedFile::read).transpose()
    }

    fn create_missing_file_error(&self, file_description: &str) -> Error {
        let file = file_description.into();
        Error::Teacher(match self {
            Self::Directory(directory) => {
                TeacherError::MissingFile { directory: directory.clone(), file }
            }
            Self::Hub(repository) => {
                TeacherError::MissingHubFile { repository: repository.id.clone(), file }
            }
        })
    }
}

/// A file's contents, with its path for error messages.
pub(crate) struct LoadedFile {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

impl LoadedFile {
    pub(crate) fn read(path: PathBuf) -> Result<Self> {
        let bytes = std::fs::read(&path).map_err(|error| Error::in_file(&path, error))?;
        Ok(Self { path, bytes })
    }

    /// Returns an error that has this file's path and `message`.
    pub(crate) fn create_error(&self, message: impl ToString) -> Error {
        Error::in_file(&self.path, message)
    }

    /// Returns the contents without a leading UTF-8 byte order mark, which some editors add.
    pub(crate) fn strip_bom(&self) -> &[u8] {
        self.bytes.trim_prefix("\u{FEFF}".as_bytes())
    }

    pub(crate) fn parse_json<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.strip_bom()).map_err(|error| self.create_error(error))
    }
}

/// A pretrained model's configuration, tokenizer and weights.
pub(crate) struct Checkpoint {
    pub(crate) config: ModelConfig,
    /// The original `config.json`, including the keys that [`ModelConfig`] ignores.
    pub(crate) config_json: Vec<u8>,
    pub(crate) tokenizer: Tokenizer,
    /// The SHA-256 digest of the weights file, in hexadecimal.
    pub(crate) weights_sha256: String,
    state_dict: StateDict,
    weights_path: PathBuf,
}

/// Returns the SHA-256 digest of `bytes`, in hexadecimal.
pub(crate) fn compute_sha256(bytes: &[u8]) -> String {
    lexmote_train::escape::encode_hex(&Sha256::digest(bytes))
}

impl Checkpoint {
    /// Loads the checkpoint at `source`, and reports downloads to `progress`.
    ///
    /// # Errors
    ///
    /// Fails if a file is missing or invalid, or if the tokenizer has more tokens than the model.
    pub(crate) fn load(source: &CheckpointSource, progress: Progress<'_>) -> Result<Self> {
        let config_file = source
            .read_file(CONFIG_FILE, progress)?
            .ok_or_else(|| source.create_missing_file_error(CONFIG_FILE))?;
        let config = ModelConfig::parse(&config_file)?;
        let weights_file = source.read_file(WEIGHTS_FILE, progress)?.ok_or_else(|| {
            source.create_missing_file_error(
                "model.safetensors; `save_pretrained` in Python's transformers writes one",
            )
        })?;
        let (deserialized, weights_sha256) = rayon::join(
            || state_dict::deserialize(&weights_file),
            || compute_sha256(&weights_file.bytes),
        );
        let (tensors, _) = deserialized?;
        let state_dict = tensors
            .into_iter()
            .map(|(name, tensor)| (config.normalize_parameter_name(&name), tensor))
            .collect();
        let tokenizer = Tokenizer::load(source, progress)?;
        let tokenizer_vocab_size = tokenizer.compute_vocab_size();
        if tokenizer_vocab_size > config.vocab_size {
            return Err(weights_file.create_error(format!(
                "the tokenizer has {tokenizer_vocab_size} token IDs, but vocab_size is {}",
                config.vocab_size
            )));
        }
        Ok(Self {
            config,
            config_json: config_file.strip_bom().into(),
            tokenizer,
            weights_sha256,
            state_dict,
            weights_path: weights_file.path,
        })
    }

    /// Returns the serialized encoder with its masked-language-model head, or `None` if the
    /// checkpoint has no such head.
    ///
    /// # Errors
    ///
    /// Fails if serialization does.
    pub(crate) fn serialize_masked_lm(&self) -> Result<Option<Vec<u8>>> {
        let find_tensor = |(name, shape): (String, Vec<usize>)| {
            let tensor = self.state_dict.get(&name).filter(|tensor| tensor.shape == shape)?;
            Some((name, tensor))
        };
        let tensors: Option<Vec<_>> =
            self.config.get_masked_lm_shapes().into_iter().map(find_tensor).collect();
        let tensors = tensors.filter(|_| self.tokenizer.mask_token_id.is_some());
        tensors.as_deref().map(state_dict::serialize_as_f16).transpose()
    }

    /// Removes the parameters that `shapes` lists from the checkpoint, and returns them.
    ///
    /// # Errors
    ///
    /// Fails if a parameter is missing or has a different shape.
    pub(crate) fn take_parameters(&mut self, shapes: ParameterShapes) -> Result<StateDict> {
        take_parameters(&mut self.state_dict, shapes, &self.weights_path)
    }
}

/// Removes the parameters that `shapes` lists from `state_dict`, which was read from `path`.
///
/// # Errors
///
/// Fails if a parameter is missing or has a different shape.
pub(crate) fn take_parameters(
    state_dict: &mut StateDict,
    shapes: ParameterShapes,
    path: &Path,
) -> Result<StateDict> {
    let take_parameter = |(name, expected): (String, Vec<usize>)| {
        let mismatch = match state_dict.remove(&name) {
            Some(tensor) if tensor.shape == expected => return Ok((name, tensor)),
            Some(HostTensor { shape, .. }) => {
                format!("tensor {name} has shape {shape:?}, expected {expected:?}")
            }
            None => format!("tensor {name} is missing"),
        };
        Err(Error::in_file(path, format!("the file does not fit {CONFIG_FILE}: {mismatch}")))
    };
    shapes.into_iter().map(take_parameter).collect()
}
