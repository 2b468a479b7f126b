//! The Stations page, and each station's QR card.

use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Form};
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;
use serde_json::json;

use super::Owner;
use crate::error::{Error, Result};
use crate::kiosk::ActiveConfig;
use crate::locale::message;
use crate::station::StationId;
use crate::web::customer::{PageQuery, get_question, list_customer_locales};
use crate::web::listen::ConnectionInfo;
use crate::web::page::describe_language;
use crate::web::paths::format_url;
use crate::web::public_url::PublicEndpoints;

const PAGE_PATH: &str = "/owner/stations";

fn list_endpoints(
    owner: &Owner,
    Extension(connection): Extension<ConnectionInfo>,
) -> PublicEndpoints {
    PublicEndpoints::list(&owner.state.network, connection.local)
}

pub(super) async fn show_stations(owner: Owner, connection: Extension<ConnectionInfo>) -> Response {
    let endpoints = list_endpoints(&owner, connection);
    let local_url = format!("http://localhost:{}", owner.state.network.http.port());
    let response = owner.render_page("stations.html", move |kiosk| {
        let base_url = endpoints.select_url(kiosk.get_config().settings.public_url.as_deref());
        Ok(json!({
            "base_url": base_url.as_ref().ok(),
            "address_error": base_url.as_ref().err().map(Error::to_message),
            "network_urls": endpoints.list_urls(),
            "local_url": local_url,
        }))
    });
    response.await
}

#[derive(Deserialize)]
pub(super) struct StationForm {
    name: String,
}

pub(super) async fn add_station(owner: Owner, Form(form): Form<StationForm>) -> Response {
    let action =
        owner.run_action_with_draft(PAGE_PATH, json!({ "name": form.name }), move |kiosk| {
            kiosk.add_station(&form.name).map(|_| message!("saved"))
        });
    action.await
}

pub(super) async fn rename_station(
    owner: Owner,
    Path(id): Path<StationId>,
    Form(form): Form<StationForm>,
) -> Response {
    let action = owner.run_action_with_draft(
        PAGE_PATH,
        json!({ "id": id, "name": form.name }),
        move |kiosk| kiosk.rename_station(id, &form.name).map(|()| message!("saved")),
    );
    action.await
}

pub(super) async fn remove_station(owner: Owner, Path(id): Path<StationId>) -> Response {
    owner
        .run_action(PAGE_PATH, move |kiosk| kiosk.remove_station(id).map(|()| message!("removed")))
        .await
}

#[derive(Deserialize)]
pub(super) struct AddressForm {
    /// Blank for the kiosk's own network address.
    url: String,
}

pub(super) async fn save_address(
    owner: Owner,
    connection: Extension<ConnectionInfo>,
    Form(form): Form<AddressForm>,
) -> Response {
    let endpoints = list_endpoints(&owner, connection);
    let action = owner.run_action_with_draft(PAGE_PATH, json!({ "url": form.url }), move |kiosk| {
        let url =
            (!form.url.trim().is_empty()).then(|| endpoints.parse_url(&form.url)).transpose()?;
        kiosk.update_settings(|settings| settings.public_url = url)?;
        Ok(message!("saved"))
    });
    action.await
}

/// Returns the URL in the QR code of the station `id`. Fails if a phone could not reach it.
fn format_card_url(
    config: &ActiveConfig,
    endpoints: &PublicEndpoints,
    id: StationId,
) -> Result<String> {
    let station = config.find_station(id).filter(|station| !station.is_removed);
    station.ok_or_else(|| Error::Refused(message!("error-no-station")))?;
    let base_url = endpoints.select_url(config.settings.public_url.as_deref())?;
    Ok(format_url(&format!("{base_url}/"), &PageQuery::for_phone(id)))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CardQuery {
    /// Blank for the kiosk's language.
    #[serde(rename = "lang")]
    language: String,
}

pub(super) async fn show_card(
    owner: Owner,
    connection: Extension<ConnectionInfo>,
    Path(id): Path<StationId>,
    Query(query): Query<CardQuery>,
) -> Response {
    let endpoints = list_endpoints(&owner, connection);
    let response = owner.render_page("qr-card.html", move |kiosk| {
        let config = kiosk.get_config();
        let locale = kiosk
            .locales
            .find(&query.language)
            .unwrap_or_else(|| kiosk.locales.get(&config.settings.language));
        let locales = list_customer_locales(&kiosk.locales, &config.settings);
        Ok(json!({
            "card": {
                "url": format_card_url(&config, &endpoints, id)?,
                "language": locale.get_code(),
                "direction": locale.get_direction(),
                "question": get_question(&config.settings, locale),
                "instruction": message!("card-instruction").localize(locale),
            },
            "station": config.find_station(id),
            "languages": Vec::from_iter(locales.iter().map(|locale| describe_language(locale))),
        }))
    });
    response.await
}

pub(super) async fn download_qr_code(
    owner: Owner,
    connection: Extension<ConnectionInfo>,
    Path(id): Path<StationId>,
) -> Response {
    let url =
        format_card_url(&owner.state.kiosk.get_config(), &list_endpoints(&owner, connection), id);
    match url.and_then(|url| Ok(QrCode::new(url).map_err(std::io::Error::other)?)) {
        Ok(code) => {
            ([(CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()).into_response()
        }
        Err(error) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    }
}
