//! Scores the built-in models. Every score is a percentage.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::metrics::ConfusionMatrix;
use lexmote_train::reviews::{ModelSelector, TopicExtractor};
use lexmote_train::{OwnedModel, PretrainedModel};

use super::languages::{LANGUAGES, LanguageConfig};
use super::sources::{Record, get_source_path, read_records};
use crate::suite::Suite;

/// Any other prediction is an abstention, and counts as wrong.
pub const LABELS: [&str; 3] = ["negative", "positive", "neutral"];
/// Each topic that the public sentences label: its columns there, and the built-in topics that
/// predict it.
const TOPIC_GROUPS: [(&[&str], &[&str]); 7] = [
    (&["ambience"], &["ambience"]),
    (&["cleanliness"], &["cleanliness"]),
    (&["rooms", "facilities"], &["facilities"]),
    (&["food"], &["food"]),
    (&["location"], &["location"]),
    (&["price"], &["price"]),
    (&["service"], &["staff", "waiting"]),
];
/// Model selection is measured on texts of at least this many words.
const MIN_SELECTION_WORD_COUNT: usize = 4;

/// Returns the label that `model` gives each text of `data`, or an empty string for an abstention.
pub fn predict_labels(model: &OwnedModel, data: &Dataset) -> Vec<String> {
    model.with_classifier(|classifier| {
        let predict =
            |text| classifier.classify(text).answer().map_or("", |answer| answer.label).into();
        data.texts().map(predict).collect()
    })
}

/// Returns the confusion matrix of [`LABELS`], with a last class for any other label.
pub fn count_confusions(predicted_labels: &[String], data: &Dataset) -> ConfusionMatrix {
    let get_class =
        |label: &str| LABELS.iter().position(|&known| known == label).unwrap_or(LABELS.len());
    let true_classes = (0..data.len()).map(|row| get_class(data.label(row).unwrap_or_default()));
    let predicted_classes = predicted_labels.iter().map(|label| get_class(label));
    ConfusionMatrix::from_pairs(LABELS.len() + 1, true_classes.zip(predicted_classes))
}

/// Returns the mean recall of the negative and the positive class.
pub fn compute_balanced_accuracy(matrix: &ConfusionMatrix) -> f64 {
    50.0 * (matrix.recall(0) + matrix.recall(1))
}

/// The scores of one language's built-in models.
pub struct LanguageScores {
    /// The balanced accuracy on the public sentences.
    pub sentence_accuracy: f64,
    /// The balanced accuracy on the model-written comments.
    pub comment_accuracy: f64,
    /// The micro-F1 of the topic model on whole public sentences.
    pub sentence_topic_f1: f64,
    /// The micro-F1 of the topics of each sentence's clauses together.
    pub clause_topic_f1: f64,
    /// The public sentences for which the language's model is selected among all six.
    pub sentence_selection_accuracy: f64,
    /// The same for the comments.
    pub comment_selection_accuracy: f64,
}

impl LanguageScores {
    pub const NAMES: [&str; 6] = [
        "sentiment, sentences",
        "sentiment, comments",
        "topics, whole sentences",
        "topics, by clause",
        "selection, sentences",
        "selection, comments",
    ];

    /// Returns the scores in the order of [`Self::NAMES`].
    pub fn to_array(&self) -> [f64; 6] {
        [
            self.sentence_accuracy,
            self.comment_accuracy,
            self.sentence_topic_f1,
            self.clause_topic_f1,
            self.sentence_selection_accuracy,
            self.comment_selection_accuracy,
        ]
    }
}

/// Scores the models of each of [`LANGUAGES`] on `split`.
pub fn score_languages(suite: &Suite, split: &str) -> Result<Vec<LanguageScores>> {
    let selector = create_selector();
    let score_language = |(index, language): (usize, &LanguageConfig)| {
        let model = PretrainedModel::ALL[index].load();
        let topic_model = PretrainedModel::TOPICS[index].load();
        let sentences_path = language.get_sentences_path(suite, split)?;
        let comments_path = language.get_comments_path(split);
        let [sentence_topic_f1, clause_topic_f1] =
            score_topics(&model, &topic_model, language.code, &read_records(&sentences_path)?);
        Ok(LanguageScores {
            sentence_accuracy: score_sentiment(&model, &sentences_path)?,
            comment_accuracy: score_sentiment(&model, &comments_path)?,
            sentence_topic_f1,
            clause_topic_f1,
            sentence_selection_accuracy: score_selection(&selector, &sentences_path, Some(index))?,
            comment_selection_accuracy: score_selection(&selector, &comments_path, Some(index))?,
        })
    };
    LANGUAGES.iter().enumerate().map(score_language).collect()
}

/// Returns the percentage of the comments in other languages and gibberish that get no model.
pub fn score_rejection(split: &str) -> Result<f64> {
    let path = get_source_path(&format!("measuring/other-{split}.csv"));
    score_selection(&create_selector(), &path, None)
}

/// Creates a selector among all built-in sentiment models.
pub fn create_selector() -> ModelSelector {
    ModelSelector::new(&PretrainedModel::ALL.map(PretrainedModel::load))
}

fn score_sentiment(model: &OwnedModel, path: &Path) -> Result<f64> {
    let data = Dataset::read(path, &ReadOptions::default())?;
    Ok(compute_balanced_accuracy(&count_confusions(&predict_labels(model, &data), &data)))
}

/// Returns the micro-F1 over [`TOPIC_GROUPS`] for whole texts, and for their clauses.
fn score_topics(
    model: &OwnedModel,
    topic_model: &OwnedModel,
    code: &str,
    records: &[Record],
) -> [f64; 2] {
    let extractor = TopicExtractor::new(model, Some(topic_model));
    let predict_whole = |text: &str| {
        topic_model.with_classifier(|classifier| {
            let selected = classifier.classify(text).iter().flat_map(|task| task.selected());
            selected.map(|answer| answer.label.into()).collect()
        })
    };
    let predict_by_clause = |text: &str| {
        let mentions = extractor.find_mentions(text, code.parse().ok());
        mentions.iter().map(|mention| extractor.topics()[mention.topic].clone()).collect()
    };
    [compute_micro_f1(records, predict_whole), compute_micro_f1(records, predict_by_clause)]
}

fn compute_micro_f1(records: &[Record], predict_topics: impl Fn(&str) -> HashSet<String>) -> f64 {
    let decisions = records.iter().flat_map(|record| {
        let predicted_topics = predict_topics(&record["text"]);
        TOPIC_GROUPS.map(|(columns, topics)| {
            let is_expected = columns.iter().any(|&column| record[column] != "none");
            let is_predicted = topics.iter().any(|&topic| predicted_topics.contains(topic));
            (usize::from(is_expected), usize::from(is_predicted))
        })
    });
    100.0 * ConfusionMatrix::from_pairs(2, decisions).f1(1)
}

/// Returns the percentage of the long enough texts at `path` that get the model `expected_index`.
fn score_selection(
    selector: &ModelSelector,
    path: &Path,
    expected_index: Option<usize>,
) -> Result<f64> {
    let count_words = |text: &str| {
        text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count()
    };
    let mut records = read_records(path)?;
    records.retain(|record| count_words(&record["text"]) >= MIN_SELECTION_WORD_COUNT);
    let is_correct = |record: &&Record| {
        selector.select(&record["text"]).map(|selection| selection.index) == expected_index
    };
    Ok(100.0 * records.iter().filter(is_correct).count() as f64 / records.len() as f64)
}
