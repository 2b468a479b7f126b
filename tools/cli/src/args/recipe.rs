//! Options for the recipe: the stages of the training pipeline.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use lexmote_train::lexicon::catalogue::CatalogueEntry;
use lexmote_train::lexicon::{Lexicon, LexiconKind};
use lexmote_train::recipe::Recipe;
use lexmote_train::{Language, Options};
use rayon::prelude::*;

use crate::console;

/// Returns the directory of downloaded lexicons.
pub fn get_lexicon_cache_directory() -> Result<PathBuf> {
    Ok(super::get_home_directory()?.join("lexicons"))
}

/// The base recipe, and the options for text preprocessing.
#[derive(Args)]
#[command(next_help_heading = "Recipe (docs/recipes.md has every key)")]
pub struct PreprocessingArgs {
    /// A TOML file, or a preset: auto, intent, lexical, lfspti, rlpi, sgd-stream, hybrid-vote or bert-rnn
    #[arg(long, value_name = "NAME|FILE")]
    recipe: Option<String>,
    /// A lexicon or word map: a file, KIND:FILE, or a name from `lexmote lexicon list`; repeatable
    #[arg(long, value_name = "FILE")]
    lexicon: Vec<String>,
    /// Preprocessing stages joined by +, or none: hashtags, mentions, urls, punctuation, digits,
    /// repeats, emoji-words, emoji, contractions, slang, spelling, lemmas, stop-words, stem
    #[arg(long, value_name = "STAGES", value_delimiter = ',')]
    clean: Vec<String>,
    /// Language of the negations, stop words and stemmer, such as en or id [default: detected]
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = parse_language)]
    lang: Vec<Language>,
    /// Set any recipe key; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

/// The options for preprocessing, feature selection, dimensionality reduction and the estimator.
#[derive(Args)]
#[command(next_help_heading = "Recipe (docs/recipes.md has every key)")]
pub struct RecipeArgs {
    #[command(flatten)]
    pub preprocessing: PreprocessingArgs,
    /// Estimator: default, logistic, svm, rbf-svm, naive-bayes, sgd, tree, bagging, forest, boosting,
    /// knn, feed-forward, rbf-network, rnn, gru, lstm or vote; for `learn`: sgd, naive-bayes or hoeffding
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    model: Vec<String>,
    /// Feature selection: none, tfidf, chi2, chi2-table, information-gain, mutual-information,
    /// f-statistic, f-score, pca, rfe, genetic or lfspti
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    select: Vec<String>,
    /// Number of features to select
    #[arg(long, value_name = "N", value_delimiter = ',')]
    keep: Vec<String>,
    /// Dimensionality reduction: none, pca, rlpi or embedding
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    reduce: Vec<String>,
    /// Learning rate of SGD, boosting or a neural network
    #[arg(long, value_name = "X", value_delimiter = ',')]
    rate: Vec<String>,
    /// Number of epochs for SGD, or the maximum for a neural network
    #[arg(long, value_name = "N", value_delimiter = ',')]
    epochs: Vec<String>,
    /// Number of unlabelled and generated texts that the teacher labels for a gru student [default: by the teacher's size and device]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    transfer_size: Vec<String>,
}

impl PreprocessingArgs {
    /// Returns each recipe key that `--clean` or `--set` sets, with its values.
    pub fn list_axes(&self) -> Result<Vec<(String, Vec<String>)>> {
        let parse_assignment = |assignment: &String| {
            let (key, values) = assignment.split_once('=').context("--set takes KEY=VALUE")?;
            Ok((key.trim().replace('_', "-"), values.split(',').map(String::from).collect()))
        };
        let clean_axis = (!self.clean.is_empty()).then(|| Ok(("clean".into(), self.clean.clone())));
        clean_axis.into_iter().chain(self.set.iter().map(parse_assignment)).collect()
    }

