//! Sends the daily summary to the web hook, once a day.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};

use crate::Kiosk;
use crate::alert::{Summary, SummaryTopic, format_summary};
use crate::analytics::{TopicSummary, rank_topics};
use crate::directories::write_private_file;
use crate::error::Result;
use crate::kiosk::ActiveConfig;
use crate::locale::Locale;
use crate::store::Store;

/// Holds the last date that a summary covered. It is not in the database, which a restore reverts.
const LAST_DAY_FILE: &str = "last-summary";
/// The maximum number of days in the summary of a kiosk that was switched off.
const MAX_DAY_COUNT: i32 = 7;
const MAX_TOPIC_COUNT: usize = 5;

/// Sends the summary of the days before the local time `now`, if it is on, due and not yet sent.
///
/// The date is recorded before the request and reverted if that fails, so a crash or a full disk
/// cannot cause a repeat.
pub(crate) fn send_summary_if_due(kiosk: &Kiosk, now: DateTime) -> Result<()> {
    let config = kiosk.get_config();
    let settings = &config.settings;
    let is_due = settings.summary_hour.is_some_and(|hour| now.hour() as u8 >= hour);
    let Some(url) = settings.alert_url.as_ref().filter(|_| is_due) else { return Ok(()) };
    let path = kiosk.store.directories.data.join(LAST_DAY_FILE);
    let saved = std::fs::read_to_string(&path).unwrap_or_default();
    let Some(days) = get_pending_days(saved.parse().ok(), now.date()) else { return Ok(()) };
    let locale = kiosk.locales.get(&settings.language);
    let summary = load_summary(&kiosk.store, &config, locale, days)?;
    write_private_file(&path, summary.days.end().to_string().as_bytes())?;
    crate::alert::send_alert(url, &settings.name, &format_summary(locale, &summary))
        .map(drop)
        .or_else(|error| {
            write_private_file(&path, saved.as_bytes())?;
            Err(error)
        })
}

/// Returns the days after `last_day` and before `today`, or yesterday if `last_day` is `None`.
fn get_pending_days(last_day: Option<Date>, today: Date) -> Option<RangeInclusive<Date>> {
    let yesterday = today.yesterday().ok()?;
    let first_day = last_day.map_or(Some(yesterday), |day| day.tomorrow().ok())?;
    let first_day = first_day.max(today - jiff::Span::new().days(MAX_DAY_COUNT));
    (first_day <= yesterday).then_some(first_day..=yesterday)
}

fn load_summary(
    store: &Store,
    config: &ActiveConfig,
    locale: &Locale,
    days: RangeInclusive<Date>,
) -> Result<Summary> {
    let counts = store.count_reviews(Some(days.clone()))?;
    let ranking = rank_topics(store, config, Some(days.clone()), None)?;
    let describe_topic = |summary: TopicSummary| {
        let station = summary.main_station.and_then(|id| config.find_station(id));
        let phrases = summary.phrases.into_iter().filter(|_| config.settings.shares_review_text);
        Some(SummaryTopic {
            name: config.find_topic(&summary.topic)?.localize_name(locale),
            complaint_count: summary.complaint_count,
            main_station: station.map(|station| station.name.clone()),
            phrases: phrases.map(|phrase| phrase.text).collect(),
        })
    };
    let topics = ranking.into_iter().filter(|summary| summary.complaint_count > 0);
    Ok(Summary {
        days,
        review_count: counts.review_count,
        complaint_count: counts.complaints,
        unsure_count: counts.unsure,
        mean_stars: counts.mean_stars,
        topics: topics.filter_map(describe_topic).take(MAX_TOPIC_COUNT).collect(),
    })
}
