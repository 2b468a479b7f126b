//! Authentication of the owner, and rate limiting.

mod passphrase;
mod rate_limiter;
mod sessions;

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
pub(crate) use passphrase::MIN_PASSPHRASE_LENGTH;
pub use passphrase::set_passphrase;
pub(crate) use rate_limiter::RateLimiter;
pub(crate) use sessions::{IDLE_TIMEOUT, Notice, Sessions};

use crate::directories::Folders;
use crate::error::{Result, refuse};
use crate::locale::message;

/// From this many consecutive failures, an address must wait: 1 s, doubling up to `MAX_BACKOFF`.
const BACKOFF_THRESHOLD: u32 = 3;
const MAX_BACKOFF: Duration = Duration::from_secs(300);
/// Applies to all addresses together, since one machine can use many addresses.
const MAX_ATTEMPTS_PER_MINUTE: u32 = 60;

/// Verifies the owner's credentials, and holds the sessions.
pub(crate) struct Authenticator {
    directories: Folders,
    /// Required to set the first passphrase. It is printed only on the console, so that a customer
    /// cannot take over the kiosk.
    setup_code: String,
    /// For each address, its consecutive failure count and the earliest time of its next attempt.
    failures: Mutex<HashMap<IpAddr, (u32, Instant)>>,
    attempt_limiter: RateLimiter<()>,
    pub(crate) sessions: Sessions,
}

/// Returns `length` random characters of 5 bits each, from an alphabet without lookalikes.
pub(crate) fn generate_token(length: usize) -> Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    let to_character =
        |byte: &u8| char::from(b"abcdefghijkmnpqrstuvwxyz23456789"[usize::from(byte % 32)]);
    Ok(bytes.iter().map(to_character).collect())
}

impl Authenticator {
    pub(crate) fn new(directories: &Folders) -> Result<Self> {
        Ok(Self {
            directories: directories.clone(),
            setup_code: generate_token(12)?,
            failures: Mutex::default(),
            attempt_limiter: RateLimiter::new(MAX_ATTEMPTS_PER_MINUTE, MAX_ATTEMPTS_PER_MINUTE),
            sessions: Sessions::default(),
        })
    }

    /// Returns the passphrase's hash, if one is set. It is not cached, so a reset applies at once.
    pub(crate) fn read_hash(&self) -> Result<Option<String>> {
        passphrase::read_hash(&self.directories)
    }

    /// Returns the set-up code, or `None` if a passphrase is set.
    pub(crate) fn get_setup_code(&self) -> Result<Option<&str>> {
        Ok(self.read_hash()?.is_none().then_some(&self.setup_code))
    }

    /// Verifies `passphrase`, and returns a new session's token. If no passphrase is set yet,
    /// verifies `code` instead and saves `passphrase`. Fails if the credentials are wrong or `peer`
    /// is rate limited.
    pub(crate) fn log_in(&self, peer: IpAddr, code: &str, passphrase: &str) -> Result<String> {
        // The lock is held during verification, so that concurrent attempts are serialised.
        let mut failures = self.failures.lock();
        let now = Instant::now();
        failures.retain(|_, &mut (_, retry_at)| now < retry_at + 12 * MAX_BACKOFF);
        let (failure_count, retry_at) = failures.get(&peer).copied().unwrap_or((0, now));
        if now < retry_at {
            let seconds = (retry_at - now).as_secs() + 1;
            return refuse(message!("error-login-backoff", seconds = seconds));
        } else if !self.attempt_limiter.try_acquire(()) {
            return refuse(message!("error-login-rate"));
        }
        let hash = match self.read_hash()? {
            Some(hash) if passphrase::verify_passphrase(&hash, passphrase) => hash,
            None if code.trim().eq_ignore_ascii_case(&self.setup_code) => {
                passphrase::save_passphrase(&self.directories, passphrase)?
            }
            hash => {
                let backoff = (failure_count + 1)
                    .checked_sub(BACKOFF_THRESHOLD)
                    .map_or(0, |exponent| 1 << exponent.min(16));
                let backoff = Duration::from_secs(backoff).min(MAX_BACKOFF);
                failures.insert(peer, (failure_count + 1, Instant::now() + backoff));
                return refuse(match hash {
                    Some(_) => message!("error-wrong-passphrase"),
                    None => {
                        message!("error-wrong-code")
                    }
                });
            }
        };
        failures.remove(&peer);
        self.sessions.create(hash, now)
    }
}
