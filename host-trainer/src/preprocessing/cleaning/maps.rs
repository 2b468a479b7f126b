//! Composes the token replacement maps of all cleaning stages into one list of rewrites.

use lexmote_core::clean::Cleaning;
use lexmote_core::text::Token;
use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::Vocabulary;
use super::{lists, spelling};
use crate::Language;
use crate::lexicon::{Lexicon, LexiconKind};
use crate::preprocessing::params::Stage;

/// The replacement of one token.
pub(super) struct Rewrite {
    /// The hash of the token.
    pub(super) key: u32,
    pub(super) replacement: String,
    /// Whether there are training texts, and the token is in none of them.
    pub(super) is_unseen: bool,
}

/// The replacement map of each stage, in stage order, keyed by the hashes of normalised tokens.
pub(super) struct ReplacementMaps {
    /// The character-level steps that run before any map.
    normalization: Cleaning<'static>,
    stages: Vec<(Stage, FxHashMap<u32, String>)>,
}

impl ReplacementMaps {
    /// Builds a map for each of `stages` that replaces tokens. The spelling map stays empty until
    /// [`Self::fit_spelling`].
    pub(super) fn new(
        stages: &[Stage],
        keeps_negations: bool,
        lexicons: &[&Lexicon],
        languages: &[Language],
        normalization: Cleaning<'static>,
    ) -> Self {
        let mut maps = Self { normalization, stages: Vec::new() };
        for &stage in stages {
            let collect_replacements = |kind: LexiconKind| -> Vec<(&str, &str)> {
                lexicons
                    .iter()
                    .filter(|lexicon| lexicon.kind() == kind)
                    .flat_map(|lexicon| &lexicon.replacements)
                    .map(|(from, to)| (from.as_str(), to.as_str()))
                    .collect()
            };
            let list_codes = || languages.iter().map(|language| language.code());
            let replacements = match stage {
                Stage::EmojiWords => lists::get_emoji_names().collect(),
                Stage::Contractions => lists::get_contractions().collect(),
                Stage::Slang => collect_replacements(LexiconKind::Slang)
                    .into_iter()
                    .chain(list_codes().flat_map(lists::get_slang))
                    .collect(),
                Stage::Lemmas => collect_replacements(LexiconKind::Lemmas),
                Stage::StopWords => match collect_replacements(LexiconKind::StopWords) {
                    custom if !custom.is_empty() => custom,
                    _ => list_codes().flat_map(lists::get_stop_words).collect(),
                },
                Stage::Spelling => Vec::new(),
                _ => continue,
            };
            let mut map = FxHashMap::default();
            for (from, to) in replacements {
                if let Some(key) = maps.compute_key(from) {
                    map.entry(key).or_insert_with(|| to.to_lowercase());
                }
            }
            if stage == Stage::StopWords && keeps_negations {
                let negators = languages.iter().flat_map(|language| language.negators());
                negators
                    .filter_map(|word| maps.compute_key(word))
                    .for_each(|key| _ = map.remove(&key));
            }
            maps.stages.push((stage, map));
        }
        maps
    }

    pub(super) fn is_empty(&self) -> bool {
        self.stages.iter().all(|(_, map)| map.is_empty())
    }

    /// Returns the hash of `text` after normalisation, or `None` unless it is exactly one token.
    fn compute_key(&self, text: &str) -> Option<u32> {
        let mut key = 0;
        let mut token_count = 0;
        self.normalization.tokenize(text.as_bytes(), &mut |token: Token<'_>| {
            key = token.hash;
            token_count += 1;
        });
        (token_count == 1).then_some(key)
    }

    /// Fills the spelling stage's map from `vocabulary`. A word that is in another map or in one of
    /// `lexicons` is never treated as a typo.
    pub(super) fn fit_spelling(&mut self, vocabulary: &Vocabulary<'_>, lexicons: &[&Lexicon]) {
        let lexicon_words = lexicons.iter().flat_map(|lexicon| {
            lexicon.score_table.terms.iter().chain(lexicon.replacements.iter().map(|(_, to)| to))
        });
        let mapped_keys = self.stages.iter().flat_map(|(_, map)| map.keys().copied());
        let known_keys: FxHashSet<u32> =
            lexicon_words.filter_map(|word| self.compute_key(word)).chain(mapped_keys).collect();
        if let Some((_, map)) = self.stages.iter_mut().find(|(stage, _)| *stage == Stage::Spelling)
        {
            *map = spelling::find_corrections(vocabulary, &known_keys);
        }
    }

    /// Applies the maps from index `first_stage` on to the token `key`. Returns `None` if no map
    /// contains it.
    fn apply_stages(&self, key: u32, first_stage: usize) -> Option<String> {
        let (stage_index, replacement) = (first_stage..self.stages.len())
            .find_map(|index| Some((index, self.stages[index].1.get(&key)?)))?;
        let apply_later_stages = |word: &str| {
            self.compute_key(word)
                .and_then(|key| self.apply_stages(key, stage_index + 1))
                .unwrap_or_else(|| word.into())
        };
        let words: Vec<String> = replacement
            .split_whitespace()
            .map(apply_later_stages)
            .filter(|word| !word.is_empty())
            .collect();
        Some(words.join(" "))
    }

    /// Returns the composed rewrites, by descending frequency in `vocabulary` of the token and then
    /// of its replacement.
    pub(super) fn rank_rewrites(&self, vocabulary: &Vocabulary<'_>) -> Vec<Rewrite> {
        let get_count = |key: u32| vocabulary.get(&key).map_or(0, |&(count, _)| count);
        let keys: FxHashSet<u32> =
            self.stages.iter().flat_map(|(_, map)| map.keys().copied()).collect();
        let ranked = keys.into_iter().filter_map(|key| {
            let replacement =
                self.apply_stages(key, 0).filter(|text| self.compute_key(text) != Some(key))?;
            // `None` for a stop word, which is kept even if unseen: it would add to a text's length.
            let replacement_count = replacement
                .split(' ')
                .filter_map(|word| self.compute_key(word))
                .map(get_count)
                .max();
            let is_unseen = get_count(key) == 0 && !vocabulary.is_empty();
            let rank = (
                !get_count(key),
                !replacement_count.unwrap_or(0),
                replacement.len(),
                crate::quantize::compute_tie_breaker(key),
            );
            let is_useful = !is_unseen || replacement_count != Some(0);
            is_useful.then_some((rank, Rewrite { key, replacement, is_unseen }))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, rewrite)| rewrite).collect()
    }
}
