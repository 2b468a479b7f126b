//! An encoder's `config.json`, and the parameter names and shapes of each model type.

use std::collections::BTreeMap;

use lexmote_train::Result;
use lexmote_train::escape::quote_excerpt;
use serde::Deserialize;

use super::LoadedFile;

pub(crate) const WORD_EMBEDDINGS: &str = "embeddings.word_embeddings.weight";
pub(crate) const POSITION_EMBEDDINGS: &str = "embeddings.position_embeddings.weight";
pub(crate) const TOKEN_TYPE_EMBEDDINGS: &str = "embeddings.token_type_embeddings.weight";
pub(crate) const EMBEDDINGS_LAYER_NORM: &str = "embeddings.LayerNorm";

const MAX_LAYER_COUNT: usize = 256;
/// The smallest accepted value of [`ModelConfig::max_sequence_length`].
const MIN_SEQUENCE_LENGTH: usize = 8;

/// The lowercase `Debug` name of a variant is its `base_model_prefix` in `transformers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ModelType {
    Bert,
    Distilbert,
    #[serde(alias = "xlm-roberta")]
    Roberta,
}

/// The contents of `config.json`. Field names are BERT's keys, and aliases are DistilBERT's.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ModelConfig {
    model_type: ModelType,
    pub(crate) vocab_size: usize,
    #[serde(alias = "dim")]
    pub(crate) hidden_size: usize,
    #[serde(alias = "n_layers")]
    pub(crate) num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    pub(crate) num_attention_heads: usize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: usize,
    max_position_embeddings: usize,
    #[serde(default)]
    pub(crate) type_vocab_size: usize,
    #[serde(alias = "dropout")]
    pub(crate) hidden_dropout_prob: f32,
    #[serde(alias = "attention_dropout")]
    pub(crate) attention_probs_dropout_prob: f32,
    #[serde(alias = "activation")]
    hidden_act: String,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
    #[serde(default)]
    is_decoder: bool,
    architectures: Option<Vec<String>>,
    id2label: Option<BTreeMap<usize, String>>,
    problem_type: Option<String>,
}

/// The module names in one encoder layer. Each module has a `.weight` and a `.bias` parameter.
pub(crate) struct LayerModuleNames {
    /// The query, key and value projections.
    pub(crate) qkv_projections: [String; 3],
    pub(crate) attention_output: String,
    pub(crate) attention_layer_norm: String,
    /// The feed-forward network's first linear layer.
    pub(crate) intermediate: String,
    /// The feed-forward network's second linear layer.
    pub(crate) output: String,
    pub(crate) output_layer_norm: String,
}

/// The sequence classification head of a pretrained checkpoint, which reads the first token.
pub(crate) struct ClassifierModuleNames {
    /// The module name of the first linear layer.
    pub(crate) hidden_layer: &'static str,
    pub(crate) activation: Activation,
    /// The module name of the linear layer that outputs the logits.
    pub(crate) output_layer: &'static str,
}

/// The masked-language-model head of a pretrained checkpoint.
pub(crate) struct MaskedLmModuleNames {
    /// The module name of the linear layer before the activation.
    pub(crate) transform: &'static str,
    pub(crate) layer_norm: &'static str,
    /// The parameter name of the output layer's bias. Its weights are the word embeddings.
    pub(crate) bias: &'static str,
}

pub(crate) enum Activation {
    Tanh,
    Relu,
}

/// A list of parameter names and their shapes.
#[derive(Default)]
pub(crate) struct ParameterShapes(Vec<(String, Vec<usize>)>);

impl ParameterShapes {
    /// Appends the weight of the module `name`, and a bias with `weight_shape[0]` elements.
    pub(crate) fn add_module(&mut self, name: &str, weight_shape: &[usize]) {
        self.0.push((format!("{name}.weight"), weight_shape.into()));
        self.0.push((format!("{name}.bias"), weight_shape[..1].into()));
    }
}

