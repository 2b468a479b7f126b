//! Exports every review as CSV, with spreadsheet formulas escaped.

use std::borrow::Cow;
use std::io::{self, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use lexmote_train::escape::escape_spreadsheet_cell;
use lexmote_train::inference::UNKNOWN;

use crate::Kiosk;
use crate::error::Result;
use crate::kiosk::ActiveConfig;
use crate::review::{Label, Review};
use crate::topics::{TOPIC_SEPARATOR, TopicPolarity};

/// `label` holds only the owner's labels, so `lexmote train` learns neither predictions nor spam.
const COLUMNS: [&str; 12] = [
    "id",
    "time",
    "source",
    "text",
    "stars",
    "label",
    "pile",
    "predicted",
    "probability",
    "unknown_reason",
    "language",
    "topics",
];
/// The columns after [`COLUMNS`]. The last is filled in the first row only, with the owner's topics
/// as JSON.
pub(super) const ANNOTATION_COLUMNS: [&str; 5] =
    ["station", "corrected_topics", "resolved", "resolution_note", "topic_definitions"];
/// In `corrected_topics`, the polarity of a topic that the owner removed.
pub(super) const NO_TOPIC: &str = "none";

/// Returns whether `text`, without its leading apostrophes, would run as a formula.
fn needs_escape(text: &str) -> bool {
    let unescaped = text.trim_start_matches('\'');
    escape_spreadsheet_cell(unescaped) != unescaped
}

/// Prepends an apostrophe to a formula, even one that has some, so that the escape is reversible.
fn escape_formula(text: &str) -> Cow<'_, str> {
    if needs_escape(text) { format!("'{text}").into() } else { text.into() }
}

/// Reverses [`escape_formula`].
pub(super) fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_escape(text)).unwrap_or(cell)
}

/// Formats `topics` as in `food:praise|Parking:complaint`, without those that no longer exist.
fn format_topics<'a>(
    config: &ActiveConfig,
    topics: impl Iterator<Item = (&'a String, Option<TopicPolarity>)>,
) -> String {
    let format_topic = |(id, polarity): (&String, Option<TopicPolarity>)| {
        let name = config.find_topic(id)?.get_name();
        Some(format!("{name}:{}", polarity.map_or(NO_TOPIC, TopicPolarity::as_str)))
    };
    escape_formula(&topics.filter_map(format_topic).collect::<Vec<_>>().join(TOPIC_SEPARATOR))
        .into()
}

pub(crate) fn export_reviews(kiosk: &Kiosk, mut output: impl Write) -> Result<()> {
    // The byte order mark tells spreadsheets that the encoding is UTF-8.
    output.write_all("\u{FEFF}".as_bytes())?;
    let mut writer = csv::Writer::from_writer(output);
    let zone = TimeZone::system();
    let format_time =
        |time: Timestamp| time.to_zoned_datetime(zone.clone()).strftime("%F %T%:z").to_string();
    let config = kiosk.get_config();
    let owner_topics = Vec::from_iter(config.topics.iter().filter(|topic| topic.name.is_some()));
    let mut definitions =
        (!owner_topics.is_empty()).then(|| serde_json::json!(owner_topics).to_string());
    writer.write_record(COLUMNS.iter().chain(&ANNOTATION_COLUMNS)).map_err(io::Error::from)?;
    kiosk.store.for_each_review(|review| {
        let Review { id, source, time, is_dated, text, stars, prediction, label, .. } = review;
        let time = is_dated.then(|| format_time(*time));
        let mentions = review.list_mentions();
        let cells: [&str; COLUMNS.len()] = [
            &id.encode(),
            &time.unwrap_or_default(),
            source.as_str(),
            &escape_formula(text),
            &stars.map(|stars| stars.to_string()).unwrap_or_default(),
            label.filter(|&label| label != Label::Spam).map_or("", Label::as_str),
            review.get_category().as_str(),
            prediction.label.map_or(UNKNOWN, Label::as_str),
            &format!("{:.4}", prediction.probability),
            prediction.reason.as_deref().unwrap_or_default(),
            review.language.as_deref().unwrap_or_default(),
            &format_topics(
                &config,
                mentions.iter().map(|mention| (&mention.topic, Some(mention.polarity))),
            ),
        ];
        let station = review.station.and_then(|id| config.find_station(id));
        let corrections = review.topic_corrections.iter().map(|(id, &polarity)| (id, polarity));
        let resolution = review.resolution.as_ref();
        let resolution_time =
            resolution.and_then(|resolution| Timestamp::from_second(resolution.unix_time).ok());
        let annotation_cells: [&str; ANNOTATION_COLUMNS.len()] = [
            &escape_formula(station.map_or("", |station| &station.name)),
            &format_topics(&config, corrections),
            &resolution_time.map(format_time).unwrap_or_default(),
            &escape_formula(resolution.map_or("", |resolution| &resolution.note)),
            &definitions.take().unwrap_or_default(),
        ];
        Ok(writer.write_record(cells.iter().chain(&annotation_cells)).map_err(io::Error::from)?)
    })?;
    Ok(writer.flush()?)
}
