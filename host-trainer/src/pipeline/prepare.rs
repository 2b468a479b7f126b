//! The pipeline's first step: resolves the options against the rows. Batch training, online
//! learning and fine-tuning share it.

use std::sync::Arc;

use lexmote_core::TaskKind;

use super::options::Options;
use crate::Language;
use crate::data::{Dataset, TaskSpec, find_leaks};
use crate::distillation::inherit_labels;
use crate::error::{OptionsError, Result};
use crate::export::{Card, ModelMetadata};
use crate::feature_extraction::{FeatureConfig, LengthSample};
use crate::intent::add_hidden_class;
use crate::lexicon::{Lexicon, LexiconKind};
use crate::note::Note;
use crate::preprocessing::{Cleaner, NegatorSet};
use crate::recipe::{MemberConfig, Recipe};
use crate::training_set::TrainingSet;

/// The maximum number of characters of a recipe's name in a card.
const MAX_RECIPE_NAME_LENGTH: usize = 60;

/// Derives the tasks of `data`, and returns its rows and those of `valid`, as `options` specifies.
///
/// # Errors
/// A task has too few rows or classes, `valid` has none of a task's labels, or an option names an
/// unknown label.
pub(crate) fn build_training_set<'a>(
    data: &'a Dataset,
    valid: Option<&'a Dataset>,
    options: &Options,
) -> Result<TrainingSet<'a>> {
    let mut tasks = TaskSpec::derive(data)?;
    if data.is_multi_label() && !options.supports_multi_label()? {
        return Err(OptionsError::MultiLabelUnsupported.into());
    }
    if options.recipe.open_set().is_some() {
        let conflicts = [
            (options.distillation.is_some(), "a teacher"),
            (options.recipe.has_non_interpretive_class(), "`non-interpretive`"),
            (!data.precomputed_feature_names.is_empty(), "precomputed features"),
        ];
        if let Some((_, conflict)) = conflicts.into_iter().find(|&(is_present, _)| is_present) {
            return Err(OptionsError::OpenSetConflict(conflict).into());
        }
        add_hidden_class(&mut tasks).map_err(|error| error.in_file(data.path()))?;
    }
    if options.recipe.has_non_interpretive_class() {
        tasks.iter_mut().for_each(TaskSpec::add_non_interpretive);
    }
    let inherited_labels = (options.distillation.as_ref())
        .map_or_default(|distillation| inherit_labels(&*distillation.teacher, &mut tasks));
    let training_set = TrainingSet::new(data, valid, tasks, inherited_labels)?;
    let leaks = if options.exclude_leaks { find_leaks(data) } else { Vec::new() };
    let leaked_tokens = leaks.into_iter().map(|leak| leak.token);
    training_set
        .with_class_weights(options.class_weights.as_ref())?
        .with_exclusions(options.exclude.iter().cloned().chain(leaked_tokens).collect())
        .with_odds_factors(&options.favour)
}

/// Returns `training_set` with the built-in background, if the recipe of `options` is open-set.
///
/// # Errors
/// The recipe's fallback language is unknown.
pub(super) fn add_background<'a>(
    training_set: &TrainingSet<'a>,
    options: &Options,
) -> Result<Option<TrainingSet<'a>>> {
    let Some(params) = options.recipe.open_set() else { return Ok(None) };
    let texts = training_set.list_user_training_texts();
    let languages =
        Language::resolve(&options.languages, &texts, options.recipe.fallback_language())?;
    Ok(Some(training_set.with_background(params, &languages)))
}

/// What a recipe resolves to on a training set.
pub(crate) struct Preparation<'a> {
    pub(super) metadata: ModelMetadata<'a>,
    /// The requested or detected languages.
    pub(super) languages: Vec<Language>,
    /// The lexicons whose scores are features.
    pub(super) score_lexicons: Vec<&'a Lexicon>,
    pub(super) notes: Vec<Note>,
}

impl<'a> Preparation<'a> {
    /// Resolves `recipe` against `training_set` and `options`.
    ///
    /// # Errors
    /// A required lexicon is missing, or the recipe's languages, cleaning or members are invalid.
    pub(super) fn new(
        training_set: &'a TrainingSet<'_>,
        options: &'a Options,
        recipe: &Recipe,
    ) -> Result<Self> {
        let texts = &training_set.list_user_training_texts();
        let languages = Language::resolve(&options.languages, texts, recipe.fallback_language())?;
        let has_precomputed_features = !training_set.data.precomputed_feature_names.is_empty();
        let score_lexicons =
            select_score_lexicons(recipe, &options.list_lexicons(), has_precomputed_features)?;
        let features = build_feature_config(options, recipe, &languages, texts)?;
        let (card, unused_lexicons) = create_card(options, recipe, &features, &score_lexicons);

        let mut notes = training_set.notes.clone();
        notes.extend(unused_lexicons.iter().map(|lexicon| Note::UnusedLexicon {
            name: lexicon.metadata().name.clone(),
            kind: lexicon.kind(),
        }));
        if !card.missing_lexicons.is_empty() {
            notes.push(Note::MissingLexicons(card.missing_lexicons.clone()));
        }
        let card = Card {
            rows: training_set.data.len() as u64,
            text_columns: training_set.data.text_columns.clone(),
            ..card
        };
        let mut metadata = ModelMetadata::new(&training_set.tasks, features, card);
        if is_personality_model(recipe, &training_set.tasks) {
            metadata.min_length = LengthSample::from_texts(texts).compute_min_length();
        }
        if training_set.open_set.is_some() {
            metadata.rules[0].kind = TaskKind::OpenSet;
        }
        options.threshold.map(|threshold| threshold.reserve(&mut metadata)).transpose()?;
        Ok(Self { metadata, languages, score_lexicons, notes })
    }
}

