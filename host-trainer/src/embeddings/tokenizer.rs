//! Splits single words into a model's subword pieces, with the vocabulary of its `tokenizer.json`.
//!
//! Texts are split into words by `lexmote_core`, as on a device, so none of the file's
//! pre-tokenizers applies. The `tokenizers` crate would also take seconds to load a multilingual
//! vocabulary.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::error::EmbeddingFileError;

/// The character that starts a word in a Unigram vocabulary.
const WORD_MARKER: char = '▁';
/// Longer words have no pieces, which bounds the quadratic time of a split.
const MAX_WORD_BYTES: usize = 128;

pub(super) struct SubwordTokenizer {
    algorithm: Algorithm,
    pieces: FxHashMap<Box<str>, Piece>,
}

enum Algorithm {
    /// Greedy longest match. A piece inside a word starts with `continuation_prefix`.
    WordPiece { continuation_prefix: String, strips_accents: bool },
    /// The most probable segmentation, by the Viterbi algorithm.
    Unigram,
}

#[derive(Clone, Copy)]
struct Piece {
    token_id: u32,
    /// Zero in a WordPiece vocabulary.
    log_probability: f32,
}

/// A vocabulary entry, without its word marker.
pub(super) struct Entry<'a> {
    pub(super) text: &'a str,
    pub(super) token_id: u32,
    pub(super) starts_word: bool,
}

#[derive(Deserialize)]
struct TokenizerFile {
    model: ModelSection,
    normalizer: Option<NormalizerSection>,
}

#[derive(Deserialize)]
struct ModelSection {
    r#type: String,
    #[serde(deserialize_with = "deserialize_pieces")]
    vocab: FxHashMap<Box<str>, Piece>,
    continuing_subword_prefix: Option<String>,
}

#[derive(Deserialize)]
struct NormalizerSection {
    lowercase: Option<bool>,
    strip_accents: Option<bool>,
    #[serde(default)]
    normalizers: Vec<NormalizerSection>,
}

impl NormalizerSection {
    /// BERT's normalizer strips accents by default if it lower-cases.
    fn strips_accents(&self) -> bool {
        self.strip_accents.or(self.lowercase).unwrap_or(false)
            || self.normalizers.iter().any(Self::strips_accents)
    }
}

/// Reads a map from pieces to token IDs, or a list of pieces with their log probabilities.
fn deserialize_pieces<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<FxHashMap<Box<str>, Piece>, D::Error> {
    struct PiecesVisitor;

    impl<'de> Visitor<'de> for PiecesVisitor {
        type Value = FxHashMap<Box<str>, Piece>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a map of token IDs, or a list of [piece, score] pairs")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut pieces = Self::Value::default();
            while let Some((text, token_id)) = map.next_entry()? {
                pieces.insert(text, Piece { token_id, log_probability: 0.0 });
            }
            Ok(pieces)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut pieces = Vec::new();
            while let Some((text, log_probability)) = list.next_element()? {
                pieces.push((text, Piece { token_id: pieces.len() as u32, log_probability }));
            }
            Ok(pieces.into_iter().collect())
        }
    }

    deserializer.deserialize_any(PiecesVisitor)
}

impl SubwordTokenizer {
    /// Parses the contents of a `tokenizer.json`.
    pub(super) fn parse(json: &[u8]) -> Result<Self, EmbeddingFileError> {
        let TokenizerFile { model, normalizer } = serde_json::from_slice(json)?;
        let algorithm = match model.r#type.as_str() {
            "WordPiece" => Algorithm::WordPiece {
                continuation_prefix: model.continuing_subword_prefix.unwrap_or("##".into()),
                strips_accents: normalizer.is_some_and(|section| section.strips_accents()),
            },
            "Unigram" => Algorithm::Unigram,
            _ => return Err(EmbeddingFileError::TokenizerType(model.r#type)),
        };
        Ok(Self { algorithm, pieces: model.vocab })
    }

    /// Returns the vocabulary in order of token ID, which is roughly by descending frequency.
    pub(super) fn list_entries(&self) -> Vec<Entry<'_>> {
        let to_entry = |text, token_id| {
            let text: &str = text;
            let (text, starts_word) = match &self.algorithm {
                Algorithm::WordPiece { continuation_prefix, .. } => text
                    .strip_prefix(continuation_prefix.as_str())
                    .map_or((text, true), |rest| (rest, false)),
                Algorithm::Unigram => {
                    text.strip_prefix(WORD_MARKER).map_or((text, false), |rest| (rest, true))
                }
            };
            Entry { text, token_id, starts_word }
        };
        let mut entries: Vec<_> =
            self.pieces.iter().map(|(text, piece)| to_entry(&**text, piece.token_id)).collect();
        entries.sort_unstable_by_key(|entry| (entry.token_id, entry.text));
        entries
    }

