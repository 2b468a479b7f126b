//! The content words of a clause, and the phrases that they form.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use lexmote_train::PretrainedModel;

use super::Phrase;
use crate::terms::for_each_word;

/// The maximum number of a clause's words that become phrases.
const MAX_PHRASE_WORD_COUNT: usize = 4;
/// In bytes.
const MAX_PHRASE_LENGTH: usize = 60;

/// NLTK's stop words in each built-in language, normalized as [`for_each_word`] does.
static STOP_WORDS: LazyLock<HashMap<&str, HashSet<String>>> = LazyLock::new(|| {
    let normalize_list = |pretrained: PretrainedModel| {
        let mut words = HashSet::new();
        let list = stop_words::lookup(pretrained.code).unwrap_or_default().join(" ");
        for_each_word(&list, |word| _ = words.insert(word.joined.clone()));
        (pretrained.code, words)
    };
    PretrainedModel::ALL.map(normalize_list).into()
});

/// A word other than a stop word or a number; or one ideograph or emoji.
#[derive(Clone, Debug)]
pub(crate) struct ContentWord {
    pub(crate) stem: String,
    /// The byte range of the word, or of the whole run of ideographs and emoji.
    pub(crate) span: Range<usize>,
}

/// Returns whether the normalized `word` is a stop word in `language`.
pub(crate) fn is_stop_word(word: &str, language: &str) -> bool {
    STOP_WORDS.get(language).is_some_and(|words| words.contains(word))
}

pub(crate) fn list_content_words(text: &str, language: &str) -> Vec<ContentWord> {
    // Separates elisions such as `l’accueil`, and keeps the byte offsets.
    let text = text.replace('\'', " ").replace('’', "   ");
    let mut words = Vec::new();
    for_each_word(&text, |word| {
        let mut push_word = |stem| words.push(ContentWord { stem, span: word.span.clone() });
        if word.joined.is_empty() {
            word.parts.split(' ').map(String::from).for_each(push_word);
        } else if word.joined.len() > 1
            && !word.joined.bytes().all(|byte| byte.is_ascii_digit())
            && !is_stop_word(&word.joined, language)
        {
            push_word(word.compute_stem().unwrap_or_else(|| word.joined.clone()));
        }
    });
    words
}

/// Returns a phrase for each of the first `words` of `text`, and for each adjacent pair of them.
pub(crate) fn build_phrases(text: &str, mut words: Vec<&ContentWord>) -> Vec<Phrase> {
    words.dedup_by_key(|word| word.span.start);
    words.truncate(MAX_PHRASE_WORD_COUNT);
    let unigrams = words.iter().map(|word| (word.stem.clone(), word.span.clone()));
    let bigrams = (words.array_windows())
        .filter(|[first, second]| text.get(first.span.end..second.span.start) == Some(" "))
        .map(|[first, second]| {
            (format!("{} {}", first.stem, second.stem), first.span.start..second.span.end)
        });
    let mut phrases = Vec::<Phrase>::new();
    for (key, span) in unigrams.chain(bigrams) {
        if let Some(spelling) = text.get(span).filter(|text| text.len() <= MAX_PHRASE_LENGTH)
            && phrases.iter().all(|phrase| phrase.key != key)
        {
            phrases.push(Phrase { key, text: spelling.to_lowercase() });
        }
    }
    phrases
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_omit_stop_words_and_merge_spellings() {
        for (text, language, expected) in [
            (
                "The Wi-Fi, the wifi and 2 cold showers",
                "en",
                &["wi-fi", "cold", "showers", "cold showers"][..],
            ),
            ("L’accueil n'était pas aimable", "fr", &["accueil", "aimable"]),
        ] {
            let words = list_content_words(text, language);
            let phrases = build_phrases(text, words.iter().collect());
            assert_eq!(Vec::from_iter(phrases.iter().map(|phrase| &phrase.text)), expected);
        }
        assert!(STOP_WORDS.values().all(|words| !words.is_empty()));
    }
}
