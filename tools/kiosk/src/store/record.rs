//! Maps a row of the `reviews` table to and from a [`Review`].

use std::sync::LazyLock;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::json::{Json, encode_json};
use crate::calendar::to_day_number;
use crate::error::Result;
use crate::review::{Prediction, Review, ReviewId};
use crate::station::StationId;
use crate::topics::TopicPolarity;

/// The low bits of a row id, which number the reviews within one second.
const SEQUENCE_BITS: u32 = 20;
pub(super) const COLUMNS: &str = "id, origin, source, day, text, stars, verdict, probability, \
    reason, marks, label, is_burst, pile, negative_probability, import_id, cell_hashes, previous, \
    station, language, detected_topics, topic_corrections, resolution";

/// Returns the smallest row id of a review written at `time`.
pub(super) fn get_first_row_id(time: Timestamp) -> i64 {
    time.as_second() << SEQUENCE_BITS
}

pub(super) fn get_time(row_id: i64) -> Timestamp {
    Timestamp::from_second(row_id >> SEQUENCE_BITS).unwrap_or_default()
}

/// How a review was imported. All fields are `None` for a customer's review.
#[derive(Clone, Default)]
pub(super) struct Provenance {
    pub(super) import_id: Option<i64>,
    pub(super) cell_hashes: Option<Vec<u8>>,
    /// The review before each import that updated it, as a JSON array.
    pub(super) previous: Option<String>,
}

/// A review with its row id. Row ids sort chronologically.
pub(crate) struct StoredReview {
    pub(crate) row_id: i64,
    day: i32,
    pub(crate) review: Review,
    pub(super) provenance: Provenance,
}

impl StoredReview {
    /// Allocates the next row id in the second of `review.time`.
    pub(super) fn allocate(
        database: &Connection,
        review: Review,
        provenance: Provenance,
    ) -> Result<Self> {
        let sql = "SELECT coalesce(max(id) + 1, ?1) FROM reviews WHERE id >= ?1 AND id < ?2";
        let first_row_id = get_first_row_id(review.time);
        let row_id_range = [first_row_id, first_row_id + (1 << SEQUENCE_BITS)];
        let row_id = database.prepare_cached(sql)?.query_row(row_id_range, |row| row.get(0))?;
        let day = if review.is_dated { to_day_number(review.time) } else { 0 };
        Ok(Self { row_id, day, review, provenance })
    }

    /// Reads a row that was selected with [`COLUMNS`].
    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let row_id = row.get(0)?;
        let day = row.get(3)?;
        let Json::<Vec<[usize; 2]>>(highlights) = row.get(9)?;
        let prediction = Prediction {
            label: row.get(6)?,
            probability: row.get(7)?,
            negative_probability: row.get(13)?,
            reason: row.get(8)?,
            highlights: highlights.into_iter().map(|[start, end]| start..end).collect(),
        };
        let review = Review {
            id: ReviewId(row.get(1)?),
            source: row.get(2)?,
            time: get_time(row_id),
            is_dated: day != 0,
            text: row.get(4)?,
            stars: row.get(5)?,
            prediction,
            label: row.get(10)?,
            is_burst: row.get(11)?,
            recorded_category: row.get(12)?,
            station: row.get::<_, Option<i64>>(17)?.map(StationId),
            language: row.get(18)?,
            detected_topics: row.get::<_, Json<_>>(19)?.0,
            topic_corrections: row.get::<_, Json<_>>(20)?.0,
            resolution: row.get::<_, Json<_>>(21)?.0,
        };
        let provenance = Provenance {
            import_id: row.get(14)?,
            cell_hashes: row.get(15)?,
            previous: row.get(16)?,
        };
        Ok(Self { row_id, day, review, provenance })
    }

    pub(super) fn find(database: &Connection, id: ReviewId) -> Result<Option<Self>> {
        static SQL: LazyLock<String> =
            LazyLock::new(|| format!("SELECT {COLUMNS} FROM reviews WHERE origin = ?"));
        Ok(database.prepare_cached(&SQL)?.query_row([id.0], Self::from_row).optional()?)
    }

    pub(super) fn insert(&self, database: &Connection) -> Result<()> {
        let Self { row_id, day, review, provenance } = self;
        let prediction = &review.prediction;
        let highlights: Vec<_> = prediction
            .highlights
            .iter()
            .map(|highlight| [highlight.start, highlight.end])
            .collect();
        static SQL: LazyLock<String> = LazyLock::new(|| {
            let placeholders = "?, ".repeat(COLUMNS.split(',').count());
            format!("INSERT INTO reviews ({COLUMNS}, mentions) VALUES ({placeholders}?)")
        });
        database.prepare_cached(&SQL)?.execute(params![
            row_id,
            review.id.0,
            review.source,
            day,
            review.text,
            review.stars,
            prediction.label,
            prediction.probability,
            prediction.reason,
            serde_json::to_string(&highlights).map_err(std::io::Error::from)?,
            review.label,
            review.is_burst,
            review.get_category(),
            prediction.negative_probability,
            provenance.import_id,
            provenance.cell_hashes,
            provenance.previous,
            review.station.map(|station| station.0),
            review.language,
            encode_json(&review.detected_topics),
            encode_json(&review.topic_corrections),
            encode_json(&review.resolution),
            encode_mentions(review),
        ])?;
        Ok(())
    }

    pub(super) fn delete(&self, database: &Connection) -> Result<()> {
        database.prepare_cached("DELETE FROM reviews WHERE id = ?")?.execute([self.row_id])?;
        Ok(())
    }

    /// Applies `edit` to the review, and recomputes its category.
    pub(super) fn update(
        self,
        database: &Connection,
        edit: impl FnOnce(&mut Review),
    ) -> Result<()> {
        let mut review = Review { recorded_category: None, ..self.review.clone() };
        edit(&mut review);
        let provenance = self.provenance.clone();
        self.replace(database, review, provenance)
    }

    /// Deletes the row and inserts `review`, so that the triggers update the index and the counts.
    /// The row id is kept unless the time changes.
    pub(super) fn replace(
        self,
        database: &Connection,
        review: Review,
        provenance: Provenance,
    ) -> Result<()> {
        self.delete(database)?;
        if (review.time, review.is_dated) == (self.review.time, self.review.is_dated) {
            Self { review, provenance, ..self }.insert(database)
        } else {
            Self::allocate(database, review, provenance)?.insert(database)
        }
    }
}

/// Returns the `mentions` column of `review`. Only a complaint's phrases are counted and indexed.
pub(super) fn encode_mentions(review: &Review) -> Option<String> {
    let mut mentions = review.list_mentions();
    for mention in &mut mentions {
        if mention.polarity != TopicPolarity::Complaint {
            mention.phrases.clear();
        }
    }
    encode_json(&mentions)
}

/// Returns whether a review with this `id` is stored or was erased.
pub(super) fn is_id_used(database: &Connection, id: ReviewId) -> Result<bool> {
    let sql =
        "SELECT 1 FROM reviews WHERE origin = ?1 UNION ALL SELECT 1 FROM erased WHERE origin = ?1";
    Ok(database.prepare_cached(sql)?.exists([id.0])?)
}

/// Inserts `review` unless its id is stored or was erased. Returns whether it was inserted.
pub(super) fn insert_if_new(
    database: &Connection,
    review: &Review,
    provenance: &Provenance,
) -> Result<bool> {
    if is_id_used(database, review.id)? {
        return Ok(false);
    }
    StoredReview::allocate(database, review.clone(), provenance.clone())?.insert(database)?;
    Ok(true)
}
