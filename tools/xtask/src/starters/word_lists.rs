//! Builds the word lists by which a text's language is identified.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use lexmote_core::text::Kind;
use lexmote_train::data::tokens::for_each_token;

/// The number of words in the list of a language that has a built-in model.
const WORD_COUNT: usize = 8000;

/// Returns the most frequent words of the distinct `texts`, by descending frequency, separated by
/// spaces.
pub(super) fn build_word_list<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut seen_texts = HashSet::new();
    let mut entry_by_hash: HashMap<u32, (usize, &str)> = HashMap::new();
    for text in texts.filter(|&text| seen_texts.insert(text)) {
        for_each_token(text, |token| {
            let word = text.get(token.span.start as usize..token.span.end as usize);
            let is_word =
                token.kind == Kind::Word && token.letters.iter().all(u8::is_ascii_alphabetic);
            if let Some(word) = word.filter(|word| is_word && !word.contains(char::is_whitespace)) {
                entry_by_hash.entry(token.hash).or_insert((0, word)).0 += 1;
            }
        });
    }
    let mut entries: Vec<_> = entry_by_hash.into_iter().collect();
    // Ordering ties by hash keeps the last words from sharing their initial letters.
    entries.sort_unstable_by_key(|&(hash, (count, _))| (Reverse(count), hash));
    let words = entries.iter().take(WORD_COUNT).map(|(_, (_, word))| word.to_lowercase());
    words.collect::<Vec<_>>().join(" ")
}
