//! An in-memory index of the imported reviews, stored or deleted, that a file's rows could be.

use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use jiff::Timestamp;

use super::fingerprint::{Fingerprint, decode_cell_hashes, has_time_of_day, truncate_time};
use crate::error::Result;
use crate::review::ReviewId;
use crate::store::{Signature, Store, Tombstone, hash_first_line};
use crate::terms::hash_text;

/// Two customers are unlikely to write the same text of this many bytes.
pub(super) const MIN_DISTINCTIVE_TEXT_BYTES: usize = 40;
/// Bounds the scan for one row among reviews with the same key and time.
const MAX_SCANNED_CANDIDATES: usize = 256;
/// The time under which an undated review is indexed.
const UNDATED: i64 = i64::MIN;

/// An import's id. Version 1 has none, but gives its undated reviews the time of the import.
pub(super) type ImportKey = (Option<i64>, Option<i64>);
/// The key, Unix time and index of each candidate that no row has claimed.
type Pool = BTreeSet<(u64, i64, usize)>;

/// The reviews of one import, or of one day of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Group {
    pub(super) import: ImportKey,
    pub(super) day: Option<i32>,
}

impl Group {
    fn from_signature(signature: &Signature) -> Self {
        let day = (signature.day != 0).then_some(signature.day);
        let import_time =
            (signature.import_id.is_none() && day.is_none()).then_some(signature.unix_time);
        Self { import: (signature.import_id, import_time), day }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    pub(super) id: ReviewId,
    pub(super) group: Group,
    /// Whether the time of day or a long text proves that it is the same review.
    pub(super) is_certain: bool,
    /// Whether the review is deleted, its group has no stored review, and the file lacks the text
    /// of [`Signature::neighbor_hash`]. Matching the group then does not show an overlap.
    pub(super) is_neighbor_missing: bool,
    candidate_index: usize,
}

/// What a row and a stored review must share, from the strongest evidence to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Basis {
    AllCells,
    ChosenText,
    /// For a review without cell hashes, whose columns are unknown: its text is any cell.
    AnyCell,
    /// For such a review with no text: the row has none either.
    NoText,
    /// For such a review with no text: the row has a blank cell.
    BlankCell,
}

impl Basis {
    const ALL: [Self; 5] =
        [Self::AllCells, Self::ChosenText, Self::AnyCell, Self::NoText, Self::BlankCell];
}

struct Candidate {
    id: ReviewId,
    group: Group,
    time: Option<Timestamp>,
    stars: Option<u8>,
    text_length: usize,
    cell_hashes: Option<Vec<u32>>,
    keys: [u64; 2],
    is_neighbor_missing: bool,
}

impl Candidate {
    fn is_compatible(&self, row: &Fingerprint<'_>, basis: Basis) -> bool {
        match &self.cell_hashes {
            Some(hashes) => {
                basis == Basis::AllCells
                    || row.has_compatible_cells(hashes)
                    || self.is_distinctive_match(row)
            }
            None => self.stars.is_none_or(|stars| row.list_possible_stars().contains(&stars)),
        }
    }

    /// Returns whether a row with the same text is this review even though another cell differs,
    /// as when a reply or a status was edited between two downloads.
    fn is_distinctive_match(&self, row: &Fingerprint<'_>) -> bool {
        let is_same_second =
            |time: Timestamp| time.as_second() % 60 != 0 && row.times.contains(&time);
        self.stars == row.row.review.stars
            && (self.text_length >= MIN_DISTINCTIVE_TEXT_BYTES
                || self.time.is_some_and(is_same_second))
    }

    fn list_entries(&self, index: usize) -> [(u64, i64, usize); 2] {
        self.keys.map(|key| (key, self.time.map_or(UNDATED, Timestamp::as_second), index))
    }
}

/// A file's rows, and their keys for each [`Basis`], which are computed on first use.
struct RowKeys<'a> {
    rows: &'a [Fingerprint<'a>],
    keys: [OnceCell<HashSet<u64>>; Basis::ALL.len()],
}

#[derive(Default)]
pub(super) struct StoredIndex {
    hasher: RandomState,
    candidates: Vec<Candidate>,
    ids: HashSet<ReviewId>,
    review_counts: HashMap<Group, usize>,
    /// The bases of the candidates' keys.
    bases: HashSet<Basis>,
}

