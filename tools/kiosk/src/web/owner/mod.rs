//! The owner's pages. Every handler except the login's takes an [`Owner`].

mod data;
mod home;
mod import;
mod list_query;
mod login;
mod model;
mod review_actions;
mod reviews;
mod settings;
mod stations;
mod topics;
mod trends;

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use jiff::Timestamp;
use jiff::civil::Date;
use lexmote_train::escape::quote_excerpt;
use serde_json::{Value, json};

use super::customer::{BODY_LIMIT, CUSTOMER_COOKIE};
use super::guard::get_cookie;
use super::paths::{LOGIN_PATH, PREVIEW_HELP_PATH, PREVIEW_PATH};
use super::{AppState, page, run_blocking};
use crate::Kiosk;
use crate::access::{IDLE_TIMEOUT, Notice};
use crate::error::{Error, Result};
use crate::kiosk::ActiveConfig;
use crate::locale::{Locale, Message, message};

/// Open pages poll this path, and redirect to the login page when their session ends.
const SESSION_CHECK_PATH: &str = "/owner/session";
const SESSION_COOKIE: &str = "lexmote_owner";
/// Holds the language that the owner chose for these pages in this browser.
const LANGUAGE_COOKIE: &str = "lexmote_language";

pub(super) fn build_router() -> Router<Arc<AppState>> {
    Router::new()
        .route(LOGIN_PATH, get(login::show_login).post(login::log_in))
        .route(SESSION_CHECK_PATH, get(async |_: Owner| StatusCode::NO_CONTENT))
        .route("/owner/logout", post(login::log_out))
        .route("/owner", get(reviews::list_reviews))
        .route("/owner/", get(|| async { Redirect::to("/owner") }))
        .route("/owner/reviews/{name}", get(reviews::show_review).post(review_actions::set_label))
        .route("/owner/reviews/{name}/delete", post(review_actions::delete_review))
        .route("/owner/reviews/{name}/topics", post(review_actions::correct_topics))
        .route("/owner/reviews/{name}/resolution", post(review_actions::set_resolution))
        .route("/owner/bursts", post(review_actions::resolve_bursts))
        .route("/owner/topics", get(topics::show_topics).post(topics::add_topic))
        .route("/owner/topics/{id}", post(topics::update_topic))
        .route("/owner/topics/{id}/remove", post(topics::remove_topic))
        .route("/owner/stations", get(stations::show_stations).post(stations::add_station))
        .route("/owner/stations/{id}", post(stations::rename_station))
        .route("/owner/stations/{id}/remove", post(stations::remove_station))
        .route("/owner/stations/{id}/card", get(stations::show_card))
        .route("/owner/stations/{id}/qr.svg", get(stations::download_qr_code))
        .route("/owner/address", post(stations::save_address))
        .route("/owner/trends", get(trends::show_trends))
        .route("/owner/model", get(model::show_model).post(model::retrain_model))
        .route("/owner/model/undo", post(model::undo_model))
        .route("/owner/model.lxm", get(model::download_model))
        .merge(data::build_router())
        .route("/owner/settings", get(settings::show_settings).post(settings::save_settings))
        .route("/owner/language", post(settings::set_owner_language))
        .route("/owner/alert", post(settings::test_alert))
        .route("/owner/alert/dismiss", post(settings::dismiss_alert_failures))
        .route(
            PREVIEW_PATH,
            get(settings::show_preview).post(settings::submit_preview).layer(BODY_LIMIT),
        )
        .route(PREVIEW_HELP_PATH, post(settings::request_preview_help))
}

/// An extractor that succeeds only if the request has a valid owner session.
struct Owner {
    state: Arc<AppState>,
    token: String,
    locale: Arc<Locale>,
}

impl FromRequestParts<Arc<AppState>> for Owner {
    type Rejection = Redirect;

    async fn from_request_parts(
        parts: &mut Parts,
        state: &Arc<AppState>,
    ) -> std::result::Result<Self, Redirect> {
        let authenticator = &state.kiosk.authenticator;
        let token = get_cookie(&parts.headers, SESSION_COOKIE).unwrap_or_default();
        let hash = authenticator.read_hash().ok().flatten();
        if !token.is_empty() && get_cookie(&parts.headers, CUSTOMER_COOKIE).is_some() {
            // Checked first: a poll may have closed the session, and the page must still say why.
            authenticator.sessions.close(token);
            Err(Redirect::to(&format!("{LOGIN_PATH}?why=station")))
        } else if !hash
            .is_some_and(|hash| authenticator.sessions.is_open(token, &hash, Instant::now()))
        {
            Err(Redirect::to(LOGIN_PATH))
        } else {
            // Pages request these paths on timers, which must not keep an idle session open.
            if parts.method != Method::GET
                || ![SESSION_CHECK_PATH, PREVIEW_PATH].contains(&parts.uri.path())
            {
                authenticator.sessions.record_activity(token, Instant::now());
            }
            Ok(Self {
                state: state.clone(),
                token: token.into(),
                locale: select_locale(&state.kiosk, &parts.headers),
            })
        }
    }
}

