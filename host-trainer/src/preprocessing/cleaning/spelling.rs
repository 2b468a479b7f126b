//! Spelling correction from the training text itself.

use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::Vocabulary;

/// The minimum length of a typo. Shorter words are one edit from too many others.
const MIN_TYPO_LENGTH: usize = 5;
/// A word that occurs more often than this is not a typo.
const MAX_TYPO_COUNT: u32 = 3;
/// A correction must be at least this many times as frequent as its typo.
const MIN_FREQUENCY_RATIO: u32 = 8;

/// Maps the key of each rare word of `vocabulary` that is not in `known_keys` to the most frequent
/// word that is one edit or one transposition away.
pub(super) fn find_corrections(
    vocabulary: &Vocabulary<'_>,
    known_keys: &FxHashSet<u32>,
) -> FxHashMap<u32, String> {
    let words = vocabulary.iter().filter(|(_, (_, word))| {
        word.len() >= MIN_TYPO_LENGTH - 1 && word.bytes().all(|letter| letter.is_ascii_alphabetic())
    });
    let words: Vec<(u32, u32, String)> =
        words.map(|(&key, &(count, word))| (key, count, word.to_lowercase())).collect();
    // Symmetric deletion: words that are one edit apart are equal after at most one deletion each.
    let mut words_by_deletion = FxHashMap::<String, Vec<(u32, &str)>>::default();
    for (_, count, word) in words.iter().filter(|(_, count, _)| *count >= MIN_FREQUENCY_RATIO) {
        for deletion in list_deletions(word) {
            words_by_deletion.entry(deletion).or_default().push((*count, word));
        }
    }
    let find_correction = |(key, count, word): &(u32, u32, String)| {
        let candidates = list_deletions(word)
            .filter_map(|deletion| words_by_deletion.get(&deletion))
            .flatten()
            .filter(|(candidate_count, candidate)| {
                *candidate_count >= count * MIN_FREQUENCY_RATIO
                    && is_typo(word.as_bytes(), candidate.as_bytes())
            });
        Some((*key, candidates.max()?.1.to_owned()))
    };
    let may_be_typo = |(key, count, word): &&(u32, u32, String)| {
        *count <= MAX_TYPO_COUNT && word.len() >= MIN_TYPO_LENGTH && !known_keys.contains(key)
    };
    words.iter().filter(may_be_typo).filter_map(find_correction).collect()
}

/// Iterates over the ASCII `word` with each letter deleted in turn, and then over `word` itself.
fn list_deletions(word: &str) -> impl Iterator<Item = String> {
    (0..=word.len())
        .map(|index| [&word[..index], word.get(index + 1..).unwrap_or_default()].concat())
}

/// Returns whether `typed` is one edit or transposition from `intended`. An edit of the first letter
/// is rare, and one of the last is usually an inflection, so neither counts, except a doubled letter.
fn is_typo(typed: &[u8], intended: &[u8]) -> bool {
    let prefix_length = typed.iter().zip(intended).take_while(|(a, b)| a == b).count();
    match (&typed[prefix_length..], &intended[prefix_length..]) {
        _ if prefix_length == 0 => false,
        ([a, b, typed @ ..], [c, d, intended @ ..]) if (a, b, typed) == (d, c, intended) => true,
        ([extra], []) => typed.ends_with(&[*extra, *extra]),
        ([], _) | ([_], [_]) => false,
        (typed, intended) => {
            typed.get(1..) == Some(intended)
                || intended.get(1..) == Some(typed)
                || typed.get(1..) == intended.get(1..)
        }
    }
}
