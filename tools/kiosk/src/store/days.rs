//! Reads the daily review counts, which triggers maintain.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use serde::Serialize;

use super::Store;
use crate::calendar::encode_date;
use crate::error::Result;
use crate::review::Category;
use crate::station::StationId;

/// The reviews that a count covers.
pub(crate) struct Scope {
    /// `None` also covers undated reviews.
    pub(crate) days: Option<RangeInclusive<Date>>,
    /// `None` also covers reviews with no station.
    pub(crate) station: Option<StationId>,
}

impl Scope {
    /// Returns the first and the last day number, and the station's id.
    pub(super) fn to_parameters(&self) -> (i32, i32, Option<i64>) {
        let encode_bounds =
            |days: &RangeInclusive<Date>| [*days.start(), *days.end()].map(encode_date);
        let [first_day, last_day] = self.days.as_ref().map_or([0, i32::MAX], encode_bounds);
        (first_day, last_day, self.station.map(|station| station.0))
    }
}

/// Review counts by category, and totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct ReviewCounts {
    pub(crate) complaints: u32,
    pub(crate) unsure: u32,
    pub(crate) neutral: u32,
    pub(crate) positive: u32,
    pub(crate) spam: u32,
    pub(crate) burst: u32,
    /// The number of reviews, excluding spam and bursts.
    #[serde(rename = "reviews")]
    pub(crate) review_count: u32,
    /// The mean rating, excluding spam and bursts.
    #[serde(rename = "stars")]
    pub(crate) mean_stars: Option<f64>,
    /// The number of reviews that retraining may use.
    #[serde(rename = "lessons")]
    pub(crate) training_example_count: u32,
}

impl Store {
    /// Returns the earliest day that has a dated review.
    pub(crate) fn get_first_date(&self) -> Result<Option<Date>> {
        let sql = "SELECT day FROM days WHERE day <> 0 AND reviews > 0 ORDER BY day LIMIT 1";
        let day: Option<i32> = self.query_rows(sql, [], |row| row.get(0))?.pop();
        Ok(day.and_then(|day| Date::strptime("%Y%m%d", day.to_string()).ok()))
    }

    /// Counts the reviews dated within `days`; or all reviews, including undated ones, if it is
    /// `None`.
    pub(crate) fn count_reviews(&self, days: Option<RangeInclusive<Date>>) -> Result<ReviewCounts> {
        self.count_station_reviews(days, None)
    }

    /// Counts as [`Self::count_reviews`] does, at `station` only if it is set.
    pub(crate) fn count_station_reviews(
        &self,
        days: Option<RangeInclusive<Date>>,
        station: Option<StationId>,
    ) -> Result<ReviewCounts> {
        let sql = "SELECT pile, sum(reviews), sum(rated), sum(stars), sum(lessons) FROM days
                   WHERE day BETWEEN ? AND ? AND station = coalesce(?, station) GROUP BY pile";
        let rows: Vec<(Category, u32, u32, u32, u32)> =
            self.query_rows(sql, Scope { days, station }.to_parameters(), |row| row.try_into())?;
        let mut counts = ReviewCounts::default();
        let mut total_rated_count = 0;
        let mut total_star_sum = 0;
        for (category, review_count, rated_count, star_sum, training_example_count) in rows {
            *match category {
                Category::Complaints => &mut counts.complaints,
                Category::Unsure => &mut counts.unsure,
                Category::Neutral => &mut counts.neutral,
                Category::Positive => &mut counts.positive,
                Category::Spam => &mut counts.spam,
                Category::Burst => &mut counts.burst,
            } = review_count;
            if !matches!(category, Category::Spam | Category::Burst) {
                counts.review_count += review_count;
                counts.training_example_count += training_example_count;
                total_rated_count += rated_count;
                total_star_sum += star_sum;
            }
        }
        counts.mean_stars = (total_rated_count > 0)
            .then(|| f64::from(total_star_sum) / f64::from(total_rated_count));
        Ok(counts)
    }
}
