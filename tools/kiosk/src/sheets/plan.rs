//! Computes the changes that an import would make, and applies them.

use std::collections::HashSet;

use jiff::Timestamp;

use super::annotations::AnnotationReader;
use super::matching::{Identity, identify_rows, is_coarser_time};
use super::report::{IgnoredCell, Outcome};
use super::row::{Row, parse_rows};
use super::{LookalikePolicy, Mapping, Report, Sheet};
use crate::Kiosk;
use crate::error::{Result, refuse};
use crate::locale::message;
use crate::models::ModelSet;
use crate::review::Review;
use crate::station::Station;
use crate::store::{Annotations, ImportedReview, Store, WRITE_BATCH_SIZE, compute_cutoff};
use crate::topics::Topic;

/// The maximum length of a spreadsheet's cell.
const MAX_TEXT_CHARACTERS: usize = 32_767;
const PREVIEW_ROW_COUNT: usize = 5;

/// The changes that importing a sheet would make.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) report: Report,
    /// The first rows as reviews, with their row numbers.
    pub(crate) preview: Vec<(u64, Review)>,
    /// Rows that equal a stored review, but have too little detail to prove that they are the same.
    pub(crate) lookalike_count: usize,
    changes: Vec<ImportedReview>,
    /// The stations and topics that an export has, and the kiosk lacks.
    new_stations: Vec<Station>,
    new_topics: Vec<Topic>,
    /// The mapping, the policy and the database's revision for which the plan holds.
    inputs: Option<(Mapping, LookalikePolicy, u64)>,
}

impl Plan {
    /// Plans the import of `sheet`, unless this plan of it is current. The default plan never is.
    pub(crate) fn refresh(
        &mut self,
        kiosk: &Kiosk,
        sheet: &Sheet,
        mapping: &Mapping,
        policy: LookalikePolicy,
    ) -> Result<()> {
        let inputs = Some((mapping.clone(), policy, kiosk.store.get_revision()));
        if self.inputs != inputs {
            // Frees the outdated changes before the new ones are allocated.
            *self = Self::default();
            *self = Self { inputs, ..Self::build(kiosk, sheet, mapping, policy)? };
        }
        Ok(())
    }

    fn build(
        kiosk: &Kiosk,
        sheet: &Sheet,
        mapping: &Mapping,
        policy: LookalikePolicy,
    ) -> Result<Self> {
        let rows = parse_rows(sheet, mapping, Timestamp::now());
        let identities = identify_rows(&kiosk.store, sheet, &rows, policy)?;
        let config = kiosk.get_config();
        let cutoff = config.settings.retention_days.map_or(Timestamp::MIN, compute_cutoff);
        let mut reader = AnnotationReader::new(&kiosk.store, &config, sheet, mapping)?;
        let mut plan = Self {
            preview: select_preview(&rows),
            lookalike_count: identities.lookalike_count,
            ..Self::default()
        };
        let mut seen_ids = HashSet::new();
        for (row, identity) in rows.into_iter().zip(identities.rows) {
            let row_number = row.record.number();
            let ignored_cells = list_ignored_cells(&row, mapping);
            let outcome = match identity {
                None => Outcome::Deleted,
                Some(_) if row.is_empty() => Outcome::Empty,
                Some(_) if row.review.text.chars().count() > MAX_TEXT_CHARACTERS => {
                    Outcome::TooLong
                }
                Some(_) if row.review.time < cutoff => Outcome::Expired,
                Some(identity) if !seen_ids.insert(identity.id) => Outcome::AlreadyStored,
                Some(identity) => {
                    plan.add_change(&kiosk.store, row, identity, mapping, &mut reader)?
                }
            };
            plan.report.record_outcome(outcome, row_number);
            ignored_cells.for_each(|cell| plan.report.record_ignored_cell(cell, row_number));
        }
        for (row_number, _) in &sheet.bad_rows {
            plan.report.record_outcome(Outcome::Unreadable, *row_number);
        }
        Ok(Self { new_stations: reader.new_stations, new_topics: reader.new_topics, ..plan })
    }

    pub(crate) fn count_changes(&self) -> usize {
        self.changes.len()
    }

    fn add_change(
        &mut self,
        store: &Store,
        row: Row<'_>,
        identity: Identity,
        mapping: &Mapping,
        reader: &mut AnnotationReader<'_>,
    ) -> Result<Outcome> {
        let Identity { id, cell_hashes, is_new } = identity;
        let stored = if is_new { None } else { store.find_review(id)? };
        let planned_label = stored.as_ref().and_then(|stored| stored.label);
        let annotations = reader.read_missing(&row, stored.as_ref().unwrap_or(&row.review))?;
        let (mut review, outcome) = match stored {
            None => (Review { id, ..row.review }, Outcome::Added),
            Some(stored) => match merge_row(&stored, row, mapping) {
                Some(review) => (review, Outcome::Updated),
                None if annotations != Annotations::default() => (stored, Outcome::Updated),
                None => return Ok(Outcome::AlreadyStored),
            },
        };
        annotations.add_to(&mut review);
        self.changes.push(ImportedReview { review, cell_hashes, planned_label, annotations });
        Ok(outcome)
    }
}

