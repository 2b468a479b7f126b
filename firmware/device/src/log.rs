//! The review log.

use serde::{Deserialize, Serialize};

use crate::Refusal;
use crate::flash::{Area, Ring, record};
use crate::protocol::{Counters, Review};

/// Maximum length of a review, in bytes of UTF-8.
pub const MAX_REVIEW_LEN: usize = 400;

/// A versioned log record. A new layout adds a variant, so that old logs stay readable.
#[derive(Serialize, Deserialize)]
enum StoredReview<R> {
    V1(R),
}

fn decode_review(body: &[u8]) -> Option<Review<'_>> {
    postcard::from_bytes(body).ok().map(|StoredReview::V1(review)| review)
}

/// An append-only log of reviews in a ring of flash pages.
///
/// Methods take `cleared_sequence`, the highest sequence number that the host has cleared. No later
/// review is ever erased.
pub struct Log<A> {
    ring: Ring<A>,
    last_sequence: u32,
}

impl<A: Area> Log<A> {
    /// Opens the log in `area`, which must have at least two pages.
    pub fn open(area: A) -> Self {
        let ring = Ring::open(area);
        Self {
            last_sequence: ring
                .find_newest()
                .and_then(decode_review)
                .map_or(0, |review| review.sequence),
            ring,
        }
    }

    /// Returns the highest sequence number assigned so far, which is at least `cleared_sequence`.
    pub fn get_last_sequence(&self, cleared_sequence: u32) -> u32 {
        self.last_sequence.max(cleared_sequence)
    }

    /// Whether appending a record of the maximum length would erase a review after
    /// `cleared_sequence`.
    pub fn is_full(&self, cleared_sequence: u32) -> bool {
        let is_erasable =
            |body| decode_review(body).is_some_and(|review| review.sequence <= cleared_sequence);
        !self.ring.iter_evicted_records(record::MAX_LEN).all(is_erasable)
    }

    /// Stores `review` under the next sequence number, ignoring `review.sequence`, and returns that
    /// number.
    ///
    /// # Errors
    ///
    /// [`Refusal::LogFull`] if [`Self::is_full`], and [`Refusal::Flash`] if the write fails.
    pub fn append(&mut self, review: Review<'_>, cleared_sequence: u32) -> Result<u32, Refusal> {
        if self.is_full(cleared_sequence) {
            return Err(Refusal::LogFull);
        }
        // A failed write may still be readable, so its sequence number is never reused.
        self.last_sequence = self.get_last_sequence(cleared_sequence) + 1;
        let stored = StoredReview::V1(Review { sequence: self.last_sequence, ..review });
        let mut buffer = [0; record::MAX_LEN];
        self.ring.append(record::encode(&stored, &mut buffer).ok_or(Refusal::Flash)?)?;
        Ok(self.last_sequence)
    }

    /// Iterates over the reviews that are still in flash, oldest first.
    pub fn reviews(&self) -> impl Iterator<Item = Review<'_>> {
        self.ring.records().filter_map(decode_review)
    }

    /// Totals the reviews in flash that the model with `model_checksum` classified. The totals
    /// therefore survive a restart, and cover only recent reviews.
    pub fn compute_counters(&self, model_checksum: Option<u32>) -> Counters<'_> {
        let mut counters = Counters::default();
        self.reviews()
            .filter(|review| review.model_checksum == model_checksum)
            .for_each(|review| counters.add_verdict(&review.verdict));
        counters
    }
}
