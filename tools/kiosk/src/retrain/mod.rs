//! Trains each language's model on the owner's labels and the customers' stars, and adopts it if it
//! is better. Also learns from the owner's topic corrections.

mod comparison;
mod examples;
mod topics;
mod training;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use jiff::Timestamp;
use lexmote_train::PretrainedModel;

use crate::Kiosk;
use crate::error::{Error, Result, refuse};
use crate::kiosk::{ActiveConfig, Retraining, RetrainingOutcome};
use crate::locale::{Message, message};
use crate::models::{LanguageModel, SentimentModel};
use crate::review::Label;
use crate::store::{ModelRecord, Store};
use crate::topics::TOPIC_MODEL_KEY;
use comparison::{Comparison, count_true_positives};
pub(crate) use examples::Readiness;
use examples::{Example, load_examples};
use training::Trainer;

/// Starts a run in the background. The models in use serve customers until the run ends.
pub(crate) fn start_retraining(kiosk: Arc<Kiosk>) -> Result<()> {
    // A pool with one thread leaves the other cores to customers.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let pool = pool.map_err(std::io::Error::other)?;
    let previous = std::mem::replace(&mut *kiosk.retraining.lock(), Retraining::Running);
    if matches!(previous, Retraining::Running) {
        return Ok(());
    }
    std::thread::spawn(move || {
        let outcomes = pool.install(|| retrain_models(&kiosk));
        *kiosk.retraining.lock() = Retraining::Finished(outcomes);
    });
    Ok(())
}

/// Retrains the model of each language with enough examples, and the topic keywords if there are
/// corrections. If there is nothing to train, the outcome gives the default language's shortfall.
fn retrain_models(kiosk: &Kiosk) -> Vec<RetrainingOutcome> {
    let store = &kiosk.store;
    let config = kiosk.get_config();
    let has_examples = |model: &&LanguageModel| {
        !Readiness::load(store, &config, &model.language)
            .is_ok_and(|readiness| readiness.shortfall.is_some())
    };
    let mut models: Vec<_> = config.models.list().iter().filter(has_examples).collect();
    let has_corrections = store.count_topic_corrections().is_ok_and(|count| count > 0)
        || !config.models.get_keywords().is_empty();
    if models.is_empty() && !has_corrections {
        models.push(config.models.get_default());
    }
    let retrain_language = |model: &LanguageModel| {
        run_training(kiosk, &config, &model.language, || {
            train_sentiment_model(store, &config, model)
        })
    };
    let mut outcomes: Vec<_> = models.into_iter().map(retrain_language).collect();
    if has_corrections {
        outcomes.push(run_training(kiosk, &config, TOPIC_MODEL_KEY, || {
            topics::learn_keywords(store, &config)
        }));
    }
    outcomes
}

/// Adopts for `target` the model and description that `train` returns, unless the model of
/// `target` is no longer that of `replaced`.
fn run_training(
    kiosk: &Kiosk,
    replaced: &ActiveConfig,
    target: &str,
    train: impl FnOnce() -> Result<(Vec<u8>, Message)>,
) -> RetrainingOutcome {
    let trained = catch_unwind(AssertUnwindSafe(train))
        .unwrap_or_else(|_| refuse(message!("retrain-failed")));
    let result = trained.and_then(|(bytes, description)| {
        kiosk.update_config(|store, config| {
            if config.get_model_bytes(target) != replaced.get_model_bytes(target) {
                return refuse(message!("retrain-conflict"));
            }
            let time = Timestamp::now();
            store.add_model(target, &ModelRecord { bytes, description, is_retrained: true, time })
        })
    });
    RetrainingOutcome {
        target: target.into(),
        is_adopted: result.is_ok(),
        reason: result.as_ref().err().map(Error::to_message),
        model_bytes: kiosk.get_config().get_model_bytes(target),
    }
}

