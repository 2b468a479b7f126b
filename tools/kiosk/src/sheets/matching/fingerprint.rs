//! The properties of a row that survive another column choice, or saving the file again.

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use lexmote_train::data::StarScale;
use sha2::{Digest, Sha256};

use crate::calendar::to_day_number;
use crate::review::{ReviewId, normalize_text};
use crate::sheets::Sheet;
use crate::sheets::dates::{DateOrder, OrderEvidence, ParsedCell};
use crate::sheets::row::Row;

/// Cells from which a column is recognized as one of dates.
const DATE_SAMPLE_SIZE: usize = 20;

pub(super) struct Fingerprint<'a> {
    pub(super) row: &'a Row<'a>,
    /// Sorted hashes of the cells that are not dates.
    pub(super) cell_hashes: Vec<u32>,
    /// Every time that an import of this row could have stored.
    pub(super) times: Vec<Timestamp>,
    /// The cells that are not dates, any of which version 1 could have stored as the text or stars.
    cells: Vec<&'a str>,
    /// Whether some choice of text column leaves the row with no text.
    pub(super) has_blank_cell: bool,
}

/// Computes the fingerprints of one sheet's rows.
pub(super) struct Fingerprinter<'a> {
    sheet: &'a Sheet,
    /// For each column, the orders in which its dates can be read; none if it holds no dates.
    date_orders: Vec<Vec<DateOrder>>,
    /// The columns that have a value in some row.
    filled_columns: Vec<usize>,
}

impl<'a> Fingerprinter<'a> {
    pub(super) fn new(sheet: &'a Sheet) -> Self {
        let find_orders = |column| {
            // An id or a phone number also parses as a Unix time.
            let allows_numbers = sheet.candidates.date.contains(&column);
            let is_date = |cell: &&str| {
                (allows_numbers || cell.parse::<f64>().is_err())
                    && ParsedCell::parse(cell).is_date()
            };
            let sample = sheet.iter_column(column).take(DATE_SAMPLE_SIZE);
            if sample.clone().filter(is_date).count() * 2 <= sample.count() {
                return Vec::new();
            }
            match sheet.infer_date_order(column) {
                OrderEvidence::Irrelevant => vec![DateOrder::DayFirst],
                OrderEvidence::Clear(order) => vec![order],
                OrderEvidence::Ambiguous(_) => vec![DateOrder::DayFirst, DateOrder::MonthFirst],
            }
        };
        let columns = 0..sheet.column_names.len();
        Self {
            sheet,
            date_orders: columns.clone().map(find_orders).collect(),
            filled_columns: columns
                .filter(|&column| sheet.iter_column(column).next().is_some())
                .collect(),
        }
    }

    pub(super) fn compute(&self, row: &'a Row<'a>) -> Fingerprint<'a> {
        let mut times = Vec::from_iter(row.review.is_dated.then_some(row.review.time));
        let mut cells = Vec::new();
        for (column, orders) in self.date_orders.iter().enumerate() {
            let cell = row.record.get_raw_cell(column);
            if orders.is_empty() && !cell.is_empty() {
                cells.push(cell);
            }
            let get_time = |&order| self.sheet.get_dates(column)[row.index].get_time(order);
            for parsed in orders.iter().filter_map(get_time) {
                for time in [parsed.time, parsed.local_time] {
                    if !times.contains(&time) {
                        times.push(time);
                    }
                }
            }
        }
        let mut cell_hashes: Vec<u32> = cells.iter().map(|cell| hash_cell(cell)).collect();
        cell_hashes.sort_unstable();
        let is_blank = |&column: &usize| row.record.get_raw_cell(column).is_empty();
        let has_blank_cell = self.filled_columns.iter().any(is_blank);
        Fingerprint { row, cell_hashes, times, cells, has_blank_cell }
    }
}

/// Hashes `cell`, ignoring white space and number formatting. The hash is stored, so it must not
/// change.
fn hash_cell(cell: &str) -> u32 {
    let number = cell.replace(',', ".").parse::<f64>().ok().filter(|number| number.abs() < 1e15);
    let normalized =
        number.map_or_else(|| cell.split_whitespace().collect(), |number| number.to_string());
    let digest = Sha256::digest(normalized);
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub(super) fn decode_cell_hashes(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&hash| u32::from_le_bytes(hash)).collect()
}

impl Fingerprint<'_> {
    pub(super) fn encode_cell_hashes(&self) -> Vec<u8> {
        self.cell_hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect()
    }

    /// Returns the day in the chosen date column.
    pub(super) fn get_day(&self) -> Option<i32> {
        self.row.review.is_dated.then(|| to_day_number(self.row.review.time))
    }

    /// Returns the non-empty texts that version 1 could have stored for this row: any cell, or the
    /// chosen cells with its separator.
    pub(super) fn list_possible_texts(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.cells.iter().map(|cell| normalize_text(cell)).collect();
        texts.push(self.row.review.text.replace('\n', " .\n"));
        texts.retain(|text| !text.is_empty());
        texts.sort_unstable();
        texts.dedup();
        texts
    }

    /// Returns the stars that version 1 could have stored for this row.
    pub(super) fn list_possible_stars(&self) -> Vec<u8> {
        let parsed = self.cells.iter().filter_map(|cell| StarScale::Five.parse_stars(cell));
        let mut stars: Vec<_> = parsed.chain(self.row.review.stars).collect();
        stars.sort_unstable();
        stars.dedup();
        stars
    }

    /// Returns whether one row has all the cells of the other, as after adding a column.
    pub(super) fn has_compatible_cells(&self, other: &[u32]) -> bool {
        let is_subset = |subset: &[u32], superset: &[u32]| {
            subset.iter().all(|hash| superset.binary_search(hash).is_ok())
        };
        is_subset(&self.cell_hashes, other) || is_subset(other, &self.cell_hashes)
    }

    /// Returns a digest of the row that does not depend on the chosen columns.
    pub(super) fn compute_digest(&self) -> ReviewId {
        let earliest = self.times.iter().min().map_or(0, |time| time.as_second());
        let cells = self.cells.iter().copied();
        ReviewId::from_parts(&Vec::from_iter(
            ["row", &earliest.to_string()].into_iter().chain(cells),
        ))
    }
}

/// Returns the start of the minute and the start of the local day of `time`, which is what remains
/// when a spreadsheet drops the seconds or the time of day.
pub(super) fn truncate_time(time: Timestamp) -> [Timestamp; 2] {
    let zone = TimeZone::system();
    let minute = Timestamp::from_second(time.as_second() / 60 * 60);
    let day = zone.to_timestamp(zone.to_datetime(time).date().to_datetime(Time::midnight()));
    [minute.unwrap_or(time), day.unwrap_or(time)]
}

/// Returns whether `coarse` is `time` without its seconds, or without its time of day.
pub(in crate::sheets) fn is_coarser_time(coarse: Timestamp, time: Timestamp) -> bool {
    truncate_time(time).contains(&coarse)
}

pub(super) fn has_time_of_day(time: Timestamp) -> bool {
    truncate_time(time)[1] != time
}