    /// Returns the token IDs of the lower-cased runs of letters in `text`. A run that the vocabulary
    /// cannot spell has none.
    pub(super) fn tokenize(&self, text: &str) -> Vec<u32> {
        let mut normalized = text.nfkc().collect::<String>().to_lowercase();
        if let Algorithm::WordPiece { strips_accents: true, .. } = self.algorithm {
            normalized = normalized.nfd().filter(|&letter| !is_combining_mark(letter)).collect();
        }
        let is_separator = |letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter);
        let split_word = |word| match &self.algorithm {
            Algorithm::WordPiece { continuation_prefix, .. } => {
                self.split_greedily(word, continuation_prefix)
            }
            Algorithm::Unigram => self.split_by_probability(&format!("{WORD_MARKER}{word}")),
        };
        (normalized.split(is_separator))
            .filter(|word| (1..=MAX_WORD_BYTES).contains(&word.len()))
            .filter_map(split_word)
            .flatten()
            .collect()
    }

    fn split_greedily(&self, word: &str, continuation_prefix: &str) -> Option<Vec<u32>> {
        let mut token_ids = Vec::new();
        let mut rest = word;
        while !rest.is_empty() {
            let prefix = if token_ids.is_empty() { "" } else { continuation_prefix };
            let key = format!("{prefix}{rest}");
            let (len, piece) = (1..=rest.len())
                .rev()
                .find_map(|len| Some((len, self.pieces.get(key.get(..prefix.len() + len)?)?)))?;
            token_ids.push(piece.token_id);
            rest = &rest[len..];
        }
        Some(token_ids)
    }

    fn split_by_probability(&self, word: &str) -> Option<Vec<u32>> {
        // For each byte offset: the best score of the suffix there, its first piece, and its end.
        let mut best: Vec<Option<(f32, u32, usize)>> = vec![None; word.len() + 1];
        best[word.len()] = Some((0.0, 0, word.len()));
        for (start, _) in word.char_indices().rev() {
            let score_split = |end: usize| {
                let (suffix_score, ..) = best[end]?;
                let piece = self.pieces.get(&word[start..end])?;
                Some((suffix_score + piece.log_probability, piece.token_id, end))
            };
            best[start] =
                (start + 1..=word.len()).filter_map(score_split).max_by(|a, b| a.0.total_cmp(&b.0));
        }
        let mut token_ids = Vec::new();
        let mut offset = 0;
        while offset < word.len() {
            let (_, token_id, end) = best[offset]?;
            token_ids.push(token_id);
            offset = end;
        }
        Some(token_ids)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse_json(file: serde_json::Value) -> Result<SubwordTokenizer, EmbeddingFileError> {
        SubwordTokenizer::parse(file.to_string().as_bytes())
    }

    #[test]
    fn word_piece_takes_the_longest_match_of_the_normalized_word() {
        let vocabulary = json!({"ca": 0, "cafe": 1, "##fe": 2, "##s": 3, "s": 4});
        let tokenizer = parse_json(json!({
            "normalizer": {"lowercase": true, "strip_accents": null},
            "model": {"type": "WordPiece", "vocab": vocabulary},
        }))
        .unwrap();
        assert_eq!(tokenizer.tokenize("Cafés"), [1, 3]);
        assert_eq!(tokenizer.tokenize("cafe's"), [1, 4]);
        assert_eq!(tokenizer.tokenize("cafex s"), [4]);
        let is_word: Vec<_> = tokenizer.list_entries().iter().map(|e| e.starts_word).collect();
        assert_eq!(is_word, [true, true, false, false, true]);
    }

    #[test]
    fn unigram_takes_the_most_probable_split() {
        let vocabulary = json!([["▁äb", -5.0], ["c", -5.0], ["▁ä", -2.0], ["bc", -2.0]]);
        let tokenizer =
            parse_json(json!({"model": {"type": "Unigram", "vocab": vocabulary}})).unwrap();
        assert_eq!(tokenizer.tokenize("Äbc"), [2, 3]);
        assert_eq!(tokenizer.tokenize("äb"), [0]);
        assert!(tokenizer.tokenize("äbd").is_empty());
    }

    #[test]
    fn other_tokenizer_types_are_errors() {
        let error = parse_json(json!({"model": {"type": "BPE", "vocab": {"a": 0}}})).err();
        assert!(matches!(error, Some(EmbeddingFileError::TokenizerType(name)) if name == "BPE"));
    }
}
