//! What a review is about: topics, their mentions, and the words that identify them.

mod keywords;
mod matcher;
mod mention;
mod words;

pub(crate) use keywords::{KeywordExample, TopicKeywords};
pub(crate) use matcher::ExampleMatcher;
pub(crate) use mention::{Corrections, DetectedTopics, Mention, Phrase, TopicPolarity};
use serde::{Deserialize, Serialize};
pub(crate) use words::{ContentWord, build_phrases, is_stop_word, list_content_words};

use crate::error::{Result, refuse};
use crate::locale::{Locale, message};
use crate::names::{MAX_NAME_LENGTH, generate_id, parse_line};

/// The key under which the `models` table holds [`TopicKeywords`], in place of a language.
pub(crate) const TOPIC_MODEL_KEY: &str = "topics";
/// The maximum number of the owner's topics.
pub(crate) const MAX_OWNER_TOPIC_COUNT: usize = 30;
/// Separates the topics in a cell of an export.
pub(crate) const TOPIC_SEPARATOR: &str = "|";
const OWNER_ID_PREFIX: &str = "own-";
const MAX_EXAMPLE_COUNT: usize = 20;
/// In characters.
const MAX_EXAMPLE_LENGTH: usize = 100;

/// A model's label, or `own-` and a number for one of the owner's topics.
pub(crate) type TopicId = String;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Topic {
    pub(crate) id: TopicId,
    /// `None` for a model's topic.
    pub(crate) name: Option<String>,
    /// The phrases that define one of the owner's topics.
    pub(crate) examples: Vec<String>,
}

impl Topic {
    /// Validates one of the owner's topics, and gives it a new id. `examples` has one phrase on
    /// each line.
    pub(crate) fn parse(name: &str, examples: &str) -> Result<Self> {
        let name = parse_line(name, "field-name", MAX_NAME_LENGTH)?;
        if name.is_empty() {
            return refuse(message!("error-topic-unnamed"));
        } else if name.contains(TOPIC_SEPARATOR) {
            return refuse(message!("error-topic-separator", separator = TOPIC_SEPARATOR));
        }
        let parse_example = |line| parse_line(line, "field-example", MAX_EXAMPLE_LENGTH);
        let mut examples = examples.lines().map(parse_example).collect::<Result<Vec<_>>>()?;
        examples.retain(|example| !example.is_empty());
        if !(1..=MAX_EXAMPLE_COUNT).contains(&examples.len()) {
            return refuse(message!(
                "error-example-count",
                max = MAX_EXAMPLE_COUNT,
                count = examples.len()
            ));
        }
        Ok(Self { id: format!("{OWNER_ID_PREFIX}{}", generate_id()), name: Some(name), examples })
    }

    /// Returns whether the id has the form that [`Self::parse`] gives it.
    pub(crate) fn has_owner_id(&self) -> bool {
        self.id.strip_prefix(OWNER_ID_PREFIX).is_some_and(|digits| digits.parse::<u64>().is_ok())
    }

    /// Returns the owner's name for the topic, or else the name of its label in `locale`.
    pub(crate) fn localize_name(&self, locale: &Locale) -> String {
        self.name.clone().unwrap_or_else(|| locale.format_topic(&self.id))
    }

    /// Returns the owner's name for the topic, or else its id.
    pub(crate) fn get_name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}
