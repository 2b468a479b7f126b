//! The Settings page, and the preview of the customer's page.

use std::sync::Arc;

use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use lexmote_train::PretrainedModel;
use serde::Deserialize;
use serde_json::json;

use super::list_query::parse_option;
use super::{LANGUAGE_COOKIE, Owner};
use crate::alert;
use crate::error::{Result, refuse};
use crate::kiosk::parse_name;
use crate::locale::{Locale, Message, message};
use crate::store::Settings;
use crate::web::customer::{self, CustomerPage, HelpRequest, SubmissionResult};
use crate::web::listen::ConnectionInfo;
use crate::web::page::describe_language;

const PAGE_PATH: &str = "/owner/settings";

pub(super) async fn show_settings(owner: Owner) -> Response {
    let response = owner.render_page("settings.html", |kiosk| {
        let config = kiosk.get_config();
        let describe_option = |locale: &Arc<Locale>| {
            let code = locale.get_code();
            let mut option = describe_language(locale);
            option["default_question"] = message!("customer-question").localize(locale).into();
            option["has_model"] = (PretrainedModel::from_code(&code).is_some()
                || config.models.find(&code).is_some())
            .into();
            option
        };
        Ok(json!({
            "languages": Vec::from_iter(kiosk.locales.iter().map(describe_option)),
            "unusable_message_ids": kiosk.locales.unusable_ids_by_code,
        }))
    });
    response.await
}

/// The Settings form as it is on screen. A missing field stands for its saved value.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct SettingsForm(Vec<(String, String)>);

impl SettingsForm {
    /// Assigns the fields to `settings`, which are validated when they are saved. Fails if a field
    /// has a value that its control cannot submit.
    fn apply_to(&self, settings: &mut Settings) -> Result<()> {
        for (name, value) in &self.0 {
            match name.as_str() {
                "name" => settings.name = value.clone(),
                "language" => settings.language = value.clone(),
                "alert" => settings.alert_url = Some(value.clone()),
                "summary_hour" => {
                    settings.summary_hour = parse_option(value, |text| text.parse().ok())?
                }
                // A hidden field precedes each group of checkboxes, and clears it.
                "share_text" => settings.shares_review_text = value == "true",
                "languages" if value.is_empty() => settings.languages = Some(Vec::new()),
                "languages" => settings.languages.get_or_insert_default().push(value.clone()),
                _ => settings.questions.extend(
                    name.strip_prefix("question-").map(|code| (code.into(), value.clone())),
                ),
            }
        }
        Ok(())
    }

    /// Returns the saved settings with the fields assigned, and the result of that.
    fn create_draft(&self, owner: &Owner) -> (Settings, Result<()>) {
        let mut draft = owner.state.kiosk.get_config().settings.clone();
        let result = self.apply_to(&mut draft);
        (draft, result)
    }
}

pub(super) async fn save_settings(owner: Owner, Form(form): Form<SettingsForm>) -> Response {
    let (draft, result) = form.create_draft(&owner);
    let action = owner.run_action_with_draft(PAGE_PATH, json!(draft), move |kiosk| {
        result?;
        // The settings may have changed since `draft` was copied. `result` covers the fields.
        kiosk.save_settings(|settings| _ = form.apply_to(settings))?;
        Ok(message!("saved"))
    });
    action.await
}

pub(super) async fn test_alert(owner: Owner, Form(form): Form<SettingsForm>) -> Response {
    let (draft, result) = form.create_draft(&owner);
    let action = owner.run_action_with_draft(PAGE_PATH, json!(draft), move |kiosk| {
        result?;
        let Some(url) = alert::parse_url(&draft.alert_url.unwrap_or_default())? else {
            return refuse(message!("error-no-alert-url"));
        };
        let text = message!("hook-test").localize(kiosk.locales.get(&draft.language));
        let status = alert::send_alert(&url, &parse_name(&draft.name)?, &text)?;
        let is_saved = kiosk.get_config().settings.alert_url == Some(url);
        if is_saved {
            kiosk.alerts.clear_failures()?;
        }
        let reminder = (!is_saved).then(|| message!("settings-alert-unsaved"));
        let result = message!("settings-alert-answered", status = status.to_string());
        Ok([result].into_iter().chain(reminder).collect())
    });
    action.await
}

pub(super) async fn dismiss_alert_failures(owner: Owner) -> Response {
    owner
        .run_action(PAGE_PATH, |kiosk| kiosk.alerts.clear_failures().map(|()| Message::default()))
        .await
}

#[derive(Deserialize)]
pub(super) struct LanguageForm {
    language: String,
}

pub(super) async fn set_owner_language(owner: Owner, Form(form): Form<LanguageForm>) -> Response {
    let code = owner.state.kiosk.locales.get(&form.language).get_code();
    let cookie =
        format!("{LANGUAGE_COOKIE}={code}; Path=/owner; Max-Age=31536000; HttpOnly; SameSite=Lax");
    ([(SET_COOKIE, cookie)], Redirect::to(PAGE_PATH)).into_response()
}

pub(super) async fn show_preview(_: Owner, page: CustomerPage) -> Response {
    customer::show_form(page).await
}

pub(super) async fn submit_preview(
    _: Owner,
    page: CustomerPage,
    connection: Extension<ConnectionInfo>,
    form: SubmissionResult,
) -> Response {
    customer::submit_form(page, connection, form).await
}

pub(super) async fn request_preview_help(
    _: Owner,
    page: CustomerPage,
    form: Form<HelpRequest>,
) -> Response {
    customer::request_help(page, form).await
}