/// Selects the first rows. If few of them have text, the first rows with text are added.
fn select_preview(rows: &[Row<'_>]) -> Vec<(u64, Review)> {
    let (head, tail) = rows.split_at(rows.len().min(PREVIEW_ROW_COUNT));
    let has_text = |row: &&Row<'_>| !row.review.text.is_empty();
    let missing_count =
        (PREVIEW_ROW_COUNT / 2).saturating_sub(head.iter().filter(has_text).count());
    let selected = head.iter().chain(tail.iter().filter(has_text).take(missing_count));
    selected.map(|row| (row.record.number(), row.review.clone())).collect()
}

fn list_ignored_cells(
    row: &Row<'_>,
    mapping: &Mapping,
) -> impl Iterator<Item = IgnoredCell> + use<> {
    let cells = [
        (IgnoredCell::Date, mapping.date_column, row.review.is_dated),
        (IgnoredCell::Stars, mapping.stars_column, row.review.stars.is_some()),
        (IgnoredCell::Label, mapping.label_column, row.review.label.is_some()),
    ];
    let ignored = cells.map(|(kind, column, is_parsed)| {
        column.and_then(|column| row.record.cell(column)).filter(|_| !is_parsed).map(|_| kind)
    });
    ignored.into_iter().flatten()
}

/// Applies the chosen columns of `row` to `stored`, and returns the result if it differs. A label
/// is never replaced. An export or a device's log only supplies missing stars and labels.
fn merge_row(stored: &Review, row: Row<'_>, mapping: &Mapping) -> Option<Review> {
    let new = row.review;
    let mut merged = Review {
        stars: stored.stars.or(new.stars),
        label: stored.label.or(new.label),
        recorded_category: None,
        ..stored.clone()
    };
    if !row.has_id {
        if mapping.stars_column.is_some() {
            merged.stars = new.stars;
        }
        if !mapping.text_columns.is_empty() {
            merged.text = new.text;
        }
        if new.is_dated && !(stored.is_dated && is_coarser_time(new.time, stored.time)) {
            merged.time = new.time;
            merged.is_dated = true;
        }
    }
    let get_fields = |review: &Review| (review.time, review.is_dated, review.stars, review.label);
    if merged.text != stored.text {
        merged.prediction = Default::default();
    } else if get_fields(&merged) == get_fields(stored) {
        return None;
    }
    Some(merged)
}

/// Sets the language and the topics of `review`, and its prediction unless it has one. An exported
/// prediction gains the highlights from `models` if their labels agree.
fn analyze_review(review: &mut Review, models: &ModelSet) {
    let mut kept = std::mem::take(&mut review.prediction);
    models.analyze(&review.text).apply_to(review);
    if kept.label.is_some() || kept.reason.is_some() {
        if kept.highlights.is_empty() && kept.label == review.prediction.label {
            kept.highlights = std::mem::take(&mut review.prediction.highlights);
        }
        review.prediction = kept;
    }
}

/// Imports `sheet`, reusing its preview's `plan` if that is current. Returns the report, and the
/// import's id unless nothing changed.
///
/// # Errors
/// Fails, storing nothing, if `mapping` has an open question. After a
/// database error the import is recorded as interrupted, and can be undone or repeated.
pub(crate) fn import_sheet(
    kiosk: &Kiosk,
    file_name: &str,
    sheet: &Sheet,
    mapping: &Mapping,
    policy: LookalikePolicy,
    mut plan: Plan,
) -> Result<(Report, Option<i64>)> {
    if let Some(question) = mapping.get_open_question() {
        return refuse(message!("error-open-question", question = question));
    }
    let _guard = kiosk.store.lock_imports();
    plan.refresh(kiosk, sheet, mapping, policy)?;
    let Plan { report, mut changes, new_stations, new_topics, .. } = plan;
    if changes.is_empty() {
        return Ok((report, None));
    }
    // The index is built fastest in chronological order.
    changes.sort_by_cached_key(|change| change.review.time);
    if !(new_stations.is_empty() && new_topics.is_empty()) {
        kiosk.update_config(|store, _| store.write_catalog(&new_stations, &new_topics))?;
    }
    let import_id = kiosk.store.create_import(file_name)?;
    for (index, batch) in changes.chunks_mut(WRITE_BATCH_SIZE).enumerate() {
        let written = kiosk.write_analyzed(|config| {
            batch.iter_mut().for_each(|change| analyze_review(&mut change.review, &config.models));
            kiosk.store.write_import_batch(import_id, batch)
        });
        written.or_else(|error| {
            let stored_count = index * WRITE_BATCH_SIZE;
            refuse(message!(
                "error-import-stopped",
                count = stored_count,
                cause = error.to_message()
            ))
        })?;
    }
    kiosk.store.finish_import(import_id, &serde_json::json!(report).to_string())?;
    Ok((report, Some(import_id)))
}
