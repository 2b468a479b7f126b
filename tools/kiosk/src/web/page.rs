//! Renders the HTML templates in one language. They escape every value, and every message.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use minijinja::value::Kwargs;
use minijinja::{Environment, ErrorKind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::guard::get_header;
use crate::locale::{Locale, message, negotiate_locale};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    for (name, source) in templates![
        "customer.html",
        "owner.html",
        "login.html",
        "card.html",
        "ranking.html",
        "scope-fields.html",
        "topics.html",
        "stations.html",
        "qr-card.html",
        "drift.html",
        "reviews.html",
        "review.html",
        "trends.html",
        "model.html",
        "data.html",
        "import.html",
        "import-counts.html",
        "import-report.html",
        "retention.html",
        "settings.html",
        "failed.html"
    ] {
        environment.add_template(name, source).expect("the templates are well formed");
    }
    environment
});

type LocalizedFilter = fn(&Locale, Value) -> String;

/// Adds the function `t(id, **args)`, and the filters that depend on the language.
fn add_locale(environment: &mut Environment<'_>, locale: &Arc<Locale>) {
    environment.add_global("language", locale.get_code());
    environment.add_global("direction", locale.get_direction());
    let filters: [(&str, LocalizedFilter); _] = [
        ("localize", |locale, message| locale.format_json(&message)),
        ("sentence", |locale, message| format_sentence(locale.format_json(&message))),
        ("count", |locale, number| message!("number", value = number).localize(locale)),
        ("percent", |locale, fraction| {
            let percentage = fraction.as_f64().map(|fraction| (100.0 * fraction).round());
            message!("percent", value = percentage).localize(locale)
        }),
    ];
    for (name, filter) in filters {
        let locale = locale.clone();
        environment.add_filter(name, move |value: minijinja::Value| filter(&locale, json!(value)));
    }
    let locale = locale.clone();
    environment.add_function("t", move |id: &str, kwargs: Kwargs| {
        let args = kwargs.args().map(|name| Ok((name, kwargs.get::<minijinja::Value>(name)?)));
        let args: BTreeMap<_, _> = args.collect::<Result<_, minijinja::Error>>()?;
        locale.format_id(id, &json!(args)).ok_or_else(|| {
            let detail = format!("message {id} is missing, or needs another argument");
            minijinja::Error::new(ErrorKind::InvalidOperation, detail)
        })
    });
}

pub(super) fn render(
    locale: &Arc<Locale>,
    status: StatusCode,
    template: &str,
    values: &Value,
) -> Response {
    // The clone shares the compiled templates.
    let mut environment = TEMPLATES.clone();
    add_locale(&mut environment, locale);
    // `Serialize` would turn numbers into maps if any crate enables serde_json's
    // `arbitrary_precision`.
    let values = minijinja::Value::deserialize(values).unwrap_or_default();
    match environment.get_template(template).and_then(|template| template.render(values)) {
        Ok(page) => (status, Html(page)).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

/// Returns the language that the browser prefers among `candidates`, if it accepts any.
pub(super) fn find_browser_locale<'a>(
    candidates: &[&'a Arc<Locale>],
    headers: &HeaderMap,
) -> Option<&'a Arc<Locale>> {
    negotiate_locale(candidates, get_header(headers, "accept-language")?)
}

/// Returns the template values of `locale` as an option in a list of languages.
pub(super) fn describe_language(locale: &Locale) -> Value {
    json!({ "code": locale.get_code(), "name": locale.get_name() })
}

/// Capitalises `message`, and appends a full stop unless it has one or spans several lines.
fn format_sentence(message: String) -> String {
    let mut characters = message.chars();
    let suffix = if message.ends_with('.') || message.contains('\n') { "" } else { "." };
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .chain(suffix.chars())
        .collect()
}
