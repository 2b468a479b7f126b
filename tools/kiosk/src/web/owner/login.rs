//! Sets the first passphrase, and signs the owner in and out.

use axum::extract::{Query, State};
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;
use serde_json::json;

use super::{LOGIN_PATH, Owner, SESSION_COOKIE, select_locale};
use crate::access::MIN_PASSPHRASE_LENGTH;
use crate::locale::{Message, message};
use crate::web::customer::CUSTOMER_COOKIE;
use crate::web::listen::ConnectionInfo;
use crate::web::{AppState, SharedState, page, run_blocking};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct LoginForm {
    code: String,
    passphrase: String,
    #[serde(rename = "again")]
    confirmation: Option<String>,
    /// Why the previous session ended: `station` or `idle`.
    #[serde(rename = "why")]
    sign_out_reason: String,
}

fn render_login(
    state: &AppState,
    headers: &HeaderMap,
    code: &str,
    sign_out_reason: &str,
    error_message: Option<Message>,
) -> Response {
    let status = if error_message.is_some() { StatusCode::FORBIDDEN } else { StatusCode::OK };
    let values = json!({
        "name": state.kiosk.get_config().settings.name,
        "is_new": matches!(state.kiosk.authenticator.read_hash(), Ok(None)),
        "min_length": MIN_PASSPHRASE_LENGTH,
        "code": code,
        "sign_out_reason": sign_out_reason,
        "problem": error_message,
    });
    page::render(&select_locale(&state.kiosk, headers), status, "login.html", &values)
}

pub(super) async fn show_login(
    State(state): SharedState,
    headers: HeaderMap,
    Query(form): Query<LoginForm>,
) -> Response {
    render_login(&state, &headers, "", &form.sign_out_reason, None)
}

pub(super) async fn log_in(
    State(state): SharedState,
    headers: HeaderMap,
    Extension(connection): Extension<ConnectionInfo>,
    Form(form): Form<LoginForm>,
) -> Response {
    let LoginForm { code, passphrase, confirmation, .. } = form;
    if confirmation.as_ref().is_some_and(|confirmation| confirmation.trim() != passphrase.trim()) {
        return render_login(
            &state,
            &headers,
            &code,
            "",
            Some(message!("error-passphrases-differ")),
        );
    }
    let setup_code = code.clone();
    let result = run_blocking(&state.kiosk, move |kiosk| {
        kiosk.authenticator.log_in(connection.peer, &setup_code, &passphrase)
    });
    match result.await {
        Err(error) => render_login(&state, &headers, &code, "", Some(error.to_message())),
        Ok(token) => {
            let secure = if connection.is_tls { "; Secure" } else { "" };
            let cookies = AppendHeaders([
                (
                    SET_COOKIE,
                    format!(
                        "{SESSION_COOKIE}={token}; Path=/owner; HttpOnly; SameSite=Strict{secure}"
                    ),
                ),
                (SET_COOKIE, format!("{CUSTOMER_COOKIE}=; Path=/; Max-Age=0")),
            ]);
            let next_path = if confirmation.is_some() { "/owner/settings" } else { "/owner" };
            (cookies, Redirect::to(next_path)).into_response()
        }
    }
}

pub(super) async fn log_out(owner: Owner) -> impl IntoResponse {
    owner.state.kiosk.authenticator.sessions.close(&owner.token);
    ([(SET_COOKIE, format!("{SESSION_COOKIE}=; Path=/owner; Max-Age=0"))], Redirect::to(LOGIN_PATH))
}
