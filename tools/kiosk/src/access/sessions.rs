//! The owner's sessions. They are held in memory, so a restart ends them.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

use crate::error::Result;
use crate::locale::Message;

pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(15 * 60);
const MAX_SESSION_AGE: Duration = Duration::from_secs(12 * 3600);

/// The result of an action, to show on the next page.
#[derive(Serialize)]
pub(crate) struct Notice {
    #[serde(rename = "is_good")]
    pub(crate) is_success: bool,
    pub(crate) message: Message,
    /// The submitted form's fields, for the page to show again; or null.
    pub(crate) draft: serde_json::Value,
}

struct Session {
    /// The hash of the passphrase at login. The session ends when it changes.
    passphrase_hash: String,
    created_at: Instant,
    last_used_at: Instant,
    notice: Option<Notice>,
}

#[derive(Default)]
pub(crate) struct Sessions(Mutex<HashMap<String, Session>>);

impl Sessions {
    /// Creates a session, and returns its token.
    pub(super) fn create(&self, passphrase_hash: String, now: Instant) -> Result<String> {
        let token = super::generate_token(40)?;
        self.0.lock().insert(
            token.clone(),
            Session { passphrase_hash, created_at: now, last_used_at: now, notice: None },
        );
        Ok(token)
    }

    /// Removes expired sessions and those with another `passphrase_hash`, and returns whether the
    /// session `token` remains.
    pub(crate) fn is_open(&self, token: &str, passphrase_hash: &str, now: Instant) -> bool {
        let mut sessions = self.0.lock();
        sessions.retain(|_, session| {
            session.passphrase_hash == passphrase_hash
                && now < session.last_used_at + IDLE_TIMEOUT
                && now < session.created_at + MAX_SESSION_AGE
        });
        sessions.contains_key(token)
    }

    /// Restarts the idle timeout of the session `token`.
    pub(crate) fn record_activity(&self, token: &str, now: Instant) {
        if let Some(session) = self.0.lock().get_mut(token) {
            session.last_used_at = now;
        }
    }

    pub(crate) fn close(&self, token: &str) {
        self.0.lock().remove(token);
    }

    /// Sets the pending notice of the session `token` to `notice`, and returns the previous one.
    pub(crate) fn swap_notice(&self, token: &str, notice: Option<Notice>) -> Option<Notice> {
        std::mem::replace(&mut self.0.lock().get_mut(token)?.notice, notice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn session_ends_on_idle_timeout_max_age_and_passphrase_change() {
        let sessions = Sessions::default();
        let start = Instant::now();
        let create_session = || sessions.create("hash".into(), start).unwrap();
        let add_minutes = |minutes: u64| start + Duration::from_secs(60 * minutes);
        assert!(!sessions.is_open(&create_session(), "hash", add_minutes(15)));
        assert!(!sessions.is_open(&create_session(), "other", add_minutes(1)));
        let active_token = create_session();
        for step in 1..72 {
            assert!(sessions.is_open(&active_token, "hash", add_minutes(10 * step)));
            sessions.record_activity(&active_token, add_minutes(10 * step));
        }
        assert!(!sessions.is_open(&active_token, "hash", add_minutes(720)));
    }
}
