//! Compiles a recipe's cleaning stages to the core's [`Cleaning`].

use lexmote_core::clean::{Cleaning, Rewrites, Stemmer, step};
use lexmote_core::text::Revision;

use super::maps::{self, ReplacementMaps};
use super::vocabulary::count_tokens;
use crate::Language;
use crate::error::{RecipeError, Result};
use crate::lexicon::{Lexicon, LexiconKind};
use crate::preprocessing::params::{CleaningParams, Stage};
use crate::quantize::OwnedCheckedPerfectHash;

/// The bytes of a rewrite besides its text: a slot, an end offset, and a fraction of a pilot.
const ENTRY_BYTES: f32 = OwnedCheckedPerfectHash::BYTES_PER_KEY + 2.05;
/// Each kind of replacement lexicon, and the stage that reads it.
const LEXICON_STAGES: [(LexiconKind, Stage); 3] = [
    (LexiconKind::StopWords, Stage::StopWords),
    (LexiconKind::Slang, Stage::Slang),
    (LexiconKind::Lemmas, Stage::Lemmas),
];

/// An owned [`Cleaning`], and the revision of the tokens that it cleans.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Cleaner {
    pub(crate) stages: Vec<Stage>,
    #[serde(skip)]
    pub(crate) revision: Revision,
    steps: u8,
    /// Not serialised: only teachers store a `Cleaner` with serde, and they never stem.
    #[serde(skip)]
    stemmer: Option<Stemmer>,
    /// The perfect hash of the rewritten tokens.
    keys: Option<OwnedCheckedPerfectHash>,
    /// Each slot's end offset in `text`, as a little-endian `u16`.
    ends: Vec<u8>,
    /// The concatenated replacements.
    text: Vec<u8>,
}

impl Cleaner {
    /// Compiles the stages of `params`; by default, those that read `lexicons`. The rewrite
    /// table takes at most a quarter of `budget`, and prefers tokens that are frequent in `texts`.
    ///
    /// # Errors
    /// Stemming is requested, and `languages` does not select exactly one stemmer.
    pub(crate) fn new(
        params: &CleaningParams,
        lexicons: &[&Lexicon],
        languages: &[Language],
        texts: &[&str],
        budget: usize,
    ) -> Result<Self> {
        let has_lexicon = |kind: LexiconKind| lexicons.iter().any(|lexicon| lexicon.kind() == kind);
        let list_default_stages = || {
            LEXICON_STAGES
                .iter()
                .filter(|&&(kind, _)| has_lexicon(kind))
                .map(|&(_, stage)| stage)
                .collect()
        };
        let mut stages: Vec<Stage> = params.stages.clone().unwrap_or_else(list_default_stages);
        stages.retain(|&stage| stage != Stage::Lemmas || has_lexicon(LexiconKind::Lemmas));
        stages.sort_unstable();
        stages.dedup();
        let steps = stages.iter().fold(0, |steps, stage| {
            steps
                | match stage {
                    Stage::Hashtags => step::HASHTAGS,
                    Stage::Mentions => step::MENTIONS,
                    Stage::Urls => step::URLS,
                    Stage::Punctuation => step::PUNCTUATION,
                    Stage::Emoji => step::EMOJI,
                    Stage::Digits => step::DIGITS,
                    Stage::Repeats => step::REPEATS,
                    _ => 0,
                }
        });
        let stemmer =
            stages.contains(&Stage::Stem).then(|| select_stemmer(languages)).transpose()?;
        let mut cleaner = Self { stages, steps, stemmer, ..Self::default() };

        let normalization = Cleaning { steps: steps & !step::EMOJI, ..Cleaning::default() };
        let mut maps = ReplacementMaps::new(
            &cleaner.stages,
            params.keeps_negations,
            lexicons,
            languages,
            normalization,
        );
        if maps.is_empty() && !cleaner.stages.contains(&Stage::Spelling) {
            return Ok(cleaner);
        }
        let vocabulary = count_tokens(&normalization, texts);
        if cleaner.stages.contains(&Stage::Spelling) {
            maps.fit_spelling(&vocabulary, lexicons);
        }
        cleaner.store_rewrites(maps.rank_rewrites(&vocabulary), (budget / 4).min(u16::MAX.into()));
        Ok(cleaner)
    }

    /// Returns whether one of the stages reads lexicons of this `kind`.
    pub(crate) fn uses_lexicon(&self, kind: LexiconKind) -> bool {
        LEXICON_STAGES
            .iter()
            .any(|(stage_kind, stage)| *stage_kind == kind && self.stages.contains(stage))
    }

    /// Stores the leading `rewrites` that fit in `max_bytes`. Those of unseen tokens must fit in
    /// half of it.
    fn store_rewrites(&mut self, rewrites: Vec<maps::Rewrite>, max_bytes: usize) {
        let mut byte_count = 16.0;
        let fits = |rewrite: &maps::Rewrite| {
            byte_count += ENTRY_BYTES + rewrite.replacement.len() as f32;
            byte_count <= max_bytes as f32 / if rewrite.is_unseen { 2.0 } else { 1.0 }
        };
        let rewrites: Vec<_> = rewrites
            .into_iter()
            .take_while(fits)
            .map(|rewrite| (rewrite.key, rewrite.replacement))
            .collect();
        if rewrites.is_empty() {
            return;
        }
        let (keys, slots) = OwnedCheckedPerfectHash::build(rewrites);
        for text in slots {
            self.text.extend(text.unwrap_or_default().bytes());
            self.ends.extend((self.text.len() as u16).to_le_bytes());
        }
        self.keys = Some(keys);
    }

    pub(crate) fn borrow(&self) -> Cleaning<'_> {
        let keys = self.keys.as_ref().map(OwnedCheckedPerfectHash::borrow).unwrap_or_default();
        let rewrites = Rewrites { keys, end_offsets: &self.ends, text: &self.text };
        Cleaning { steps: self.steps, rewrites, stemmer: self.stemmer }
    }

    /// Copies a model's `cleaning`, which was made from `stages`.
    pub(crate) fn from_cleaning(cleaning: Cleaning<'_>, stages: Vec<Stage>) -> Self {
        let Rewrites { keys, end_offsets: ends, text } = cleaning.rewrites;
        Self {
            stages,
            steps: cleaning.steps,
            stemmer: cleaning.stemmer,
            keys: (!keys.check_bytes.is_empty()).then(|| keys.into()),
            ends: ends.into(),
            text: text.into(),
            revision: Revision::default(),
        }
    }
}

fn select_stemmer(languages: &[Language]) -> Result<Stemmer> {
    let stemmers = languages.iter().filter_map(|language| match language.code() {
        "en" => Some(Stemmer::English),
        "id" => Some(Stemmer::Indonesian),
        _ => None,
    });
    match stemmers.collect::<Vec<_>>()[..] {
        [stemmer] => Ok(stemmer),
        _ => Err(RecipeError::NoStemmer {
            language_codes: languages.iter().map(|language| language.code()).collect(),
        }
        .into()),
    }
}
