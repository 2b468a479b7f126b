//! The kiosk's models, and the analysis of a text with the one that knows it.

mod language_model;
mod model_set;
mod sentiment;

pub(crate) use language_model::LanguageModel;
pub(crate) use model_set::ModelSet;
pub(crate) use sentiment::SentimentModel;
