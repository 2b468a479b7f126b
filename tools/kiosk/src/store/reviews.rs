//! Adds, reads and changes reviews.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::record::{COLUMNS, Provenance, StoredReview, get_first_row_id, get_time, is_id_used};
use super::{ReviewFilter, Store, WRITE_BATCH_SIZE};
use crate::error::Result;
use crate::review::{Category, Label, Review, ReviewId};

impl Store {
    /// Adds `reviews` in one transaction, skipping those whose id is stored or was erased.
    /// Returns how many were added.
    #[cfg(test)]
    pub(crate) fn add_reviews(&self, reviews: &[Review]) -> Result<usize> {
        self.write(|transaction| {
            let insert =
                |review| super::record::insert_if_new(transaction, review, &Provenance::default());
            reviews.iter().map(|review| insert(review).map(usize::from)).sum()
        })
    }

    /// Stores a customer's `review` in one transaction, and sets its id. If the review before the
    /// first unused id in `ids` is stored and `is_revision(stored, review)`, that one is updated.
    /// Otherwise `review` is added with the unused id, or with its own if `ids` has none.
    pub(crate) fn save_submission(
        &self,
        ids: impl Iterator<Item = ReviewId>,
        review: &mut Review,
        is_revision: impl Fn(&Review, &Review) -> bool,
    ) -> Result<()> {
        self.write(|transaction| {
            let mut previous_id = None;
            let mut latest = None;
            for id in ids {
                if !is_id_used(transaction, id)? {
                    review.id = id;
                    latest =
                        previous_id.map_or(Ok(None), |id| StoredReview::find(transaction, id))?;
                    break;
                }
                previous_id = Some(id);
            }
            let Some(stored) = latest.filter(|stored| is_revision(&stored.review, review)) else {
                return StoredReview::allocate(transaction, review.clone(), Provenance::default())?
                    .insert(transaction);
            };
            review.id = stored.review.id;
            if (&stored.review.text, stored.review.stars) == (&review.text, review.stars) {
                return Ok(());
            }
            stored.update(transaction, |stored| {
                stored.text = review.text.clone();
                stored.stars = review.stars;
                stored.prediction = review.prediction.clone();
                stored.language = review.language.clone();
                stored.detected_topics = review.detected_topics.clone();
            })
        })
    }

    pub(crate) fn find_review(&self, id: ReviewId) -> Result<Option<Review>> {
        self.read(|database| Ok(StoredReview::find(database, id)?.map(|stored| stored.review)))
    }

    /// Applies `edit` to each review that exists, and recomputes its category.
    pub(crate) fn update_reviews(
        &self,
        ids: &[ReviewId],
        edit: impl Fn(&mut Review),
    ) -> Result<()> {
        self.write(|transaction| {
            for &id in ids {
                if let Some(stored) = StoredReview::find(transaction, id)? {
                    stored.update(transaction, &edit)?;
                }
            }
            Ok(())
        })
    }

    /// Applies `edit`, which must not affect the category, to the review `id`. Returns whether that
    /// review exists.
    pub(crate) fn annotate_review(
        &self,
        id: ReviewId,
        edit: impl FnOnce(&mut Review),
    ) -> Result<bool> {
        self.write(|transaction| {
            let Some(stored) = StoredReview::find(transaction, id)? else { return Ok(false) };
            let recorded_category = stored.review.recorded_category;
            stored.update(transaction, |review| {
                review.recorded_category = recorded_category;
                edit(review);
            })?;
            Ok(true)
        })
    }

    /// Labels every review in a burst as spam if `is_spam`, or else clears its burst flag. Returns
    /// the number of reviews changed.
    pub(crate) fn resolve_bursts(&self, is_spam: bool) -> Result<usize> {
        let mut filter =
            ReviewFilter { category: Some(Category::Burst), ..ReviewFilter::default() };
        let mut changed_count = 0;
        loop {
            let batch = self.prepare_search("")?.list_reviews(&filter, WRITE_BATCH_SIZE)?;
            let Some(last) = batch.last() else { return Ok(changed_count) };
            filter.before_row_id = Some(last.row_id);
            changed_count += batch.len();
            let ids: Vec<_> = batch.iter().map(|stored| stored.review.id).collect();
            self.update_reviews(&ids, |review| match is_spam {
                true => review.label = Some(Label::Spam),
                false => review.is_burst = false,
            })?;
        }
    }

    /// Calls `visit` with every review, oldest first. Reads in batches, so that a slow consumer
    /// holds no snapshot open.
    pub(crate) fn for_each_review(
        &self,
        mut visit: impl FnMut(&Review) -> Result<()>,
    ) -> Result<()> {
        let sql = format!("SELECT {COLUMNS} FROM reviews WHERE id > ? ORDER BY id LIMIT 1000");
        let mut last_row_id = i64::MIN;
        loop {
            let batch: Vec<StoredReview> =
                self.query_rows(&sql, [last_row_id], StoredReview::from_row)?;
            let Some(last) = batch.last() else { return Ok(()) };
            last_row_id = last.row_id;
            batch.iter().try_for_each(|stored| visit(&stored.review))?;
        }
    }

    /// Returns the latest texts in `language` that have a label or stars; those with the owner's
    /// labels first. If `includes_unknown`, texts with no language count too.
    pub(crate) fn get_training_examples(
        &self,
        language: &str,
        includes_unknown: bool,
        max_count: usize,
    ) -> Result<Vec<(String, Label, Timestamp)>> {
        let sql = "SELECT text, label, stars, id, label IS NULL AS is_unlabelled FROM reviews
                   WHERE teaches AND language = ?1
                   UNION ALL SELECT text, label, stars, id, label IS NULL FROM reviews
                   WHERE teaches AND language IS NULL AND ?2
                   ORDER BY is_unlabelled, id DESC LIMIT ?3";
        self.query_rows(sql, params![language, includes_unknown, max_count as i64], |row| {
            let label: Option<Label> = row.get(1)?;
            let label = label.map_or_else(|| row.get(2).map(Label::from_stars), Ok)?;
            Ok((row.get(0)?, label, get_time(row.get(3)?)))
        })
    }

    /// Returns the first 600 characters of the latest dated texts in `time_range`, excluding spam
    /// and bursts, and whether each is a complaint.
    pub(crate) fn list_recent_texts(
        &self,
        time_range: std::ops::Range<Timestamp>,
        max_count: usize,
    ) -> Result<Vec<(String, bool)>> {
        // The inner limit bounds the scan when most reviews are spam or undated.
        let sql = "SELECT substr(text, 1, 600), pile = 'complaints' FROM (
                       SELECT * FROM reviews WHERE id >= ?1 AND id < ?2 ORDER BY id DESC LIMIT 50 * ?3
                   ) WHERE day <> 0 AND text <> '' AND pile NOT IN ('spam', 'burst') LIMIT ?3";
        let values = [
            get_first_row_id(time_range.start),
            get_first_row_id(time_range.end),
            max_count as i64,
        ];
        self.query_rows(sql, values, |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Runs the query `sql` with `values`, and converts each row with `map_row`.
    pub(super) fn query_rows<T>(
        &self,
        sql: &str,
        values: impl rusqlite::Params,
        map_row: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.read(|database| {
            Ok(database
                .prepare_cached(sql)?
                .query_map(values, map_row)?
                .collect::<rusqlite::Result<_>>()?)
        })
    }
}
