//! What happens to a review once it is stored: a staff alert, corrected topics, and a resolution.

use jiff::Timestamp;

use super::Kiosk;
use crate::alert::format_help_request;
use crate::error::{Result, refuse};
use crate::locale::message;
use crate::review::{Resolution, Review, ReviewId, normalize_text};
use crate::topics::TopicPolarity;

/// In characters.
const MAX_NOTE_LENGTH: usize = 500;

impl Kiosk {
    /// Sends the staff alert that was offered after the review `id`.
    pub(crate) fn request_help(&self, id: ReviewId) -> Result<()> {
        let config = self.get_config();
        // An unreadable database must not stop the alert.
        let review = self.store.find_review(id).ok().flatten();
        let station = review.as_ref().and_then(|review| config.find_station(review.station?));
        let text = review.as_ref().map(|review| review.text.as_str());
        let text = text.filter(|text| config.settings.shares_review_text && !text.is_empty());
        let message = format_help_request(
            self.locales.get(&config.settings.language),
            station.map(|station| station.name.as_str()),
            text,
        );
        self.alerts.accept_offer(id, &config.settings, &message)
    }

    /// Sets what the review `id` says of `topic`. `None` means that it is not about that topic.
    pub(crate) fn correct_topic(
        &self,
        id: ReviewId,
        topic: &str,
        polarity: Option<TopicPolarity>,
    ) -> Result<()> {
        if self.get_config().find_topic(topic).is_none() {
            return refuse(message!("error-no-topic"));
        }
        self.annotate_review(id, |review| {
            _ = review.topic_corrections.insert(topic.into(), polarity)
        })
    }

    pub(crate) fn clear_topic_corrections(&self, id: ReviewId) -> Result<()> {
        self.annotate_review(id, |review| review.topic_corrections.clear())
    }

    /// Marks the review `id` as resolved. If it already is, only its note changes.
    pub(crate) fn resolve_review(&self, id: ReviewId, note: &str) -> Result<()> {
        let note = normalize_text(note);
        let length = note.chars().count();
        if length > MAX_NOTE_LENGTH {
            return refuse(message!(
                "error-too-long",
                field = message!("field-note"),
                length = length,
                max = MAX_NOTE_LENGTH
            ));
        }
        self.annotate_review(id, |review| {
            let earlier_time = review.resolution.as_ref().map(|resolution| resolution.unix_time);
            let unix_time = earlier_time.unwrap_or(Timestamp::now().as_second());
            review.resolution = Some(Resolution { unix_time, note });
        })
    }

    pub(crate) fn reopen_review(&self, id: ReviewId) -> Result<()> {
        self.annotate_review(id, |review| review.resolution = None)
    }

    fn annotate_review(&self, id: ReviewId, edit: impl FnOnce(&mut Review)) -> Result<()> {
        match self.store.annotate_review(id, edit)? {
            true => Ok(()),
            false => refuse(message!("error-no-review")),
        }
    }
}