    /// Reads the recipe and the lexicons. The overrides of [`Self::list_axes`] are not applied.
    pub fn build_options(&self) -> Result<Options> {
        let recipe = self.recipe.as_deref().map(Recipe::open).transpose()?.unwrap_or_default();
        let lexicons: Vec<Lexicon> = self
            .lexicon
            .par_iter()
            .map(|argument| read_lexicon(argument))
            .collect::<Result<_>>()?;
        for (index, (argument, lexicon)) in self.lexicon.iter().zip(&lexicons).enumerate() {
            let summary = format!("{} entries, read as {}", lexicon.entry_count(), lexicon.kind());
            console::print_notice(argument, &summary);
            lexicon
                .warnings()
                .iter()
                .for_each(|warning| console::print_detail(&warning.to_string()));
            let name = &lexicon.metadata().name;
            ensure!(
                lexicons[..index].iter().all(|earlier| earlier.metadata().name != *name),
                "two lexicons are called {name}; rename one"
            );
        }
        let lexicons = lexicons.into_iter().map(Arc::new).collect();
        Ok(Options { recipe, lexicons, languages: self.lang.clone(), ..Options::default() })
    }

    /// Returns the recipe and lexicon paths, which no output may replace.
    pub fn list_input_paths(&self) -> impl Iterator<Item = &Path> {
        let lexicon_paths = self.lexicon.iter().map(|argument| split_kind_prefix(argument).1);
        self.recipe.iter().map(Path::new).chain(lexicon_paths)
    }
}

impl RecipeArgs {
    /// Returns each recipe key that a flag sets, with its values.
    ///
    /// # Errors
    /// A key is set twice, or a `--set` argument has no `=`.
    pub fn list_axes(&self) -> Result<Vec<(String, Vec<String>)>> {
        let Self { preprocessing, model, select, keep, reduce, rate, epochs, transfer_size } = self;
        let flags = [
            ("model", model),
            ("select", select),
            ("keep", keep),
            ("reduce", reduce),
            ("rate", rate),
            ("epochs", epochs),
            ("transfer-size", transfer_size),
        ];
        let axes: Vec<(String, Vec<String>)> = flags
            .into_iter()
            .filter(|(_, values)| !values.is_empty())
            .map(|(key, values)| (key.into(), values.clone()))
            .chain(preprocessing.list_axes()?)
            .collect();
        for (index, (key, _)) in axes.iter().enumerate() {
            let is_unique = axes[..index].iter().all(|(earlier_key, _)| earlier_key != key);
            ensure!(is_unique, "`{key}` is set twice");
        }
        Ok(axes)
    }
}

/// Sets each key of `axes` in the recipe of `options`.
///
/// # Errors
/// An axis has several values, or the recipe rejects a key or its value.
pub fn apply_recipe_overrides(
    mut options: Options,
    axes: &[(String, Vec<String>)],
) -> Result<Options> {
    for (key, values) in axes {
        ensure!(
            values.len() == 1,
            "only `cv` takes several values for `{key}`; stages are joined by +"
        );
        options.recipe = options.recipe.with(key, &values[0])?;
    }
    Ok(options)
}

/// Splits a `KIND:FILE` argument. Without a known kind as its prefix, all of it is the path.
fn split_kind_prefix(argument: &str) -> (Option<LexiconKind>, &Path) {
    let prefixed = argument
        .split_once(':')
        .and_then(|(kind, file)| Some((Some(LexiconKind::from_name(kind)?), Path::new(file))));
    prefixed.unwrap_or((None, Path::new(argument)))
}

/// Reads the lexicon that a `--lexicon` argument names. A file takes precedence over the catalogue.
fn parse_language(code: &str) -> Result<Language, String> {
    code.parse().map_err(|error| format!("{error}; omit --lang for any other language"))
}

fn read_lexicon(argument: &str) -> Result<Lexicon> {
    let (kind, path) = split_kind_prefix(argument);
    Ok(match CatalogueEntry::find_by_name(argument).filter(|_| !path.is_file()) {
        Some(entry) => entry.read_cached(&get_lexicon_cache_directory()?)?,
        None => Lexicon::read(path, kind)?,
    })
}
