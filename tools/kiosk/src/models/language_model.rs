//! The sentiment model and the topic models of one language.

use lexmote_core::Unknown;
use lexmote_train::reviews::TopicExtractor;
use lexmote_train::{Language, PretrainedModel};

use super::SentimentModel;
use crate::review::Prediction;

pub(crate) struct LanguageModel {
    /// The code under which the model is stored.
    pub(crate) language: String,
    /// The model in use.
    pub(crate) sentiment: SentimentModel,
    /// The model that `sentiment` was retrained from, if it was.
    pub(super) base: Option<SentimentModel>,
    /// One for each language that has built-in topics and that `sentiment` knows, with its code.
    /// The first serves texts of no identified language.
    extractors: Vec<(Option<&'static str>, TopicExtractor)>,
}

impl LanguageModel {
    pub(crate) fn new(
        language: &str,
        sentiment: SentimentModel,
        base: Option<SentimentModel>,
    ) -> Self {
        Self { language: language.into(), sentiment, base, extractors: Vec::new() }
    }

    /// Classifies `text` with the model in use, or with its base if only that is familiar with it.
    pub(super) fn predict(&self, text: &str) -> Prediction {
        let prediction = self.sentiment.predict(text);
        let is_unfamiliar = prediction.reason.as_deref() == Some(Unknown::Unfamiliar.as_str());
        self.base.as_ref().filter(|_| is_unfamiliar).map_or(prediction, |base| base.predict(text))
    }

    pub(super) fn get_base(&self) -> &SentimentModel {
        self.base.as_ref().unwrap_or(&self.sentiment)
    }

    /// Pairs the model with the built-in topic models of its own language and `known_languages`.
    pub(super) fn load_extractors(&mut self, known_languages: &[Language]) {
        // Retraining drops a model's topic tasks.
        let multi_task_base = self.base.as_ref().filter(|base| base.has_topic_tasks());
        let model = &multi_task_base.unwrap_or(&self.sentiment).model;
        let create_extractor = |pretrained: Option<PretrainedModel>| {
            let topic_model = pretrained.map(|pretrained| pretrained.get_topic_model().load());
            (
                pretrained.map(|pretrained| pretrained.code),
                TopicExtractor::new(model, topic_model.as_ref()),
            )
        };
        let other_codes = known_languages.iter().map(|language| language.code());
        let others =
            other_codes.filter(|code| *code != self.language).map(PretrainedModel::from_code);
        let primary = PretrainedModel::from_code(&self.language);
        let all = [primary].into_iter().chain(others.filter(Option::is_some));
        self.extractors = all.map(create_extractor).collect();
    }

    pub(super) fn get_extractor(&self, language: Option<Language>) -> &TopicExtractor {
        let code = language.map(|language| language.code());
        let found = self.extractors.iter().find(|(known, _)| *known == code);
        &found.unwrap_or(&self.extractors[0]).1
    }

    /// Returns the labels of the topic models. A label may be repeated.
    pub(super) fn list_topics(&self) -> impl Iterator<Item = &String> {
        self.extractors.iter().flat_map(|(_, extractor)| extractor.topics())
    }

    /// Returns the files that determine the topics of a text.
    pub(super) fn list_model_files(&self) -> impl Iterator<Item = &[u8]> {
        let sentiment_models = [&self.sentiment].into_iter().chain(&self.base);
        let topic_models = (self.extractors.iter()).filter_map(|(code, _)| {
            Some(PretrainedModel::from_code((*code)?)?.get_topic_model().model)
        });
        sentiment_models.map(SentimentModel::bytes).chain(topic_models)
    }
}
