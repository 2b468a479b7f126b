//! The entry points of training, from a data set to a model file.

use super::driver::Trained;
use super::ensemble::{EnsembleEstimator, extract_features};
use super::options::Options;
use super::prepare::{Preparation, add_background, build_training_set};
use super::search::select_candidate;
use super::student::StudentJob;
use super::{default_model, ensemble};
use crate::calibration::Logits;
use crate::cross_fit::{Feature, ValidationSplits};
use crate::data::Dataset;
use crate::distillation::DistillationInput;
use crate::error::{OptionsError, Result};
use crate::export::ByteBudget;
use crate::intent::looks_like_commands;
use crate::note::Note;
use crate::progress::{Progress, Step};
use crate::provenance::TrainingTexts;
use crate::recipe::{ModelConfig, Recipe};
use crate::training_data::TrainingData;
use crate::training_set::TrainingSet;

/// Trains the model that `options.recipe` specifies, within `options.budget` bytes.
///
/// Hyperparameters are selected on `valid`, which is never trained on, and on folds of `data` if
/// `valid` is absent or small. The model is then fitted to all of `data`.
///
/// # Errors
/// If `data` has too few rows or classes, `options` is invalid, or no model fits the budget.
pub fn train(data: &Dataset, valid: Option<&Dataset>, options: &Options) -> Result<Trained> {
    train_with_progress(data, valid, options, &|_, _| {})
}

/// Runs [`train`], and calls `progress` at the start of each step.
///
/// # Errors
/// As for [`train`].
pub fn train_with_progress(
    data: &Dataset,
    valid: Option<&Dataset>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Trained> {
    progress(Step::Splitting, 0.0);
    let without_teacher = options.remove_superseded_teacher(data);
    let options = without_teacher.as_ref().unwrap_or(options);
    let training_set = build_training_set(data, valid, options)?;
    let mut trained = train_model(&training_set, options, &[], progress)?;
    trained.notes.extend(without_teacher.is_some().then_some(Note::TeacherSuperseded));
    if options.recipe.open_set().is_none() && looks_like_commands(data) {
        trained.notes.push(Note::LooksLikeCommands);
    }
    Ok(trained)
}

/// Trains a model on `training_set`, and appends the record of the texts that it and its teacher
/// were fitted to. Unless it is empty, `preselected` replaces an ensemble's feature selection.
pub(crate) fn train_model(
    training_set: &TrainingSet<'_>,
    options: &Options,
    preselected: &[Feature],
    progress: Progress<'_>,
) -> Result<Trained> {
    options.validate()?;
    let texts = training_set.list_distinct_texts();
    let without_teacher = TrainingTexts::new(&texts, options.budget);
    let with_teacher = options.distillation.as_ref().map(|distillation| {
        without_teacher
            .clone()
            .with_teacher(&distillation.teacher.metadata().training_texts, &texts)
    });
    drop(texts);
    let budget = ByteBudget {
        total: options.budget,
        reserved: with_teacher
            .as_ref()
            .unwrap_or(&without_teacher)
            .get_reserved_bytes(options.budget),
    };
    let with_background = add_background(training_set, options)?;
    let training_set = with_background.as_ref().unwrap_or(training_set);
    let mut trained = fit_recipe(training_set, options, preselected, budget, progress)?;
    let record = with_teacher.filter(|_| trained.has_teacher).unwrap_or(without_teacher);
    record.append_to(&mut trained.bytes, options.budget);
    Ok(trained)
}

/// Fits the recipe of `options` or, for `model = "best"`, each of its candidates.
fn fit_recipe(
    training_set: &TrainingSet<'_>,
    options: &Options,
    preselected: &[Feature],
    budget: ByteBudget,
    progress: Progress<'_>,
) -> Result<Trained> {
    if let Some(name) = training_set.data.precomputed_feature_names.first() {
        return Err(OptionsError::PrecomputedExport(name.clone()).into());
    }
    let splits = &ValidationSplits::new(training_set, options.seed)?;
    let recipe = options.resolve_recipe()?;
    if options.embeddings.is_some() && !recipe.is_default_model() {
        return Err(OptionsError::EmbeddingsForOtherModel.into());
    }
    let fit_model = |recipe: &Recipe, progress: Progress<'_>| {
        if options.distillation.is_some() && !recipe.is_student() {
            return Err(OptionsError::TeacherForOtherModel.into());
        }
        let mut preparation = Preparation::new(training_set, options, recipe)?;
        let notes = std::mem::take(&mut preparation.notes);
        let trained = if let Some(distillation) = &options.distillation {
            let input = DistillationInput {
                options: distillation,
                assume_unseen: options.assume_unseen,
                has_explicit_languages: !options.languages.is_empty(),
                budget,
                seed: options.seed,
            };
            StudentJob { training_set, splits, input, threshold: options.threshold, progress }
                .train(recipe, preparation)?
        } else if let Some(config) = recipe.ensemble() {
            progress(Step::ExtractingFeatures, 0.05);
            let features = &extract_features(config, &preparation, training_set, None);
            let estimator = EnsembleEstimator {
                config,
                training_set,
                features,
                preselected,
                seed: options.seed,
            };
            ensemble::train(
                estimator,
                splits,
                preparation.metadata,
                budget,
                options.threshold,
                progress,
            )?
        } else {
            let Preparation { metadata, languages, .. } = preparation;
            default_model::train(
                training_set,
                splits,
                metadata,
                &languages,
                options,
                budget,
                progress,
            )?
        };
        Ok(Trained { notes: [notes, trained.notes].concat(), ..trained })
    };
    match recipe.model() {
        ModelConfig::Search(candidates) => {
            select_candidate(candidates, &training_set.targets, fit_model, progress)
        }
        _ => fit_model(&recipe, progress),
    }
}

