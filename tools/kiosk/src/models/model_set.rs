//! Routes a text to the model that knows it, and finds its sentiment and topics.

use std::collections::BTreeSet;

use lexmote_core::{Polarity, Unknown};
use lexmote_train::Language;
use lexmote_train::reviews::{Clause, ModelSelector, TopicExtractor, split_clauses};
use sha2::{Digest, Sha256};

use super::LanguageModel;
use crate::review::{Label, Prediction, Review, ReviewId, Source};
use crate::topics::{
    ContentWord, Corrections, DetectedTopics, ExampleMatcher, KeywordExample, Mention, Topic,
    TopicId, TopicKeywords, build_phrases, list_content_words,
};

/// A word that alone gets a negative or positive label with this probability is an opinion.
const MIN_OPINION_PROBABILITY: f64 = 0.9;

/// Everything that the models say of one text.
pub(crate) struct Analysis {
    pub(crate) prediction: Prediction,
    /// The code of the model that knows the text.
    pub(crate) language: Option<String>,
    pub(crate) topics: DetectedTopics,
}

impl Analysis {
    /// Replaces the prediction, the language and the detected topics of `review`.
    pub(crate) fn apply_to(self, review: &mut Review) {
        review.prediction = self.prediction;
        review.language = self.language;
        review.detected_topics = self.topics;
    }

    /// Returns the mentions of a review that has this analysis, and no stars or label.
    pub(crate) fn list_mentions(&self) -> Vec<Mention> {
        let review = Review {
            prediction: self.prediction.clone(),
            detected_topics: self.topics.clone(),
            ..Review::new(ReviewId([0; 16]), Source::Kiosk, Default::default(), String::new())
        };
        review.list_mentions()
    }
}

/// The result of model selection for one text.
#[derive(Clone, Copy)]
struct Route<'a> {
    /// `None` if no model knows the text.
    model: Option<&'a LanguageModel>,
    language: Option<Language>,
}

pub(crate) struct ModelSet {
    /// Not empty. The first is the default.
    models: Vec<LanguageModel>,
    /// Selects among the base models, so that retraining takes no text from its language.
    selector: ModelSelector,
    /// Selects among the models in use, if any is retrained and so may know more texts.
    retrained_selector: Option<ModelSelector>,
    matchers: Vec<(TopicId, ExampleMatcher)>,
    keywords: TopicKeywords,
    fingerprint: [u8; 32],
}

impl ModelSet {
    /// `models` must not be empty. Where two know a text, the earlier one gets it.
    pub(crate) fn new(
        mut models: Vec<LanguageModel>,
        owner_topics: &[Topic],
        keywords: TopicKeywords,
    ) -> Self {
        let selector = ModelSelector::new(models.iter().map(|model| &model.get_base().model));
        let retrained_selector = (models.iter().any(|model| model.base.is_some()))
            .then(|| ModelSelector::new(models.iter().map(|model| &model.sentiment.model)));
        let definitions =
            Vec::from_iter(owner_topics.iter().map(|topic| (&topic.id, &topic.examples)));
        let configuration = (env!("CARGO_PKG_VERSION"), definitions, &keywords);
        let mut digest = Sha256::new_with_prefix(serde_json::json!(configuration).to_string());
        for (index, model) in models.iter_mut().enumerate() {
            model.load_extractors(selector.get_languages(index));
            digest.update(&model.language);
            model.list_model_files().for_each(|bytes| digest.update(bytes));
        }
        let fingerprint = digest.finalize().into();
        let set = Self {
            models,
            selector,
            retrained_selector,
            matchers: Vec::new(),
            keywords,
            fingerprint,
        };
        let create_matcher =
            |topic: &Topic| (topic.id.clone(), set.create_matcher(&topic.examples));
        Self { matchers: owner_topics.iter().map(create_matcher).collect(), ..set }
    }

    fn create_matcher(&self, examples: &[String]) -> ExampleMatcher {
        let mut opinions = BTreeSet::new();
        let list_stems = |example: &String| {
            let route = self.route_text(example);
            let model = &route.model.unwrap_or(self.get_default()).sentiment;
            let words = list_content_words(example, self.get_language_code(route));
            let is_opinion = |word: &&ContentWord| {
                let prediction = model.predict(&example[word.span.clone()]);
                matches!(prediction.label, Some(Label::Negative | Label::Positive))
                    && prediction.probability >= MIN_OPINION_PROBABILITY
            };
            opinions.extend(words.iter().filter(is_opinion).map(|word| word.stem.clone()));
            words.into_iter().map(|word| word.stem).collect()
        };
        let stems = examples.iter().map(list_stems).collect();
        ExampleMatcher::new(stems, |stem| opinions.contains(stem))
    }

    /// Returns the models, the default first.
    pub(crate) fn list(&self) -> &[LanguageModel] {
        &self.models
    }

    pub(crate) fn get_default(&self) -> &LanguageModel {
        &self.models[0]
    }

    pub(crate) fn find(&self, language: &str) -> Option<&LanguageModel> {
        self.models.iter().find(|model| model.language == language)
    }

    /// Returns the model that knows `text`, or else the default one.
    pub(crate) fn select_or_default(&self, text: &str) -> &LanguageModel {
        self.route_text(text).model.unwrap_or(self.get_default())
    }

