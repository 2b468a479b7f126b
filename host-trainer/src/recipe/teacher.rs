//! The keys of a recipe's `[teacher]` table, which fine-tunes a transformer.

use serde::{Deserialize, Serialize};

use crate::error::{KeyRequirement, RecipeError};
use crate::params::{Params, check_count, check_range};

/// The keys that apply to every fine-tuning run.
const UNCONDITIONAL_KEYS: [&str; 16] = [
    "encoder",
    "heads",
    "posts",
    "window",
    "read",
    "sample",
    "batch",
    "epochs",
    "patience",
    "rate",
    "head-rate",
    "warm-up",
    "decay",
    "dropout",
    "balanced",
    "save-every",
];

/// A classification head, which maps an encoder's last hidden states to logits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Head {
    /// A linear layer over the states pooled by a [`PoolingStrategy`].
    Linear,
    /// An Elman recurrent network, then a linear layer.
    Rnn,
    /// An LSTM, then a linear layer.
    Lstm,
    /// A GRU, then a linear layer.
    Gru,
}

/// How the linear head pools the hidden states of the tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PoolingStrategy {
    /// The mean of the tokens' states.
    Mean,
    /// The state of the first token, `[CLS]`.
    First,
}

/// The fine-tuning settings, with defaults filled in. Each field is named after its recipe key.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct TeacherKeys {
    /// The pretrained encoder: a name on the Hugging Face hub, or a directory.
    pub encoder: Option<String>,
    /// The heads to train jointly. Each task keeps the one that validates best.
    pub heads: Vec<Head>,
    /// The pooling of the linear head.
    pub summary: PoolingStrategy,
    /// The hidden size of a recurrent head.
    pub state: usize,
    /// The separator of posts in a text. Each post is encoded separately.
    pub posts: String,
    /// The maximum number of tokens in one encoded sequence.
    pub window: usize,
    /// The maximum number of tokens that are read from a text.
    pub read: usize,
    /// The approximate number of tokens sampled from a text in each epoch, in complete posts or
    /// windows.
    pub sample: usize,
    /// The batch size, in texts.
    pub batch: usize,
    /// The maximum number of epochs; by default, higher for small data sets.
    pub epochs: Option<usize>,
    /// Early stopping: the number of epochs allowed without improvement on the validation rows.
    pub patience: usize,
    /// The encoder's peak learning rate; by default, lower for wider encoders.
    pub rate: Option<f32>,
    /// The heads' peak learning rate.
    pub head_rate: f32,
    /// The fraction of the steps used for learning rate warm-up. The rates then decay to zero.
    pub warm_up: f32,
    /// AdamW's weight decay.
    pub decay: f32,
    /// The dropout rate before the heads. The encoder uses the rate in its checkpoint.
    pub dropout: f32,
    /// Whether rare classes are weighted up.
    pub balanced: bool,
    /// The fraction of the rows held out for validation, if there is no validation set.
    pub validation: f32,
    /// Seconds between checkpoints.
    pub save_every: u64,
}

impl Default for TeacherKeys {
    fn default() -> Self {
        Self {
            encoder: None,
            heads: vec![Head::Linear],
            summary: PoolingStrategy::Mean,
            state: 128,
            posts: "|||".into(),
            window: 256,
            read: 4096,
            sample: 512,
            batch: 32,
            epochs: None,
            patience: 2,
            rate: None,
            head_rate: 1e-3,
            warm_up: 0.1,
            decay: 0.01,
            dropout: 0.1,
            balanced: true,
            validation: 0.1,
            save_every: 120,
        }
    }
}

impl Params for TeacherKeys {
    fn validate(&self) -> Result<(), RecipeError> {
        check_count("state", self.state, 1024)?;
        check_range("window", self.window as f32, 8.0..=8192.0)?;
        check_count("read", self.read, 65_536)?;
        check_count("sample", self.sample, 65_536)?;
        check_count("batch", self.batch, 4096)?;
        check_count("epochs", self.epochs, 1000)?;
        check_count("patience", self.patience, 1000)?;
        check_range("rate", self.rate, 1e-9..=0.1)?;
        check_range("head-rate", self.head_rate, 1e-9..=0.1)?;
        check_range("warm-up", self.warm_up, 0.0..=0.9)?;
        check_range("decay", self.decay, 0.0..=1.0)?;
        check_range("dropout", self.dropout, 0.0..=0.9)?;
        check_range("validation", self.validation, 0.01..=0.5)?;
        (!self.heads.is_empty()).ok_or(RecipeError::NoHeads)
    }
}

impl TeacherKeys {
    /// Lists the keys that affect fine-tuning with these heads.
    pub(super) fn list_applicable_keys(&self, has_validation_set: bool) -> Vec<&'static str> {
        let mut keys = UNCONDITIONAL_KEYS.to_vec();
        keys.extend(self.heads.contains(&Head::Linear).then_some("summary"));
        keys.extend(self.heads.iter().any(|&head| head != Head::Linear).then_some("state"));
        keys.extend((!has_validation_set).then_some("validation"));
        keys
    }

    /// Returns what `key` needs in order to apply, if it does not always apply.
    pub(super) fn find_requirement(key: &str) -> Option<KeyRequirement> {
        Some(KeyRequirement::Condition(match key {
            "summary" => "`heads` to include linear",
            "state" => "`heads` to include a recurrent head",
            "validation" => "a run without a validation set",
            _ => return None,
        }))
    }
}