impl IntoIterator for ParameterShapes {
    type Item = (String, Vec<usize>);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl ModelConfig {
    /// Parses `file` as `config.json`.
    ///
    /// # Errors
    ///
    /// Fails if the JSON is invalid, the architecture is unsupported or a value is out of range.
    pub(super) fn parse(file: &LoadedFile) -> Result<Self> {
        let model_type = &file.parse_json::<serde_json::Value>()?["model_type"];
        if ModelType::deserialize(model_type).is_err() {
            return Err(file.create_error(format!(
                "model_type {model_type} is not supported; \
                 expected bert, distilbert, roberta or xlm-roberta"
            )));
        }
        let config: Self = file.parse_json()?;
        config.validate().map_err(|message| file.create_error(message))?;
        Ok(config)
    }

    /// Returns a message that describes the first unsupported or out-of-range value, as the error.
    fn validate(&self) -> std::result::Result<(), String> {
        if self.hidden_act != "gelu" {
            let activation = quote_excerpt(&self.hidden_act);
            return Err(format!("hidden_act {activation} is not supported; expected gelu"));
        }
        if let Some(kind) = self.position_embedding_type.as_ref().filter(|kind| *kind != "absolute")
        {
            let kind = quote_excerpt(kind);
            return Err(format!(
                "position_embedding_type {kind} is not supported; expected absolute"
            ));
        }
        if self.is_decoder {
            return Err("is_decoder is true, but only encoders are supported".into());
        }
        let Self { hidden_size, intermediate_size, num_attention_heads, .. } = *self;
        let dropout_probabilities = [self.hidden_dropout_prob, self.attention_probs_dropout_prob];
        let violation = if [hidden_size, intermediate_size].contains(&0) {
            format!(
                "hidden_size {hidden_size} and intermediate_size {intermediate_size} \
                 must be positive"
            )
        } else if !hidden_size.is_multiple_of(num_attention_heads) {
            format!(
                "hidden_size {hidden_size} is not a multiple of \
                 num_attention_heads {num_attention_heads}"
            )
        } else if self.num_hidden_layers > MAX_LAYER_COUNT {
            format!(
                "num_hidden_layers is {}; the maximum is {MAX_LAYER_COUNT}",
                self.num_hidden_layers
            )
        } else if self.max_sequence_length() < MIN_SEQUENCE_LENGTH {
            format!(
                "max_position_embeddings allows {} tokens; the minimum is {MIN_SEQUENCE_LENGTH}",
                self.max_sequence_length()
            )
        } else if !dropout_probabilities.iter().all(|value| (0.0..1.0).contains(value)) {
            format!("dropout probabilities {dropout_probabilities:?} must be in [0, 1)")
        } else {
            return Ok(());
        };
        Err(format!("impossible configuration: {violation}"))
    }

    pub(crate) fn layer_norm_epsilon(&self) -> f32 {
        self.layer_norm_eps.unwrap_or(1e-12)
    }

    /// Returns the position ID of a sequence's first token. RoBERTa starts at `pad_token_id + 1`.
    pub(crate) fn position_offset(&self) -> usize {
        match self.model_type {
            ModelType::Roberta => self.pad_token_id.unwrap_or(1).saturating_add(1),
            _ => 0,
        }
    }

    /// Returns the maximum token count of a sequence, including its special tokens.
    pub(crate) fn max_sequence_length(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.position_offset())
    }

    /// Returns `name` without the base model prefix that checkpoints with a head have, and with the
    /// legacy LayerNorm names `gamma` and `beta` replaced by `weight` and `bias`.
    pub(super) fn normalize_parameter_name(&self, name: &str) -> String {
        let prefix = format!("{:?}.", self.model_type).to_lowercase();
        let name = name.trim_prefix(&prefix);
        name.replace(".gamma", ".weight").replace(".beta", ".bias")
    }

    /// Returns the number of multiply-adds that the encoder's linear layers take for one token.
    pub(crate) fn count_operations_per_token(&self) -> usize {
        let Self { hidden_size, intermediate_size, .. } = *self;
        self.num_hidden_layers * hidden_size * (4 * hidden_size + 2 * intermediate_size)
    }

    pub(crate) fn get_module_names(&self, layer_index: usize) -> LayerModuleNames {
        #[rustfmt::skip]
        let (prefix, suffixes) = match self.model_type {
            ModelType::Distilbert => ("transformer", [
                "attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin",
                "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm",
            ]),
            _ => ("encoder", [
                "attention.self.query", "attention.self.key", "attention.self.value",
                "attention.output.dense", "attention.output.LayerNorm",
                "intermediate.dense", "output.dense", "output.LayerNorm",
            ]),
        };
        let [
            qkv_projections @ ..,
            attention_output,
            attention_layer_norm,
            intermediate,
            output,
            output_layer_norm,
        ] = suffixes.map(|suffix| format!("{prefix}.layer.{layer_index}.{suffix}"));
        LayerModuleNames {
            qkv_projections,
            attention_output,
            attention_layer_norm,
            intermediate,
            output,
            output_layer_norm,
        }
    }

