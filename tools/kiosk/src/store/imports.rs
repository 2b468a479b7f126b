//! Records imports, writes their reviews, and undoes them.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::backfill::restart_backfill;
use super::record::{COLUMNS, Provenance, StoredReview, insert_if_new};
use super::{DELETE_BATCH_SIZE, Store};
use crate::error::{Result, refuse};
use crate::locale::message;
use crate::review::{Category, Label, Prediction, Resolution, Review};
use crate::station::StationId;
use crate::topics::{Corrections, DetectedTopics};

/// An import that has not been undone.
pub(crate) struct ImportRecord {
    pub(crate) id: i64,
    pub(crate) time: Timestamp,
    pub(crate) file_name: String,
    /// JSON; `None` if the import was interrupted.
    pub(crate) report: Option<String>,
}

/// A review to add, or the new state of the stored review with the same id.
pub(crate) struct ImportedReview {
    pub(crate) review: Review,
    pub(crate) cell_hashes: Option<Vec<u8>>,
    /// The stored review's label when the import was planned. A different one at the time of the
    /// write was set by the owner, and is kept.
    pub(crate) planned_label: Option<Label>,
    /// What the import added to `review`.
    pub(crate) annotations: Annotations,
}

impl ImportedReview {
    /// Returns the new state of `stored`, with the owner's edits since the import was planned.
    fn merge_edits(&self, stored: &Review) -> Review {
        let label =
            if stored.label == self.planned_label { self.review.label } else { stored.label };
        let mut review = Review {
            label,
            is_burst: stored.is_burst,
            station: stored.station,
            resolution: stored.resolution.clone(),
            topic_corrections: stored.topic_corrections.clone(),
            ..self.review.clone()
        };
        self.annotations.add_to(&mut review);
        review
    }
}

/// The station, resolution and corrections that an export adds to a review which lacks them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Annotations {
    pub(crate) station: Option<StationId>,
    pub(crate) resolution: Option<Resolution>,
    pub(crate) topic_corrections: Corrections,
}

impl Annotations {
    /// Adds to `review` those that it lacks.
    pub(crate) fn add_to(&self, review: &mut Review) {
        review.station = review.station.or(self.station);
        review.resolution = review.resolution.take().or_else(|| self.resolution.clone());
        for (topic, &polarity) in &self.topic_corrections {
            review.topic_corrections.entry(topic.clone()).or_insert(polarity);
        }
    }

