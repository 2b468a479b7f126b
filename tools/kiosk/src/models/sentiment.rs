//! Validates a sentiment model, and classifies reviews with it.

use lexmote_core::features::TextStats;
use lexmote_core::{Polarity, TaskKind, Unknown};
use lexmote_train::OwnedModel;
use lexmote_train::escape::quote_excerpt;
use lexmote_train::inference::explain_task;
use lexmote_train::recipe::NonInterpretive;
use lexmote_train::reviews::find_sentiment_task;

use crate::error::{Result, refuse};
use crate::review::{Label, Prediction};

/// The maximum number of highlighted words in a review.
const MAX_HIGHLIGHT_COUNT: usize = 5;
/// A word is highlighted only if the highest score is at most this multiple of its score.
const MAX_SCORE_RATIO: i32 = 3;

/// A model that is valid for a kiosk.
pub(crate) struct SentimentModel {
    pub(crate) model: OwnedModel,
    /// The index of the sentiment task. Any other task gives topics.
    task_index: usize,
}

impl SentimentModel {
    /// Fails unless `bytes` is a model with a sentiment task that has a negative class. Personality
    /// models are rejected, so that customers are not profiled.
    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self> {
        let owned_model = OwnedModel::new(bytes)?;
        let model = owned_model.model();
        if model.min_letters() > 0 {
            return refuse("this model judges personality, and a kiosk does not profile customers");
        }
        let Some(task_index) = find_sentiment_task(model) else {
            let tasks = model.tasks().filter(|task| task.kind() == TaskKind::SingleLabel);
            let mut labels = tasks.flat_map(|task| task.labels());
            return match labels.find(|label| Polarity::from_label(label).is_none()) {
                Some(label) => refuse(format!(
                    "this model answers {}, and a kiosk needs negative, neutral and positive; \
                     for star ratings, train with --stars",
                    quote_excerpt(label)
                )),
                None => refuse(
                    "this is a multi-label or intent model, and a kiosk needs one sentiment for each review",
                ),
            };
        };
        let is_negative = |label| Label::parse(label) == Some(Label::Negative);
        if !model.tasks().nth(task_index).is_some_and(|task| task.labels().any(is_negative)) {
            return refuse("this model never answers negative, so it would find no complaints");
        }
        Ok(Self { model: owned_model, task_index })
    }

    pub(crate) fn has_topic_tasks(&self) -> bool {
        self.model.model().tasks().len() > 1
    }

    /// Returns the reason for which no task of the model answers on `text`, if there is one.
    pub(crate) fn find_abstention(&self, text: &str) -> Option<Unknown> {
        self.model.with_classifier(|classifier| classifier.classify(text).text_unknown())
    }

    /// Returns the contents of the model file.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.model.bytes()
    }

    /// Classifies `text`, and finds the words that contributed most to the label.
    pub(crate) fn predict(&self, text: &str) -> Prediction {
        let model = self.model.model();
        let task = model.tasks().nth(self.task_index).expect("the model has a task at task_index");
        let explanation = self.model.with_classifier(|classifier| {
            explain_task(model, classifier, (self.task_index, task), text, 2 * MAX_HIGHLIGHT_COUNT)
        });
        let explanation = explanation.expect("the classifier has the model's tasks");
        let Some(label) =
            Label::parse(&explanation.label).filter(|_| explanation.unknown.is_none())
        else {
            let reason = explanation.unknown.unwrap_or(NonInterpretive::LABEL);
            return Prediction { reason: Some(reason.into()), ..Prediction::default() };
        };
        let max_score = explanation.words.iter().map(|word| word.score).max().unwrap_or(0).max(1);
        let top_words =
            explanation.words.iter().filter(|word| word.score * MAX_SCORE_RATIO >= max_score);
        let get_span = |word: &lexmote_train::inference::WordContribution| {
            word.start as usize..word.start as usize + word.text.len()
        };
        let mut highlights: Vec<_> = top_words.take(MAX_HIGHLIGHT_COUNT).map(get_span).collect();
        highlights.sort_by_key(|highlight| highlight.start);
        let negative_probability = (label == Label::Neutral).then(|| {
            let classes = task.labels().zip(&explanation.probabilities);
            let negative =
                classes.filter(|(label, _)| Label::parse(label) == Some(Label::Negative));
            negative.map(|(_, probability)| probability).sum()
        });
        let probability = explanation.probability;
        Prediction {
            label: Some(label),
            probability,
            negative_probability,
            reason: None,
            highlights,
        }
    }

    /// Returns the counts of all letters and of in-vocabulary letters in `text`.
    pub(crate) fn compute_text_stats(&self, text: &str) -> TextStats {
        self.model.with_classifier(|classifier| classifier.classify(text).text_stats())
    }
}

#[cfg(test)]
mod tests {
    use lexmote_train::data::Dataset;
    use lexmote_train::{Options, train};

    use super::*;

    #[test]
    fn multi_label_model_is_refused_even_with_sentiment_labels() {
        let data = Dataset::from_multi_label_examples((0..20).flat_map(|table| {
            [
                (format!("Lovely tea at table {table}"), vec!["positive"]),
                (format!("Awful soup {table}"), vec!["negative"]),
                (format!("Lovely but awful {table}"), vec!["negative", "positive"]),
            ]
        }));
        let bytes = train(&data.unwrap(), None, &Options::default()).unwrap().bytes;
        let error = SentimentModel::new(bytes).err().unwrap();
        assert!(error.to_string().contains("multi-label"), "{error}");
    }
}
