//! Parses dates as spreadsheets and forms write them. One with no zone is in the system's zone.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

/// What `01/02/2027` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The first three letters of each month, in English and, where it differs, Indonesian.
const MONTHS: [&[&str]; 12] = [
    &["jan"],
    &["feb"],
    &["mar"],
    &["apr"],
    &["may", "mei"],
    &["jun"],
    &["jul"],
    &["aug", "agu", "agt"],
    &["sep"],
    &["oct", "okt"],
    &["nov"],
    &["dec", "des"],
];
/// Weekdays, and the words and suffixes that a date may have besides its numbers.
const IGNORED_WORDS: &str = "mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday \
    thursday friday saturday sunday senin selasa rabu kamis jumat sabtu minggu \
    at of on the pukul t st nd rd th 年 月 日";
/// Zone abbreviations by their offset from UTC, in minutes. `CST`, `IST` and `BST` have several
/// meanings; the system zone's own abbreviation takes precedence over this table.
const ZONE_OFFSETS: [(i32, &str); 21] = [
    (-600, "hst"),
    (-540, "akst"),
    (-480, "pst akdt"),
    (-420, "mst pdt"),
    (-360, "cst mdt"),
    (-300, "est cdt"),
    (-240, "edt ast"),
    (-180, "adt brt art"),
    (0, "z ut utc gmt wet"),
    (60, "bst cet west wat mez"),
    (120, "cest eet sast cat mesz"),
    (180, "eest eat msk"),
    (330, "ist"),
    (420, "wib ict"),
    (480, "wita sgt hkt myt pht awst"),
    (540, "wit jst kst"),
    (570, "acst"),
    (600, "aest"),
    (660, "aedt"),
    (720, "nzst"),
    (780, "nzdt"),
];

/// A parsed date, with or without a time of day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ParsedTime {
    /// In whole seconds.
    pub(super) time: Timestamp,
    /// The same clock time in the system's zone, as version 1 read a cell that names its zone.
    pub(super) local_time: Timestamp,
}

/// A cell parsed in each [`DateOrder`].
#[derive(Clone, Copy, Default)]
pub(super) struct ParsedCell {
    day_first: Option<ParsedTime>,
    month_first: Option<ParsedTime>,
}

impl ParsedCell {
    pub(super) fn parse(cell: &str) -> Self {
        let day_first = parse_time(cell, DateOrder::DayFirst);
        let is_year_first = cell.bytes().take_while(u8::is_ascii_digit).count() == 4;
        let month_first =
            if is_year_first { day_first } else { parse_time(cell, DateOrder::MonthFirst) };
        Self { day_first, month_first }
    }

    pub(super) fn get_time(self, order: DateOrder) -> Option<ParsedTime> {
        match order {
            DateOrder::DayFirst => self.day_first,
            DateOrder::MonthFirst => self.month_first,
        }
    }

    pub(super) fn is_date(self) -> bool {
        self.day_first.or(self.month_first).is_some()
    }
}

/// Returns `None` if `cell` is not a date. `order` applies only if the year is not first and the
/// month has no name.
fn parse_time(cell: &str, order: DateOrder) -> Option<ParsedTime> {
    let exact = match (cell.parse::<f64>(), cell.find('.').unwrap_or(cell.len())) {
        (Ok(seconds), 9 | 10) => Timestamp::from_second(seconds as i64).ok(),
        (Ok(milliseconds), 12 | 13) => Timestamp::from_millisecond(milliseconds as i64).ok(),
        (Ok(days), 5) => Some(convert_serial_date(days)?),
        (Ok(_), 8) => None,
        (Ok(_), _) => return None,
        _ => cell.parse().ok(),
    };
    if let Some(time) = exact {
        let time = Timestamp::from_second(time.as_second()).ok()?;
        return Some(ParsedTime { time, local_time: time });
    }
    let (clock_time, zone) = split_fields(cell, order)?;
    let system_zone = TimeZone::system();
    let local_time = system_zone.to_timestamp(clock_time).ok()?;
    let system_offset = system_zone.to_offset_info(local_time);
    let time = if zone.is_empty() || zone.eq_ignore_ascii_case(system_offset.abbreviation()) {
        local_time
    } else {
        parse_offset(&zone)?
            .map_or(Ok(local_time), |offset| offset.to_timestamp(clock_time))
            .ok()?
    };
    Some(ParsedTime { time, local_time })
}

/// Converts a spreadsheet's date in a cell that is formatted as a number.
fn convert_serial_date(days: f64) -> Option<Timestamp> {
    let elapsed = SignedDuration::from_secs((days * 86_400.0).round() as i64);
    let clock_time = DateTime::from(Date::new(1899, 12, 30).ok()?).checked_add(elapsed).ok()?;
    TimeZone::system().to_timestamp(clock_time).ok()
}

