//! Middleware for every request: host and origin checks, timeouts and security headers.

use std::time::Duration;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::SharedState;
use super::listen::ConnectionInfo;
use super::network::parse_ip_address;
use super::paths::LOGIN_PATH;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
/// The owner's requests may upload a file, or wait for a long job.
const OWNER_REQUEST_TIMEOUT: Duration = Duration::from_secs(900);

const SECURITY_HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-robots-tag", "noindex"),
];

pub(super) async fn guard_request(
    State(state): SharedState,
    Extension(connection): Extension<ConnectionInfo>,
    request: Request,
    next: Next,
) -> Response {
    let is_owner_path = request.uri().path().starts_with("/owner");
    let host =
        get_header(request.headers(), "host").and_then(|host| host.parse::<Authority>().ok());
    let mut response = match host.filter(|host| is_allowed_host(host, connection, &state.hosts)) {
        None => {
            let message =
                "This kiosk does not answer to that name. Its owner can add one with --host.";
            (StatusCode::MISDIRECTED_REQUEST, message).into_response()
        }
        Some(host) if is_cross_site(&request, &host, connection) => {
            (StatusCode::FORBIDDEN, "Another site may not use this kiosk.").into_response()
        }
        Some(host) if is_owner_path && !is_confidential(&host, connection) => {
            match state.network.https.map(|address| address.port()) {
                Some(port) if request.method().is_safe() => {
                    Redirect::to(&format!("https://{}:{port}/owner", host.host())).into_response()
                }
                _ => {
                    let message = "From another device the owner's page needs HTTPS; see --https.";
                    (StatusCode::FORBIDDEN, message).into_response()
                }
            }
        }
        Some(_) => {
            let has_long_timeout = is_owner_path && request.uri().path() != LOGIN_PATH;
            let response_future = tokio::time::timeout(
                if has_long_timeout { OWNER_REQUEST_TIMEOUT } else { REQUEST_TIMEOUT },
                next.run(request),
            );
            response_future.await.unwrap_or_else(|_| {
                (StatusCode::REQUEST_TIMEOUT, "That took too long.").into_response()
            })
        }
    };
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub(super) fn get_header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub(super) fn get_cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines =
        headers.get_all("cookie").iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    lines
        .flat_map(|line| line.split(';'))
        .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

/// Returns whether `host` is the local address or one of `host_names`. Any other name could be a
/// DNS rebinding attack.
fn is_allowed_host(host: &Authority, connection: ConnectionInfo, host_names: &[String]) -> bool {
    parse_ip_address(host).is_some_and(|address| {
        address == connection.local || address.is_loopback() && connection.local.is_loopback()
    }) || host_names.iter().any(|name| name.eq_ignore_ascii_case(host.host()))
}

/// Returns whether the connection uses TLS or stays on loopback. A local reverse proxy also
/// connects from loopback, so `host` must be a loopback name too.
fn is_confidential(host: &Authority, connection: ConnectionInfo) -> bool {
    let is_loopback_host =
        parse_ip_address(host).map_or(host.host() == "localhost", |address| address.is_loopback());
    connection.is_tls || connection.peer.is_loopback() && is_loopback_host
}

/// Returns whether a browser sent `request` from another site, other than by following a link.
/// Other clients send neither header, and have no ambient cookie to abuse.
fn is_cross_site(request: &Request, host: &Authority, connection: ConnectionInfo) -> bool {
    let headers = request.headers();
    let is_safe = request.method().is_safe();
    let server_origin = format!("{}://{host}", if connection.is_tls { "https" } else { "http" });
    let is_navigation = is_safe && get_header(headers, "sec-fetch-dest") == Some("document");
    get_header(headers, "origin").is_some_and(|origin| !origin.eq_ignore_ascii_case(&server_origin))
        || get_header(headers, "sec-fetch-site").is_some_and(|fetch_site| {
            !matches!(fetch_site, "same-origin" | "none") && !is_navigation
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remote_peer_is_confidential_only_over_tls_for_any_host() {
        let [peer, local] = ["192.0.2.7", "192.0.2.1"].map(|address| address.parse().unwrap());
        for host in ["localhost:8080", "127.0.0.1", "192.0.2.1:8080"].map(Authority::from_static) {
            for is_tls in [false, true] {
                assert_eq!(is_confidential(&host, ConnectionInfo { peer, local, is_tls }), is_tls);
            }
        }
    }
}
