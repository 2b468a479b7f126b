//! A scoring lexicon, indexed by the hashes that `lexmote_core` looks up.

use lexmote_core::clean::Cleaning;
use lexmote_core::text::{Kind, Token};
use lexmote_core::vector::{LexiconKeyKinds, LookupContext};
use rustc_hash::FxHashMap;

use super::Lexicon;

/// The suffixes that a phrase's trailing wildcard expands to, because a device matches wildcards
/// only in single words.
const WILDCARD_SUFFIXES: [&str; 6] = ["", "s", "es", "d", "ed", "ing"];

/// A lexicon and the lookup keys of its entries.
pub struct HashedLexicon<'a> {
    /// The source of the entries.
    pub lexicon: &'a Lexicon,
    /// The kinds of key that a lookup must try.
    pub key_kinds: LexiconKeyKinds,
    /// `(key, index of the lexicon entry)` pairs.
    pub keys: Vec<(u32, u32)>,
    /// Each key's index in `keys`.
    pub index_by_key: FxHashMap<u32, u32>,
    /// Whether each element of `keys` belongs to a phrase of several tokens.
    is_phrase: Vec<bool>,
}

/// A reusable buffer for the tokens of one lexicon term.
#[derive(Default)]
struct TokenizedTerm {
    hashes: Vec<u32>,
    /// The letters of the last token, if it is a word.
    last_letters: Vec<u8>,
    /// Whether the last token is punctuation or a placeholder.
    ends_with_non_word: bool,
}

impl TokenizedTerm {
    fn tokenize(&mut self, cleaning: &Cleaning<'_>, term: &str) {
        self.hashes.clear();
        cleaning.tokenize(term.as_bytes(), &mut |token: Token<'_>| {
            self.hashes.push(token.hash);
            self.last_letters.clear();
            self.last_letters.extend(token.letters);
            self.ends_with_non_word = matches!(token.kind, Kind::Punctuation | Kind::Placeholder);
        });
    }
}

impl<'a> HashedLexicon<'a> {
    /// Hashes the terms of `lexicon` after the same `cleaning` as texts get. If several terms have
    /// the same key, one that cleaning did not change takes precedence.
    pub fn new(lexicon: &'a Lexicon, cleaning: &Cleaning<'_>) -> Self {
        let table = &lexicon.score_table;
        let mut hashed = Self {
            lexicon,
            key_kinds: LexiconKeyKinds::default(),
            keys: Vec::new(),
            index_by_key: FxHashMap::default(),
            is_phrase: Vec::new(),
        };
        hashed.index_by_key.reserve(table.terms.len());
        let cleaning_without_rewrites = Cleaning { rewrites: Default::default(), ..*cleaning };
        let mut raw = TokenizedTerm::default();
        let mut cleaned = TokenizedTerm::default();
        let has_mean_scores = table.formulas.iter().any(|formula| formula.denominator.is_some());
        let max_token_count = if has_mean_scores { 1 } else { LexiconKeyKinds::MAX_PHRASE_LEN };
        let mut deferred_keys = Vec::new();
        for (term, entry_index) in table.terms.iter().zip(0..) {
            let wildcard_prefix =
                term.strip_suffix('*').filter(|prefix| prefix.ends_with(char::is_alphanumeric));
            let literal = wildcard_prefix.unwrap_or(term);
            raw.tokenize(&Cleaning::default(), literal);
            let raw_token_count = raw.hashes.len();
            // The word count excludes punctuation, and a phrase would put a word in a mean twice.
            if raw_token_count == 1 && raw.ends_with_non_word
                || raw_token_count > 1 && has_mean_scores
            {
                continue;
            }
            if wildcard_prefix.is_some() && raw_token_count == 1 {
                cleaned.tokenize(&cleaning_without_rewrites, literal);
                if !cleaned.hashes.is_empty() && !cleaned.last_letters.is_empty() {
                    hashed.key_kinds.wildcard_lengths |= 1 << (cleaned.last_letters.len() - 1);
                    hashed.insert_key(
                        LookupContext::compute_wildcard_key(&cleaned.last_letters),
                        entry_index,
                        1,
                    );
                }
                continue;
            }
            let suffix_count = if wildcard_prefix.is_some() { WILDCARD_SUFFIXES.len() } else { 1 };
            for suffix in &WILDCARD_SUFFIXES[..suffix_count] {
                let hashes = if wildcard_prefix.is_none() && !cleaning.is_enabled() {
                    &raw.hashes
                } else {
                    cleaned.tokenize(cleaning, &format!("{literal}{suffix}"));
                    &cleaned.hashes
                };
                let token_count = hashes.len();
                // A phrase that cleaning reduces to one word would shadow that word's entry.
                let is_valid =
                    token_count <= max_token_count && (token_count > 1 || raw_token_count == 1);
                let phrase_key = hashes
                    .iter()
                    .copied()
                    .rev()
                    .reduce(|rest, first| LookupContext::compute_phrase_key(first, rest));
                let Some(key) = phrase_key.filter(|_| is_valid) else { continue };
                let pos_hint = table.pos_hints.get(entry_index as usize).copied().flatten();
                hashed.key_kinds.has_pos_hints |= pos_hint.is_some();
                let key = pos_hint.map_or(key, |hint| hint.compute_key(key));
                if *hashes == raw.hashes {
                    hashed.insert_key(key, entry_index, token_count);
                } else if pos_hint.is_none() {
                    deferred_keys.push((key, entry_index, token_count));
                }
            }
        }
        for (key, entry_index, token_count) in deferred_keys {
            hashed.insert_key(key, entry_index, token_count);
        }
        hashed
    }

    /// Maps `key` to `entry_index`, unless `key` is already present.
    fn insert_key(&mut self, key: u32, entry_index: u32, token_count: usize) {
        self.index_by_key.entry(key).or_insert_with(|| {
            self.key_kinds.max_phrase_len = self.key_kinds.max_phrase_len.max(token_count as u8);
            self.keys.push((key, entry_index));
            self.is_phrase.push(token_count > 1);
            self.keys.len() as u32 - 1
        });
    }

    /// Returns whether a lookup that misses may match another key: a wildcard, or the word without
    /// its part-of-speech hint.
    pub fn has_fallback_keys(&self) -> bool {
        self.key_kinds.wildcard_lengths != 0 || self.key_kinds.has_pos_hints
    }

    /// Returns the `(accumulator, value)` pairs that a match of `keys[key_index]` adds. A phrase
    /// matches in addition to its words, so it does not add to the coverage.
    pub fn get_contributions(&self, key_index: u32) -> &[(u16, f32)] {
        let (_, entry_index) = self.keys[key_index as usize];
        let contributions = &self.lexicon.score_table.contributions[entry_index as usize];
        &contributions[usize::from(self.is_phrase[key_index as usize])..]
    }
}
