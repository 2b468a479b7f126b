//! Converts one record of a sheet to a review.

use jiff::{SignedDuration, Timestamp};
use lexmote_train::data::{Record, StarScale, decode_html};

use super::dates::DateOrder;
use super::export::unescape_formula;
use super::mapping::NativeColumns;
use super::rating_words::parse_rating_word;
use super::{Mapping, Sheet};
use crate::review::{Category, Label, Prediction, Review, ReviewId, Source, normalize_text};

/// A record under a [`Mapping`].
pub(super) struct Row<'a> {
    /// The index of `record` in its sheet.
    pub(super) index: usize,
    pub(super) record: &'a Record,
    /// `review.id` is final only if `has_id`, and its prediction only if it has a
    /// `recorded_category`.
    pub(super) review: Review,
    /// Whether the file identifies the review, as an export and a device's log do.
    pub(super) has_id: bool,
}

impl<'a> Row<'a> {
    /// A cell that cannot be parsed is left out of the review.
    fn parse(sheet: &'a Sheet, index: usize, mapping: &Mapping, now: Timestamp) -> Self {
        let record = &sheet.records[index];
        let get_cell = |column: Option<usize>| record.cell(column?);
        let order = mapping.date_order.unwrap_or(DateOrder::DayFirst);
        let plausible_times = Timestamp::UNIX_EPOCH..now + SignedDuration::from_hours(24);
        let parsed_time =
            mapping.date_column.and_then(|column| sheet.get_dates(column)[index].get_time(order));
        let time =
            parsed_time.map(|parsed| parsed.time).filter(|time| plausible_times.contains(time));
        let texts = mapping.text_columns.iter().map(|&column| read_text(record, column, mapping));
        let text = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n");
        let review = Review {
            is_dated: time.is_some(),
            stars: get_cell(mapping.stars_column)
                .and_then(|cell| parse_stars(cell, mapping.star_scale)),
            label: get_cell(mapping.label_column).and_then(Label::parse),
            ..Review::new(ReviewId([0; 16]), Source::Import, time.unwrap_or(now), text)
        };
        let mut row = Self { index, record, review, has_id: false };
        if let Some(native) = &mapping.native {
            row.read_native_columns(native, mapping);
        }
        row
    }

    fn read_native_columns(&mut self, native: &NativeColumns, mapping: &Mapping) {
        let record = self.record;
        let get_cell = |column: Option<usize>| record.cell(column?);
        let review = &mut self.review;
        if let Some(id) = get_cell(native.id).and_then(ReviewId::parse) {
            let category = get_cell(native.category).and_then(Category::from_name);
            let probability = get_cell(native.probability).map(|cell| cell.replace(',', "."));
            review.id = id;
            review.source =
                get_cell(native.source).and_then(Source::from_name).unwrap_or(Source::Import);
            review.prediction = Prediction {
                label: get_cell(native.predicted).and_then(Label::from_name),
                probability: probability.and_then(|cell| parse_probability(&cell)).unwrap_or(0.0),
                reason: record.cell(native.unknown_reason).map(String::from),
                ..Prediction::default()
            };
            review.label =
                review.label.or((category == Some(Category::Spam)).then_some(Label::Spam));
            review.is_burst = category == Some(Category::Burst);
            // A label, which the owner may have typed into the export, decides the category.
            review.recorded_category =
                if review.label.is_some() { Some(review.get_category()) } else { category };
            self.has_id = true;
        } else if let Some(device) = get_cell(native.device) {
            let sequence = get_cell(native.sequence).unwrap_or_default();
            let text = read_text(record, native.text, mapping);
            review.id = ReviewId::from_parts(&["device", device, sequence, &text]);
            review.source = Source::Device;
            self.has_id = true;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.review.text.is_empty() && self.review.stars.is_none()
    }
}

/// Parses every record. An undated row gets the time `now`, which retention counts from.
pub(super) fn parse_rows<'a>(sheet: &'a Sheet, mapping: &Mapping, now: Timestamp) -> Vec<Row<'a>> {
    let mut rows: Vec<_> =
        (0..sheet.records.len()).map(|index| Row::parse(sheet, index, mapping, now)).collect();
    // An export lists an undated review by the time of its first import. Keep that order, unless
    // the file has since been sorted by another column.
    let is_export = rows.iter().all(|row| row.review.recorded_category.is_some());
    if is_export
        && rows.iter().filter(|row| row.review.is_dated).is_sorted_by_key(|row| row.review.time)
    {
        let mut next_time = now;
        for Row { review, .. } in rows.iter_mut().rev() {
            if !review.is_dated {
                review.time = next_time;
            }
            next_time = review.time;
        }
    }
    rows
}

fn read_text(record: &Record, column: usize, mapping: &Mapping) -> String {
    let cell = record.get_raw_cell(column);
    match mapping.native {
        Some(_) => normalize_text(unescape_formula(cell)),
        None => normalize_text(&decode_html(cell)),
    }
}

fn parse_probability(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|probability| (0.0..=1.0).contains(probability))
}

fn parse_stars(cell: &str, scale: StarScale) -> Option<u8> {
    scale.parse_stars(cell).or_else(|| parse_rating_word(cell))
}
