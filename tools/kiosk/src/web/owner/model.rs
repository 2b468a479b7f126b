//! The Model page: retraining, undoing an adoption, and downloading the model.

use axum::Form;
use axum::extract::Query;
use axum::response::Response;
use lexmote_train::escape::quote_excerpt;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Owner, build_attachment};
use crate::Kiosk;
use crate::error::{Result, refuse};
use crate::kiosk::{Retraining, RetrainingOutcome};
use crate::locale::{Message, message};
use crate::models::LanguageModel;
use crate::retrain::{Readiness, start_retraining};
use crate::topics::TOPIC_MODEL_KEY;

const PAGE_PATH: &str = "/owner/model";

/// Returns the template values of the model for `target`, a language code or [`TOPIC_MODEL_KEY`].
fn describe_model(
    kiosk: &Kiosk,
    outcomes: &[&RetrainingOutcome],
    target: &str,
    name: String,
) -> Result<Value> {
    let records = kiosk.store.list_models(target)?;
    let adopted = records.last().map(|record| {
        json!({ "time": Message::from_time(record.time), "about": record.description, "is_retrained": record.is_retrained })
    });
    Ok(json!({
        "target": target,
        "name": name,
        "adopted": adopted,
        "depth": records.len(),
        "outcome": outcomes.iter().find(|outcome| outcome.target == target),
    }))
}

pub(super) async fn show_model(owner: Owner) -> Response {
    let topic_model_name = message!("topics-title").localize(&owner.locale);
    let response = owner.render_page("model.html", |kiosk| {
        // Read before the models, so that a finished run's model is always in the list.
        let retraining = kiosk.retraining.lock().clone();
        let is_running = matches!(retraining, Retraining::Running);
        let config = kiosk.get_config();
        let outcomes = retraining.list_outcomes(&config);
        let mut models = Vec::new();
        for LanguageModel { language, .. } in config.models.list() {
            let name =
                kiosk.locales.find(language).map_or(language.clone(), |locale| locale.get_name());
            let mut model = describe_model(kiosk, &outcomes, language, name)?;
            if !is_running {
                model["readiness"] = json!(Readiness::load(&kiosk.store, &config, language)?);
            }
            models.push(model);
        }
        Ok(json!({
            "models": models,
            "topic_model": describe_model(kiosk, &outcomes, TOPIC_MODEL_KEY, topic_model_name)?,
            "correction_count": kiosk.store.count_topic_corrections()?,
            "bytes": config.models.get_default().sentiment.bytes().len(),
            "is_running": is_running,
        }))
    });
    response.await
}

pub(super) async fn retrain_model(owner: Owner) -> Response {
    owner
        .run_action(PAGE_PATH, |kiosk| start_retraining(kiosk.clone()).map(|()| Message::default()))
        .await
}

#[derive(Deserialize)]
pub(super) struct UndoForm {
    /// The number of adopted models when the page was shown, so that a double tap undoes one.
    #[serde(rename = "depth")]
    model_count: usize,
    /// A language code or [`TOPIC_MODEL_KEY`]. Absent for the default model.
    target: Option<String>,
}

pub(super) async fn undo_model(
    owner: Owner,
    Form(UndoForm { model_count, target }): Form<UndoForm>,
) -> Response {
    let action = owner.run_action(PAGE_PATH, move |kiosk| {
        kiosk.update_config(|store, config| {
            let target = target.as_ref().unwrap_or(&config.models.get_default().language);
            match store.list_models(target)?.len() {
                count if count == model_count && count > 0 => store.remove_latest_model(target),
                _ => refuse(message!("error-stale-undo")),
            }
        })?;
        Ok(message!("model-undone"))
    });
    action.await
}

#[derive(Deserialize)]
pub(super) struct DownloadQuery {
    /// Absent for the default model.
    language: Option<String>,
}

pub(super) async fn download_model(owner: Owner, Query(query): Query<DownloadQuery>) -> Response {
    let models = &owner.state.kiosk.get_config().models;
    let language = query.language.unwrap_or_else(|| models.get_default().language.clone());
    match models.find(&language) {
        Some(model) => build_attachment(
            "model.lxm",
            "application/octet-stream",
            model.sentiment.bytes().to_vec(),
        ),
        None => {
            let error = message!("error-invalid-option", value = quote_excerpt(&language));
            owner.render_page("model.html", |_| refuse(error)).await
        }
    }
}
