//! The settings, models, stations and topics in use, cached from the database.

use lexmote_train::PretrainedModel;

use crate::error::Result;
use crate::models::{LanguageModel, ModelSet, SentimentModel};
use crate::review::Review;
use crate::station::{Station, StationId};
use crate::store::{Settings, Store};
use crate::topics::{Mention, TOPIC_MODEL_KEY, Topic, TopicKeywords};

pub(crate) struct ActiveConfig {
    pub(crate) settings: Settings,
    pub(crate) models: ModelSet,
    /// Including removed ones, oldest first.
    pub(crate) stations: Vec<Station>,
    /// The models' topics, and then the owner's.
    pub(crate) topics: Vec<Topic>,
}

impl ActiveConfig {
    pub(super) fn load(store: &Store) -> Result<Self> {
        let settings = store.load_settings()?;
        let mut models = Vec::new();
        for language in settings.list_languages() {
            models.extend(load_model(store, language)?);
        }
        if models.is_empty() {
            models.extend(load_model(store, PretrainedModel::ALL[0].code)?);
        }
        let keywords = match store.list_models(TOPIC_MODEL_KEY)?.pop() {
            Some(record) => TopicKeywords::decode(&record.bytes)?,
            None => TopicKeywords::default(),
        };
        let mut owner_topics = store.list_owner_topics()?;
        owner_topics.retain(|topic| topic.name.is_some());
        let models = ModelSet::new(models, &owner_topics, keywords);
        let create_topic = |id: &String| Topic { id: id.clone(), name: None, examples: Vec::new() };
        let topics =
            models.list_topics().into_iter().map(create_topic).chain(owner_topics).collect();
        Ok(Self { settings, models, stations: store.list_stations()?, topics })
    }

    /// Returns the model in use for `target`, which is a language code or [`TOPIC_MODEL_KEY`].
    pub(crate) fn get_model_bytes(&self, target: &str) -> Option<Vec<u8>> {
        match target {
            TOPIC_MODEL_KEY => Some(self.models.get_keywords().encode()),
            language => self.models.find(language).map(|model| model.sentiment.bytes().into()),
        }
    }

    pub(crate) fn find_station(&self, id: StationId) -> Option<&Station> {
        self.stations.iter().find(|station| station.id == id)
    }

    pub(crate) fn find_topic(&self, id: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.id == id)
    }

    /// Returns the mentions of `review`, without those of removed topics.
    pub(crate) fn list_mentions(&self, review: &Review) -> Vec<Mention> {
        let mut mentions = review.list_mentions();
        mentions.retain(|mention| self.find_topic(&mention.topic).is_some());
        mentions
    }
}

/// Returns the latest stored model of `language`, or else its built-in one, if it has either.
fn load_model(store: &Store, language: &str) -> Result<Option<LanguageModel>> {
    let mut records = store.list_models(language)?;
    let built_in = PretrainedModel::from_code(language).map(|pretrained| pretrained.model.to_vec());
    let (bytes, base) = match (records.pop(), built_in) {
        (Some(latest), built_in) if latest.is_retrained => {
            let custom = records.into_iter().rfind(|record| !record.is_retrained);
            (latest.bytes, custom.map(|record| record.bytes).or(built_in))
        }
        (Some(latest), _) => (latest.bytes, None),
        (None, Some(built_in)) => (built_in, None),
        (None, None) => return Ok(None),
    };
    let base = base.map(SentimentModel::new).transpose()?;
    Ok(Some(LanguageModel::new(language, SentimentModel::new(bytes)?, base)))
}
