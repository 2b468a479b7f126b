//! Rewrites the languages and topics of stored reviews, newest first, and records its progress.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::json::encode_json;
use super::record::{COLUMNS, StoredReview, encode_mentions, get_first_row_id};
use super::{DELETE_BATCH_SIZE, Store};
use crate::error::Result;
use crate::topics::DetectedTopics;

/// The number of reviews that one step reads.
const STEP_SIZE: usize = 500;
/// In transactions.
const CHECKPOINT_INTERVAL: usize = 5;

/// The row of the `backfill` table.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BackfillState {
    /// Identifies the models of this pass. `None` requests a new pass.
    fingerprint: Option<Vec<u8>>,
    /// The reviews before this row id remain. `None` if the pass is complete.
    before_row_id: Option<i64>,
    /// The number of reviews that this pass has read.
    pub(crate) review_count: u32,
}

impl BackfillState {
    fn load(database: &Connection) -> Result<Self> {
        let sql = "SELECT fingerprint, before_id, review_count FROM backfill";
        let (fingerprint, before_row_id, review_count) =
            database.prepare_cached(sql)?.query_row([], |row| row.try_into())?;
        Ok(Self { fingerprint, before_row_id, review_count })
    }

    fn save(&self, database: &Connection) -> Result<()> {
        let sql = "UPDATE backfill SET fingerprint = ?, before_id = ?, review_count = ?";
        let values = params![self.fingerprint, self.before_row_id, self.review_count];
        Ok(database.prepare_cached(sql)?.execute(values).map(drop)?)
    }

    /// Returns the state of a pass with the models that have `fingerprint`.
    fn for_models(self, fingerprint: &[u8]) -> Self {
        if self.fingerprint.as_deref() == Some(fingerprint) {
            return self;
        }
        Self {
            fingerprint: Some(fingerprint.into()),
            before_row_id: Some(i64::MAX),
            review_count: 0,
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.before_row_id.is_none()
    }

    /// Returns whether every review from `time` on has current topics.
    pub(crate) fn has_reached(&self, time: Timestamp) -> bool {
        self.before_row_id.is_none_or(|row_id| row_id <= get_first_row_id(time))
    }
}

/// Requests a new pass over all reviews.
pub(super) fn restart_backfill(database: &Connection) -> Result<()> {
    Ok(database.execute("UPDATE backfill SET fingerprint = NULL", []).map(drop)?)
}

/// Writes the language and the detected topics of each of `changes` whose text is still stored.
fn write_changes(database: &Connection, changes: &[StoredReview]) -> Result<()> {
    let select_sql = format!("SELECT {COLUMNS} FROM reviews WHERE id = ? AND text = ?");
    let mut rows = Vec::new();
    for StoredReview { row_id, review: changed, .. } in changes.iter().rev() {
        // The owner may have labelled or corrected the review since it was read.
        let mut statement = database.prepare_cached(&select_sql)?;
        let stored = statement.query_row(params![row_id, changed.text], StoredReview::from_row);
        let Some(StoredReview { mut review, .. }) = stored.optional()? else { continue };
        review.detected_topics = changed.detected_topics.clone();
        let topics = encode_json(&review.detected_topics);
        rows.push((row_id, &changed.language, topics, encode_mentions(&review)));
    }
    // FTS5 writes a segment for each statement and each decrease of the row id, so one statement
    // updates the rows in ascending order.
    let sql = "UPDATE reviews SET
                   language = value ->> 1, detected_topics = value ->> 2, mentions = value ->> 3
               FROM json_each(?) WHERE reviews.id = value ->> 0";
    Ok(database.prepare_cached(sql)?.execute([encode_json(&rows)]).map(drop)?)
}

impl Store {
    /// Returns the progress of the pass with the models that have `fingerprint`.
    pub(crate) fn get_backfill_state(&self, fingerprint: &[u8]) -> Result<BackfillState> {
        Ok(self.read(BackfillState::load)?.for_models(fingerprint))
    }

    pub(crate) fn restart_backfill(&self) -> Result<()> {
        self.write_derived(|transaction| restart_backfill(transaction))
    }

    /// Applies `analyze`, which returns a text's language and topics, to the next reviews. Returns
    /// false if the pass with the models that have `fingerprint` was already complete.
    pub(crate) fn advance_backfill(
        &self,
        fingerprint: &[u8],
        analyze: impl Fn(&str) -> (Option<String>, DetectedTopics),
    ) -> Result<bool> {
        let state = self.read(BackfillState::load)?;
        if state.fingerprint.as_deref() != Some(fingerprint) {
            let initial_state = state.for_models(fingerprint);
            return self
                .write_derived(|transaction| initial_state.save(transaction))
                .map(|()| true);
        }
        let Some(before_row_id) = state.before_row_id else { return Ok(false) };
        let sql = format!(
            "SELECT {COLUMNS} FROM reviews WHERE id < ? ORDER BY id DESC LIMIT {STEP_SIZE}"
        );
        let mut changes = self.query_rows(&sql, [before_row_id], StoredReview::from_row)?;
        let next_state = BackfillState {
            fingerprint: Some(fingerprint.into()),
            before_row_id: changes.get(STEP_SIZE - 1).map(|stored| stored.row_id),
            review_count: state.review_count + changes.len() as u32,
        };
        changes.retain_mut(|StoredReview { review, .. }| {
            let (language, topics) = analyze(&review.text);
            let is_changed = (&language, &topics) != (&review.language, &review.detected_topics);
            review.language = language;
            review.detected_topics = topics;
            is_changed
        });
        for (index, batch) in changes.chunks(DELETE_BATCH_SIZE).enumerate() {
            self.write_if_unchanged(&state, |database| write_changes(database, batch))?;
            if index % CHECKPOINT_INTERVAL == CHECKPOINT_INTERVAL - 1 {
                // Outside the writer's lock, so that no customer waits for an automatic checkpoint.
                self.read(
                    |database| Ok(database.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?),
                )?;
            }
        }
        self.write_if_unchanged(&state, |database| next_state.save(database))?;
        Ok(true)
    }

    /// Runs `operation`, unless a restore or a restart has replaced `state`.
    fn write_if_unchanged(
        &self,
        state: &BackfillState,
        operation: impl FnOnce(&Connection) -> Result<()>,
    ) -> Result<()> {
        self.write_derived(|transaction| {
            if BackfillState::load(transaction)? == *state {
                operation(transaction)
            } else {
                Ok(())
            }
        })
    }
}