    /// Returns the names and shapes of the encoder's parameters, excluding any head.
    pub(crate) fn get_encoder_shapes(&self) -> ParameterShapes {
        let Self { hidden_size, intermediate_size, .. } = *self;
        let embedding_tables = [
            (WORD_EMBEDDINGS, self.vocab_size),
            (POSITION_EMBEDDINGS, self.max_position_embeddings),
            (TOKEN_TYPE_EMBEDDINGS, self.type_vocab_size),
        ];
        let embedding_shapes = embedding_tables
            .into_iter()
            .filter(|&(_, row_count)| row_count > 0)
            .map(|(name, row_count)| (name.into(), vec![row_count, hidden_size]));
        let mut shapes = ParameterShapes(embedding_shapes.collect());
        shapes.add_module(EMBEDDINGS_LAYER_NORM, &[hidden_size]);
        for layer_index in 0..self.num_hidden_layers {
            let names = self.get_module_names(layer_index);
            for name in names.qkv_projections.iter().chain([&names.attention_output]) {
                shapes.add_module(name, &[hidden_size, hidden_size]);
            }
            shapes.add_module(&names.intermediate, &[intermediate_size, hidden_size]);
            shapes.add_module(&names.output, &[hidden_size, intermediate_size]);
            shapes.add_module(&names.attention_layer_norm, &[hidden_size]);
            shapes.add_module(&names.output_layer_norm, &[hidden_size]);
        }
        shapes
    }

    pub(crate) fn get_masked_lm_module_names(&self) -> MaskedLmModuleNames {
        let [transform, layer_norm, bias] = match self.model_type {
            ModelType::Bert => [
                "cls.predictions.transform.dense",
                "cls.predictions.transform.LayerNorm",
                "cls.predictions.bias",
            ],
            ModelType::Distilbert => {
                ["vocab_transform", "vocab_layer_norm", "vocab_projector.bias"]
            }
            ModelType::Roberta => ["lm_head.dense", "lm_head.layer_norm", "lm_head.bias"],
        };
        MaskedLmModuleNames { transform, layer_norm, bias }
    }

    /// Returns the names and shapes of the parameters of the encoder and of its
    /// masked-language-model head.
    pub(crate) fn get_masked_lm_shapes(&self) -> ParameterShapes {
        let names = self.get_masked_lm_module_names();
        let mut shapes = self.get_encoder_shapes();
        shapes.add_module(names.transform, &[self.hidden_size, self.hidden_size]);
        shapes.add_module(names.layer_norm, &[self.hidden_size]);
        shapes.0.push((names.bias.into(), vec![self.vocab_size]));
        shapes
    }

    /// Returns the class labels, or `None` unless the model is a single-label sequence classifier.
    pub(crate) fn get_labels(&self) -> Option<Vec<String>> {
        let mut architectures = self.architectures.iter().flatten();
        let is_classifier = architectures.any(|name| name.ends_with("ForSequenceClassification"));
        let is_single_label =
            self.problem_type.as_deref().is_none_or(|kind| kind.starts_with("single"));
        let labels = match &self.id2label {
            Some(labels) => labels.values().cloned().collect(),
            None => vec!["LABEL_0".into(), "LABEL_1".into()],
        };
        (is_classifier && is_single_label && labels.len() > 1).then_some(labels)
    }

    pub(crate) fn get_classifier_module_names(&self) -> ClassifierModuleNames {
        let (hidden_layer, activation, output_layer) = match self.model_type {
            ModelType::Bert => ("pooler.dense", Activation::Tanh, "classifier"),
            ModelType::Distilbert => ("pre_classifier", Activation::Relu, "classifier"),
            ModelType::Roberta => ("classifier.dense", Activation::Tanh, "classifier.out_proj"),
        };
        ClassifierModuleNames { hidden_layer, activation, output_layer }
    }
}
