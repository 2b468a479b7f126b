//! The options that apply to a stream.

use toml::{Table, Value};

use crate::error::{KeySubject, RecipeError, Result, StreamError};
use crate::feature_extraction::Weighting;
use crate::pipeline::Options;
use crate::recipe::{KeyOrigin, Recipe, TEXT_KEYS, has_stop_word_list};

/// Each model that learns a row at a time, and its keys besides `terms` and [`TEXT_KEYS`].
const MODEL_KEYS: [(&str, &[&str]); 3] = [
    ("sgd", &["weighting", "rate", "lambda"]),
    ("naive-bayes", &["weighting", "alpha"]),
    ("hoeffding", &["depth"]),
];
/// Keys that the built-in `sgd-stream` holds for `train` and `cv`.
const BATCH_KEYS: [&str; 2] = ["epochs", "min-count"];
/// The fields of the stored settings that affect a stream.
const EFFECTIVE_FIELDS: [&str; 3] = ["budget", "lang", "lexicon"];

/// Returns the recipe of `options`, with a stream's default model and weighting filled in.
///
/// # Errors
/// An option or a recipe key does not apply to a stream with that model.
pub(super) fn resolve_recipe(options: &Options) -> Result<Recipe> {
    check_options(options)?;
    let mut recipe = options.recipe.clone();
    if !recipe.has_explicit_model() {
        recipe = recipe.with("model", "sgd")?;
    }
    check_keys(&recipe, has_stop_word_list(&options.lexicons))?;
    if recipe.explicit_keys().all(|key| key != "weighting") {
        return recipe.with("weighting", "presence");
    } else if recipe.ensemble().is_some_and(|config| config.terms.weighting == Weighting::Tfidf) {
        return Err(StreamError::TfidfWeighting.into());
    }
    Ok(recipe)
}

fn check_options(options: &Options) -> Result<()> {
    let batch_options = [
        ("seed", options.seed != 0),
        ("exclude", !options.exclude.is_empty()),
        ("exclude_leaks", options.exclude_leaks),
        ("favour", !options.favour.is_empty()),
        ("class_weights", options.class_weights.is_some()),
        ("threshold", options.threshold.is_some()),
        ("embeddings", options.embeddings.is_some()),
        ("distillation", options.distillation.is_some()),
        ("assume_unseen", options.assume_unseen),
    ];
    batch_options
        .iter()
        .find(|(_, is_set)| *is_set)
        .map_or(Ok(()), |(name, _)| Err(StreamError::InapplicableOption(name).into()))
}

fn check_keys(recipe: &Recipe, has_stop_word_list: bool) -> Result<()> {
    let Some((model_name, model_keys)) =
        MODEL_KEYS.iter().find(|entry| entry.0 == recipe.model_name())
    else {
        return Err(StreamError::BatchModel.into());
    };
    let mut valid_keys = recipe.list_text_keys(has_stop_word_list);
    valid_keys.extend(["terms"].iter().chain(*model_keys));
    valid_keys.sort_unstable();
    let applies_to_any_model = |key: &str| {
        TEXT_KEYS.contains(&key) || MODEL_KEYS.iter().any(|entry| entry.1.contains(&key))
    };
    let may_be_unused = |key: &str| match recipe.get_origin(key) {
        KeyOrigin::BuiltIn => applies_to_any_model(key) || BATCH_KEYS.contains(&key),
        KeyOrigin::File => applies_to_any_model(key),
        KeyOrigin::Override => false,
    };
    let invalid_key =
        recipe.explicit_keys().find(|key| !valid_keys.contains(key) && !may_be_unused(key));
    let Some(key) = invalid_key else { return Ok(()) };
    let subject = KeySubject::Stream(model_name);
    Err(RecipeError::InapplicableKey { key: key.into(), subject, requirement: None, valid_keys }
        .into())
}

/// Encodes `options` and their resolved `recipe` as state files store them: `--name value` for each
/// field, a semicolon, and the recipe's keys in TOML.
pub(super) fn encode_settings(options: &Options, recipe: &Recipe) -> String {
    let mut fields = vec![format!("--budget {} --seed {}", options.budget, options.seed)];
    fields.extend(options.languages.iter().map(|language| format!("--lang {}", language.code())));
    fields.extend(options.lexicons.iter().map(|lexicon| {
        let metadata = lexicon.metadata();
        format!("--lexicon {}:{} {}", lexicon.kind(), metadata.name, metadata.checksum)
    }));
    format!("{}; {}", fields.join(" "), recipe.describe())
}

/// Returns whether two results of [`encode_settings`] give the same stream with the model `model_name`.
///
/// A stored state may list options that had no effect, and that can no longer be passed.
pub(super) fn are_equivalent(stored: &str, current: &str, model_name: &str) -> bool {
    parse_settings(stored, model_name)
        .is_some_and(|stored| Some(stored) == parse_settings(current, model_name))
}

/// Returns the fields and the keys that have an effect.
fn parse_settings<'s>(settings: &'s str, model_name: &str) -> Option<(Vec<&'s str>, Table)> {
    let (fields, pairs) = settings.rsplit_once("; ")?;
    let is_effective = |field: &&str| EFFECTIVE_FIELDS.iter().any(|name| field.starts_with(name));
    let fields = fields.split("--").filter(is_effective).map(str::trim).collect();
    let Value::Table(mut keys) = format!("{{{pairs}}}").parse().ok()? else { return None };
    let model_keys = MODEL_KEYS.iter().find(|entry| entry.0 == model_name)?.1;
    let has_stop_words = settings.contains("stop-words");
    keys.retain(|key, _| match key {
        "keep-negations" => has_stop_words,
        _ => key == "terms" || TEXT_KEYS.contains(&key) || model_keys.contains(&key),
    });
    if keys.get("weighting").and_then(Value::as_str) == Some("tfidf") {
        keys.insert("weighting".into(), "count".into());
    }
    Some((fields, keys))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_options_without_effect_do_not_prevent_resuming() {
        let stored = r#"--budget 4096 --seed 7 --exclude "a; b"; epochs = 5, model = "naive-bayes", rate = 0.1, weighting = "tfidf""#;
        let matches = |current| are_equivalent(stored, current, "naive-bayes");
        assert!(matches(r#"--budget 4096 --seed 0; model = "naive-bayes", weighting = "count""#));
        for current in [
            r#"--budget 4097 --seed 0; model = "naive-bayes", weighting = "count""#,
            r#"--budget 4096 --seed 0 --lang id; model = "naive-bayes", weighting = "count""#,
            r#"--budget 4096 --seed 0; model = "naive-bayes", weighting = "presence""#,
            r#"--budget 4096 --seed 0; alpha = 2, model = "naive-bayes", weighting = "count""#,
        ] {
            assert!(!matches(current), "{current}");
        }
    }
}
