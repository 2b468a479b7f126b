//! A review, and the rules that assign it to a category.

use std::ops::Range;

use jiff::Timestamp;
use lexmote_core::Polarity;
use lexmote_train::escape::encode_hex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::station::StationId;
use crate::string_enum::string_enum;
use crate::topics::{Corrections, DetectedTopics, Mention, TopicPolarity};

/// A negative or positive prediction below this probability is uncertain.
const MIN_POLAR_PROBABILITY: f64 = 0.55;
/// A neutral prediction below this probability is uncertain.
const MIN_NEUTRAL_PROBABILITY: f64 = 0.70;
/// A neutral prediction is also uncertain if the negative class is more probable than this.
const MAX_NEUTRAL_NEGATIVE_PROBABILITY: f64 = 0.15;

string_enum! {
    /// A review's sentiment. `Spam` is assigned only by the owner, never by a model.
    Label { Negative = "negative", Neutral = "neutral", Positive = "positive", Spam = "spam" }
}

string_enum! {
    /// The list in which the owner sees a review. Pages, URLs and the database call it `pile`.
    Category {
        Complaints = "complaints",
        Unsure = "unsure",
        Neutral = "neutral",
        Positive = "positive",
        Spam = "spam",
        /// Submitted faster than the burst limit; excluded from statistics until the owner decides.
        Burst = "burst"
    }
}

string_enum! {
    /// How a review entered the kiosk.
    Source { Kiosk = "kiosk", Import = "import", Device = "device" }
}

impl Label {
    /// Parses a label as a spreadsheet or another model may spell it.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let name = text.trim().trim_end_matches('.').to_lowercase();
        match Polarity::from_label(&name) {
            Some(Polarity::Positive) => Some(Self::Positive),
            Some(Polarity::Neutral) => Some(Self::Neutral),
            Some(Polarity::Negative) => Some(Self::Negative),
            None => Self::from_name(&name),
        }
    }

    pub(crate) fn from_stars(stars: u8) -> Self {
        match stars {
            ..3 => Self::Negative,
            3 => Self::Neutral,
            _ => Self::Positive,
        }
    }
}

/// A review's stable identifier, stored in the `origin` column. It is a hash of the review's
/// provenance, so a repeated submission or import is stored once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReviewId(pub(crate) [u8; 16]);

impl ReviewId {
    /// Hashes `parts`, each prefixed with its length.
    pub(crate) fn from_parts(parts: &[&str]) -> Self {
        let mut digest = Sha256::new();
        for part in parts {
            digest.update((part.len() as u64).to_le_bytes());
            digest.update(part);
        }
        let digest = digest.finalize();
        Self(std::array::from_fn(|index| digest[index]))
    }

    /// Returns `r` and 32 hexadecimal digits. The prefix stops spreadsheets from parsing a number.
    pub(crate) fn encode(self) -> String {
        format!("r{}", encode_hex(&self.0))
    }

    /// Parses the output of [`Self::encode`]. Returns `None` if `text` is malformed.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('r').filter(|digits| digits.len() == 32)?;
        Some(Self(u128::from_str_radix(digits, 16).ok()?.to_be_bytes()))
    }
}

/// The output of the model that was in use when a review was stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prediction {
    pub(crate) label: Option<Label>,
    pub(crate) probability: f64,
    /// The probability of the negative class. Set for a neutral prediction, unless it was imported.
    pub(crate) negative_probability: Option<f64>,
    /// Why there is no label.
    pub(crate) reason: Option<String>,
    /// The byte ranges of the words that contributed most to `label`, in text order.
    #[serde(rename = "marks")]
    pub(crate) highlights: Vec<Range<usize>>,
}

