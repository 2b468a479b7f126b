//! A checkpoint's subword tokenizer.

use lexmote_train::error::TeacherError;
use lexmote_train::{Progress, Result};
use rayon::prelude::*;
use serde::Deserialize;
use tokenizers::Model;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;

use super::{CheckpointSource, LoadedFile, ModelConfig, TOKENIZER_CONFIG_FILE, TOKENIZER_FILE};

/// A special token's string in BERT's vocabulary and in RoBERTa's.
type TokenVariants = [&'static str; 2];

const UNK_TOKEN: TokenVariants = ["[UNK]", "<unk>"];
const MASK_TOKEN: TokenVariants = ["[MASK]", "<mask>"];
/// The special tokens, by their keys in `tokenizer_config.json`.
const SPECIAL_TOKENS: [(&str, TokenVariants); 5] = [
    ("cls_token", ["[CLS]", "<s>"]),
    ("mask_token", MASK_TOKEN),
    ("pad_token", ["[PAD]", "<pad>"]),
    ("sep_token", ["[SEP]", "</s>"]),
    ("unk_token", UNK_TOKEN),
];

/// A Hugging Face tokenizer, with padding and truncation disabled.
pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    /// The ID of the special token that starts a sequence.
    pub(crate) cls_token_id: u32,
    /// The ID of the special token that ends a sequence.
    pub(crate) sep_token_id: u32,
    /// The ID of the unknown token, if the vocabulary has one.
    pub(crate) unk_token_id: Option<u32>,
    /// The ID of the mask token, if the vocabulary has one.
    pub(crate) mask_token_id: Option<u32>,
}

/// The normalizer keys of `tokenizer_config.json`, for checkpoints that have only `vocab.txt`.
#[derive(Default, Deserialize)]
struct NormalizerConfig {
    do_lower_case: Option<bool>,
    strip_accents: Option<bool>,
}

impl Tokenizer {
    /// Loads `tokenizer.json` from `source`, or else builds a WordPiece tokenizer from `vocab.txt`.
    ///
    /// # Errors
    ///
    /// Fails if both files are missing, or if the file that is read is invalid.
    pub(super) fn load(source: &CheckpointSource, progress: Progress<'_>) -> Result<Self> {
        if let Some(file) = source.read_file(TOKENIZER_FILE, progress)? {
            return tokenizers::Tokenizer::from_bytes(file.strip_bom())
                .and_then(Self::new)
                .map_err(|error| file.create_error(error));
        }
        let vocab_file = source
            .read_file("vocab.txt", progress)?
            .ok_or_else(|| source.create_missing_file_error("tokenizer.json or vocab.txt"))?;
        let normalizer_config = match source.read_file(TOKENIZER_CONFIG_FILE, progress)? {
            Some(file) => file.parse_json()?,
            None => NormalizerConfig::default(),
        };
        build_wordpiece_tokenizer(&vocab_file, normalizer_config)
            .and_then(Self::new)
            .map_err(|error| vocab_file.create_error(error))
    }

    fn new(mut inner: tokenizers::Tokenizer) -> tokenizers::Result<Self> {
        inner.with_padding(None).with_truncation(None)?;
        // A literal "[SEP]" in the input is tokenized as ordinary text.
        inner.set_encode_special_tokens(true);
        let &[cls_token_id, sep_token_id] = inner.encode("", true)?.get_ids() else {
            return Err("the post-processor must add one start token and one end token".into());
        };
        let [unk_token_id, mask_token_id] = [UNK_TOKEN, MASK_TOKEN].map(|variants| {
            find_token(&inner, variants).and_then(|token| inner.token_to_id(token))
        });
        Ok(Self { inner, cls_token_id, sep_token_id, unk_token_id, mask_token_id })
    }

