//! Adds, changes and removes the owner's topics, and keeps stored reviews' topics current.

use lexmote_train::escape::quote_excerpt;

use super::{ActiveConfig, Kiosk};
use crate::error::{Result, refuse};
use crate::locale::message;
use crate::names::is_same_name;
use crate::store::Store;
use crate::topics::{MAX_OWNER_TOPIC_COUNT, Topic, TopicId};

impl Kiosk {
    /// Adds one of the owner's topics. `examples` has one phrase on each line.
    pub(crate) fn add_topic(&self, name: &str, examples: &str) -> Result<TopicId> {
        let topic = Topic::parse(name, examples)?;
        let id = topic.id.clone();
        self.update_config(|store, config| {
            let owner_topics = config.topics.iter().filter(|topic| topic.name.is_some());
            if owner_topics.count() >= MAX_OWNER_TOPIC_COUNT {
                return refuse(message!("error-topic-count", max = MAX_OWNER_TOPIC_COUNT));
            }
            save_topic(store, config, topic)
        })?;
        Ok(id)
    }

    /// Replaces the name and the examples of the owner's topic `id`.
    pub(crate) fn update_topic(&self, id: &str, name: &str, examples: &str) -> Result<()> {
        let topic = Topic { id: id.into(), ..Topic::parse(name, examples)? };
        self.update_config(|store, config| {
            check_owner_topic(config, id)?;
            save_topic(store, config, topic)
        })
    }

    pub(crate) fn remove_topic(&self, id: &str) -> Result<()> {
        self.update_config(|store, config| {
            check_owner_topic(config, id)?;
            store.write_catalog(&[], &[Topic { id: id.into(), name: None, examples: Vec::new() }])
        })
    }

    /// Returns the fraction of reviews that have current topics, or `None` if all do.
    pub(crate) fn get_backfill_progress(&self) -> Result<Option<f64>> {
        let state = self.store.get_backfill_state(self.get_config().models.get_fingerprint())?;
        if state.is_complete() {
            return Ok(None);
        }
        let counts = self.store.count_reviews(None)?;
        let total_count = counts.review_count + counts.spam + counts.burst;
        let fraction = f64::from(state.review_count) / f64::from(total_count);
        Ok((total_count > 0).then_some(fraction.min(1.0)))
    }

    /// Updates the topics of the next few hundred reviews. Returns false if all were current.
    pub(crate) fn advance_backfill(&self) -> Result<bool> {
        let models = &self.get_config().models;
        self.store.advance_backfill(models.get_fingerprint(), |text| models.analyze_topics(text))
    }
}

fn check_owner_topic(config: &ActiveConfig, id: &str) -> Result<()> {
    match config.find_topic(id) {
        Some(Topic { name: Some(_), .. }) => Ok(()),
        Some(_) => refuse(message!("error-built-in-topic")),
        None => refuse(message!("error-no-topic")),
    }
}

fn save_topic(store: &Store, config: &ActiveConfig, topic: Topic) -> Result<()> {
    let name = topic.get_name();
    if config
        .topics
        .iter()
        .any(|other| other.id != topic.id && is_same_name(other.get_name(), name))
    {
        return refuse(message!("error-topic-exists", name = quote_excerpt(name)));
    }
    match topic.examples.iter().find(|example| !config.models.has_content_word(example)) {
        Some(example) => refuse(message!("error-example-vague", value = quote_excerpt(example))),
        None => store.write_catalog(&[], &[topic]),
    }
}