impl Prediction {
    /// Returns the label, or `None` if the prediction is uncertain. Neutral is held to a stricter
    /// standard, because the owner rarely reads that category.
    fn get_confident_label(&self) -> Option<Label> {
        let negative_probability = self.negative_probability.unwrap_or(1.0 - self.probability);
        self.label.filter(|label| match label {
            Label::Neutral => {
                self.probability >= MIN_NEUTRAL_PROBABILITY
                    && negative_probability <= MAX_NEUTRAL_NEGATIVE_PROBABILITY
            }
            _ => self.probability >= MIN_POLAR_PROBABILITY,
        })
    }
}

/// The owner's record that a review has been dealt with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Resolution {
    pub(crate) unix_time: i64,
    pub(crate) note: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Review {
    pub(crate) id: ReviewId,
    pub(crate) source: Source,
    /// When the review was written, or when it was imported if `is_dated` is false.
    pub(crate) time: Timestamp,
    pub(crate) is_dated: bool,
    pub(crate) text: String,
    pub(crate) stars: Option<u8>,
    pub(crate) prediction: Prediction,
    /// The label that the owner assigned.
    pub(crate) label: Option<Label>,
    pub(crate) is_burst: bool,
    /// The category that the database or an export recorded. It applies until the review is edited,
    /// so that new thresholds do not recategorise stored reviews.
    pub(crate) recorded_category: Option<Category>,
    pub(crate) station: Option<StationId>,
    /// The language code of the model that knows `text`. `None` if no model does, or if the
    /// backfill has not reached this review.
    pub(crate) language: Option<String>,
    pub(crate) detected_topics: DetectedTopics,
    pub(crate) topic_corrections: Corrections,
    pub(crate) resolution: Option<Resolution>,
}

impl Review {
    /// Returns a dated review with no stars, prediction, topics or label.
    pub(crate) fn new(id: ReviewId, source: Source, time: Timestamp, text: String) -> Self {
        Self {
            id,
            source,
            time,
            is_dated: true,
            text,
            stars: None,
            prediction: Prediction::default(),
            label: None,
            is_burst: false,
            recorded_category: None,
            station: None,
            language: None,
            detected_topics: DetectedTopics::default(),
            topic_corrections: Corrections::new(),
            resolution: None,
        }
    }

    /// Returns one mention for each topic, after the owner's corrections. Spam and bursts have none.
    pub(crate) fn list_mentions(&self) -> Vec<Mention> {
        let polarity = match self.get_category() {
            Category::Spam | Category::Burst => return Vec::new(),
            Category::Complaints => TopicPolarity::Complaint,
            Category::Positive => TopicPolarity::Praise,
            Category::Neutral | Category::Unsure => TopicPolarity::Neutral,
        };
        let is_certain =
            self.label.is_some() || self.stars.map(Label::from_stars) == Some(Label::Negative);
        self.detected_topics.resolve_mentions(polarity, is_certain, &self.topic_corrections)
    }

    pub(crate) fn get_category(&self) -> Category {
        self.recorded_category.unwrap_or_else(|| self.compute_category())
    }

    /// The owner's label decides, then the stars, then the model. A complaint under four or five
    /// stars, and an uncertain text with three stars or none, are left for the owner to check.
    fn compute_category(&self) -> Category {
        let predicted = self.prediction.get_confident_label();
        let label = match (self.label, self.stars.map(Label::from_stars), predicted) {
            (Some(label), ..) => Some(label),
            _ if self.is_burst => return Category::Burst,
            (_, Some(Label::Positive), Some(Label::Negative)) => None,
            (_, _, Some(Label::Negative)) => predicted,
            (_, Some(Label::Neutral), None) if !self.text.is_empty() => None,
            (_, rated, _) => rated.or(predicted),
        };
        match label {
            Some(Label::Negative) => Category::Complaints,
            Some(Label::Neutral) => Category::Neutral,
            Some(Label::Positive) => Category::Positive,
            Some(Label::Spam) => Category::Spam,
            None => Category::Unsure,
        }
    }

