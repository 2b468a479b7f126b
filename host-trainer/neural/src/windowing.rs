//! Splits a text into encoder input sequences: one per post, or one per window of a long post.

use std::ops::Range;

use lexmote_train::Result;
use lexmote_train::recipe::TeacherKeys;
use lexmote_train::teacher::Preprocessor;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{ModelConfig, Tokenizer};

/// Before tokenization, a post is truncated to this many bytes per token of the remaining budget.
const MAX_BYTES_PER_TOKEN: usize = 32;

/// The token IDs of one encoder input, including the start and end tokens.
pub(crate) type TokenSequence = Vec<u32>;

/// The windowing settings. The serialized names are the keys of the recipe's `[teacher]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WindowConfig {
    /// The string that separates posts within a text. If it is empty, a text is a single post.
    #[serde(rename = "posts")]
    post_separator: String,
    /// The maximum length of a sequence, including the start and end tokens.
    #[serde(rename = "window")]
    max_sequence_length: usize,
    /// A text is truncated after this many tokens.
    #[serde(rename = "read")]
    max_tokens_per_text: usize,
}

impl WindowConfig {
    pub(crate) fn from_recipe(recipe: &TeacherKeys) -> Self {
        Self {
            post_separator: recipe.posts.clone(),
            max_sequence_length: recipe.window,
            max_tokens_per_text: recipe.read,
        }
    }
}

/// Filters and tokenizes texts, and splits them into windows.
pub(crate) struct WindowedTokenizer<'a> {
    pub(crate) tokenizer: &'a Tokenizer,
    pub(crate) model_config: &'a ModelConfig,
    pub(crate) text_filter: &'a Preprocessor,
    pub(crate) window_config: &'a WindowConfig,
}

impl WindowedTokenizer<'_> {
    /// Returns the sequences of each of `texts`, which are tokenized in parallel.
    pub(crate) fn encode_batch(&self, texts: &[&str]) -> Result<Vec<Vec<TokenSequence>>> {
        texts.par_iter().map(|text| self.encode(text)).collect()
    }

    /// Returns the sequences of `text`. A text without tokens gives one sequence, which has only
    /// the start and end tokens.
    pub(crate) fn encode(&self, text: &str) -> Result<Vec<TokenSequence>> {
        let WindowConfig { post_separator, max_sequence_length, max_tokens_per_text } =
            self.window_config;
        let build_sequence =
            |window: &[u32]| self.tokenizer.build_sequence(window, self.model_config);
        let max_window_size =
            (*max_sequence_length).clamp(3, self.model_config.max_sequence_length()) - 2;
        let max_post_count = if post_separator.is_empty() { 1 } else { usize::MAX };
        let mut sequences = Vec::new();
        let mut token_budget = *max_tokens_per_text;
        for post in text.splitn(max_post_count, post_separator) {
            if token_budget == 0 {
                break;
            }
            let max_byte_count = token_budget.saturating_mul(MAX_BYTES_PER_TOKEN);
            let post = &post[..post.floor_char_boundary(max_byte_count)];
            let mut token_ids = self.tokenizer.encode(self.text_filter.apply(post).trim())?;
            token_ids.truncate(token_budget);
            token_budget -= token_ids.len();
            // Logits are averaged over windows, so a short last window would be overweighted.
            let window_count = token_ids.len().div_ceil(max_window_size).max(1);
            let window_size = token_ids.len().div_ceil(window_count).max(1);
            let windows = token_ids.chunks(window_size);
            sequences.extend(windows.map(build_sequence));
        }
        Ok(if sequences.is_empty() { vec![build_sequence(&[])] } else { sequences })
    }
}

/// Greedily groups consecutive items into index ranges whose `token_counts` sum to at most
/// `max_tokens`. An item that exceeds `max_tokens` forms a range by itself.
pub(crate) fn group_by_token_budget(
    token_counts: impl IntoIterator<Item = usize>,
    max_tokens: usize,
) -> Vec<Range<usize>> {
    let mut groups = Vec::<Range<usize>>::new();
    let mut group_tokens = 0;
    for (index, token_count) in token_counts.into_iter().enumerate() {
        group_tokens += token_count;
        match groups.last_mut() {
            Some(group) if group_tokens <= max_tokens => group.end += 1,
            _ => {
                groups.push(index..index + 1);
                group_tokens = token_count;
            }
        }
    }
    groups
}
