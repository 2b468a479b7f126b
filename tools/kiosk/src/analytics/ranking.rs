//! Ranks topics by their complaints in a period, with their change, phrases and stations.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use crate::calendar::get_start_of_day;
use crate::error::Result;
use crate::kiosk::ActiveConfig;
use crate::significance::Proportion;
use crate::station::StationId;
use crate::store::{ReviewFilter, Scope, Store, TopicDay, TopicFilter};
use crate::topics::{TopicId, TopicPolarity};

const MAX_PHRASE_COUNT: usize = 3;
/// Above this many complaints, a topic's phrases are chosen on evenly spaced days. Their counts are
/// always exact.
const MAX_SAMPLE_SIZE: u32 = 1000;
/// A two-word phrase is ranked as if its count were this percentage, so that it precedes its words.
const BIGRAM_WEIGHT_PERCENT: u32 = 110;
/// The minimum ratio of two periods' complaint rates that is reported as a change.
const MIN_RATE_RATIO: f64 = 1.25;

/// The change in the fraction of reviews that complain about a topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Change {
    Rising,
    Falling,
    /// There is no significant change, or no period to compare with.
    Steady,
}

#[derive(Debug, Serialize)]
pub(crate) struct StationCount {
    pub(crate) station: StationId,
    pub(crate) complaint_count: u32,
}

#[derive(Debug, Serialize)]
pub(crate) struct PhraseCount {
    /// The value of [`TopicFilter::phrase`] that lists these complaints.
    pub(crate) key: String,
    /// The spelling in the latest of them.
    pub(crate) text: String,
    pub(crate) complaint_count: u32,
    /// The station with more than half of them.
    pub(crate) main_station: Option<StationId>,
}

#[derive(Debug, Serialize)]
pub(crate) struct TopicSummary {
    pub(crate) topic: TopicId,
    pub(crate) complaint_count: u32,
    pub(crate) unresolved_count: u32,
    pub(crate) praise_count: u32,
    /// In the equally long period before. `None` if that has no reviews, or awaits the backfill.
    pub(crate) previous_complaint_count: Option<u32>,
    pub(crate) change: Change,
    /// The number of days with a complaint.
    pub(crate) day_count: u32,
    /// Most frequent first.
    pub(crate) phrases: Vec<PhraseCount>,
    /// Most complaints first.
    pub(crate) stations: Vec<StationCount>,
    /// The station with more than half of the complaints.
    pub(crate) main_station: Option<StationId>,
}

/// The period that changes are measured against.
struct Baseline {
    scope: Scope,
    review_count: usize,
    /// The number of reviews in the ranked period.
    current_review_count: usize,
}

/// Returns the topics with a complaint or praise on `days` at `station`, most complaints first.
/// If `days` is `None`, all reviews count, including undated ones.
pub(crate) fn rank_topics(
    store: &Store,
    config: &ActiveConfig,
    days: Option<RangeInclusive<Date>>,
    station: Option<StationId>,
) -> Result<Vec<TopicSummary>> {
    let scope = Scope { days, station };
    let baseline = Baseline::load(store, config, &scope)?;
    let mut summaries = Vec::new();
    for topic in &config.topics {
        let mut summary = TopicSummary::load(store, &topic.id, &scope)?;
        if summary.complaint_count + summary.praise_count == 0 {
            continue;
        }
        if let Some(baseline) = &baseline {
            let previous_days = store.list_topic_days(&topic.id, &baseline.scope)?;
            let previous_count = previous_days.iter().map(|day| day.complaint_count).sum();
            summary.previous_complaint_count = Some(previous_count);
            summary.change =
                baseline.test_change(summary.complaint_count, previous_count, config.topics.len());
        }
        summaries.push(summary);
    }
    summaries.sort_by_key(|summary| Reverse((summary.complaint_count, summary.unresolved_count)));
    Ok(summaries)
}

impl Baseline {
    fn load(store: &Store, config: &ActiveConfig, scope: &Scope) -> Result<Option<Self>> {
        let Some(days) = scope.days.as_ref().and_then(get_previous_days) else { return Ok(None) };
        let backfill = store.get_backfill_state(config.models.get_fingerprint())?;
        if !get_start_of_day(*days.start()).is_some_and(|start| backfill.has_reached(start)) {
            return Ok(None);
        }
        let count_reviews = |days| -> Result<usize> {
            Ok(store.count_station_reviews(days, scope.station)?.review_count as usize)
        };
        let baseline = Self {
            review_count: count_reviews(Some(days.clone()))?,
            current_review_count: count_reviews(scope.days.clone())?,
            scope: Scope { days: Some(days), station: scope.station },
        };
        Ok((baseline.review_count > 0).then_some(baseline))
    }

    fn test_change(&self, count: u32, previous_count: u32, topic_count: usize) -> Change {
        let current = Proportion { count: count as usize, total: self.current_review_count };
        let previous = Proportion { count: previous_count as usize, total: self.review_count };
        let exceeds = |high: Proportion, low: Proportion| {
            high.to_fraction() >= MIN_RATE_RATIO * low.to_fraction()
                && high.test_increase(low, topic_count).is_some()
        };
        if exceeds(current, previous) {
            Change::Rising
        } else if exceeds(previous, current) {
            Change::Falling
        } else {
            Change::Steady
        }
    }
}

