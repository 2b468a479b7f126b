//! Day numbers: dates as integers of the form `YYYYMMDD`, as the database stores them.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// Returns the day number of `date`, such as 20270105.
pub(crate) fn encode_date(date: Date) -> i32 {
    i32::from(date.year()) * 10_000 + i32::from(date.month()) * 100 + i32::from(date.day())
}

/// Returns the day number of `time` in the system's time zone.
pub(crate) fn to_day_number(time: Timestamp) -> i32 {
    encode_date(TimeZone::system().to_datetime(time).date())
}

/// Returns the first instant of `date` in the system's time zone, unless it is out of range.
pub(crate) fn get_start_of_day(date: Date) -> Option<Timestamp> {
    Some(date.to_zoned_datetime(TimeZone::system()).ok()?.timestamp())
}