/// Returns the clock time, and the lower-case zone that follows it, which may be empty.
fn split_fields(cell: &str, order: DateOrder) -> Option<(DateTime, String)> {
    const MAX_LENGTH: usize = 100;
    // JavaScript appends the zone's name in parentheses.
    let text = cell.split('(').next().filter(|text| text.len() <= MAX_LENGTH)?.to_lowercase();
    let text = text.replace("a.m.", "am").replace("p.m.", "pm");
    let Some(time_start) = find_time_start(&text) else {
        return Some((parse_date(&text, order)?.into(), String::new()));
    };
    let (date_text, rest) = text.split_at(time_start);
    let is_clock_character =
        |character: char| character.is_ascii_digit() || ":.".contains(character);
    let (clock, rest) =
        rest.split_at(rest.len() - rest.trim_start_matches(is_clock_character).len());
    let mut words: Vec<&str> = rest.split_whitespace().collect();
    let meridiem = words.extract_if(.., |word| matches!(*word, "am" | "pm")).next();
    // Twitter and `date` put the year last.
    let is_year =
        |word: &mut &str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let year = words.pop_if(is_year).unwrap_or_default();
    let date = parse_date(&format!("{date_text} {year}"), order)?;
    Some((date.to_datetime(parse_clock(clock, meridiem)?), words.concat()))
}

/// Finds `14:05`, or an Indonesian `14.05.00` after a date.
fn find_time_start(text: &str) -> Option<usize> {
    let separator = text.find(':').or_else(|| {
        let (date, clock) = text.trim_end().rsplit_once(' ')?;
        let is_after_date = date.bytes().filter(u8::is_ascii_digit).count() > 3;
        Some(date.len() + 1 + clock.find('.').filter(|_| is_after_date)?)
    })?;
    Some(text[..separator].trim_end_matches(|character: char| character.is_ascii_digit()).len())
}

fn parse_clock(clock: &str, meridiem: Option<&str>) -> Option<Time> {
    let mut fields = clock.split([':', '.']).map(|field| field.parse::<i8>().ok());
    let hour = match (fields.next()??, meridiem) {
        (hour @ ..=12, Some("pm")) => hour % 12 + 12,
        (hour @ ..=12, Some(_)) => hour % 12,
        (hour, _) => hour,
    };
    Time::new(hour, fields.next()??, fields.next().unwrap_or(Some(0))?, 0).ok()
}

fn parse_date(text: &str, order: DateOrder) -> Option<Date> {
    let mut named_month = None;
    for word in text.split(|character: char| !character.is_alphabetic()) {
        if !word.is_empty() && !IGNORED_WORDS.split(' ').any(|ignored| ignored == word) {
            let index =
                MONTHS.iter().position(|names| names.iter().any(|name| word.starts_with(name)));
            named_month = Some(index? as i16 + 1);
        }
    }
    let mut fields: Vec<&str> = text.split(|character: char| !character.is_ascii_digit()).collect();
    fields.retain(|field| !field.is_empty());
    if let [digits] = fields[..]
        && digits.len() == 8
    {
        fields = vec![&digits[..4], &digits[4..6], &digits[6..]];
    }
    let numbers: Vec<i16> = fields.iter().map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day) = match (&numbers[..], named_month, order) {
        (&[year @ 1000..=9999, day] | &[day, year], Some(month), _) => (year, month, day),
        (&[year @ 1000..=9999, month, day], None, _) => (year, month, day),
        (&[day, month, year], None, _) if text.contains('.') && month <= 12 => (year, month, day),
        (&[day, month, year], None, DateOrder::DayFirst) => (year, month, day),
        (&[month, day, year], None, DateOrder::MonthFirst) => (year, month, day),
        _ => return None,
    };
    let year = match year {
        ..69 if fields.last()?.len() == 2 => year + 2000,
        69..100 => year + 1900,
        1900.. => year,
        _ => return None,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// Parses `est`, `gmt+7` or `-0530`. Returns `Some(None)` for an unknown abbreviation, which is
/// taken to be the shop's own zone.
fn parse_offset(zone: &str) -> Option<Option<Offset>> {
    let zone = zone.replace('−', "-");
    let minutes = if let Some((_, signed)) = zone.find(['+', '-']).map(|index| zone.split_at(index))
    {
        let (sign, digits) = signed.split_at(1);
        let number: i32 = digits.replace(':', "").parse::<u16>().ok()?.into();
        let minutes = if digits.len() > 2 { number / 100 * 60 + number % 100 } else { number * 60 };
        if sign == "-" { -minutes } else { minutes }
    } else {
        let known =
            ZONE_OFFSETS.iter().find(|(_, names)| names.split(' ').any(|name| name == zone));
        let is_abbreviation =
            zone.len() <= 5 && zone.bytes().all(|byte| byte.is_ascii_alphabetic());
        let Some(&(minutes, _)) = known else { return is_abbreviation.then_some(None) };
        minutes
    };
    Offset::from_seconds(minutes * 60).ok().map(Some)
}

/// What the cells of a column show about its [`DateOrder`].
#[derive(Debug, PartialEq, Eq)]
pub(super) enum OrderEvidence<'a> {
    /// Every cell reads the same in both orders.
    Irrelevant,
    Clear(DateOrder),
    /// Both orders fit equally well, and give different dates for this cell.
    Ambiguous(&'a str),
}

/// Prefers the order in which more of `cells` are dates.
pub(super) fn infer_order<'a>(
    cells: impl Iterator<Item = (&'a str, ParsedCell)>,
) -> OrderEvidence<'a> {
    let mut day_first_lead = 0;
    let mut differing_cell = None;
    for (cell, ParsedCell { day_first, month_first }) in cells {
        day_first_lead += i32::from(day_first.is_some()) - i32::from(month_first.is_some());
        differing_cell = differing_cell.or((day_first != month_first).then_some(cell));
    }
    match (day_first_lead, differing_cell) {
        (_, None) => OrderEvidence::Irrelevant,
        (0, Some(cell)) => OrderEvidence::Ambiguous(cell),
        (1.., _) => OrderEvidence::Clear(DateOrder::DayFirst),
        _ => OrderEvidence::Clear(DateOrder::MonthFirst),
    }
}

