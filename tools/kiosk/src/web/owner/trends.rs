//! The chart and the rising words, up to any date.

use axum::extract::Query;
use axum::response::Response;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::json;

use super::{Owner, parse_date};
use crate::analytics::{Granularity, Trend, WordTrends, get_today};
use crate::locale::Message;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TrendQuery {
    #[serde(rename = "by")]
    granularity: Granularity,
    /// The last day to show. Blank for today.
    to: String,
}

pub(super) async fn show_trends(owner: Owner, Query(query): Query<TrendQuery>) -> Response {
    let response = owner.render_page("trends.html", move |kiosk| {
        let today = get_today();
        let past_date = parse_date(&query.to)?.filter(|&date| date < today);
        let end_date = past_date.unwrap_or(today);
        let end_time = past_date.and_then(get_end_of_day);
        let end_time = end_time.unwrap_or(Timestamp::now() + SignedDuration::from_secs(1));
        Ok(json!({
            "by": query.granularity,
            "to": end_date.to_string(),
            "today": today.to_string(),
            "past_date": past_date.map(|date| Message::from_date("date", date)),
            "trend": Trend::load(&kiosk.store, query.granularity, end_date)?,
            "words": WordTrends::compute(&kiosk.store, &kiosk.get_config().models, end_time)?,
        }))
    });
    response.await
}

fn get_end_of_day(date: Date) -> Option<Timestamp> {
    Some(date.tomorrow().ok()?.to_zoned_datetime(TimeZone::system()).ok()?.timestamp())
}
