//! Checks that every model family and preprocessing stage gives the host's scores on an emulated
//! Cortex-M0.

use std::sync::Arc;

use anyhow::{Context, Result};
use lexmote_train::data::Dataset;
use lexmote_train::lexicon::Lexicon;
use lexmote_train::recipe::Recipe;
use lexmote_train::stream::StreamLearner;
use lexmote_train::{Options, train};
use xshell::Shell;

use crate::profile::{self, Measurement};

const ALL_CLEANING_STAGES: &str = "clean = ['hashtags', 'mentions', 'urls', 'punctuation', 'digits', 'repeats', \
    'emoji-words', 'contractions', 'slang', 'spelling', 'stop-words', 'stem']";
/// Recipes in TOML, with `; ` as the line separator.
const RECIPES: [&str; 17] = [
    "base = 'lexical'",
    "base = 'lfspti'; model = 'tree'; min-leaf = 3; personality = false",
    "base = 'rlpi'; model = 'rbf-svm'; dimensions = 8",
    "base = 'sgd-stream'; lang = 'id'",
    "base = 'hybrid-vote'",
    "base = 'hybrid-vote'; vote = 'majority'; non-interpretive = 0.02",
    "model = 'naive-bayes'; select = 'chi2'",
    "model = 'bagging'; style = true",
    "model = 'forest'; reduce = 'pca'; dimensions = 6",
    "model = 'boosting'",
    "model = 'knn'; reduce = 'embedding'",
    "model = 'feed-forward'; style = true",
    "model = 'rbf-network'; reduce = 'pca'; dimensions = 8",
    "model = 'rnn'; select = 'chi2'",
    "model = 'gru'; reduce = 'embedding'",
    "base = 'rlpi'",
    "model = 'default'; clean = ['stem']; lang = 'id'",
];
/// The maximum factor between a model's estimated and measured instructions.
const ESTIMATE_TOLERANCE: f64 = 1.6;
const EDGE_CASE_TEXTS: [&str; 4] = [
    "",
    "Sooo g00d :) 🙂 #best_café @you http://a.b don't thank you",
    "好吃 qzxv",
    "mempermainkannya",
];

pub fn run(sh: &Shell, data: &Dataset) -> Result<()> {
    let texts: Vec<&str> = data.texts().step_by(5).chain(EDGE_CASE_TEXTS).collect();
    for (name, model) in train_models(sh, data, Options::default().budget)? {
        let measurement = profile::measure_model(sh, &model, &texts).context(name.clone())?;
        let ratio = profile::check_estimate(&model, &texts, &measurement, ESTIMATE_TOLERANCE)
            .context(name.clone())?;
        let Measurement { instructions_per_byte, ram_bytes, .. } = measurement;
        println!(
            "{instructions_per_byte:6.0} instructions a byte, estimate x{ratio:.2}, RAM {ram_bytes}: {name:.70}"
        );
    }
    Ok(())
}

/// Trains every recipe and online learner on `data`, and returns the name and bytes of each model,
/// followed by the synthetic models.
pub fn train_models(sh: &Shell, data: &Dataset, budget: usize) -> Result<Vec<(String, Vec<u8>)>> {
    let read_lexicon = |name| {
        Ok(Arc::new(Lexicon::read(&sh.current_dir().join("examples/lexicons").join(name), None)?))
    };
    let lexicons: Vec<_> = ["moods.dic", "senses.txt", "vectors.txt"]
        .into_iter()
        .map(read_lexicon)
        .collect::<Result<_>>()?;
    let mut models = Vec::new();
    let cleaning_recipes =
        ["default", "svm", "lstm"].map(|model| format!("model = '{model}'; {ALL_CLEANING_STAGES}"));
    for source in RECIPES.into_iter().chain(cleaning_recipes.iter().map(String::as_str)) {
        let recipe = Recipe::parse("", &source.replace("; ", "\n"))?;
        let languages =
            recipe.fallback_language().into_iter().flat_map(|code| code.parse()).collect();
        let is_used = |lexicon: &&Arc<Lexicon>| recipe.reads_lexicon(lexicon.kind());
        let lexicons = lexicons.iter().filter(is_used).cloned().collect();
        let options = Options { budget, recipe, languages, lexicons, ..Options::default() };
        models.push((source.into(), train(data, None, &options)?.bytes));
    }
    for model in ["sgd", "naive-bayes", "hoeffding"] {
        let recipe = Recipe::default().with("model", model)?;
        let mut learner = StreamLearner::new(&Options { budget, recipe, ..Options::default() })?;
        for row in (0..10 * data.len()).map(|step| step * 7 % data.len()) {
            learner.learn(data.text(row), data.label(row).context("a row has no label")?)?;
        }
        models.push((format!("a stream's {model}"), learner.export_model()?));
    }
    models
        .extend(lexmote_tests::synthetic::list_models().map(|(name, model)| (name.into(), model)));
    Ok(models)
}