/// Returns the period of the same length that ends just before `days`.
fn get_previous_days(days: &RangeInclusive<Date>) -> Option<RangeInclusive<Date>> {
    let last_day = days.start().yesterday().ok()?;
    let length = days.start().until(*days.end()).ok()?.get_days();
    let first_day = last_day.checked_sub(length.days()).ok()?;
    (first_day.year() > 0).then_some(first_day..=last_day)
}

impl TopicSummary {
    fn load(store: &Store, topic: &str, scope: &Scope) -> Result<Self> {
        let rows = store.list_topic_days(topic, scope)?;
        let sum_rows = |get_count: fn(&TopicDay) -> u32| rows.iter().map(get_count).sum();
        let complaint_count: u32 = sum_rows(|row| row.complaint_count);
        let mut days: Vec<i32> =
            rows.iter().filter(|row| row.complaint_count > 0).map(|row| row.day).collect();
        days.dedup();
        let stride = complaint_count.div_ceil(MAX_SAMPLE_SIZE).max(1) as usize;
        let sampled_days = days.iter().copied().step_by(stride);
        let phrase_counts = store.count_phrases(topic, sampled_days, scope.station)?;
        let mut phrases = Vec::new();
        for key in select_phrases(phrase_counts, complaint_count.min(2)) {
            phrases.extend(PhraseCount::load(store, topic, key, scope)?);
        }
        phrases.sort_by_key(|phrase| Reverse(phrase.complaint_count));
        let stations = sum_by_station(rows.iter().map(|row| (row.station, row.complaint_count)));
        Ok(Self {
            topic: topic.into(),
            complaint_count,
            unresolved_count: sum_rows(|row| row.unresolved_count),
            praise_count: sum_rows(|row| row.praise_count),
            previous_complaint_count: None,
            change: Change::Steady,
            day_count: days.iter().filter(|&&day| day != 0).count() as u32,
            phrases,
            main_station: find_main_station(&stations, complaint_count),
            stations,
        })
    }
}

/// Returns the most frequent keys with at least `min_count` complaints and no word in common.
fn select_phrases(counts: HashMap<String, u32>, min_count: u32) -> Vec<String> {
    let mut candidates: Vec<_> = (counts.into_iter().filter(|&(_, count)| count >= min_count))
        .map(|(key, count)| {
            let weight = if key.contains(' ') { BIGRAM_WEIGHT_PERCENT } else { 100 };
            (Reverse(count * weight), key)
        })
        .collect();
    candidates.sort_unstable();
    let mut keys = Vec::<String>::new();
    for (_, key) in candidates {
        let is_used = |stem| keys.iter().flat_map(|key| key.split(' ')).any(|used| used == stem);
        if keys.len() < MAX_PHRASE_COUNT && !key.split(' ').any(is_used) {
            keys.push(key);
        }
    }
    keys
}

impl PhraseCount {
    /// Returns `None` if the phrase's reviews have just been deleted.
    fn load(store: &Store, topic: &str, key: String, scope: &Scope) -> Result<Option<Self>> {
        let rows = store.list_phrase_days(topic, &key, scope)?;
        let complaint_count = rows.iter().map(|&(_, count)| count).sum();
        let main_station = find_main_station(&sum_by_station(rows.into_iter()), complaint_count);
        let polarity = Some(TopicPolarity::Complaint);
        let filter = ReviewFilter {
            topic: Some(TopicFilter { topic: topic.into(), polarity, phrase: Some(key.clone()) }),
            to: scope.days.as_ref().map(|days| *days.end()),
            ..ReviewFilter::default()
        };
        let latest = store.prepare_search("")?.list_reviews(&filter, 1)?;
        let mentions = latest.into_iter().flat_map(|stored| stored.review.detected_topics.mentions);
        let phrase = mentions.flat_map(|mention| mention.phrases).find(|phrase| phrase.key == key);
        Ok(phrase.map(|phrase| Self { key, text: phrase.text, complaint_count, main_station }))
    }
}

/// Sums the complaint counts in `rows` for each station, most complaints first.
fn sum_by_station(rows: impl Iterator<Item = (Option<StationId>, u32)>) -> Vec<StationCount> {
    let mut counts = BTreeMap::new();
    for (station, count) in rows {
        if let Some(station) = station.filter(|_| count > 0) {
            *counts.entry(station).or_default() += count;
        }
    }
    let to_count = |(station, complaint_count)| StationCount { station, complaint_count };
    let mut stations: Vec<_> = counts.into_iter().map(to_count).collect();
    stations.sort_by_key(|station| Reverse(station.complaint_count));
    stations
}

fn find_main_station(stations: &[StationCount], complaint_count: u32) -> Option<StationId> {
    let first = stations.first().filter(|first| 2 * first.complaint_count > complaint_count);
    first.map(|first| first.station)
}
