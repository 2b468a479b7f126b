//! The customer's page. It never shows a stored review.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::rejection::FormRejection;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Query};
use axum::http::StatusCode;
use axum::http::header::SET_COOKIE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Form};
use lexmote_train::PretrainedModel;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::listen::ConnectionInfo;
use super::paths::{PREVIEW_HELP_PATH, PREVIEW_PATH, format_url};
use super::{AppState, page, run_blocking};
use crate::access::generate_token;
use crate::kiosk::Submission;
use crate::locale::{Locale, Locales, message};
use crate::review::{ReviewId, normalize_text};
use crate::station::StationId;
use crate::store::Settings;

/// In characters.
const MAX_TEXT_LENGTH: usize = 2000;
/// Far more than the longest review needs, so that a longer text is returned for shortening.
pub(super) const BODY_LIMIT: DefaultBodyLimit = DefaultBodyLimit::max(256 << 10);
pub(super) const HELP_PATH: &str = "/help";
/// The value of [`PageQuery::device`] in a QR code.
const PHONE_DEVICE: &str = "phone";
/// The cookie that marks a browser as having shown this page. It ends any owner session there.
pub(super) const CUSTOMER_COOKIE: &str = "lexmote_station";

/// The query string of the customer's page. Each step passes it on to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct PageQuery {
    /// A station's id. With an unknown one, a review is stored with no station.
    station: String,
    /// `phone` on a customer's own device, which starts in the browser's language. A shared device
    /// starts in the kiosk's.
    device: String,
    /// The language that this customer chose. The next customer's form drops it.
    #[serde(rename = "lang")]
    language: String,
}

impl PageQuery {
    /// Returns the query in the QR code of `station`.
    pub(super) fn for_phone(station: StationId) -> Self {
        Self { station: station.to_string(), device: PHONE_DEVICE.into(), ..Self::default() }
    }
}

/// Returns the languages that customers may choose: all but the built-in ones that are turned off.
pub(super) fn list_customer_locales<'a>(
    locales: &'a Locales,
    settings: &Settings,
) -> Vec<&'a Arc<Locale>> {
    let enabled_codes = settings.list_languages();
    let is_offered = |locale: &&Arc<Locale>| {
        let code = locale.get_code();
        enabled_codes.contains(&code.as_str()) || PretrainedModel::from_code(&code).is_none()
    };
    locales.iter().filter(is_offered).collect()
}

/// Returns the owner's question in the language of `locale`, or else the default one.
pub(super) fn get_question(settings: &Settings, locale: &Locale) -> String {
    let question = settings.questions.get(&locale.get_code()).cloned();
    question.unwrap_or_else(|| message!("customer-question").localize(locale))
}

/// An extractor for what selects the variant of the customer's page.
pub(super) struct CustomerPage {
    state: Arc<AppState>,
    query: PageQuery,
    locale: Arc<Locale>,
    /// Whether the owner is trying the page, which must then not end the owner's session.
    is_preview: bool,
}

impl FromRequestParts<Arc<AppState>> for CustomerPage {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        state: &Arc<AppState>,
    ) -> Result<Self, Infallible> {
        // An invalid query must not lose a review.
        let Query(query) = Query::<PageQuery>::try_from_uri(&parts.uri).unwrap_or_default();
        let locales = &state.kiosk.locales;
        let settings = &state.kiosk.get_config().settings;
        let candidates = list_customer_locales(locales, settings);
        let chosen_locale =
            candidates.iter().copied().find(|locale| locale.get_code() == query.language);
        let browser_locale = page::find_browser_locale(&candidates, &parts.headers)
            .filter(|_| query.device == PHONE_DEVICE);
        let locale =
            chosen_locale.or(browser_locale).unwrap_or_else(|| locales.get(&settings.language));
        let is_preview = [PREVIEW_PATH, PREVIEW_HELP_PATH].contains(&parts.uri.path());
        Ok(Self { state: state.clone(), query, locale: locale.clone(), is_preview })
    }
}

impl CustomerPage {
    /// Renders the step named by `values["step"]`. Except in a preview, sets the cookie that ends
    /// the owner's session.
    fn render_step(&self, status: StatusCode, mut values: Value) -> Response {
        let Self { state, query, locale, is_preview } = self;
        let settings = &state.kiosk.get_config().settings;
        let [form_path, help_path] =
            if *is_preview { [PREVIEW_PATH, PREVIEW_HELP_PATH] } else { ["/", HELP_PATH] };
        let format_form_url =
            |language| format_url(form_path, &PageQuery { language, ..query.clone() });
        let languages =
            list_customer_locales(&state.kiosk.locales, settings).into_iter().map(|locale| {
                let mut option = page::describe_language(locale);
                option["url"] = format_form_url(locale.get_code()).into();
                option
            });
        values["name"] = settings.name.as_str().into();
        values["question"] = get_question(settings, locale).into();
        values["languages"] = languages.collect();
        values["max_length"] = MAX_TEXT_LENGTH.into();
        values["home"] = format_form_url(String::new()).into();
        values["form_url"] = format_url(form_path, query).into();
        values["help_url"] = format_url(help_path, query).into();
        values["is_switched"] = (!query.language.is_empty()).into();
        values["is_preview"] = (*is_preview).into();
        if values["ticket"].is_null() {
            values["ticket"] = generate_token(20).unwrap_or_default().into();
        }
        let cookie = (!is_preview && status != StatusCode::NOT_FOUND).then(|| {
            [(SET_COOKIE, format!("{CUSTOMER_COOKIE}=1; Path=/; HttpOnly; SameSite=Lax"))]
        });
        (cookie, page::render(locale, status, "customer.html", &values)).into_response()
    }
}

