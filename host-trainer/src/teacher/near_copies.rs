//! Finds the labelled row that a text copies, in whole or in large part.

use std::hash::{BuildHasher, Hasher};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::split::compute_text_key;
use lexmote_data::tokens::for_each_token;

/// The number of consecutive tokens in a shingle.
const SHINGLE_LENGTH: usize = 4;
/// A near copy shares at least this many shingles with a row, which a stock phrase does not.
const MIN_SHARED_SHINGLES: usize = 4;

/// An index of the keys and the shingles of some rows.
pub(crate) struct NearCopyIndex {
    row_by_key: FxHashMap<u64, u32>,
    /// The last row that has each shingle.
    row_by_shingle: FxHashMap<u64, u32>,
}

impl NearCopyIndex {
    /// Indexes `rows`. A text that copies several of them is attributed to the last.
    pub(crate) fn new(rows: &[&str]) -> Self {
        let keys: Vec<u64> = rows.par_iter().map(|text| compute_text_key(text)).collect();
        let shingles: Vec<Vec<u64>> = rows.par_iter().map(|text| hash_shingles(text)).collect();
        let row_by_shingle = (shingles.into_iter().zip(0..))
            .flat_map(|(shingles, row)| shingles.into_iter().map(move |shingle| (shingle, row)))
            .collect();
        Self { row_by_key: keys.into_iter().zip(0..).collect(), row_by_shingle }
    }

    /// Returns the row that has the same tokens as `text`, or at least half of its shingles.
    pub(crate) fn find_original(&self, text: &str) -> Option<u32> {
        if let Some(&row) = self.row_by_key.get(&compute_text_key(text)) {
            return Some(row);
        }
        let shingles = hash_shingles(text);
        let mut rows: Vec<u32> = shingles
            .iter()
            .filter_map(|shingle| self.row_by_shingle.get(shingle))
            .copied()
            .collect();
        rows.sort_unstable();
        let matches = rows.chunk_by(u32::eq).max_by_key(|matches| matches.len())?;
        (matches.len() >= MIN_SHARED_SHINGLES.max(shingles.len().div_ceil(2))).then_some(matches[0])
    }
}

fn hash_shingles(text: &str) -> Vec<u64> {
    let mut token_hashes = Vec::new();
    for_each_token(text, |token| token_hashes.push(token.hash));
    let hash_shingle = |shingle: &[u32]| {
        let mut hasher = FxBuildHasher.build_hasher();
        shingle.iter().for_each(|&hash| hasher.write_u32(hash));
        hasher.finish()
    };
    token_hashes.windows(SHINGLE_LENGTH).map(hash_shingle).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_edits_and_excerpts_are_found_and_stock_phrases_are_not() {
        let index = NearCopyIndex::new(&[
            "Great coffee",
            "We waited an hour for a table by the window and then the soup came cold",
        ]);
        for (text, expected) in [
            ("GREAT  coffee", Some(0)),
            ("We waited an hour for a table by the window and then the soup came hot", Some(1)),
            ("an hour for a table by the window", Some(1)),
            ("We waited an hour", None),
            ("Great tea", None),
        ] {
            assert_eq!(index.find_original(text), expected, "{text}");
        }
    }
}