#[cfg(test)]
mod tests {
    use super::DateOrder::{DayFirst, MonthFirst};
    use super::*;

    fn assert_all_parse_to(cells: &str, order: DateOrder, expected: Option<Timestamp>) {
        for cell in cells.split('|').map(str::trim) {
            assert_eq!(
                ParsedCell::parse(cell).get_time(order).map(|parsed| parsed.time),
                expected,
                "{cell}"
            );
        }
    }

    fn to_local(text: &str) -> Option<Timestamp> {
        Some(TimeZone::system().to_timestamp(text.parse().unwrap()).unwrap())
    }

    #[test]
    fn parses_date_spellings() {
        let cells =
            "2026-03-04|2026/3/4|4/3/2026|04/03/26|04-03-2026|4.3.2026|04.03.26|20260304|46085|
            4 Mar 2026|4-Mar-26|March 4, 2026|4th of March 2026|Wednesday, March 4, 2026|
            Wed 4 Mar. 2026|Rabu, 4 Maret 2026|2026年3月4日|2026-Mar-04|4. 3. 2026";
        assert_all_parse_to(cells, DayFirst, to_local("2026-03-04"));
    }

    #[test]
    fn parses_times_of_day() {
        let cells = "2026-03-04 14:05|3/4/2026 14:05:00|3/4/26, 2:05 PM|2026-03-04T14:05:00.250|
            March 4, 2026 at 2:05\u{202F}p.m.|3/4/2026 2:05pm|3/4/2026 14.05.00|4.3.2026 14:05 XYZT";
        assert_all_parse_to(cells, MonthFirst, to_local("2026-03-04 14:05"));
        assert_all_parse_to("2026/01/01 12:15:35 AM", DayFirst, to_local("2026-01-01 00:15:35"));
    }

    #[test]
    fn applies_time_zones() {
        let cells = "2026-03-04T14:05:00Z|2026-03-04 21:05:00+07:00|1772633100|1772633100000|
            2026/03/04 9:05:00 AM EST|2026/03/04 10:05:00 AM EDT|2026/03/04 9:05:00 pm GMT+7|
            2026/03/04 7:35:00 PM GMT+5:30|Wed, 04 Mar 2026 06:05:00 -0800|2026-03-04 14:05:00 UTC|
            Wed Mar 04 14:05:00 +0000 2026|Wed Mar 04 2026 15:05:00 GMT+0100 (Central European Time)|
            4 Maret 2026 21:05 WIB";
        assert_all_parse_to(cells, DayFirst, Timestamp::from_second(1_772_633_100).ok());
    }

    #[test]
    fn rejects_other_text() {
        let cells = "31/31/2026|yesterday|14:05|5|4.5|1.2.3|March 2026|Table 4 on 3 12|2026-03-04 25:00|4/5";
        assert_all_parse_to(cells, DayFirst, None);
    }

    #[test]
    fn infers_order_from_whole_column() {
        let infer = |cells: &'static str| {
            infer_order(cells.split(' ').map(|cell| (cell, ParsedCell::parse(cell))))
        };
        assert_eq!(infer("2026-01-02 3/3/2026"), OrderEvidence::Irrelevant);
        assert_eq!(infer("1/2/2026 13/2/2026 never"), OrderEvidence::Clear(DayFirst));
        assert_eq!(infer("1/2/2026 2/13/2026"), OrderEvidence::Clear(MonthFirst));
        assert_eq!(infer("3/3/2026 1/2/2026"), OrderEvidence::Ambiguous("1/2/2026"));
    }
}
