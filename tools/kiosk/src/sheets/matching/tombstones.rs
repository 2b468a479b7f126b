//! Recognizes deleted reviews by their ids alone, and gives new rows unused ids. A tombstone with a
//! signature is matched by the index instead, as a stored review is.

use std::collections::{HashMap, HashSet};

use super::fingerprint::Fingerprint;
use crate::calendar::to_day_number;
use crate::review::ReviewId;
use crate::store::Tombstone;

pub(super) struct Tombstones {
    erased: HashSet<ReviewId>,
    /// The ids in `erased` that have no signature.
    bare_ids: HashSet<ReviewId>,
    /// How many ids have been derived from each digest. Equal rows are numbered in file order.
    copy_counts: HashMap<ReviewId, usize>,
}

impl Tombstones {
    pub(super) fn new(tombstones: &[Tombstone]) -> Self {
        let bare = tombstones.iter().filter(|tombstone| tombstone.signature.is_none());
        Self {
            erased: tombstones.iter().map(|tombstone| tombstone.id).collect(),
            bare_ids: bare.map(|tombstone| tombstone.id).collect(),
            copy_counts: HashMap::new(),
        }
    }

    pub(super) fn contains(&self, id: ReviewId) -> bool {
        self.erased.contains(&id)
    }

    /// Returns the id of the next row with this `digest`.
    fn derive_next_id(&mut self, digest: ReviewId) -> ReviewId {
        let copy_count = self.copy_counts.entry(digest).or_default();
        *copy_count += 1;
        match *copy_count - 1 {
            0 => digest,
            copy_index => ReviewId::from_parts(&[&digest.encode(), &copy_index.to_string()]),
        }
    }

    /// Returns whether a review that version 1 made of `row`, under any column choice, was deleted.
    /// Call it once for each row, in file order.
    pub(super) fn take_version_1(&mut self, row: &Fingerprint<'_>) -> bool {
        if self.bare_ids.is_empty() {
            return false;
        }
        let days: HashSet<i32> =
            row.times.iter().map(|&time| to_day_number(time)).chain([0]).collect();
        let mut contents: Vec<_> =
            row.list_possible_texts().into_iter().map(|text| (text, 0)).collect();
        if row.row.review.text.is_empty() {
            contents
                .extend(row.list_possible_stars().into_iter().map(|stars| (String::new(), stars)));
        }
        let mut is_erased = false;
        for day in days {
            for (text, stars) in &contents {
                let digest =
                    ReviewId::from_parts(&["import", &day.to_string(), text, &stars.to_string()]);
                let id = self.derive_next_id(digest);
                is_erased |= self.bare_ids.contains(&id);
            }
        }
        is_erased
    }

    /// Returns an id for which `is_indexed` is false, for a row that matches no indexed review.
    pub(super) fn allocate_id(
        &mut self,
        row: &Fingerprint<'_>,
        is_indexed: impl Fn(ReviewId) -> bool,
    ) -> ReviewId {
        let digest = row.compute_digest();
        loop {
            let id = self.derive_next_id(digest);
            if !is_indexed(id) {
                return id;
            }
        }
    }
}