impl StoredIndex {
    pub(super) fn load(
        store: &Store,
        tombstones: &[Tombstone],
        rows: &[Fingerprint<'_>],
    ) -> Result<Self> {
        let mut index = Self::default();
        if !rows.is_empty() {
            let row_keys = RowKeys { rows, keys: Default::default() };
            store
                .for_each_imported(|id, signature| index.insert(id, signature, &row_keys, false))?;
            index.insert_tombstones(tombstones, &row_keys);
        }
        Ok(index)
    }

    /// Call it after the stored reviews are inserted.
    fn insert_tombstones(&mut self, tombstones: &[Tombstone], row_keys: &RowKeys<'_>) {
        let stored_groups: HashSet<Group> = self.review_counts.keys().copied().collect();
        let line_hashes = LazyCell::new(|| {
            let texts = row_keys.rows.iter().flat_map(Fingerprint::list_possible_texts);
            texts.map(|text| hash_first_line(&text)).collect::<HashSet<_>>()
        });
        for Tombstone { id, signature } in tombstones {
            let Some(signature) = signature else { continue };
            let is_neighbor_missing = !stored_groups.contains(&Group::from_signature(signature))
                && signature.neighbor_hash.is_some_and(|hash| !line_hashes.contains(&hash));
            self.insert(*id, signature, row_keys, is_neighbor_missing);
        }
    }

    fn insert(
        &mut self,
        id: ReviewId,
        signature: &Signature,
        row_keys: &RowKeys<'_>,
        is_neighbor_missing: bool,
    ) {
        let group = Group::from_signature(signature);
        *self.review_counts.entry(Group { day: None, ..group }).or_default() += 1;
        if group.day.is_some() {
            *self.review_counts.entry(group).or_default() += 1;
        }
        self.ids.insert(id);
        let cell_hashes = signature.cell_hashes.as_deref().map(decode_cell_hashes);
        let bases = match &cell_hashes {
            Some(_) => [Basis::AllCells, Basis::ChosenText],
            None if signature.text_length == 0 => [Basis::NoText, Basis::BlankCell],
            None => [Basis::ChosenText, Basis::AnyCell],
        };
        let keys = bases.map(|basis| match (basis, &cell_hashes) {
            (Basis::AllCells, Some(hashes)) => self.hasher.hash_one((basis, hashes)),
            _ => self.hasher.hash_one((basis, signature.text_hash)),
        });
        if bases.iter().zip(keys).any(|(&basis, key)| self.has_row_key(row_keys, basis, key)) {
            self.bases.extend(bases);
            self.candidates.push(Candidate {
                id,
                group,
                time: group.day.and_then(|_| Timestamp::from_second(signature.unix_time).ok()),
                stars: signature.stars,
                text_length: signature.text_length,
                cell_hashes,
                keys,
                is_neighbor_missing,
            });
        }
    }

    fn has_row_key(&self, row_keys: &RowKeys<'_>, basis: Basis, key: u64) -> bool {
        let compute_keys =
            || row_keys.rows.iter().flat_map(|row| self.compute_keys(row, basis)).collect();
        row_keys.keys[basis as usize].get_or_init(compute_keys).contains(&key)
    }

    fn compute_keys(&self, row: &Fingerprint<'_>, basis: Basis) -> Vec<u64> {
        let compute_key = |text: &String| self.hasher.hash_one((basis, hash_text(text)));
        match basis {
            Basis::AllCells => vec![self.hasher.hash_one((basis, &row.cell_hashes))],
            Basis::ChosenText | Basis::NoText => vec![compute_key(&row.row.review.text)],
            Basis::AnyCell => row.list_possible_texts().iter().map(compute_key).collect(),
            Basis::BlankCell => {
                Vec::from_iter(row.has_blank_cell.then(|| compute_key(&String::new())))
            }
        }
    }

    pub(super) fn contains(&self, id: ReviewId) -> bool {
        self.ids.contains(&id)
    }

    pub(super) fn count_reviews(&self, group: &Group) -> usize {
        self.review_counts.get(group).copied().unwrap_or(0)
    }

    /// Returns a pool of all the candidates.
    pub(super) fn create_pool(&self) -> Pool {
        let candidates = self.candidates.iter().enumerate();
        candidates.flat_map(|(index, candidate)| candidate.list_entries(index)).collect()
    }

    /// Moves the candidates of `import` out of `pool`.
    pub(super) fn extract_import(&self, pool: &mut Pool, import: ImportKey) -> Pool {
        pool.extract_if(.., |&(_, _, index)| self.candidates[index].group.import == import)
            .collect()
    }

    /// Returns the candidate of `found` to `pool`.
    pub(super) fn release(&self, pool: &mut Pool, found: &Match) {
        pool.extend(self.candidates[found.candidate_index].list_entries(found.candidate_index));
    }

    /// Fills empty slots of `matches` from `pool`, and returns their indices. Every row tries the
    /// stronger evidence before any row tries the weaker, so that a loose match cannot take another
    /// row's review.
    pub(super) fn claim_matches(
        &self,
        pool: &mut Pool,
        rows: &[Fingerprint<'_>],
        matches: &mut [Option<Match>],
    ) -> Vec<usize> {
        let mut claimed_rows = Vec::new();
        for list_times in [list_exact_times, list_loose_times] {
            for basis in Basis::ALL.into_iter().filter(|basis| self.bases.contains(basis)) {
                for (row_index, row) in rows.iter().enumerate() {
                    if matches[row_index].is_none() && !pool.is_empty() {
                        matches[row_index] = self.claim_match(pool, row, basis, &list_times(row));
                        claimed_rows.extend(matches[row_index].map(|_| row_index));
                    }
                }
            }
        }
        claimed_rows
    }

    fn claim_match(
        &self,
        pool: &mut Pool,
        row: &Fingerprint<'_>,
        basis: Basis,
        time_ranges: &[RangeInclusive<i64>],
    ) -> Option<Match> {
        let find_candidate = |key: u64, times: &RangeInclusive<i64>| {
            let entries = pool.range((key, *times.start(), 0)..=(key, *times.end(), usize::MAX));
            let mut indices = entries.take(MAX_SCANNED_CANDIDATES).map(|entry| entry.2);
            indices.find(|&index| self.candidates[index].is_compatible(row, basis))
        };
        let keys = self.compute_keys(row, basis);
        let index = keys
            .iter()
            .find_map(|&key| time_ranges.iter().find_map(|times| find_candidate(key, times)))?;
        let candidate = &self.candidates[index];
        for entry in candidate.list_entries(index) {
            pool.remove(&entry);
        }
        let has_same_time_of_day = candidate.time.is_some_and(|stored| {
            let is_same_minute =
                |&time: &Timestamp| truncate_time(time)[0] == truncate_time(stored)[0];
            has_time_of_day(stored) && row.times.iter().any(is_same_minute)
        });
        Some(Match {
            id: candidate.id,
            candidate_index: index,
            is_neighbor_missing: candidate.is_neighbor_missing,
            group: Group {
                day: candidate.group.day.filter(|_| !row.times.is_empty()),
                ..candidate.group
            },
            is_certain: has_same_time_of_day || candidate.text_length >= MIN_DISTINCTIVE_TEXT_BYTES,
        })
    }
}

fn list_exact_times(row: &Fingerprint<'_>) -> Vec<RangeInclusive<i64>> {
    let times = row.times.iter().map(|time| time.as_second());
    times.chain(row.times.is_empty().then_some(UNDATED)).map(|time| time..=time).collect()
}

/// The stored times that differ from the row's only in precision, or in one of them being absent.
fn list_loose_times(row: &Fingerprint<'_>) -> Vec<RangeInclusive<i64>> {
    let Some(&time) = row.times.first() else {
        return std::iter::once(UNDATED..=i64::MAX).collect();
    };
    let [minute, day] = truncate_time(time).map(Timestamp::as_second);
    let second = time.as_second();
    let finer_seconds = match second {
        _ if second == day => 24 * 3600,
        _ if second == minute => 60,
        _ => 1,
    };
    vec![minute..=minute, second..=second + finer_seconds - 1, day..=day, UNDATED..=UNDATED]
}
