//! Recognizes one of the owner's topics from its example phrases.

use std::collections::BTreeSet;

use super::ContentWord;

/// Matches a clause that has two thirds of the content words of an example, or a word that most
/// of the examples share.
pub(crate) struct ExampleMatcher {
    /// Sets of stems. A shared word is a set of its own.
    patterns: Vec<BTreeSet<String>>,
}

impl ExampleMatcher {
    /// `examples` holds the stems of each phrase. A shared stem that `is_opinion`, such as `slow`,
    /// does not match alone.
    pub(crate) fn new(examples: Vec<BTreeSet<String>>, is_opinion: impl Fn(&str) -> bool) -> Self {
        let is_shared = |stem: &&String| {
            let example_count = examples.iter().filter(|stems| stems.contains(*stem)).count();
            example_count >= 2 && 2 * example_count >= examples.len() && !is_opinion(stem)
        };
        let shared: BTreeSet<String> =
            examples.iter().flatten().filter(is_shared).cloned().collect();
        let patterns = shared.into_iter().map(|stem| BTreeSet::from([stem])).chain(examples);
        Self { patterns: patterns.filter(|stems| !stems.is_empty()).collect() }
    }

    /// Returns the `words` that belong to a matching pattern, which are none if there is no match.
    pub(crate) fn find_words<'a>(&self, words: &'a [ContentWord]) -> Vec<&'a ContentWord> {
        let is_match = |stems: &&BTreeSet<String>| {
            let found = stems.iter().filter(|stem| words.iter().any(|word| word.stem == **stem));
            3 * found.count() >= 2 * stems.len()
        };
        let matched: BTreeSet<_> = self.patterns.iter().filter(is_match).flatten().collect();
        words.iter().filter(|word| matched.contains(&word.stem)).collect()
    }
}
