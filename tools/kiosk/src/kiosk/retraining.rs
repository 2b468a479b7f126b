//! The state of retraining, which the Model page shows.

use serde::Serialize;

use super::ActiveConfig;
use crate::locale::Message;

/// The state of the latest retraining run.
#[derive(Clone, Default)]
pub(crate) enum Retraining {
    #[default]
    Idle,
    Running,
    Finished(Vec<RetrainingOutcome>),
}

#[derive(Clone, Serialize)]
pub(crate) struct RetrainingOutcome {
    /// A language code, or [`crate::topics::TOPIC_MODEL_KEY`].
    pub(crate) target: String,
    pub(crate) is_adopted: bool,
    /// Why the new model was not adopted.
    pub(crate) reason: Option<Message>,
    /// The model of `target` that was in use when its training ended.
    #[serde(skip)]
    pub(crate) model_bytes: Option<Vec<u8>>,
}

impl Retraining {
    /// Returns the latest run's outcomes, except for models that have changed since.
    pub(crate) fn list_outcomes(&self, config: &ActiveConfig) -> Vec<&RetrainingOutcome> {
        let Self::Finished(outcomes) = self else { return Vec::new() };
        let is_current = |outcome: &&RetrainingOutcome| {
            outcome.model_bytes == config.get_model_bytes(&outcome.target)
        };
        outcomes.iter().filter(is_current).collect()
    }
}