/// Compiles the cleaning stages and the negation words of `recipe`. The rewrites that are frequent
/// in `texts` are preferred.
///
/// # Errors
/// The recipe stems, and `languages` does not select exactly one stemmer.
pub(crate) fn build_feature_config(
    options: &Options,
    recipe: &Recipe,
    languages: &[Language],
    texts: &[&str],
) -> Result<FeatureConfig> {
    let cleaner = Cleaner::new(
        &recipe.text().cleaning,
        &options.list_lexicons(),
        languages,
        texts,
        options.budget,
    )?;
    let marks_negation = recipe.marks_negation();
    Ok(FeatureConfig {
        sub_word_lengths: recipe.is_default_model().into(),
        negators: NegatorSet::new(if marks_negation { languages } else { &[] }, &cleaner.borrow()),
        cleaner: Arc::new(cleaner),
    })
}

/// Returns a card without rows, columns or tasks, and the lexicons of `options` that it omits,
/// because neither `features` nor `score_lexicons` has their kind.
pub(crate) fn create_card<'a>(
    options: &'a Options,
    recipe: &Recipe,
    features: &FeatureConfig,
    score_lexicons: &[&Lexicon],
) -> (Card, Vec<&'a Lexicon>) {
    let is_used = |lexicon: &&Lexicon| {
        features.cleaner.uses_lexicon(lexicon.kind())
            || score_lexicons.iter().any(|other| other.kind() == lexicon.kind())
    };
    let (used, unused): (Vec<_>, Vec<_>) = options.list_lexicons().into_iter().partition(is_used);
    let card = Card {
        recipe: recipe.name().chars().take(MAX_RECIPE_NAME_LENGTH).collect(),
        cleaning: features.cleaner.stages.clone(),
        lexicons: used.iter().map(|lexicon| lexicon.metadata().clone()).collect(),
        missing_lexicons: options.list_missing_lexicons(recipe),
        ..Card::default()
    };
    (card, unused)
}

/// Returns whether the model predicts personality, and so must abstain on short texts.
pub(crate) fn is_personality_model(recipe: &Recipe, tasks: &[TaskSpec]) -> bool {
    recipe.text().is_personality || tasks.iter().any(TaskSpec::is_personality)
}

/// Returns those of `lexicons` whose scores a member of `recipe` uses.
///
/// # Errors
/// If a required kind is missing, or if the recipe expects scores and there are neither lexicons nor
/// precomputed features.
fn select_score_lexicons<'a>(
    recipe: &Recipe,
    lexicons: &[&'a Lexicon],
    has_precomputed_features: bool,
) -> Result<Vec<&'a Lexicon>> {
    // Each required kind, and what requires it.
    let mut requirements = Vec::new();
    if recipe.has_non_interpretive_class() {
        requirements.push((LexiconKind::Sentiwordnet, "the non-interpretive class"));
    }
    if recipe.members().iter().any(MemberConfig::is_embedding) {
        requirements.push((LexiconKind::Vectors, "an embedding"));
    }
    let is_used = |kind: LexiconKind| kind.has_scores() && recipe.reads_lexicon(kind);
    let selected: Vec<&Lexicon> =
        lexicons.iter().copied().filter(|lexicon| is_used(lexicon.kind())).collect();

    let expected_kinds: Vec<LexiconKind> =
        recipe.text().lexicon_kinds.iter().copied().filter(|&kind| is_used(kind)).collect();
    let is_missing = |kind: LexiconKind| selected.iter().all(|lexicon| lexicon.kind() != kind);
    match requirements.into_iter().find(|&(kind, _)| is_missing(kind)) {
        Some((kind, dependent)) => Err(OptionsError::MissingLexicon { dependent, kind }.into()),
        None if selected.is_empty() && !expected_kinds.is_empty() && !has_precomputed_features => {
            Err(OptionsError::NoUsableLexicon(expected_kinds).into())
        }
        None => Ok(selected),
    }
}
