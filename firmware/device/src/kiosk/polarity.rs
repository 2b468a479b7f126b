//! Recognizes sentiment labels, for LEDs and icons, and to choose a model's default mode.

use lexmote_core::{Model, Polarity};

use crate::Mode;
use crate::protocol::Answer;

/// Labels of emotion models that LEDs and icons show as sentiment.
const EMOTIONS: [(&str, Polarity); 3] =
    [("joy", Polarity::Positive), ("anger", Polarity::Negative), ("sadness", Polarity::Negative)];
const STAR_RATINGS: [&str; 5] = ["1", "2", "3", "4", "5"];

/// Returns the polarity to display for `answer`. It is neutral if there is no answer, or if the
/// label names no sentiment.
pub fn get_polarity(answer: Option<Answer<'_>>) -> Polarity {
    answer.and_then(|answer| find_polarity(answer.label)).unwrap_or(Polarity::Neutral)
}

fn find_polarity(label: &str) -> Option<Polarity> {
    let emotion = EMOTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(label));
    emotion.map(|&(_, polarity)| polarity).or_else(|| Polarity::from_label(label))
}

/// Returns [`Mode::Kiosk`] if `model` is a sentiment model, and otherwise [`Mode::Classifier`].
///
/// In a sentiment model, at least half of the first task's labels have a [`Polarity`], or the
/// labels are the star ratings 1 to 5.
#[inline(never)]
pub fn get_default_mode(model: &Model<'_>) -> Mode {
    let is_sentiment = model.tasks().next().is_some_and(|task| {
        let polar_labels = task.labels().filter_map(find_polarity);
        2 * polar_labels.count() >= task.class_count() || task.labels().eq(STAR_RATINGS)
    });
    if is_sentiment { Mode::Kiosk } else { Mode::Classifier }
}
