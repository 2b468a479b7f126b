//! Decides which rows of a file are reviews that the kiosk already has, or has deleted.
//!
//! A row matches a stored review by its cells, not by the chosen columns, and each stored review
//! matches at most one row. See `docs/kiosk-data.md` for the rules.

mod fingerprint;
mod index;
mod tombstones;

use std::collections::{BTreeSet, HashMap, HashSet};

pub(super) use fingerprint::is_coarser_time;
use fingerprint::{Fingerprint, Fingerprinter};
use index::{Group, ImportKey, MIN_DISTINCTIVE_TEXT_BYTES, Match, StoredIndex};
use tombstones::Tombstones;

use super::row::Row;
use super::{LookalikePolicy, Sheet};
use crate::error::Result;
use crate::review::ReviewId;
use crate::store::Store;

/// The stored or new review that a row corresponds to.
pub(super) struct Identity {
    /// The id of the stored review, or an unused one.
    pub(super) id: ReviewId,
    pub(super) cell_hashes: Option<Vec<u8>>,
    /// Whether `id` is known to be unused, which saves a lookup.
    pub(super) is_new: bool,
}

pub(super) struct Identities {
    /// For each row; `None` if the owner deleted its review.
    pub(super) rows: Vec<Option<Identity>>,
    pub(super) lookalike_count: usize,
}

pub(super) fn identify_rows(
    store: &Store,
    sheet: &Sheet,
    rows: &[Row<'_>],
    policy: LookalikePolicy,
) -> Result<Identities> {
    let erased = store.list_erased()?;
    let mut tombstones = Tombstones::new(&erased);
    let fingerprinter = Fingerprinter::new(sheet);
    let (deleted_rows, fingerprints): (Vec<_>, Vec<_>) = rows
        .iter()
        .filter(|row| !row.has_id)
        .map(|row| fingerprinter.compute(row))
        .partition(|fingerprint| tombstones.take_version_1(fingerprint));
    let index = StoredIndex::load(store, &erased, &fingerprints)?;
    let (matches, lookalike_count) = match_rows(&index, &fingerprints, policy);
    let is_overlapping = matches.iter().any(Option::is_some) || fingerprints.is_empty();
    let (deleted_lookalike_count, new_rows) =
        resolve_version_1_deletions(deleted_rows, policy, is_overlapping);

    let identify_by_id = |row: &Row<'_>| {
        row.has_id.then_some(Identity { id: row.review.id, cell_hashes: None, is_new: false })
    };
    let mut identities: Vec<_> = rows.iter().map(identify_by_id).collect();
    let new_rows = new_rows.into_iter().map(|fingerprint| (fingerprint, None));
    for (fingerprint, found) in fingerprints.into_iter().zip(matches).chain(new_rows) {
        let id = match found {
            Some(found) => found.id,
            None => tombstones.allocate_id(&fingerprint, |id| index.contains(id)),
        };
        let cell_hashes = Some(fingerprint.encode_cell_hashes());
        identities[fingerprint.row.index] =
            Some(Identity { id, cell_hashes, is_new: found.is_none() });
    }
    for identity in &mut identities {
        identity.take_if(|identity| tombstones.contains(identity.id));
    }
    Ok(Identities { rows: identities, lookalike_count: lookalike_count + deleted_lookalike_count })
}

/// Version 1 kept only a hash of a deleted review's day and text, so a short row with that hash is
/// a lookalike. Returns the number of lookalikes in `rows`, and those that are new reviews.
fn resolve_version_1_deletions(
    mut rows: Vec<Fingerprint<'_>>,
    policy: LookalikePolicy,
    is_overlapping: bool,
) -> (usize, Vec<Fingerprint<'_>>) {
    rows.retain(|row| row.row.review.text.len() < MIN_DISTINCTIVE_TEXT_BYTES);
    let is_new =
        policy == LookalikePolicy::Add || policy == LookalikePolicy::Auto && !is_overlapping;
    (rows.len(), if is_new { rows } else { Vec::new() })
}