/// Returns the feature matrix and labels of the recipe's first member and first task, after feature
/// selection and before dimensionality reduction or any budget: one for `data`, and one for the rows
/// of `validation_data` that are not in `data`.
///
/// # Errors
/// If `data` has too few rows or classes, `options` is invalid, or no feature remains.
pub fn extract_training_data(
    data: &Dataset,
    validation_data: &Dataset,
    options: &Options,
) -> Result<[TrainingData; 2]> {
    let training_set = build_training_set(data, Some(validation_data), options)?;
    let recipe = resolve_ensemble_recipe(options)?;
    let config = recipe.ensemble().ok_or(OptionsError::PrecomputedUnsupported)?;
    let training_set = &training_set;
    let preparation = Preparation::new(training_set, options, &recipe)?;
    let features = &extract_features(config, &preparation, training_set, None);
    EnsembleEstimator { config, training_set, features, preselected: &[], seed: options.seed }
        .extract_first_member_data()
}

/// Fits a model to `training_set`, and returns its logits for `test_data` and its input features. The
/// model is never exported, so it may use precomputed features.
pub(crate) fn predict_without_export(
    training_set: &TrainingSet<'_>,
    test_data: &Dataset,
    options: &Options,
    preselected: &[Feature],
) -> Result<(Logits, Vec<Feature>)> {
    options.validate()?;
    let recipe = resolve_ensemble_recipe(options)?;
    let config = (recipe.ensemble())
        .filter(|_| options.distillation.is_none() && options.threshold.is_none())
        .filter(|_| options.embeddings.is_none() && !recipe.has_non_interpretive_class())
        .ok_or(OptionsError::PrecomputedUnsupported)?;
    let preparation = Preparation::new(training_set, options, &recipe)?;
    let features = &extract_features(config, &preparation, training_set, Some(test_data));
    let estimator =
        EnsembleEstimator { config, training_set, features, preselected, seed: options.seed };
    let splits = ValidationSplits::new(training_set, options.seed)?;
    ensemble::predict_test_rows(estimator, &splits, &preparation.metadata)
}

/// Returns the recipe of `options`, based on `lexical` if it names no model.
fn resolve_ensemble_recipe(options: &Options) -> Result<Recipe> {
    match options.resolve_recipe()? {
        recipe if recipe.is_default_model() && !recipe.has_explicit_model() => {
            recipe.with_base("lexical")
        }
        recipe => Ok(recipe),
    }
}
