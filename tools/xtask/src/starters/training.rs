//! Trains one built-in model, and writes its files.

use std::iter::repeat_n;
use std::sync::Arc;

use anyhow::Result;
use lexmote_core::Model;
use lexmote_train::data::Dataset;
use lexmote_train::embeddings::{EmbeddingOptions, StaticEmbeddings, select_default_model};
use lexmote_train::teacher::collect_phrases;
use lexmote_train::{Options, PretrainedModel, train};
use xshell::Shell;

use super::corpus::Corpus;
use super::languages::SentimentData;
use super::sources::{Example, create_emoji_examples};

pub(super) const OUTPUT_DIRECTORY: &str = "host-trainer/starters";
/// The sample weight, as a number of copies, of a single word from `words/CODE.txt`.
const WORD_COPY_COUNT: usize = 2;

/// Trains the sentiment model of `corpus`, and writes it with its phrases.
pub(super) fn write_sentiment_model(sh: &Shell, corpus: &Corpus) -> Result<()> {
    let language = corpus.language;
    let emoji_examples = create_emoji_examples()?;
    let mut examples = Vec::from_iter(&emoji_examples);
    match language.sentiment_data {
        SentimentData::Public { .. } => {
            examples.extend(corpus.public_sentiments.iter().chain(&corpus.sentiment_comments));
        }
        SentimentData::ModelWritten => {
            examples.extend(&corpus.topic_comments);
            examples.extend(repeat_words(corpus).filter(|word| !word.sentiment.is_empty()));
        }
    }
    let data =
        Dataset::from_examples(examples.iter().map(|example| (&example.text, &example.sentiment)));
    let options = Options {
        languages: vec![language.code.parse()?],
        favour: vec![("neutral".into(), language.neutral_odds)],
        ..Options::default()
    };
    let model = write_model(sh, language.code, &data, &options)?;

    let phrases =
        collect_phrases(&Model::load(&model)?, &list_distinct_texts(&data), language.negator);
    Ok(sh.write_file(
        format!("{OUTPUT_DIRECTORY}/{}.txt", language.code),
        phrases.join("\n") + "\n",
    )?)
}

/// Trains the topic model of `corpus` with pretrained embeddings, and writes it.
pub(super) fn write_topic_model(sh: &Shell, corpus: &Corpus) -> Result<()> {
    let words = repeat_words(corpus).filter(|word| !word.topics.is_empty());
    let examples = corpus.topic_comments.iter().chain(words);
    let data = Dataset::from_multi_label_examples(
        examples.map(|example| (&example.text, &example.topics)),
    )?;

    let languages = vec![corpus.language.code.parse()?];
    let model = StaticEmbeddings::load(select_default_model(&data, &languages), &|_, _| {})?;
    let unlabelled_texts =
        corpus.unlabelled_reviews.iter().map(|example| example.text.clone()).collect();
    let embeddings = Some(Arc::new(EmbeddingOptions { model: Arc::new(model), unlabelled_texts }));
    let name = format!("{}-topics", corpus.language.code);
    write_model(sh, &name, &data, &Options { languages, embeddings, ..Options::default() })
        .map(drop)
}

/// Returns the entries of `words/CODE.txt`, each as often as its weight. A phrase has weight 1.
fn repeat_words(corpus: &Corpus) -> impl Iterator<Item = &Example> {
    corpus.words.iter().flat_map(|entry| {
        repeat_n(entry, if entry.text.contains(' ') { 1 } else { WORD_COPY_COUNT })
    })
}

/// Trains the model `name`, writes it with its record of training texts, and returns its bytes.
fn write_model(sh: &Shell, name: &str, data: &Dataset, options: &Options) -> Result<Vec<u8>> {
    let model = train(data, None, options)?.bytes;
    let texts = list_distinct_texts(data);
    let stem = format!("{OUTPUT_DIRECTORY}/{name}");
    sh.write_file(format!("{stem}.lxm"), &model)?;
    sh.write_file(format!("{stem}.seen"), PretrainedModel::encode_training_texts(&texts))?;
    println!("{name}: {} bytes, from {} distinct texts", model.len(), texts.len());
    Ok(model)
}

fn list_distinct_texts(data: &Dataset) -> Vec<&str> {
    let mut texts: Vec<&str> = data.texts().collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}
