//! The embeddings of a training run.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::StaticEmbeddings;
use crate::Language;
use crate::data::Dataset;
use crate::escape::encode_hex;
use crate::quantize::encode;
use crate::split::compute_text_key;

const ENGLISH_MODEL: &str = "minishlab/potion-base-8M";
const MULTILINGUAL_MODEL: &str = "minishlab/potion-multilingual-128M";

/// Returns the hub repository ID of the recommended model for `data`. Its languages are detected
/// if `languages` is empty. Any language but English, including an undetected one, gets a
/// multilingual model.
pub fn select_default_model(data: &Dataset, languages: &[Language]) -> &'static str {
    let mut languages = languages.to_vec();
    if languages.is_empty() {
        // Detection samples the texts, so sorting them makes it independent of the row order.
        let mut texts: Vec<&str> = data.texts().collect();
        texts.sort_unstable();
        languages = Language::detect(&texts);
    }
    match languages[..] {
        [language] if language.code() == "en" => ENGLISH_MODEL,
        _ => MULTILINGUAL_MODEL,
    }
}

/// The pretrained embeddings and the unlabelled texts that a default model is trained with.
#[derive(Clone, Debug)]
pub struct EmbeddingOptions {
    /// The word vectors.
    pub model: Arc<StaticEmbeddings>,
    /// More texts like the labelled ones. Their word frequencies decide which words are stored.
    pub unlabelled_texts: Vec<String>,
}

impl EmbeddingOptions {
    /// Creates options for `model`, with no unlabelled texts.
    pub fn new(model: impl Into<Arc<StaticEmbeddings>>) -> Self {
        Self { model: model.into(), unlabelled_texts: Vec::new() }
    }

    /// Returns a copy without the unlabelled texts that duplicate a text of `test_data`.
    pub(crate) fn remove_copies_of(&self, test_data: &Dataset) -> Self {
        let keys: FxHashSet<u64> = test_data.texts().map(compute_text_key).collect();
        let mut options = self.clone();
        options.unlabelled_texts.retain(|text| !keys.contains(&compute_text_key(text)));
        options
    }

    /// Returns a digest of everything here that a trained model depends on.
    pub(crate) fn compute_digest(&self) -> String {
        encode_hex(&Sha256::digest(encode(&(self.model.get_digest(), &self.unlabelled_texts))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_model_is_english_only_for_english() {
        let select = |texts: &[&str], languages: &[Language]| {
            let data = Dataset::from_examples(texts.iter().map(|&text| (text, "label")));
            select_default_model(&data, languages)
        };
        assert_eq!(select(&["The soup was cold"], &[]), ENGLISH_MODEL);
        assert_eq!(select(&["Das war sehr gut"], &[]), MULTILINGUAL_MODEL);
        assert_eq!(select(&["The soup was cold", "Das war sehr gut"], &[]), MULTILINGUAL_MODEL);
        assert_eq!(select(&["Hyvää ruokaa"], &[]), MULTILINGUAL_MODEL);
        assert_eq!(select(&["Lights off"], &["en".parse().unwrap()]), ENGLISH_MODEL);
    }
}
