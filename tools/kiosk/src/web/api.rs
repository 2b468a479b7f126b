//! `POST /api/classify`: classifies texts for other programs, and stores nothing.

use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use lexmote_train::inference::UNKNOWN;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::listen::ConnectionInfo;
use super::{SharedState, run_blocking};
use crate::review::Label;
use crate::topics::{Mention, TopicId, TopicPolarity};

pub(super) const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_TEXT_COUNT: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClassifyRequest {
    text: Option<String>,
    texts: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Classification {
    label: &'static str,
    probability: f64,
    reason: Option<String>,
    words: Vec<String>,
    language: Option<String>,
    topics: Vec<TopicMention>,
}

#[derive(Serialize)]
struct TopicMention {
    topic: TopicId,
    /// In the kiosk's language.
    name: String,
    polarity: TopicPolarity,
}

fn build_error_response(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({ "error": message }))).into_response()
}

pub(super) async fn handle_classify(
    State(state): SharedState,
    Extension(connection): Extension<ConnectionInfo>,
    request: std::result::Result<Json<ClassifyRequest>, JsonRejection>,
) -> Response {
    let (texts, is_single_text) = match request.map(|Json(body)| (body.text, body.texts)) {
        Err(error) => return build_error_response(error.status(), &error.body_text()),
        Ok((Some(text), None)) => (vec![text], true),
        Ok((None, Some(texts))) => (texts, false),
        Ok(_) => {
            return build_error_response(
                StatusCode::UNPROCESSABLE_ENTITY,
                "give either `text` or `texts`",
            );
        }
    };
    if texts.len() > MAX_TEXT_COUNT {
        return build_error_response(
            StatusCode::PAYLOAD_TOO_LARGE,
            &format!("a call may have {MAX_TEXT_COUNT} texts"),
        );
    } else if !state.api_limiter.try_acquire(connection.peer) {
        let message = "too many calls; send many `texts` in one, or raise --rate";
        return (
            [("retry-after", "1")],
            build_error_response(StatusCode::TOO_MANY_REQUESTS, message),
        )
            .into_response();
    }
    match run_blocking(&state.kiosk, move |kiosk| Ok(classify_texts(kiosk, &texts))).await {
        Ok(classifications) if is_single_text => Json(&classifications[0]).into_response(),
        Ok(classifications) => Json(json!({ "answers": classifications })).into_response(),
        Err(error) => build_error_response(StatusCode::INTERNAL_SERVER_ERROR, &error.to_string()),
    }
}

fn classify_texts(kiosk: &crate::Kiosk, texts: &[String]) -> Vec<Classification> {
    let config = kiosk.get_config();
    let locale = kiosk.locales.get(&config.settings.language);
    let describe_mention = |Mention { topic, polarity, .. }| {
        Some(TopicMention {
            name: config.find_topic(&topic)?.localize_name(locale),
            topic,
            polarity,
        })
    };
    let classify_text = |text: &String| {
        let analysis = config.models.analyze(text);
        let topics = analysis.list_mentions().into_iter().filter_map(describe_mention).collect();
        let prediction = analysis.prediction;
        Classification {
            label: prediction.label.map_or(UNKNOWN, Label::as_str),
            probability: prediction.probability,
            reason: prediction.reason,
            words: prediction
                .highlights
                .into_iter()
                .map(|highlight| text[highlight].into())
                .collect(),
            language: analysis.language,
            topics,
        }
    };
    texts.iter().map(classify_text).collect()
}
