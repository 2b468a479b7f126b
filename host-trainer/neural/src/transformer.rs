//! Inference with a trained transformer.

use std::fmt;
use std::path::{Path, PathBuf};

use burn_tensor::backend::AutodiffBackend;
use lexmote_kernels::Precision;
use lexmote_train::teacher::{Teacher, TeacherMetadata};
use lexmote_train::{Error, Progress, Result};

use crate::checkpoint::state_dict::StateDict;
use crate::checkpoint::{
    Checkpoint, CheckpointSource, ModelConfig, Tokenizer, WEIGHTS_FILE, compute_sha256,
};
use crate::device::{BackendJob, Device};
use crate::masked_lm::MaskFilling;
use crate::network::{HeadConfig, Network, encode_calibration_text};
use crate::ops::{TransformerOps, into_values};
use crate::teacher_directory::{TRAINING_STATE_FILE, TeacherManifest, select_task_logits};
use crate::windowing::{TokenSequence, WindowedTokenizer};

/// The token count of a text of 15 words.
const NOMINAL_TOKEN_COUNT: usize = 19;

/// A teacher written by [`train`](crate::train), or any sequence classification checkpoint.
pub struct Transformer {
    network: Box<dyn DynNetwork>,
    config: ModelConfig,
    tokenizer: Tokenizer,
    manifest: TeacherManifest,
    weights_sha256: String,
    device: Device,
    name_or_path: PathBuf,
}

/// A [`Network`] with its backend type erased.
trait DynNetwork: Send + Sync {
    fn compute_text_logits(
        &self,
        texts: &[Vec<TokenSequence>],
        max_batch_tokens: usize,
        progress: Progress<'_>,
    ) -> Vec<Vec<f32>>;

    fn compute_hidden_states(&self, sequences: &[&TokenSequence]) -> Vec<f32>;
}

impl<B: TransformerOps> DynNetwork for Network<B> {
    fn compute_text_logits(
        &self,
        texts: &[Vec<TokenSequence>],
        max_batch_tokens: usize,
        progress: Progress<'_>,
    ) -> Vec<Vec<f32>> {
        self.compute_text_logits(texts, max_batch_tokens, progress)
    }

    fn compute_hidden_states(&self, sequences: &[&TokenSequence]) -> Vec<f32> {
        into_values(self.compute_hidden_states(sequences))
    }
}

/// Moves `state_dict` to a device, as a network for inference.
struct LoadNetworkJob {
    config: ModelConfig,
    head_config: HeadConfig,
    state_dict: StateDict,
    /// If present, the encoder is quantized.
    calibration_sequence: Option<TokenSequence>,
}

impl BackendJob for LoadNetworkJob {
    type Output = Box<dyn DynNetwork>;

    fn run<B>(self, device: B::Device, precision: Precision) -> Self::Output
    where
        B: TransformerOps + AutodiffBackend<InnerBackend: TransformerOps>,
    {
        let Self { config, head_config, state_dict, calibration_sequence } = self;
        let mut network =
            Network::<B::InnerBackend>::new(config, head_config, state_dict, device, precision);
        if let Some(sequence) = &calibration_sequence {
            network.quantize_encoder(sequence);
        }
        Box::new(network)
    }
}

impl Transformer {
    /// Loads `name_or_path`, a directory or a Hugging Face repository ID, onto `device`. Downloads
    /// are reported to `progress`.
    ///
    /// # Errors
    ///
    /// Fails if the checkpoint is missing, invalid or unsupported, if its training has not
    /// finished, or if it is not a single-label classifier.
    pub fn open(
        name_or_path: impl AsRef<Path>,
        device: &Device,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let path = name_or_path.as_ref();
        if path.join(TRAINING_STATE_FILE).exists() && !path.join(WEIGHTS_FILE).exists() {
            let message =
                "training has not finished; rerun the same `lexmote teacher train` to resume it";
            return Err(Error::in_file(path, message));
        }
        let source = CheckpointSource::resolve(path)?;
        let mut checkpoint = Checkpoint::load(&source, progress)?;
        let manifest = TeacherManifest::load(&source, &checkpoint)?.ok_or_else(|| {
            let message = "the checkpoint is not a single-label sequence classifier; \
                           fine-tune it with `lexmote teacher train`";
            Error::in_file(path, message)
        })?;
        let config = checkpoint.config.clone();
        let head_config = manifest.head_config.clone();
        let mut state_dict = checkpoint.take_parameters(config.get_encoder_shapes())?;
        let head_shapes = head_config.get_shapes(&config, manifest.metadata.output_count());
        state_dict.extend(checkpoint.take_parameters(head_shapes)?);
        let Checkpoint { tokenizer, weights_sha256, .. } = checkpoint;
        let calibration_sequence = (device.has_int8_inference())
            .then(|| encode_calibration_text(&tokenizer, &config))
            .transpose()?;
        let network = device.run_job(LoadNetworkJob {
            config: config.clone(),
            head_config,
            state_dict,
            calibration_sequence,
        });
        Ok(Self {
            network,
            config,
            tokenizer,
            manifest,
            weights_sha256,
            device: device.clone(),
            name_or_path: path.into(),
        })
    }

