//! The texts that are sent to the web hook.

use std::ops::RangeInclusive;

use jiff::civil::Date;

use crate::locale::{Locale, Message, message};

/// In characters. Discord rejects a message above 2,000.
const MAX_QUOTE_LENGTH: usize = 500;

/// The figures of one daily summary.
pub(crate) struct Summary {
    pub(crate) days: RangeInclusive<Date>,
    pub(crate) review_count: u32,
    pub(crate) complaint_count: u32,
    pub(crate) unsure_count: u32,
    pub(crate) mean_stars: Option<f64>,
    /// Most complaints first.
    pub(crate) topics: Vec<SummaryTopic>,
}

pub(crate) struct SummaryTopic {
    pub(crate) name: String,
    pub(crate) complaint_count: u32,
    pub(crate) main_station: Option<String>,
    /// Empty unless the owner shares review text.
    pub(crate) phrases: Vec<String>,
}

/// `review_text` must be `None` unless the owner shares review text.
pub(crate) fn format_help_request(
    locale: &Locale,
    station: Option<&str>,
    review_text: Option<&str>,
) -> String {
    let request = match station {
        Some(name) => message!("hook-help-station", station = disable_markup(name)),
        None => message!("hook-help"),
    };
    let quote =
        review_text.map(|text| format!("\n{}", quote_review_text(text))).unwrap_or_default();
    request.localize(locale) + &quote
}

pub(crate) fn format_summary(locale: &Locale, summary: &Summary) -> String {
    let Summary { days, review_count, complaint_count, unsure_count, mean_stars, topics } = summary;
    let [first, last] = [days.start(), days.end()].map(Date::to_string);
    let title = match first == last {
        true => message!("hook-summary-day", date = last),
        false => message!("hook-summary-days", first = first, last = last),
    };
    let counts = message!(
        "hook-summary-counts",
        reviews = review_count,
        complaints = complaint_count,
        unsure = unsure_count
    );
    let stars = mean_stars
        .map(|stars| message!("hook-summary-stars", stars = (stars * 10.0).round() / 10.0));
    let mut text = Message::from_iter([title, counts].into_iter().chain(stars)).localize(locale);
    for SummaryTopic { name, complaint_count, main_station, phrases } in topics {
        text += &format!("\n- {}: {complaint_count}", disable_markup(name));
        if let Some(name) = main_station {
            text += &format!(
                ", {}",
                message!("fix-main-station", station = disable_markup(name)).localize(locale)
            );
        }
        text.extend(phrases.iter().map(|phrase| format!(", {}", quote_review_text(phrase))));
    }
    text
}

/// Returns the start of `text` as a code span, in which chat programs format nothing.
fn quote_review_text(text: &str) -> String {
    let excerpt: String = text.chars().take(MAX_QUOTE_LENGTH).collect();
    let ellipsis = if excerpt.len() < text.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", disable_markup(&excerpt))
}

/// Replaces what Slack or Discord would interpret as a mention, a link or the end of a code span.
fn disable_markup(text: &str) -> String {
    let replace_character = |character| match character {
        '@' => '＠',
        '<' => '‹',
        '>' => '›',
        '`' => '\'',
        '\n' => ' ',
        _ => character,
    };
    text.chars().map(replace_character).collect::<String>().replace("://", ":∕∕")
}