    /// Returns whether the customer gets an apology. Four or five stars never do, whatever the text.
    pub(crate) fn needs_apology(&self) -> bool {
        match self.stars.map(Label::from_stars) {
            Some(Label::Negative) => true,
            Some(Label::Positive) => false,
            _ => self.prediction.label == Some(Label::Negative),
        }
    }
}

/// Converts CRLF to LF, replaces control characters other than LF and tab with spaces, and trims.
pub(crate) fn normalize_text(text: &str) -> String {
    let replace_control = |character: char| {
        if character.is_control() && !"\n\t".contains(character) { ' ' } else { character }
    };
    text.replace("\r\n", "\n").chars().map(replace_control).collect::<String>().trim().into()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn create_review(text: &str, days_ago: i64) -> Review {
        let id = ReviewId::from_parts(&[text, &days_ago.to_string()]);
        let time = Timestamp::now() - jiff::SignedDuration::from_hours(24 * days_ago);
        Review::new(id, Source::Kiosk, time, text.into())
    }

    #[test]
    fn category_follows_label_then_stars_then_prediction() {
        use Label::*;
        for (label, stars, predicted_label, probability, expected) in [
            (None, None, Some(Negative), 0.9, Category::Complaints),
            (None, None, Some(Negative), 0.5, Category::Unsure),
            (None, None, None, 0.0, Category::Unsure),
            (None, Some(2), Some(Positive), 0.9, Category::Complaints),
            (None, Some(3), Some(Negative), 0.9, Category::Complaints),
            (None, Some(3), Some(Positive), 0.9, Category::Neutral),
            (None, Some(3), Some(Negative), 0.5, Category::Unsure),
            (None, Some(3), None, 0.0, Category::Unsure),
            (None, Some(5), Some(Negative), 0.9, Category::Unsure),
            (None, Some(5), None, 0.0, Category::Positive),
            (Some(Positive), Some(1), Some(Negative), 0.9, Category::Positive),
            (Some(Spam), Some(1), Some(Negative), 0.9, Category::Spam),
        ] {
            let prediction =
                Prediction { label: predicted_label, probability, ..Prediction::default() };
            let review = Review { label, stars, prediction, ..create_review("Text", 0) };
            assert_eq!(review.get_category(), expected, "{review:?}");
        }
    }

    #[test]
    fn neutral_prediction_needs_confidence_and_improbable_negative() {
        let low = MAX_NEUTRAL_NEGATIVE_PROBABILITY - 0.01;
        let high = MAX_NEUTRAL_NEGATIVE_PROBABILITY + 0.01;
        for (probability, negative_probability, expected) in [
            (MIN_NEUTRAL_PROBABILITY, Some(low), Category::Neutral),
            (MIN_NEUTRAL_PROBABILITY, Some(high), Category::Unsure),
            (MIN_NEUTRAL_PROBABILITY - 0.01, Some(0.0), Category::Unsure),
            (1.0 - low, None, Category::Neutral),
            (1.0 - high, None, Category::Unsure),
        ] {
            let label = Some(Label::Neutral);
            let prediction =
                Prediction { label, probability, negative_probability, ..Prediction::default() };
            let review = Review { prediction, ..create_review("Text", 0) };
            assert_eq!(review.get_category(), expected, "{review:?}");
        }
        assert_eq!(
            Review { stars: Some(3), ..create_review("", 0) }.get_category(),
            Category::Neutral
        );
    }

    #[test]
    fn high_rating_gets_no_apology_despite_negative_prediction() {
        let create_rated_review = |stars, label| {
            let prediction =
                Prediction { label: Some(label), probability: 0.9, ..Prediction::default() };
            Review { stars, prediction, ..create_review("Don't change a thing!", 0) }
        };
        let ratings = [None, Some(2), Some(3), Some(4), Some(5)];
        let list_apologies =
            |label| ratings.map(|stars| create_rated_review(stars, label).needs_apology());
        assert_eq!(list_apologies(Label::Negative), [true, true, true, false, false]);
        assert_eq!(list_apologies(Label::Positive), [false, true, false, false, false]);
    }
}