/// Returns a model that is better than `current`, and its description. An error says why there is
/// none.
fn train_sentiment_model(
    store: &Store,
    config: &ActiveConfig,
    current: &LanguageModel,
) -> Result<(Vec<u8>, Message)> {
    let mut examples = load_examples(store, config, &current.language)?;
    // The stored languages are missing or outdated until the backfill ends.
    examples.retain(|example| {
        config.models.select_or_default(&example.text).language == current.language
    });
    if let Some(shortfall) = Readiness::from_examples(&examples).shortfall {
        return refuse(shortfall);
    }

    // Every run starts from the base model, which has seen none of the kiosk's labels. So no
    // label is learnt twice, a withdrawn label is forgotten, and cross-validation is unbiased.
    let pretrained =
        PretrainedModel::from_code(&current.language).unwrap_or(PretrainedModel::ALL[0]);
    let models = store.list_models(&current.language)?;
    let base = models.iter().rfind(|model| !model.is_retrained);
    let base = SentimentModel::new(base.map_or(pretrained.model, |model| &model.bytes).into())?;
    let base_labels = predict_labels(&base, &examples);
    // A warm start needs a model with one task.
    let trainer = match base.has_topic_tasks() {
        true => Trainer::new(&SentimentModel::new(pretrained.model.into())?, pretrained.phrases())?,
        false => Trainer::new(&base, pretrained.phrases())?,
    };
    let validation = trainer.cross_validate(&examples, &base_labels)?;

    let comparison = Comparison::new(&examples, &base_labels, &validation.labels, |_| true);
    let summary = comparison.describe(message!("retrain-original-model"));
    if comparison.has_lower_recall() {
        return refuse(message!("retrain-lower-recall", figures = summary));
    } else if !comparison.is_improvement() {
        return refuse(message!("retrain-not-better", figures = summary));
    }

    let model = trainer.train_model(&examples, validation.complaint_odds)?;
    if model.bytes() == current.sentiment.bytes() {
        return refuse(message!("retrain-unchanged"));
    }
    let current_labels = predict_labels(&current.sentiment, &examples);
    if let Some(retrained) = models.last().filter(|model| model.is_retrained) {
        check_later_reviews(&examples, &current_labels, &validation.labels, retrained.time)?;
    }
    let true_positive_count = count_true_positives(&examples, &predict_labels(&model, &examples));
    if true_positive_count < count_true_positives(&examples, &current_labels) {
        return refuse(message!("retrain-below-current"));
    }
    let description =
        Message::from_iter([message!("model-learnt", count = examples.len()), summary]);
    Ok((model.bytes().into(), description))
}

/// Compares with a retrained model on the reviews that it cannot have seen: those after `since`.
fn check_later_reviews(
    examples: &[Example],
    current_labels: &[Option<Label>],
    new_labels: &[Option<Label>],
    since: Timestamp,
) -> Result<()> {
    let is_unseen = |example: &Example| example.first_seen > since;
    let comparison = Comparison::new(examples, current_labels, new_labels, is_unseen);
    if comparison.has_lower_recall() || comparison.is_regression() {
        let summary = comparison.describe(message!("retrain-current-model"));
        return refuse(message!("retrain-worse-lately", figures = summary));
    }
    Ok(())
}

fn predict_labels(model: &SentimentModel, examples: &[Example]) -> Vec<Option<Label>> {
    examples.iter().map(|example| model.predict(&example.text).label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retrained_model_is_compared_only_on_later_reviews() {
        let [earlier, later] = [1, 3].map(|second| Example {
            text: String::new(),
            label: Label::Negative,
            first_seen: Timestamp::from_second(second).unwrap(),
        });
        let examples = [earlier, later];
        let since = Timestamp::from_second(2).unwrap();
        let detected = Some(Label::Negative);
        assert!(check_later_reviews(&examples, &[detected; 2], &[None, detected], since).is_ok());
        assert!(check_later_reviews(&examples, &[detected; 2], &[detected, None], since).is_err());
    }
}
