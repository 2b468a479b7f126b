//! Trains the built-in models. `host-trainer/starters/README.md` describes their data.

mod corpus;
mod languages;
mod limits;
mod measuring;
pub mod metrics;
mod sources;
mod training;
mod word_lists;

use anyhow::Result;
use lexmote_train::PretrainedModel;
use xshell::Shell;

use crate::suite::Suite;
use corpus::Corpus;
pub use languages::LANGUAGES;
pub use limits::check_scores;
use training::OUTPUT_DIRECTORY;

/// Trains the built-in models that `names` name, or all of them if it is empty, and rebuilds the
/// word lists that identify languages.
pub fn write_models(sh: &Shell, suite: &Suite, names: &[String]) -> Result<()> {
    let corpora = LANGUAGES.iter().map(|language| Corpus::read(language, suite));
    let corpora = corpora.collect::<Result<Vec<_>>>()?;
    let is_requested = |name: &str| names.is_empty() || names.iter().any(|other| other == name);
    for (corpus, topic_model) in corpora.iter().zip(PretrainedModel::TOPICS) {
        if is_requested(topic_model.code) {
            training::write_sentiment_model(sh, corpus)?;
        }
        if is_requested(topic_model.name) {
            training::write_topic_model(sh, corpus)?;
        }
    }
    write_word_lists(sh, &corpora)
}

/// Writes `languages.txt`: a line for each language, and a last line, for gibberish, with no words.
fn write_word_lists(sh: &Shell, corpora: &[Corpus]) -> Result<()> {
    let format_line = |corpus: &Corpus| {
        format!("{} {}\n", corpus.language.code, word_lists::build_word_list(corpus.list_texts()))
    };
    let lines: String = corpora.iter().map(format_line).collect();
    let other_lines = sources::read_source("other-languages.txt")?;
    Ok(sh.write_file(format!("{OUTPUT_DIRECTORY}/languages.txt"), lines + &other_lines + "und\n")?)
}
