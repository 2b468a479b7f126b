//! Serves the customer's page, the owner's pages and the classification API over HTTP and HTTPS.

mod api;
mod customer;
mod guard;
mod listen;
mod network;
mod owner;
mod page;
mod paths;
mod public_url;
mod tls;

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{get, post};
pub use listen::Server;
pub use network::Network;

use crate::Kiosk;
use crate::access::RateLimiter;
use crate::error::Result;

/// The default limit on a request's body.
const MAX_FORM_BYTES: usize = 32 << 10;
/// Reviews from one address that exceed this burst size and sustained rate are flagged as a burst.
const MAX_UNFLAGGED_BURST_SIZE: u32 = 30;
const MAX_UNFLAGGED_REVIEWS_PER_MINUTE: u32 = 20;

/// The state that all request handlers share.
struct AppState {
    kiosk: Arc<Kiosk>,
    /// The accepted host names, besides the server's IP addresses.
    hosts: Vec<String>,
    /// With the ports that were bound.
    network: Network,
    review_limiter: RateLimiter<IpAddr>,
    burst_limiter: RateLimiter<IpAddr>,
    api_limiter: RateLimiter<IpAddr>,
}

type SharedState = axum::extract::State<Arc<AppState>>;

impl AppState {
    fn new(kiosk: Arc<Kiosk>, network: Network) -> Self {
        Self {
            kiosk,
            hosts: network.list_host_names(),
            review_limiter: RateLimiter::new(network.rate, network.rate),
            burst_limiter: RateLimiter::new(
                MAX_UNFLAGGED_BURST_SIZE,
                MAX_UNFLAGGED_REVIEWS_PER_MINUTE,
            ),
            api_limiter: RateLimiter::new(network.rate, network.rate),
            network,
        }
    }

    fn into_router(self) -> Router {
        let state = Arc::new(self);
        let serve_asset = |content_type, body: &'static str| {
            get(move || async move { ([(CONTENT_TYPE, content_type)], body) })
        };
        let css_type = "text/css; charset=utf-8";
        let script_type = "text/javascript; charset=utf-8";
        Router::new()
            .route(
                "/",
                get(customer::show_form).post(customer::submit_form).layer(customer::BODY_LIMIT),
            )
            .route(customer::HELP_PATH, post(customer::request_help))
            .route(
                "/api/classify",
                post(api::handle_classify).layer(DefaultBodyLimit::max(api::MAX_BODY_BYTES)),
            )
            .route(
                "/assets/icon.svg",
                serve_asset("image/svg+xml", include_str!("../../assets/icon.svg")),
            )
            .route("/assets/base.css", serve_asset(css_type, include_str!("../../assets/base.css")))
            .route(
                "/assets/customer.css",
                serve_asset(css_type, include_str!("../../assets/customer.css")),
            )
            .route(
                "/assets/owner.css",
                serve_asset(css_type, include_str!("../../assets/owner.css")),
            )
            .route(
                "/assets/customer.js",
                serve_asset(script_type, include_str!("../../assets/customer.js")),
            )
            .route(
                "/assets/owner.js",
                serve_asset(script_type, include_str!("../../assets/owner.js")),
            )
            .merge(owner::build_router())
            .fallback(customer::show_not_found)
            .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
            .layer(axum::middleware::from_fn_with_state(state.clone(), guard::guard_request))
            .with_state(state)
    }
}

/// Runs `job` on the blocking thread pool, so that disk I/O does not stall the event loop.
async fn run_blocking<T: Send + 'static>(
    kiosk: &Arc<Kiosk>,
    job: impl FnOnce(&Arc<Kiosk>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let kiosk = kiosk.clone();
    tokio::task::spawn_blocking(move || job(&kiosk)).await.map_err(std::io::Error::from)?
}
