//! Groups the rows that no split may separate: duplicates, near duplicates, and the user's groups.

use std::hash::Hasher;

use rayon::prelude::*;
use rustc_hash::FxHasher;

use crate::tokens::for_each_token;

/// The MinHash signature of a text's bigrams. The fraction of entries on which two signatures agree
/// estimates their Jaccard similarity.
type Signature = [u16; 32];
/// The LSH band width: two texts are compared only if all min-hashes of one band agree.
const BAND_WIDTH: usize = 4;
/// The minimum number of min-hashes on which near duplicates agree.
const MIN_EQUAL_HASHES: usize = 16;

/// Hashes the tokens of `text`, so that case and spacing are ignored.
pub fn compute_text_key(text: &str) -> u64 {
    let mut key = FxHasher::default();
    for_each_token(text, |token| key.write_u32(token.hash));
    key.finish()
}

/// Fills `min_hashes` with the min-hashes of the bigrams of `text`. Stored filters depend on them.
#[inline]
pub fn compute_min_hashes(text: &str, min_hashes: &mut [u32]) {
    min_hashes.fill(u32::MAX);
    let mut previous = 0u32;
    for_each_token(text, |token| {
        let bigram = std::mem::replace(&mut previous, token.hash).rotate_left(7) ^ token.hash;
        for (index, min_hash) in min_hashes.iter_mut().enumerate() {
            let multiplier = (index as u32 * 2 + 1).wrapping_mul(0x9E37_79B1);
            *min_hash = (*min_hash).min((bigram ^ multiplier).wrapping_mul(multiplier));
        }
    });
}

fn compute_signature(text: &str) -> Signature {
    let mut min_hashes = [0; 32];
    compute_min_hashes(text, &mut min_hashes);
    min_hashes.map(|min_hash| (min_hash >> 4) as u16)
}

/// Returns, for each row, the first row of its group. Rows are grouped if they have equal `keys` or
/// equal `user_groups`.
pub fn group_duplicates(keys: &[u64], user_groups: &[Option<u32>]) -> Vec<u32> {
    UnionFind::from_duplicates(keys, user_groups).into_roots()
}

/// Like [`group_duplicates`], but also groups near duplicates: edits of one text, and texts from
/// one template.
pub fn group_rows(texts: &[&str], user_groups: &[Option<u32>]) -> Vec<u32> {
    let mut groups = UnionFind::from_duplicates(
        &texts.par_iter().map(|text| compute_text_key(text)).collect::<Vec<_>>(),
        user_groups,
    );

    // Similarity is not transitive, so the size limit stops chains from merging many rows.
    let max_size = (texts.len() / 100).max(4);
    let signatures: Vec<Signature> = texts.par_iter().map(|text| compute_signature(text)).collect();
    let are_similar = |a: usize, b: usize| {
        signatures[a].iter().zip(&signatures[b]).filter(|(a, b)| a == b).count() >= MIN_EQUAL_HASHES
    };
    for band in (0..size_of::<Signature>() / 2).step_by(BAND_WIDTH) {
        let get_band_key = |signature: &Signature| {
            signature[band..band + BAND_WIDTH]
                .iter()
                .fold(0, |key, &min_hash| key << 16 | u64::from(min_hash))
        };
        groups.merge_equal_keys(
            signatures.iter().map(get_band_key).map(Some),
            are_similar,
            max_size,
        );
    }
    groups.into_roots()
}

/// Disjoint sets of rows. The root of a set is its first row.
struct UnionFind {
    parents: Vec<u32>,
    sizes: Vec<u32>,
}

impl UnionFind {
    fn from_duplicates(keys: &[u64], user_groups: &[Option<u32>]) -> Self {
        let mut groups =
            Self { parents: (0..keys.len() as u32).collect(), sizes: vec![1; keys.len()] };
        groups.merge_equal_keys(keys.iter().copied().map(Some), |_, _| true, usize::MAX);
        groups.merge_equal_keys(
            user_groups.iter().map(|group| group.map(u64::from)),
            |_, _| true,
            usize::MAX,
        );
        groups
    }

    fn into_roots(mut self) -> Vec<u32> {
        (0..self.parents.len()).map(|row| self.find_root(row) as u32).collect()
    }

    fn find_root(&mut self, mut row: usize) -> usize {
        while self.parents[row] as usize != row {
            self.parents[row] = self.parents[self.parents[row] as usize];
            row = self.parents[row] as usize;
        }
        row
    }

    /// Merges the sets of consecutive rows that have equal `keys` and satisfy `should_merge`,
    /// unless the result would have more than `max_size` rows.
    fn merge_equal_keys(
        &mut self,
        keys: impl Iterator<Item = Option<u64>>,
        should_merge: impl Fn(usize, usize) -> bool,
        max_size: usize,
    ) {
        let mut keyed: Vec<(u64, usize)> =
            keys.enumerate().filter_map(|(row, key)| Some((key?, row))).collect();
        keyed.par_sort_unstable();
        for &[(key, row), (next_key, next_row)] in keyed.array_windows() {
            if key == next_key && should_merge(row, next_row) {
                let a = self.find_root(row);
                let b = self.find_root(next_row);
                let size = self.sizes[a] + self.sizes[b];
                if a != b && size as usize <= max_size {
                    self.parents[a.max(b)] = a.min(b) as u32;
                    self.sizes[a.min(b)] = size;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn duplicates_edits_and_user_groups_are_grouped() {
        let texts = [
            "We waited an hour for a table by the window, and then the soup came cold and the bread was stale.",
            "Great coffee",
            "We waited an hour for a table by the window, and then the soup came cold and the bread was fresh.",
            "GREAT  coffee",
            "Parking is free",
            "Too loud",
            "Great tea",
        ];
        let user_groups = [None, None, None, None, Some(7), Some(7), None];
        assert_eq!(group_rows(&texts, &user_groups), [0, 1, 0, 1, 4, 4, 6]);
    }
}
