//! Review counts by day, week and month.

use jiff::civil::Date;
use jiff::{Span, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::locale::Message;
use crate::station::StationId;
use crate::store::{ReviewCounts, Store};

/// The length of one bar of the chart.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Granularity {
    #[default]
    Day,
    /// Weeks start on Monday.
    Week,
    Month,
}

impl Granularity {
    fn get_span(self) -> Span {
        match self {
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
        }
    }

    fn get_period_count(self) -> i64 {
        match self {
            Self::Day => 28,
            Self::Week => 26,
            Self::Month => 24,
        }
    }

    /// Returns the first day of the period that contains `date`.
    fn get_period_start(self, date: Date) -> Date {
        match self {
            Self::Day => date,
            Self::Week => date - date.weekday().to_monday_zero_offset().days(),
            Self::Month => date.first_of_month(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Period {
    name: Message,
    from: String,
    to: String,
    counts: ReviewCounts,
}

impl Period {
    fn load(
        store: &Store,
        first_day: Date,
        granularity: Granularity,
        station: Option<StationId>,
    ) -> Result<Self> {
        let last_day = first_day + granularity.get_span() - 1.day();
        let message_id = match granularity {
            Granularity::Month => "month-and-year",
            _ if first_day.year() == get_today().year() => "day-and-month",
            _ => "date",
        };
        Ok(Self {
            name: Message::from_date(message_id, first_day),
            from: first_day.to_string(),
            to: last_day.to_string(),
            counts: store.count_station_reviews(Some(first_day..=last_day), station)?,
        })
    }
}

/// One chart, and the end dates of the adjacent charts.
#[derive(Serialize)]
pub(crate) struct Trend {
    /// Oldest first.
    periods: Vec<Period>,
    /// `None` if no review is older than this chart.
    #[serde(rename = "earlier")]
    previous_end: Option<String>,
    /// `None` if this chart includes today.
    #[serde(rename = "later")]
    next_end: Option<String>,
}

impl Trend {
    /// Loads the chart whose last period contains `end`, which must not be after today.
    pub(crate) fn load(store: &Store, granularity: Granularity, end: Date) -> Result<Self> {
        let span = granularity.get_span();
        let period_count = granularity.get_period_count();
        let next_start = granularity.get_period_start(end) + span;
        let start = next_start - span * period_count;
        let periods = (0..period_count)
            .map(|index| Period::load(store, start + span * index, granularity, None));
        let has_earlier = store.get_first_date()?.is_some_and(|first_day| first_day < start);
        let later_end = (next_start + span * period_count - 1.day()).min(get_today());
        Ok(Self {
            periods: periods.collect::<Result<_>>()?,
            previous_end: has_earlier.then(|| (start - 1.day()).to_string()),
            next_end: (next_start <= get_today()).then(|| later_end.to_string()),
        })
    }
}

/// Returns today's date in the system's time zone.
pub(crate) fn get_today() -> Date {
    ZonedDateTime::now().date()
}

/// Loads the seven days that end today, and the seven before them, at `station` or at all.
pub(crate) fn load_last_weeks(store: &Store, station: Option<StationId>) -> Result<[Period; 2]> {
    let start = get_today() - 6.days();
    Ok([
        Period::load(store, start, Granularity::Week, station)?,
        Period::load(store, start - 1.week(), Granularity::Week, station)?,
    ])
}