pub(super) async fn show_form(page: CustomerPage) -> Response {
    page.render_step(StatusCode::OK, json!({ "step": "form" }))
}

pub(super) async fn show_not_found(page: CustomerPage) -> Response {
    page.render_step(StatusCode::NOT_FOUND, json!({ "step": "lost" }))
}

#[derive(Deserialize)]
pub(super) struct ReviewForm {
    #[serde(default)]
    text: String,
    #[serde(default)]
    stars: String,
    /// Identifies the form, so that submitting it twice stores one review.
    ticket: Option<String>,
}

pub(super) type SubmissionResult = Result<Form<ReviewForm>, FormRejection>;

pub(super) async fn submit_form(
    page: CustomerPage,
    Extension(connection): Extension<ConnectionInfo>,
    form: SubmissionResult,
) -> Response {
    let (status, values) = process_submission(&page, connection, form).await;
    page.render_step(status, values)
}

/// Validates and stores a submission, and returns the status and template values of the next step.
/// A customer is thanked only once the review is durable; a rejected form keeps its input.
async fn process_submission(
    CustomerPage { state, query, .. }: &CustomerPage,
    connection: ConnectionInfo,
    form: SubmissionResult,
) -> (StatusCode, Value) {
    let ReviewForm { text, stars, ticket } = match form {
        Ok(Form(submission)) => submission,
        Err(error) => {
            let problem =
                if error.status() == StatusCode::PAYLOAD_TOO_LARGE { "long" } else { "empty" };
            return (error.status(), json!({ "step": "form", "problem": problem }));
        }
    };
    let text = normalize_text(&text);
    let ticket = ticket.or_else(|| generate_token(20).ok()).unwrap_or_default();
    let stars = (!stars.is_empty()).then(|| stars.parse::<u8>().unwrap_or(0));
    let reject_form = |status, problem| {
        let values = json!({ "step": "form", "problem": problem, "text": text, "stars": stars, "ticket": ticket });
        (status, values)
    };
    if stars.map_or(text.is_empty(), |stars| !(1..=5).contains(&stars)) {
        return reject_form(StatusCode::UNPROCESSABLE_ENTITY, "empty");
    } else if text.chars().count() > MAX_TEXT_LENGTH {
        return reject_form(StatusCode::PAYLOAD_TOO_LARGE, "long");
    } else if !state.review_limiter.try_acquire(connection.peer) {
        return reject_form(StatusCode::TOO_MANY_REQUESTS, "busy");
    }
    let is_burst = !state.burst_limiter.try_acquire(connection.peer);
    let submitted_ticket = ticket.clone();
    let submission =
        Submission { text: text.clone(), stars, is_burst, station: query.station.parse().ok() };
    let saved =
        run_blocking(&state.kiosk, move |kiosk| kiosk.submit_review(&submitted_ticket, submission));
    match saved.await {
        Err(_) => reject_form(StatusCode::INSUFFICIENT_STORAGE, "unsaved"),
        Ok(review) if review.needs_apology() => {
            let offer = state.kiosk.get_config().settings.alert_url.is_some().then_some(review.id);
            offer.inspect(|&review_id| state.kiosk.alerts.create_offer(review_id));
            (StatusCode::OK, json!({ "step": "sorry", "offer": offer.map(ReviewId::encode) }))
        }
        Ok(_) => (StatusCode::OK, json!({ "step": "thanks" })),
    }
}

#[derive(Deserialize)]
pub(super) struct HelpRequest {
    /// The encoded id of the review after which help was offered.
    offer: String,
}

/// Sends the staff alert, and shows whether the web hook accepted it.
pub(super) async fn request_help(page: CustomerPage, Form(request): Form<HelpRequest>) -> Response {
    let review_id = ReviewId::parse(&request.offer);
    let sent = run_blocking(&page.state.kiosk, move |kiosk| {
        review_id.map(|review_id| kiosk.request_help(review_id)).transpose()
    });
    let (status, step) = match sent.await {
        Ok(Some(())) => (StatusCode::OK, "called"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "uncalled"),
    };
    page.render_step(status, json!({ "step": step }))
}