/// Returns each row's match, and the number of lookalikes.
fn match_rows(
    index: &StoredIndex,
    rows: &[Fingerprint<'_>],
    policy: LookalikePolicy,
) -> (Vec<Option<Match>>, usize) {
    let mut pool = index.create_pool();
    let mut matches = vec![None; rows.len()];
    let mut lookalike_rows = HashSet::new();
    let file_days: HashSet<i32> = rows.iter().filter_map(Fingerprint::get_day).collect();
    loop {
        // A tentative pass finds the certain matches, the new rows, and the imports with lookalikes.
        let mut claimed_rows = index.claim_matches(&mut pool, rows, &mut matches);
        let new_row_days = list_unmatched_days(rows, &matches);
        claimed_rows.retain(|&row_index| matches[row_index].is_some_and(|found| !found.is_certain));
        lookalike_rows.extend(claimed_rows.iter().copied());
        if claimed_rows.is_empty() || new_row_days.is_empty() && policy != LookalikePolicy::Add {
            return (matches, lookalike_rows.len());
        }
        let mut imports = BTreeSet::new();
        for found in claimed_rows.into_iter().filter_map(|row_index| matches[row_index].take()) {
            imports.insert(found.group.import);
            index.release(&mut pool, &found);
        }
        // Each import is then tested alone, newest first, since another may have taken its rows.
        for import in imports.into_iter().rev() {
            let mut import_pool = index.extract_import(&mut pool, import);
            let claimed_rows = index.claim_matches(&mut import_pool, rows, &mut matches);
            let covered_groups = find_covered_groups(index, &matches);
            reject_lookalikes(&mut matches, &claimed_rows, |found| match policy {
                LookalikePolicy::Skip => false,
                LookalikePolicy::Add => true,
                LookalikePolicy::Auto => {
                    new_row_days.contains(&found.group.day)
                        && (found.is_neighbor_missing || !covered_groups.contains(&found.group))
                }
            });
            if policy == LookalikePolicy::Auto
                && is_coincidence(index, import, &file_days, &matches)
            {
                reject_lookalikes(&mut matches, &claimed_rows, |found| found.group.day.is_some());
            }
        }
    }
}

/// Clears the matches at `row_indices` that are not certain and for which `is_rejected` is true.
fn reject_lookalikes(
    matches: &mut [Option<Match>],
    row_indices: &[usize],
    is_rejected: impl Fn(&Match) -> bool,
) {
    for &row_index in row_indices {
        matches[row_index].take_if(|found| !found.is_certain && is_rejected(found));
    }
}

/// Returns whether the file has no certain match in `import`, and matches it on under half of the
/// days that both have. With one review a day, unrelated files agree on some days by chance.
fn is_coincidence(
    index: &StoredIndex,
    import: ImportKey,
    file_days: &HashSet<i32>,
    matches: &[Option<Match>],
) -> bool {
    let mut import_matches = matches.iter().flatten().filter(|found| found.group.import == import);
    let matched_groups: HashSet<Group> = import_matches.clone().map(|found| found.group).collect();
    let is_shared = |&&day: &&i32| index.count_reviews(&Group { import, day: Some(day) }) > 0;
    2 * matched_groups.len() < file_days.iter().filter(is_shared).count()
        && !import_matches.any(|found| found.is_certain)
}

/// Returns the days of the rows that match no stored review, and `None` if there is any such row.
fn list_unmatched_days(
    rows: &[Fingerprint<'_>],
    matches: &[Option<Match>],
) -> HashSet<Option<i32>> {
    let unmatched =
        rows.iter().zip(matches).filter(|(row, found)| found.is_none() && !row.row.is_empty());
    unmatched.flat_map(|(row, _)| [None, row.get_day()]).collect()
}

/// Returns the groups that have a certain match, or nine in ten of whose reviews are matched, so
/// that one edited row does not double a whole file.
fn find_covered_groups(index: &StoredIndex, matches: &[Option<Match>]) -> HashSet<Group> {
    let mut match_counts = HashMap::new();
    let mut covered_groups = HashSet::new();
    for found in matches.iter().flatten() {
        let match_count = match_counts.entry(found.group).or_insert(0);
        *match_count += 1;
        if found.is_certain || *match_count * 10 >= index.count_reviews(&found.group) * 9 {
            covered_groups.insert(found.group);
        }
    }
    covered_groups
}