    /// Returns the largest token ID plus one.
    pub(super) fn compute_vocab_size(&self) -> usize {
        let special_ids = [self.cls_token_id, self.sep_token_id];
        let token_ids = self.inner.get_vocab(true).into_values().chain(special_ids);
        token_ids.max().map_or(0, |max_id| max_id as usize + 1)
    }

    /// Returns the token IDs of `text`, without special tokens.
    pub(crate) fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = self.inner.encode_fast(text, false);
        Ok(encoding.map_err(TeacherError::Tokenizer)?.get_ids().into())
    }

    /// Returns `token_ids` between the start and end tokens, truncated to the length that `config`
    /// allows.
    pub(crate) fn build_sequence(&self, token_ids: &[u32], config: &ModelConfig) -> Vec<u32> {
        let length = token_ids.len().min(config.max_sequence_length() - 2);
        [&[self.cls_token_id], &token_ids[..length], &[self.sep_token_id]].concat()
    }

    /// Returns the token IDs that `word` has in the middle of a text.
    pub(crate) fn encode_word(&self, word: &str) -> Result<Vec<u32>> {
        // Byte-level BPE marks the start of a word with a leading space.
        self.encode(&format!(" {word}"))
    }

    /// Returns the words that encode to exactly one token, each after its ID, in ID order.
    pub(crate) fn find_single_token_words(&self) -> Vec<(u32, String)> {
        let decode_word = |token_id: u32| {
            let word = self.inner.decode(&[token_id], true).ok()?.trim().to_owned();
            let is_word =
                word.chars().all(|character| character.is_alphabetic() || !character.is_ascii());
            (is_word && self.encode_word(&word).ok()? == [token_id]).then_some((token_id, word))
        };
        let token_ids = 0..self.inner.get_vocab_size(false) as u32;
        token_ids.into_par_iter().filter_map(decode_word).collect()
    }

    /// Returns the contents of `tokenizer_config.json`. Its `tokenizer_class` makes `transformers`
    /// use `tokenizer.json` unchanged, instead of the model type's default tokenizer.
    pub(crate) fn to_config_json(&self, max_sequence_length: usize) -> String {
        let mut config = serde_json::json!({
            "tokenizer_class": "PreTrainedTokenizerFast",
            "model_input_names": ["input_ids", "attention_mask"],
            "model_max_length": max_sequence_length,
        });
        for (key, variants) in SPECIAL_TOKENS {
            if let Some(token) = find_token(&self.inner, variants) {
                config[key] = token.into();
            }
        }
        config.to_string()
    }

    /// Returns the contents of `tokenizer.json`.
    pub(crate) fn to_json(&self) -> Result<String> {
        Ok(self.inner.to_string(false).map_err(TeacherError::Tokenizer)?)
    }
}

/// Returns the first of `variants` that is in the vocabulary of `tokenizer`.
fn find_token(tokenizer: &tokenizers::Tokenizer, variants: TokenVariants) -> Option<&'static str> {
    variants.into_iter().find(|token| tokenizer.token_to_id(token).is_some())
}

fn build_wordpiece_tokenizer(
    vocab_file: &LoadedFile,
    config: NormalizerConfig,
) -> tokenizers::Result<tokenizers::Tokenizer> {
    let vocab = WordPiece::read_bytes(vocab_file.strip_bom())?;
    let model = WordPiece::builder().vocab(vocab).build()?;
    let get_special_token = |token: &str| match model.token_to_id(token) {
        Some(token_id) => Ok((token.into(), token_id)),
        None => Err(format!("the vocabulary has no {token} token")),
    };
    let post_processor =
        BertProcessing::new(get_special_token("[SEP]")?, get_special_token("[CLS]")?);
    let do_lower_case = config.do_lower_case.unwrap_or(true);
    let normalizer = BertNormalizer::new(true, true, config.strip_accents, do_lower_case);
    let mut tokenizer = tokenizers::Tokenizer::new(model);
    tokenizer.with_normalizer(Some(normalizer))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer)).with_post_processor(Some(post_processor));
    Ok(tokenizer)
}
