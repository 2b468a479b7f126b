//! Splits a column's name into words, and looks them up in the vocabulary.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::vocabulary as words;

/// A name of this many space-separated words is a prompt, even without a question mark.
const MIN_PROMPT_WORDS: usize = 4;
/// Bytes of a name that are read.
pub(crate) const MAX_NAME_BYTES: usize = 1000;

/// A column's name, as words. `reviewText`, `review.text` and `Review text` have the same words.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnName {
    pub(crate) words: Vec<String>,
    /// Whether it is a survey's question or instruction rather than a noun.
    pub(crate) is_prompt: bool,
}

impl ColumnName {
    pub(crate) fn parse(name: &str) -> Self {
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        let mut spaced = String::new();
        let mut previous = ' ';
        for character in name.nfkd().filter(|&character| !is_combining_mark(character)) {
            if previous.is_lowercase() && character.is_uppercase() {
                spaced.push(' ');
            }
            spaced.push(character);
            previous = character;
        }
        let words = spaced.split(|character: char| !character.is_alphanumeric());
        let words: Vec<String> =
            words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        let is_open = || words.iter().any(|word| is_listed(word, &[words::OPEN_QUESTION]));
        let word_count = name.split_whitespace().count();
        let is_prompt =
            name.contains('?') || word_count >= MIN_PROMPT_WORDS || word_count > 1 && is_open();
        Self { words, is_prompt }
    }

    /// Whether any word is in one of `lists`, each of which holds space-separated words.
    pub(crate) fn contains_any(&self, lists: &[&str]) -> bool {
        self.words.iter().any(|word| is_listed(word, lists))
    }

    /// Whether the last word, which in English says what the column holds, is in one of `lists`.
    pub(crate) fn ends_with_any(&self, lists: &[&str]) -> bool {
        self.words.last().is_some_and(|word| is_listed(word, lists))
    }

    /// The last word that names a text. Both halves of a review give the same noun.
    pub(crate) fn get_text_noun(&self) -> Option<&str> {
        let noun = self.words.iter().rfind(|word| is_listed(word, &[words::TEXT]))?;
        Some(if is_listed(noun, &[words::TEXT_HALF]) { words::TEXT_HALF } else { noun })
    }

    /// Whether it names what the business wrote back.
    pub(crate) fn is_reply(&self) -> bool {
        let is_by_business = self.contains_any(&[words::BUSINESS]);
        if self.is_prompt {
            return self.contains_any(&[words::REPLY, words::RESPONSE])
                && !self.contains_any(&[words::ADDRESS_TO_READER, words::OPEN_QUESTION]);
        }
        self.contains_any(&[words::REPLY])
            || self.contains_any(&[words::RESPONSE]) && is_by_business
    }

    /// Whether it names a row's identifier or its date.
    pub(crate) fn is_identifier(&self) -> bool {
        !self.is_prompt && self.contains_any(&[words::IDENTIFIER, words::DATE, words::TIME])
    }

    /// Whether it is only what headers call a text or a label, as in `Customer review`.
    pub(crate) fn is_standard(&self) -> bool {
        let nouns = [&[words::TEXT][..], &LABEL_NOUNS].concat();
        let is_known = |word: &String| {
            is_listed(word, &nouns) || is_listed(word, &[words::QUALIFIER, words::PERSON])
        };
        self.words.len() <= 3
            && self.contains_any(&nouns)
            && self.words.iter().all(is_known)
            && !self.contains_any(&[words::TEXT_HALF])
    }

    /// Whether it could be a survey's prompt, going by its words.
    pub(crate) fn addresses_reader(&self) -> bool {
        self.contains_any(&[words::ADDRESS_TO_READER, words::OPEN_QUESTION, words::TEXT])
    }
}

/// Every list of words for a label.
pub(crate) const LABEL_NOUNS: [&str; 8] = [
    words::LABEL,
    words::CLASS,
    words::SENTIMENT,
    words::STARS,
    words::RATING,
    words::SCORE,
    words::CATEGORY,
    words::TYPE,
];

fn is_listed(word: &str, lists: &[&str]) -> bool {
    lists.iter().flat_map(|list| list.split(' ')).any(|listed| listed == word)
}

/// Whether `name` is a survey tool's code for a question, such as `Q3`, `V1` or `Q2_1_TEXT`.
pub(crate) fn is_question_code(name: &str) -> bool {
    let rest = name.trim().strip_prefix(['Q', 'q', 'V']).unwrap_or_default();
    rest.trim_start_matches("ID").starts_with(|first: char| first.is_ascii_digit())
        && !rest.contains(' ')
}
