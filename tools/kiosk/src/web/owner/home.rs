//! The top of the home page: what to fix, the last two weeks' counts, and vocabulary drift.

use std::num::NonZeroU16;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ToSpan};
use serde_json::{Value, json};

use super::list_query::{ListQuery, parse_option};
use crate::Kiosk;
use crate::analytics::{WordTrends, get_today, load_last_weeks, rank_topics};
use crate::error::{Result, refuse};
use crate::locale::{Message, message};
use crate::store::ReviewFilter;
use crate::web::paths::format_query;

const DEFAULT_DAY_COUNT: u16 = 30;
/// The periods that are one tap away, in days. `None` is all time.
const PRESET_DAY_COUNTS: [Option<u16>; 4] = [Some(7), Some(DEFAULT_DAY_COUNT), Some(90), None];
const MIN_DATE: Date = Date::constant(1, 1, 1);

pub(super) fn load_overview(
    kiosk: &Kiosk,
    list_query: &ListQuery,
    filter: &ReviewFilter,
) -> Result<Value> {
    let end = Timestamp::now() + SignedDuration::from_secs(1);
    Ok(json!({
        "ranking": load_ranking(kiosk, list_query, filter)?,
        "weeks": load_last_weeks(&kiosk.store, filter.station)?,
        "words": WordTrends::compute(&kiosk.store, &kiosk.get_config().models, end)?,
    }))
}

/// Ranks the topics from `from` to `to`. These default to `days` before `to`, and to today.
fn load_ranking(kiosk: &Kiosk, list_query: &ListQuery, filter: &ReviewFilter) -> Result<Value> {
    let day_count = match list_query.days.as_str() {
        "all" => None,
        text => Some(
            parse_option(text, |text| text.parse().ok())?
                .map_or(DEFAULT_DAY_COUNT, NonZeroU16::get),
        ),
    };
    let has_dates = filter.from.or(filter.to).is_some();
    let last_day = filter.to.unwrap_or_else(get_today);
    let preset_start = day_count.map(|count| last_day.saturating_sub(i32::from(count - 1).days()));
    let first_day = filter.from.or(preset_start).unwrap_or(MIN_DATE).max(MIN_DATE);
    if first_day > last_day {
        return refuse(message!("error-reversed-dates"));
    }
    let period = (has_dates || day_count.is_some()).then_some([first_day, last_day]);
    let [from, to] = period.map(|dates| dates.map(|date| date.to_string())).unwrap_or_default();
    // A positive review may also complain about a topic, so the links list every category.
    let link_query = ListQuery {
        category: "all".into(),
        from,
        to,
        station: list_query.station.clone(),
        ..ListQuery::default()
    };
    let days = period.map(|[first_day, last_day]| first_day..=last_day);
    Ok(json!({
        "summaries": rank_topics(&kiosk.store, &kiosk.get_config(), days, filter.station)?,
        "link_query": format_query(&link_query),
        "presets": PRESET_DAY_COUNTS,
        "day_count": day_count,
        "dates": has_dates.then(|| [first_day, last_day].map(|date| Message::from_date("date", date))),
        "backfill_progress": kiosk.get_backfill_progress()?,
    }))
}
