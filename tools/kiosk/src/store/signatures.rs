//! The signatures by which imported reviews, stored or deleted, are matched to a file's rows.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::Store;
use super::record::get_time;
use crate::error::Result;
use crate::review::ReviewId;
use crate::terms::hash_text;

const SELECT_SIGNATURES: &str = "SELECT id, day, text, stars, import_id, cell_hashes, origin
    FROM reviews WHERE source = 'import'";

/// An imported review without its text. The `erased` table stores it as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct Signature {
    /// For an undated review, the time of its import.
    pub(crate) unix_time: i64,
    /// As in 20270105; 0 if the review is undated.
    pub(crate) day: i32,
    pub(crate) text_hash: u64,
    /// In bytes.
    pub(crate) text_length: usize,
    pub(crate) stars: Option<u8>,
    pub(crate) import_id: Option<i64>,
    /// `None` if the review was imported into a version 1 database, or from an export.
    pub(crate) cell_hashes: Option<Vec<u8>>,
    /// For a deleted review, the hash of the first line of the longest other text of its import and
    /// day. It identifies the file once that import is undone or superseded.
    pub(crate) neighbor_hash: Option<u64>,
}

impl Signature {
    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let text = row.get_ref(2)?.as_str()?;
        Ok(Self {
            unix_time: get_time(row.get(0)?).as_second(),
            day: row.get(1)?,
            text_hash: hash_text(text),
            text_length: text.len(),
            stars: row.get(3)?,
            import_id: row.get(4)?,
            cell_hashes: row.get(5)?,
            neighbor_hash: None,
        })
    }

    /// Returns the signature to keep when the review `id` is deleted, if it was imported.
    pub(super) fn find(database: &Connection, id: ReviewId) -> Result<Option<Self>> {
        let sql = format!("{SELECT_SIGNATURES} AND origin = ?");
        let Some(signature) = database.query_row(&sql, [id.0], Self::from_row).optional()? else {
            return Ok(None);
        };
        let sql = "SELECT text FROM reviews
                   WHERE source = 'import' AND import_id IS ? AND day = ? AND text <> ''
                       AND text <> (SELECT text FROM reviews WHERE origin = ?)
                   ORDER BY length(text) DESC LIMIT 1";
        let values = params![signature.import_id, signature.day, id.0];
        let neighbor: Option<String> =
            database.query_row(sql, values, |row| row.get(0)).optional()?;
        Ok(Some(Self { neighbor_hash: neighbor.as_deref().map(hash_first_line), ..signature }))
    }
}

/// Hashes the first line of `text`, which does not depend on the columns that are joined after it.
/// Version 1 ended a joined line with ` .`.
pub(crate) fn hash_first_line(text: &str) -> u64 {
    hash_text(text.lines().next().unwrap_or_default().trim_end_matches(" ."))
}

impl Store {
    /// Calls `visit` with every stored review whose source is an import.
    pub(crate) fn for_each_imported(
        &self,
        mut visit: impl FnMut(ReviewId, &Signature),
    ) -> Result<()> {
        self.query_rows(SELECT_SIGNATURES, [], |row| {
            visit(ReviewId(row.get(6)?), &Signature::from_row(row)?);
            Ok(())
        })?;
        Ok(())
    }
}