    /// Removes from `review` those that the owner has not changed.
    fn remove_from(&self, review: &mut Review) {
        review.station.take_if(|station| Some(*station) == self.station);
        review.resolution.take_if(|resolution| Some(&*resolution) == self.resolution.as_ref());
        let corrections = &mut review.topic_corrections;
        corrections.retain(|topic, polarity| self.topic_corrections.get(topic) != Some(polarity));
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct UndoCounts {
    pub(crate) removed_count: usize,
    pub(crate) reverted_count: usize,
}

/// An element of the JSON array in the `previous` column, which is ordered oldest first.
#[derive(Serialize, Deserialize)]
struct PreviousState {
    unix_time: i64,
    is_dated: bool,
    text: String,
    stars: Option<u8>,
    #[serde(rename = "verdict")]
    prediction: Prediction,
    label: Option<Label>,
    #[serde(rename = "pile")]
    category: Category,
    import_id: Option<i64>,
    cell_hashes: Option<Vec<u8>>,
    /// The label after the import. A different one was set by the owner, and survives an undo.
    imported_label: Option<Label>,
    #[serde(default)]
    imported_annotations: Annotations,
    language: Option<String>,
    #[serde(default)]
    detected_topics: DetectedTopics,
}

impl PreviousState {
    fn new(
        stored: &StoredReview,
        imported_label: Option<Label>,
        imported_annotations: Annotations,
    ) -> Self {
        let review = &stored.review;
        Self {
            unix_time: review.time.as_second(),
            is_dated: review.is_dated,
            text: review.text.clone(),
            stars: review.stars,
            prediction: review.prediction.clone(),
            label: review.label,
            category: review.get_category(),
            import_id: stored.provenance.import_id,
            cell_hashes: stored.provenance.cell_hashes.clone(),
            imported_label,
            imported_annotations,
            language: review.language.clone(),
            detected_topics: review.detected_topics.clone(),
        }
    }

    /// Restores this state of `stored`. `history` holds the states before it.
    fn revert(self, database: &Connection, stored: StoredReview, history: &[Self]) -> Result<()> {
        let provenance = Provenance {
            import_id: self.import_id,
            cell_hashes: self.cell_hashes,
            previous: encode_history(history),
        };
        let is_relabelled = stored.review.label != self.imported_label;
        let mut review = Review {
            time: Timestamp::from_second(self.unix_time).unwrap_or_default(),
            is_dated: self.is_dated,
            text: self.text,
            stars: self.stars,
            prediction: self.prediction,
            label: if is_relabelled { stored.review.label } else { self.label },
            recorded_category: (!is_relabelled).then_some(self.category),
            language: self.language,
            detected_topics: self.detected_topics,
            ..stored.review.clone()
        };
        self.imported_annotations.remove_from(&mut review);
        // The topics may come from earlier models.
        restart_backfill(database)?;
        stored.replace(database, review, provenance)
    }
}

fn encode_history(history: &[PreviousState]) -> Option<String> {
    (!history.is_empty()).then(|| serde_json::json!(history).to_string())
}

fn decode_history(stored: &StoredReview) -> Result<Vec<PreviousState>> {
    let json = stored.provenance.previous.as_deref().unwrap_or("[]");
    Ok(serde_json::from_str(json).map_err(std::io::Error::from)?)
}

impl Store {
    /// Returns the id of a new import, which has no report yet. The id is the Unix time in
    /// microseconds, since a restore would roll a counter back and an old Undo form would then name
    /// another import.
    pub(crate) fn create_import(&self, file_name: &str) -> Result<i64> {
        let sql = "INSERT INTO imports (id, time, file_name)
                   SELECT max(?, coalesce(max(id), 0) + 1), ?, ? FROM imports";
        let now = Timestamp::now();
        self.write(|transaction| {
            transaction.execute(sql, params![now.as_microsecond(), now.as_second(), file_name])?;
            Ok(transaction.last_insert_rowid())
        })
    }

    /// Adds or updates `batch` in one transaction. An updated review keeps its earlier state for
    /// [`Self::undo_import`].
    pub(crate) fn write_import_batch(
        &self,
        import_id: i64,
        batch: &[ImportedReview],
    ) -> Result<()> {
        self.write(|transaction| {
            for change in batch {
                let mut provenance = Provenance {
                    import_id: Some(import_id),
                    cell_hashes: change.cell_hashes.clone(),
                    previous: None,
                };
                if !insert_if_new(transaction, &change.review, &provenance)?
                    && let Some(stored) = StoredReview::find(transaction, change.review.id)?
                {
                    let review = change.merge_edits(&stored.review);
                    let mut history = decode_history(&stored)?;
                    history.push(PreviousState::new(
                        &stored,
                        review.label,
                        change.annotations.clone(),
                    ));
                    provenance.previous = encode_history(&history);
                    stored.replace(transaction, review, provenance)?;
                }
            }
            Ok(())
        })
    }

    pub(crate) fn finish_import(&self, import_id: i64, report: &str) -> Result<()> {
        let sql = "UPDATE imports SET report = ? WHERE id = ?";
        self.write(|transaction| {
            Ok(transaction.execute(sql, params![report, import_id]).map(drop)?)
        })
    }

    /// Returns the imports, newest first.
    pub(crate) fn list_imports(&self) -> Result<Vec<ImportRecord>> {
        self.query_rows(
            "SELECT id, time, file_name, report FROM imports ORDER BY id DESC",
            [],
            |row| {
                Ok(ImportRecord {
                    id: row.get(0)?,
                    time: Timestamp::from_second(row.get(1)?).unwrap_or_default(),
                    file_name: row.get(2)?,
                    report: row.get(3)?,
                })
            },
        )
    }

    /// Removes the reviews that an import added, and reverts those that it updated. An interrupted
    /// undo can be repeated. Returns `None` if the import has already been undone.
    ///
    /// # Errors
    /// `import_id` must be the newest import, since a later one may depend on its reviews.
    pub(crate) fn undo_import(&self, import_id: i64) -> Result<Option<UndoCounts>> {
        let _guard = self.lock_imports();
        match self.list_imports()?.iter().position(|import| import.id == import_id) {
            Some(0) => {}
            Some(_) => return refuse(message!("error-later-imports")),
            None => return Ok(None),
        }
        let mut counts = UndoCounts::default();
        while self.write(|transaction| undo_batch(transaction, import_id, &mut counts))? {}
        Ok(Some(counts))
    }
}

/// Undoes some of an import's reviews, or deletes its record once none is left. Returns whether
/// there is more to do.
fn undo_batch(database: &Connection, import_id: i64, counts: &mut UndoCounts) -> Result<bool> {
    let sql =
        format!("SELECT {COLUMNS} FROM reviews WHERE import_id = ? LIMIT {DELETE_BATCH_SIZE}");
    let mut statement = database.prepare_cached(&sql)?;
    let batch: Vec<_> = statement.query_map([import_id], StoredReview::from_row)?.collect();
    if batch.is_empty() {
        database.execute("DELETE FROM imports WHERE id = ?", [import_id])?;
        return Ok(false);
    }
    for stored in batch {
        let stored = stored?;
        let mut history = decode_history(&stored)?;
        if let Some(previous) = history.pop() {
            previous.revert(database, stored, &history)?;
            counts.reverted_count += 1;
        } else {
            stored.delete(database)?;
            counts.removed_count += 1;
        }
    }
    Ok(true)
}
