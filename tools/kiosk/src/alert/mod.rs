//! Sends a customer's request for help to the owner's web hook.

mod messages;

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
pub(crate) use messages::{Summary, SummaryTopic, format_help_request, format_summary};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ureq::http::{StatusCode, Uri};

use crate::access::RateLimiter;
use crate::directories::{Folders, write_private_file};
use crate::error::{Result, add_path_context, refuse};
use crate::locale::{Message, message};
use crate::review::ReviewId;
use crate::store::Settings;

const OFFER_LIFETIME: Duration = Duration::from_secs(300);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(6);
/// Limits how fast customers can flood the staff's channel.
const MAX_ALERTS_PER_MINUTE: u32 = 20;
const FAILURES_FILE: &str = "alert-failures.json";

/// An offer of help that was shown after a review.
struct Offer {
    created_at: Instant,
    /// Locked while the alert is sent, so that a double tap sends one.
    is_sent: Mutex<bool>,
}

/// The alerts that failed since the owner last dismissed the warning.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Failures {
    pub(crate) count: usize,
    /// In seconds since the Unix epoch.
    pub(crate) last_time: i64,
    pub(crate) last_cause: Message,
}

/// The open offers of help, and the record of failed alerts.
pub(crate) struct Alerts {
    offers: Mutex<HashMap<ReviewId, Arc<Offer>>>,
    rate_limiter: RateLimiter<()>,
    failures: Mutex<Option<Failures>>,
    /// A copy of `failures`, since a kiosk may be switched off before its owner next signs in.
    failures_path: PathBuf,
}

impl Alerts {
    pub(crate) fn new(directories: &Folders) -> Self {
        let failures_path = directories.data.join(FAILURES_FILE);
        let saved = std::fs::read(&failures_path).unwrap_or_default();
        Self {
            offers: Mutex::default(),
            rate_limiter: RateLimiter::new(MAX_ALERTS_PER_MINUTE, MAX_ALERTS_PER_MINUTE),
            failures: Mutex::new(serde_json::from_slice(&saved).ok()),
            failures_path,
        }
    }

    /// Allows the author of `review_id` to send one alert within `OFFER_LIFETIME`.
    pub(crate) fn create_offer(&self, review_id: ReviewId) {
        let mut offers = self.offers.lock();
        offers.retain(|_, offer| offer.created_at.elapsed() < OFFER_LIFETIME);
        let offer = Offer { created_at: Instant::now(), is_sent: Mutex::new(false) };
        offers.entry(review_id).or_insert_with(|| offer.into());
    }

    /// Sends `message` for `review_id`, unless it was sent already. Succeeds only if the web hook
    /// accepted this customer's alert.
    pub(crate) fn accept_offer(
        &self,
        review_id: ReviewId,
        settings: &Settings,
        message: &str,
    ) -> Result<()> {
        let offer = self.offers.lock().get(&review_id).cloned();
        let offer = offer.filter(|offer| offer.created_at.elapsed() < OFFER_LIFETIME);
        let Some((offer, url)) = offer.zip(settings.alert_url.as_ref()) else {
            return refuse("no help was offered");
        };
        let Some(mut is_sent) = offer.is_sent.try_lock_for(REQUEST_TIMEOUT) else {
            return refuse("the alert is still being sent");
        };
        if *is_sent {
            return Ok(());
        }
        let result = if self.rate_limiter.try_acquire(()) {
            send_alert(url, &settings.name, message)
        } else {
            refuse(message!("error-alert-rate", max = MAX_ALERTS_PER_MINUTE))
        };
        result.inspect_err(|error| self.record_failure(error.to_message()))?;
        *is_sent = true;
        Ok(())
    }

    pub(crate) fn record_failure(&self, last_cause: Message) {
        let mut failures = self.failures.lock();
        let count = failures.as_ref().map_or(0, |failures| failures.count) + 1;
        *failures = Some(Failures { count, last_time: Timestamp::now().as_second(), last_cause });
        // If the disk is full, the copy in memory still reaches the owner.
        let json = serde_json::json!(*failures).to_string();
        let _ = write_private_file(&self.failures_path, json.as_bytes());
    }

    pub(crate) fn get_failures(&self) -> Option<Failures> {
        self.failures.lock().clone()
    }

    pub(crate) fn clear_failures(&self) -> Result<()> {
        let mut failures = self.failures.lock();
        *failures = None;
        match std::fs::remove_file(&self.failures_path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result.map_err(add_path_context(&self.failures_path)),
        }
    }
}

/// Validates a web hook's URL. Returns `None` if `url` is blank.
pub(crate) fn parse_url(url: &str) -> Result<Option<String>> {
    let url = url.trim();
    let uri = url.parse::<Uri>().ok();
    match uri.as_ref().and_then(|uri| uri.scheme_str().zip(uri.host())) {
        Some(("http" | "https", _)) => Ok(Some(url.into())),
        _ if url.is_empty() => Ok(None),
        _ => refuse(message!("error-alert-url")),
    }
}

/// Posts `message` to the web hook at `url`, and returns its success status.
pub(crate) fn send_alert(url: &str, kiosk_name: &str, message: &str) -> Result<StatusCode> {
    let message = match kiosk_name {
        "" => message.into(),
        name => format!("{name}: {message}"),
    };
    let config =
        lexmote_train::files::create_http_config().http_status_as_error(false).max_redirects(0);
    let agent = config.timeout_global(Some(REQUEST_TIMEOUT)).build().new_agent();
    // Slack reads `text`, and Discord reads `content`.
    let body = serde_json::json!({ "text": message, "content": message }).to_string();
    let response = agent.post(url).content_type("application/json").send(body);
    match response.map(|response| response.status()) {
        Ok(status) if status.is_success() => Ok(status),
        Ok(status) => refuse(message!("error-alert-status", status = status.to_string())),
        Err(error) => refuse(message!("error-alert-unreachable", cause = error.to_string())),
    }
}