    pub(crate) fn get_keywords(&self) -> &TopicKeywords {
        &self.keywords
    }

    /// Returns a hash of everything that determines the language and the topics of a text.
    pub(crate) fn get_fingerprint(&self) -> &[u8] {
        &self.fingerprint
    }

    /// Returns the distinct labels of the topic models.
    pub(crate) fn list_topics(&self) -> BTreeSet<&String> {
        self.models.iter().flat_map(LanguageModel::list_topics).collect()
    }

    /// Returns whether the owner's `example` phrase has a word that could match a review.
    pub(crate) fn has_content_word(&self, example: &str) -> bool {
        !list_content_words(example, self.get_language_code(self.route_text(example))).is_empty()
    }

    pub(crate) fn analyze(&self, text: &str) -> Analysis {
        let route = self.route_text(text);
        let prediction = match route.model {
            Some(model) => model.predict(text),
            None => {
                let reason = self.get_default().sentiment.find_abstention(text);
                let reason = Some(reason.unwrap_or(Unknown::Unfamiliar).as_str().into());
                Prediction { reason, ..Prediction::default() }
            }
        };
        let language = route.model.map(|model| model.language.clone());
        Analysis { prediction, language, topics: self.detect_topics(text, route, &self.keywords) }
    }

    /// Returns the `language` and the `topics` of [`Self::analyze`].
    pub(crate) fn analyze_topics(&self, text: &str) -> (Option<String>, DetectedTopics) {
        let route = self.route_text(text);
        let language = route.model.map(|model| model.language.clone());
        (language, self.detect_topics(text, route, &self.keywords))
    }

    pub(crate) fn create_keyword_example(
        &self,
        text: &str,
        corrections: Corrections,
    ) -> KeywordExample {
        let route = self.route_text(text);
        let words = list_content_words(text, self.get_language_code(route));
        let detected = self.detect_topics(text, route, &TopicKeywords::default());
        KeywordExample {
            stems: words.into_iter().map(|word| word.stem).collect(),
            detected: detected.mentions.into_iter().map(|mention| mention.topic).collect(),
            corrections,
        }
    }

    fn route_text(&self, text: &str) -> Route<'_> {
        let selection =
            self.selector.select(text).or_else(|| self.retrained_selector.as_ref()?.select(text));
        Route {
            model: selection.as_ref().map(|selection| &self.models[selection.index]),
            language: selection.and_then(|selection| selection.language),
        }
    }

    /// Returns the language whose stop words apply on `route`.
    fn get_language_code<'a>(&'a self, route: Route<'a>) -> &'a str {
        let model_language = &route.model.unwrap_or(self.get_default()).language;
        route.language.map_or(model_language, |language| language.code())
    }

    fn detect_topics(
        &self,
        text: &str,
        route: Route<'_>,
        keywords: &TopicKeywords,
    ) -> DetectedTopics {
        let extractor = route.model.map(|model| model.get_extractor(route.language));
        let create_clause = |span| Clause { span, polarity: Polarity::Neutral, topics: Vec::new() };
        let clauses = match extractor {
            Some(extractor) => extractor.analyze_clauses(text, route.language),
            None => split_clauses(text, None).into_iter().map(create_clause).collect(),
        };
        let mut detected = DetectedTopics::default();
        for clause in &clauses {
            if clause.topics.is_empty() && self.matchers.is_empty() && keywords.is_empty() {
                continue;
            }
            let text = &text[clause.span.clone()];
            let words = list_content_words(text, self.get_language_code(route));
            let mut topics = Vec::new();
            if let Some(extractor) = extractor.filter(|_| !clause.topics.is_empty()) {
                topics = attribute_topics(extractor, text, &words, &clause.topics);
            }
            for (topic, matcher) in &self.matchers {
                let matched_words = matcher.find_words(&words);
                if !matched_words.is_empty() {
                    topics.push((topic, matched_words));
                }
            }
            keywords.apply(&words, &mut topics);
            for (topic, words) in topics {
                detected.add_clause(topic, clause.polarity.into(), build_phrases(text, words));
            }
        }
        detected.is_single_clause = clauses.len() == 1 && !detected.mentions.is_empty();
        detected
    }
}

/// Returns the name of each of a clause's `topics`, with the `words` of `text` that alone get that
/// topic, or with all of them if none does.
fn attribute_topics<'a>(
    extractor: &'a TopicExtractor,
    text: &str,
    words: &'a [ContentWord],
    topics: &[usize],
) -> Vec<(&'a str, Vec<&'a ContentWord>)> {
    let find_mentions =
        |word: &ContentWord| extractor.find_mentions(&text[word.span.clone()], None);
    let mentions_by_word: Vec<_> = words.iter().map(find_mentions).collect();
    let attribute_topic = |&topic: &usize| {
        let mut topic_words: Vec<_> = (words.iter().zip(&mentions_by_word))
            .filter(|(_, mentions)| mentions.iter().any(|mention| mention.topic == topic))
            .map(|(word, _)| word)
            .collect();
        if topic_words.is_empty() {
            topic_words.extend(words);
        }
        (extractor.topics()[topic].as_str(), topic_words)
    };
    topics.iter().map(attribute_topic).collect()
}
