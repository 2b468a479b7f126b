//! The files that measure the built-in models, and their exclusion from the training data.

use std::collections::HashSet;
use std::iter::once;
use std::path::PathBuf;

use anyhow::Result;
use lexmote_core::text::Kind;
use lexmote_train::data::tokens::for_each_token;

use super::languages::LanguageConfig;
use super::sources::{Example, get_source_path};
use crate::suite::{Suite, read_rows};

/// The Jaccard similarity of word sets from which a text is a near copy of a measuring comment.
const MIN_NEAR_COPY_SIMILARITY: f64 = 0.6;

impl LanguageConfig {
    /// Returns the model-written measuring comments of one `split`: `valid` or `test`.
    pub fn get_comments_path(&self, split: &str) -> PathBuf {
        get_source_path(&format!("measuring/{}-{split}.csv", self.code))
    }

    /// Returns the public restaurant and hotel sentences of one `split`.
    pub fn get_sentences_path(&self, suite: &Suite, split: &str) -> Result<PathBuf> {
        Ok(suite.get_data_directory()?.join(format!("languages/{}/{split}.csv.gz", self.code)))
    }

    /// Returns the name and the file of each public data set that measures the model on `split`.
    pub fn list_benchmarks(&self, suite: &Suite, split: &str) -> Result<Vec<(String, PathBuf)>> {
        let sentences =
            (format!("languages/{}", self.code), self.get_sentences_path(suite, split)?);
        let get_entry = |name: &&str| Ok((name.to_string(), suite.get_split_path(name, split)?));
        once(Ok(sentences)).chain(self.benchmarks.iter().map(get_entry)).collect()
    }
}

/// The texts that measure one language's models.
#[derive(Default)]
pub(super) struct MeasuringTexts {
    normalized_texts: HashSet<String>,
    comment_words: Vec<Vec<u32>>,
}

impl MeasuringTexts {
    pub(super) fn read(language: &LanguageConfig, suite: &Suite) -> Result<Self> {
        let mut texts = Self::default();
        for split in ["valid", "test"] {
            let mut rows = read_rows(&language.get_comments_path(split))?;
            texts.comment_words.extend(rows.iter().map(|[text, _]| collect_words(text)));
            for (_, path) in language.list_benchmarks(suite, split)? {
                rows.extend(read_rows(&path)?);
            }
            texts.normalized_texts.extend(rows.iter().map(|[text, _]| normalize(text)));
        }
        texts.normalized_texts.remove("");
        Ok(texts)
    }

    /// Returns `examples` without those whose letters and digits are those of a measuring row.
    pub(super) fn remove_copies(&self, mut examples: Vec<Example>) -> Vec<Example> {
        examples.retain(|example| !self.normalized_texts.contains(&normalize(&example.text)));
        examples
    }

    /// Returns `examples` without copies of measuring rows or near copies of measuring comments.
    pub(super) fn remove_near_copies(&self, mut examples: Vec<Example>) -> Vec<Example> {
        examples.retain(|example| {
            let words = collect_words(&example.text);
            self.comment_words.iter().all(|other| {
                let shared_count = words.iter().filter(|word| other.contains(word)).count();
                let union_count = words.len() + other.len() - shared_count;
                (shared_count as f64) < MIN_NEAR_COPY_SIMILARITY * union_count as f64
            })
        });
        self.remove_copies(examples)
    }
}

/// Returns the letters and digits of `text`, in lower case.
fn normalize(text: &str) -> String {
    text.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

/// Returns the distinct hashes of the words of `text`, which ignore case.
fn collect_words(text: &str) -> Vec<u32> {
    let mut hashes = Vec::new();
    for_each_token(text, |token| {
        if token.kind == Kind::Word && !hashes.contains(&token.hash) {
            hashes.push(token.hash);
        }
    });
    hashes
}
