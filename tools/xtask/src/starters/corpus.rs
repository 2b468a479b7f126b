//! All the training data of one language.

use anyhow::Result;

use super::languages::LanguageConfig;
use super::measuring::MeasuringTexts;
use super::sources::Example;
use crate::suite::Suite;

/// One language's examples by source, without any that a model is measured on.
pub(super) struct Corpus {
    pub language: &'static LanguageConfig,
    /// Model-written comments with a sentiment and every topic.
    pub topic_comments: Vec<Example>,
    /// Model-written words and phrases, each with either a sentiment or a topic.
    pub words: Vec<Example>,
    /// Model-written comments with only a sentiment.
    pub sentiment_comments: Vec<Example>,
    pub public_sentiments: Vec<Example>,
    pub unlabelled_reviews: Vec<Example>,
    /// Unlabelled sentences on any subject.
    pub general_sentences: Vec<Example>,
}

impl Corpus {
    pub(super) fn read(language: &'static LanguageConfig, suite: &Suite) -> Result<Self> {
        let measuring_texts = MeasuringTexts::read(language, suite)?;
        let read_unlabelled = |corpus| {
            if !language.unlabelled_corpora.contains(&corpus) {
                return anyhow::Ok(Vec::new());
            }
            Ok(measuring_texts.remove_near_copies(language.read_unlabelled(suite, corpus)?))
        };
        Ok(Self {
            language,
            topic_comments: measuring_texts
                .remove_near_copies(language.read_labelled_lines("topics")?),
            sentiment_comments: measuring_texts.remove_copies(language.read_sentiment_comments()?),
            public_sentiments: measuring_texts
                .remove_copies(language.read_public_sentiments(suite)?),
            words: measuring_texts.remove_near_copies(language.read_labelled_lines("words")?),
            unlabelled_reviews: read_unlabelled("airbnb")?,
            general_sentences: read_unlabelled("commonvoice")?,
        })
    }

    /// Returns the texts of every source.
    pub(super) fn list_texts(&self) -> impl Iterator<Item = &str> {
        let sources = [
            &self.topic_comments,
            &self.words,
            &self.sentiment_comments,
            &self.public_sentiments,
            &self.unlabelled_reviews,
            &self.general_sentences,
        ];
        sources.into_iter().flatten().map(|example| example.text.as_str())
    }
}
