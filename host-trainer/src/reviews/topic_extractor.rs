//! Finds the topics of each clause of a review, and the clause's polarity.

use std::ops::Range;

use lexmote_core::{Polarity, Predictions};

use super::clauses::{Boundary, Segment, find_clauses};
use super::task_roles::{find_sentiment_task, list_class_topics};
use crate::Language;
use crate::owned_model::OwnedModel;

/// The probability at which a clause's own polarity overrides that of the clauses joined to it by
/// commas and coordinators.
const MIN_OVERRIDE_PROBABILITY: f64 = 0.7;

/// One clause of a review.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// The clause's byte range in the review.
    pub span: Range<usize>,
    /// Whether it is praise, a complaint or neither.
    pub polarity: Polarity,
    /// Indices in [`TopicExtractor::topics`], in ascending order.
    pub topics: Vec<usize>,
}

/// One topic of one clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// An index in [`TopicExtractor::topics`].
    pub topic: usize,
    /// Whether the clause is praise, a complaint or neither.
    pub polarity: Polarity,
    /// The clause's byte range in the review.
    pub span: Range<usize>,
}

/// For each task of a model and each of its classes, the index of the topic that it indicates.
type TopicIndices = Vec<Vec<Option<usize>>>;

/// Applies a sentiment model, and optionally a topic model, to each clause of a review.
#[derive(Debug)]
pub struct TopicExtractor {
    topics: Vec<String>,
    sentiment_model: (OwnedModel, TopicIndices),
    sentiment_task: Option<usize>,
    topic_model: Option<(OwnedModel, TopicIndices)>,
}

impl TopicExtractor {
    /// Creates an extractor whose polarities come from the [sentiment task](find_sentiment_task) of
    /// `sentiment_model`, and whose topics come from its other tasks and from `topic_model`.
    ///
    /// A task with labels such as `yes` and `no`, or `positive`, `negative` and `none`, is one topic
    /// with the task's name. In any other task, each label is a topic. Equal names are merged.
    pub fn new(sentiment_model: &OwnedModel, topic_model: Option<&OwnedModel>) -> Self {
        let mut topics = Vec::new();
        let sentiment_task = find_sentiment_task(sentiment_model.model());
        let topic_model =
            topic_model.map(|model| (model.clone(), register_topics(model, None, &mut topics)));
        let topic_indices = register_topics(sentiment_model, sentiment_task, &mut topics);
        let sentiment_model = (sentiment_model.clone(), topic_indices);
        Self { topics, sentiment_model, sentiment_task, topic_model }
    }

    /// Returns the names of the topics.
    pub fn topics(&self) -> &[String] {
        &self.topics
    }

    /// Returns a mention for each topic of each clause of `text`, in the order of the text.
    pub fn find_mentions(&self, text: &str, language: Option<Language>) -> Vec<Mention> {
        let list_mentions = |Clause { span, polarity, topics }| {
            topics.into_iter().map(move |topic| Mention { topic, polarity, span: span.clone() })
        };
        self.analyze_clauses(text, language).into_iter().flat_map(list_mentions).collect()
    }

    /// Returns every [clause](super::split_clauses) of `text`, including those without a topic.
    pub fn analyze_clauses(&self, text: &str, language: Option<Language>) -> Vec<Clause> {
        let segments = find_clauses(text, language);
        let mut clauses = self.apply_sentiment_model(text, &segments);
        if let Some((model, topic_indices)) = &self.topic_model {
            model.with_classifier(|classifier| {
                for clause in &mut clauses {
                    let predictions = classifier.classify(&text[clause.span.clone()]);
                    clause.topics.extend(select_topics(&predictions, topic_indices));
                }
            });
        }
        for (index, segment) in segments.iter().enumerate() {
            // In `the soup was cheap but awful`, the last clause is about the soup.
            let omits_subject = segment.boundary == Boundary::Contrast && segment.is_elliptical();
            if omits_subject && clauses[index].topics.is_empty() {
                clauses[index].topics = clauses[index - 1].topics.clone();
            }
            clauses[index].topics.sort_unstable();
            clauses[index].topics.dedup();
        }
        clauses
    }

    /// Returns a clause for each of `segments`, with its polarity and the sentiment model's topics.
    fn apply_sentiment_model(&self, text: &str, segments: &[Segment]) -> Vec<Clause> {
        let (model, topic_indices) = &self.sentiment_model;
        let mut clauses = Vec::with_capacity(segments.len());
        model.with_classifier(|classifier| {
            for group in segments.chunk_by(|_, next| next.boundary < Boundary::Contrast) {
                let mut group_polarity = None;
                if let [first, .., last] = group {
                    let predictions = classifier.classify(&text[first.span.start..last.span.end]);
                    group_polarity = Some(self.read_polarity(&predictions).0);
                }
                clauses.extend(group.iter().map(|segment| {
                    let predictions = classifier.classify(&text[segment.span.clone()]);
                    let (polarity, probability) = self.read_polarity(&predictions);
                    let overrides_group =
                        polarity != Polarity::Neutral && probability >= MIN_OVERRIDE_PROBABILITY;
                    Clause {
                        span: segment.span.clone(),
                        polarity: group_polarity.filter(|_| !overrides_group).unwrap_or(polarity),
                        topics: select_topics(&predictions, topic_indices).collect(),
                    }
                }));
            }
        });
        clauses
    }

    /// Returns the predicted polarity and its probability. An abstention is neutral.
    fn read_polarity(&self, predictions: &Predictions<'_>) -> (Polarity, f64) {
        let read_answer = |task_index| {
            let answer = predictions.iter().nth(task_index)?.answer().ok()?;
            Some((Polarity::from_label(answer.label)?, answer.probability.to_f64()))
        };
        self.sentiment_task.and_then(read_answer).unwrap_or((Polarity::Neutral, 0.0))
    }
}

/// Adds the topics of every task of `model` but `skipped_task` to `topics`, and returns their
/// indices.
fn register_topics(
    model: &OwnedModel,
    skipped_task: Option<usize>,
    topics: &mut Vec<String>,
) -> TopicIndices {
    let mut register_topic = |name: &str| {
        topics.iter().position(|topic| topic == name).unwrap_or_else(|| {
            topics.push(name.into());
            topics.len() - 1
        })
    };
    let register_task = |(task_index, task)| {
        let names = if skipped_task == Some(task_index) { vec![] } else { list_class_topics(task) };
        names.into_iter().map(|name| name.map(&mut register_topic)).collect()
    };
    model.model().tasks().enumerate().map(register_task).collect()
}

/// Returns the index of the topic of each selected class.
fn select_topics(
    predictions: &Predictions<'_>,
    topic_indices: &TopicIndices,
) -> impl Iterator<Item = usize> {
    let tasks = predictions.iter().zip(topic_indices).filter(|(_, indices)| !indices.is_empty());
    tasks.flat_map(|(prediction, indices)| {
        prediction.selected().filter_map(|answer| indices[answer.class])
    })
}