    fn windowed_tokenizer(&self) -> WindowedTokenizer<'_> {
        WindowedTokenizer {
            tokenizer: &self.tokenizer,
            model_config: &self.config,
            text_filter: &self.manifest.metadata.preprocessor,
            window_config: &self.manifest.window_config,
        }
    }

    /// Returns the encoder's last hidden states for the tokens of `text`, concatenated.
    ///
    /// # Errors
    ///
    /// Fails if the tokenizer cannot encode `text`.
    pub fn compute_hidden_states(&self, text: &str) -> Result<Vec<f32>> {
        let sequences = self.windowed_tokenizer().encode(text)?;
        Ok(self.network.compute_hidden_states(&sequences.iter().collect::<Vec<_>>()))
    }
}

impl Teacher for Transformer {
    fn metadata(&self) -> &TeacherMetadata {
        &self.manifest.metadata
    }

    fn compute_logits(&self, texts: &[&str], progress: Progress<'_>) -> Result<Vec<f32>> {
        let encoded_texts = self.windowed_tokenizer().encode_batch(texts)?;
        let max_batch_tokens = self.device.max_inference_batch_tokens();
        let text_logits =
            self.network.compute_text_logits(&encoded_texts, max_batch_tokens, progress);
        let TeacherManifest { metadata, task_head_indices, .. } = &self.manifest;
        Ok(text_logits
            .iter()
            .flat_map(|logits| select_task_logits(metadata, task_head_indices, logits))
            .collect())
    }

    fn has_known_tokens(&self, text: &str) -> bool {
        let is_known = |&token_id: &u32| Some(token_id) != self.tokenizer.unk_token_id;
        let has_known_token =
            |sequence: &TokenSequence| sequence[1..sequence.len() - 1].iter().any(is_known);
        let encoded_text = self.windowed_tokenizer().encode(text);
        encoded_text.is_ok_and(|sequences| sequences.iter().any(has_known_token))
    }

    fn vocabulary(&self) -> Vec<String> {
        self.tokenizer.find_single_token_words().into_iter().map(|(_, word)| word).collect()
    }

    fn fill_masks(
        &self,
        texts: &[Vec<Option<&str>>],
        seed: u64,
        progress: Progress<'_>,
    ) -> Result<Option<Vec<String>>> {
        let Self { config, tokenizer, manifest, device, name_or_path, .. } = self;
        let Some((path, mask_token_id)) =
            manifest.find_masked_lm(name_or_path).zip(tokenizer.mask_token_id)
        else {
            return Ok(None);
        };
        if texts.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let parameters = manifest.load_masked_lm(path, config)?;
        let job = MaskFilling {
            config,
            tokenizer,
            mask_token_id,
            parameters,
            device,
            texts,
            seed,
            progress,
        };
        device.run_job(job).map(Some)
    }

    fn estimate_texts_per_second(&self) -> f32 {
        let operation_count = self.config.count_operations_per_token() * NOMINAL_TOKEN_COUNT;
        self.device.get_nominal_throughput() / operation_count.max(1) as f32
    }

    fn fingerprint(&self) -> String {
        let Self { weights_sha256, manifest, config, device, .. } = self;
        let tokenizer_json = self.tokenizer.to_json().unwrap_or_default();
        compute_sha256(
            format!("{weights_sha256}{manifest:?}{config:?}{tokenizer_json}{device}").as_bytes(),
        )
    }
}

impl fmt::Debug for Transformer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the transformer {} on {}", &self.weights_sha256[..8], self.device)
    }
}