impl Owner {
    /// Renders `template` with the result of `load_values` and the values that all pages share. If
    /// `load_values` fails, renders the error page.
    async fn render_page(
        self,
        template: &str,
        load_values: impl FnOnce(&Kiosk) -> Result<Value> + Send + 'static,
    ) -> Response {
        let kiosk = &self.state.kiosk;
        let (status, template, mut values) =
            match run_blocking(kiosk, |kiosk| load_values(kiosk)).await {
                Ok(values) => (StatusCode::OK, template, values),
                Err(error) => {
                    let is_client_error = matches!(error, Error::Refused(_));
                    let status = if is_client_error {
                        StatusCode::BAD_REQUEST
                    } else {
                        StatusCode::INTERNAL_SERVER_ERROR
                    };
                    (status, "failed.html", json!({ "failure": error.to_message() }))
                }
            };
        add_config_values(&mut values, &kiosk.get_config(), &self.locale);
        values["notice"] = json!(kiosk.authenticator.sessions.swap_notice(&self.token, None));
        values["background_errors"] = json!(*kiosk.background_errors.lock());
        values["alert_failures"] = json!(kiosk.alerts.get_failures().map(|failures| {
            let time =
                Message::from_time(Timestamp::from_second(failures.last_time).unwrap_or_default());
            json!({ "count": failures.count, "time": time, "cause": failures.last_cause })
        }));
        values["idle"] = IDLE_TIMEOUT.as_secs().into();
        page::render(&self.locale, status, template, &values)
    }

    /// Runs `action` and redirects to `next_path`, which shows the action's message or error as a
    /// notice. An empty message shows no notice.
    async fn run_action(
        self,
        next_path: &str,
        action: impl FnOnce(&Arc<Kiosk>) -> Result<Message> + Send + 'static,
    ) -> Response {
        self.run_action_with_draft(next_path, Value::Null, action).await
    }

    /// Runs `action` as [`Self::run_action`] does, and passes `draft` to the next page as
    /// `notice.draft`, so that a form keeps its input.
    async fn run_action_with_draft(
        self,
        next_path: &str,
        draft: Value,
        action: impl FnOnce(&Arc<Kiosk>) -> Result<Message> + Send + 'static,
    ) -> Response {
        let outcome = run_blocking(&self.state.kiosk, action).await;
        let is_success = outcome.is_ok();
        let message = outcome.unwrap_or_else(|error| error.to_message());
        let notice = (!message.is_empty()).then_some(Notice { is_success, message, draft });
        self.state.kiosk.authenticator.sessions.swap_notice(&self.token, notice);
        Redirect::to(next_path).into_response()
    }
}

/// Adds the settings, the stations and the topics to `values`, with maps from their ids to names.
fn add_config_values(values: &mut Value, config: &ActiveConfig, locale: &Locale) {
    let topics = config.topics.iter().map(|topic| (topic, topic.localize_name(locale)));
    let topics: Vec<_> = topics.collect();
    values["settings"] = json!(config.settings);
    values["stations"] = json!(config.stations);
    values["station_names"] = config
        .stations
        .iter()
        .map(|station| (station.id.to_string(), station.name.as_str()))
        .collect();
    values["topic_names"] = topics.iter().map(|(topic, name)| (&topic.id, name.as_str())).collect();
    values["topics"] = topics
        .iter()
        .map(|(topic, name)| json!({ "id": topic.id, "name": name, "examples": topic.examples }))
        .collect();
}

/// Returns the language of the owner's pages: the owner's choice, the browser's, or else English.
fn select_locale(kiosk: &Kiosk, headers: &HeaderMap) -> Arc<Locale> {
    let locales = &kiosk.locales;
    let chosen_locale = get_cookie(headers, LANGUAGE_COOKIE).and_then(|code| locales.find(code));
    let locale = chosen_locale
        .or_else(|| page::find_browser_locale(&Vec::from_iter(locales.iter()), headers));
    locale.unwrap_or_else(|| locales.get_fallback()).clone()
}

/// Returns a response that downloads `body` as `file_name`.
fn build_attachment(file_name: &str, content_type: &str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(CONTENT_TYPE, content_type.into()), (CONTENT_DISPOSITION, disposition)], body)
        .into_response()
}

/// Parses a date field. Returns `None` if it is blank.
fn parse_date(text: &str) -> Result<Option<Date>> {
    let parse = |text: &str| text.parse().ok().filter(|date: &Date| date.year() > 0);
    parse_field(text, "error-invalid-date", parse)
}

/// Parses the form field `text` with `parse`. Returns `None` if it is blank, and the message
/// `error_id`, with the field's `value`, if it is invalid.
fn parse_field<T>(
    text: &str,
    error_id: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>> {
    let create_error = || Error::Refused(message!(error_id, value = quote_excerpt(text)));
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .map(|text| parse(text).ok_or_else(create_error))
        .transpose()
}
