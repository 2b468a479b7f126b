//! Stores a customer's review once, however often its form is sent.

use std::collections::HashSet;

use jiff::Timestamp;

use super::Kiosk;
use crate::error::Result;
use crate::review::{Review, ReviewId, Source};
use crate::station::StationId;

/// Bounds the lookups for one ticket. Past this many reviews, every submission adds one.
const MAX_REVIEWS_PER_TICKET: usize = 32;

/// The validated contents of a customer's form.
pub(crate) struct Submission {
    pub(crate) text: String,
    pub(crate) stars: Option<u8>,
    pub(crate) is_burst: bool,
    /// An unknown or removed station is ignored.
    pub(crate) station: Option<StationId>,
}

impl Kiosk {
    /// Classifies a customer's review, and returns it once it is on the disk. `ticket` identifies
    /// the form that it was written on.
    pub(crate) fn submit_review(&self, ticket: &str, submission: Submission) -> Result<Review> {
        let Submission { text, stars, is_burst, station } = submission;
        let time = Timestamp::now();
        let id = ReviewId::from_parts(&["kiosk", ticket, "at", &time.to_string()]);
        let mut review = Review { stars, is_burst, ..Review::new(id, Source::Kiosk, time, text) };
        let saved = self.write_analyzed(|config| {
            let station = station.and_then(|id| config.find_station(id));
            review.station =
                station.filter(|station| !station.is_removed).map(|station| station.id);
            config.models.analyze(&review.text).apply_to(&mut review);
            self.store.save_submission(derive_ids(ticket), &mut review, is_revision)
        });
        saved.inspect_err(|error| {
            let save_failures = &mut self.background_errors.lock().save_failures;
            let earlier_count = save_failures.as_ref().map_or(0, |&(count, _)| count);
            *save_failures = Some((earlier_count + 1, error.to_string()));
        })?;
        Ok(review)
    }
}

/// Returns the ids of the successive reviews on `ticket`. After a lost response the form stays on
/// screen, so the next customer may use the same ticket.
fn derive_ids(ticket: &str) -> impl Iterator<Item = ReviewId> {
    (0..MAX_REVIEWS_PER_TICKET).map(move |index| match index {
        0 => ReviewId::from_parts(&["kiosk", ticket]),
        _ => ReviewId::from_parts(&["kiosk", ticket, &index.to_string()]),
    })
}

/// Whether `new` is a retry of `old` rather than another customer's review: it keeps the text of
/// `old`, or its stars if `old` has no text.
fn is_revision(old: &Review, new: &Review) -> bool {
    if old.text.is_empty() {
        old.stars == new.stars
    } else {
        is_text_revision(&old.text, &new.text)
    }
}

/// Whether `new_text` keeps at least half of the character trigrams of `old_text`.
fn is_text_revision(old_text: &str, new_text: &str) -> bool {
    let [old_trigrams, new_trigrams] = [old_text, new_text].map(|text| {
        let characters: Vec<char> = format!(" {} ", text.to_lowercase()).chars().collect();
        characters.array_windows().copied().collect::<HashSet<[char; 3]>>()
    });
    2 * old_trigrams.intersection(&new_trigrams).count() >= old_trigrams.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_are_revisions_and_other_texts_are_not() {
        for (old_text, new_text, expected) in [
            ("ok", "OK, but slow", true),
            ("The soup was clod", "The soup was cold!", true),
            ("汤是凉的", "汤是凉的，太慢了", true),
            ("The soup was cold", "The staff was rude", false),
            ("The soup was cold", "", false),
        ] {
            assert_eq!(is_text_revision(old_text, new_text), expected, "{old_text:?} {new_text:?}");
        }
    }
}
