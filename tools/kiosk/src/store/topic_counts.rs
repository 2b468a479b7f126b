//! Reads the daily counts of topics and phrases, which triggers maintain.

use std::collections::HashMap;

use rusqlite::params;

use super::Store;
use super::days::Scope;
use crate::error::Result;
use crate::station::StationId;

/// One topic's counts at one station on one day.
pub(crate) struct TopicDay {
    /// As in 20270105; 0 for undated reviews.
    pub(crate) day: i32,
    pub(crate) station: Option<StationId>,
    pub(crate) complaint_count: u32,
    pub(crate) unresolved_count: u32,
    pub(crate) praise_count: u32,
}

fn decode_station(id: i64) -> Option<StationId> {
    (id != 0).then_some(StationId(id))
}

impl Store {
    /// Returns the counts of `topic` within `scope`, in order of day.
    pub(crate) fn list_topic_days(&self, topic: &str, scope: &Scope) -> Result<Vec<TopicDay>> {
        let sql = "SELECT day, station, complaints, unresolved, praise FROM topic_days
                   WHERE topic = ?1 AND day BETWEEN ?2 AND ?3 AND station = coalesce(?4, station)
                   ORDER BY day";
        let (first_day, last_day, station) = scope.to_parameters();
        self.query_rows(sql, params![topic, first_day, last_day, station], |row| {
            let (day, station, complaint_count, unresolved_count, praise_count) = row.try_into()?;
            let station = decode_station(station);
            Ok(TopicDay { day, station, complaint_count, unresolved_count, praise_count })
        })
    }

    /// Returns the number of complaints about `topic` on `days`, by phrase key.
    pub(crate) fn count_phrases(
        &self,
        topic: &str,
        days: impl Iterator<Item = i32>,
        station: Option<StationId>,
    ) -> Result<HashMap<String, u32>> {
        let sql = "SELECT phrase, complaints FROM phrase_days
                   WHERE topic = ?1 AND day = ?2 AND station = coalesce(?3, station)";
        let mut counts = HashMap::new();
        for day in days {
            self.query_rows(sql, params![topic, day, station.map(|id| id.0)], |row| {
                *counts.entry(row.get(0)?).or_default() += row.get::<_, u32>(1)?;
                Ok(())
            })?;
        }
        Ok(counts)
    }

    /// Returns the station and the number of complaints with a phrase, for each station and day.
    pub(crate) fn list_phrase_days(
        &self,
        topic: &str,
        phrase_key: &str,
        scope: &Scope,
    ) -> Result<Vec<(Option<StationId>, u32)>> {
        let sql = "SELECT station, complaints FROM phrase_days INDEXED BY phrase_days_by_phrase
                   WHERE topic = ?1 AND phrase = ?2 AND day BETWEEN ?3 AND ?4
                       AND station = coalesce(?5, station)";
        let (first_day, last_day, station) = scope.to_parameters();
        self.query_rows(sql, params![topic, phrase_key, first_day, last_day, station], |row| {
            Ok((decode_station(row.get(0)?), row.get(1)?))
        })
    }
}
