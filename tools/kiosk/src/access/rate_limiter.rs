//! A per-key rate limiter. A rejected request uses no capacity, so a flood does not delay later
//! requests.

use std::hash::Hash;
use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota};

pub(crate) struct RateLimiter<K: Clone + Eq + Hash>(DefaultKeyedRateLimiter<K>);

impl<K: Clone + Eq + Hash> RateLimiter<K> {
    /// Both limits are at least 1.
    pub(crate) fn new(burst_size: u32, requests_per_minute: u32) -> Self {
        let clamp = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        let quota = Quota::per_minute(clamp(requests_per_minute)).allow_burst(clamp(burst_size));
        Self(DefaultKeyedRateLimiter::keyed(quota))
    }

    /// Returns whether a request for `key` is within the limit, and if so counts it.
    pub(crate) fn try_acquire(&self, key: K) -> bool {
        self.0.retain_recent();
        self.0.check_key(&key).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flood_is_limited_to_the_burst_size_of_its_key() {
        let limiter = RateLimiter::new(5, 1);
        assert_eq!((0..1000).filter(|_| limiter.try_acquire('a')).count(), 5);
        assert!(limiter.try_acquire('b'));
    }
}
