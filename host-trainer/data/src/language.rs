//! The languages with built-in negators, and their detection.

use std::str::FromStr;

use crate::tokens::{for_each_token, hash_token};

/// The maximum number of texts that language detection samples.
const MAX_SAMPLE_SIZE: usize = 2000;

/// A language with a built-in list of negators. Other languages train without negation marking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    code: &'static str,
    /// Frequent words that no other language in [`LANGUAGES`] uses, separated by spaces.
    markers: &'static str,
    negators: &'static str,
}

const fn define_language(
    code: &'static str,
    markers: &'static str,
    negators: &'static str,
) -> Language {
    Language { code, markers, negators }
}

const LANGUAGES: [Language; 10] = [
    define_language(
        "en",
        "the and this with you very it",
        "not no never nothing none nobody neither nor cannot without hardly barely \
         don't doesn't didn't isn't wasn't aren't weren't can't won't couldn't wouldn't shouldn't \
         haven't hasn't hadn't ain't dont doesnt didnt isnt wasnt cant wont couldnt wouldnt",
    ),
    define_language(
        "id",
        "yang dan ini saya tidak dengan yg nya",
        "tidak tak bukan belum jangan kurang tanpa tiada ga gak nggak ngga enggak gk tdk",
    ),
    define_language(
        "de",
        "und ist nicht das sehr ich",
        "nicht kein keine keinen keiner nie niemals nichts ohne kaum",
    ),
    define_language(
        "es",
        "muy pero los las el",
        "no nunca nada ni sin tampoco jamás nadie ningún ninguna",
    ),
    define_language("fr", "et est très pas je c'est", "pas jamais rien aucun aucune sans ni guère"),
    define_language("it", "che molto è sono della", "non mai niente nulla nessun nessuno senza né"),
    define_language("nl", "het een niet ik zijn", "niet geen nooit niets niks zonder nauwelijks"),
    define_language(
        "pt",
        "não muito uma é você",
        "não nao nunca nada nem sem jamais nenhum nenhuma",
    ),
    define_language("ru", "что это очень как я", "не нет ни никогда ничего без нельзя"),
    define_language("zh", "了 是 很 这 這 我", "不 没 沒 无 無 别 別 未"),
];

/// A language code that is not among those of [`Language::ALL`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("negations are known for {}, but not for {code:?}", LANGUAGES.map(Language::code).join(", "))]
pub struct UnknownLanguage {
    /// The rejected code.
    pub code: String,
}

impl Language {
    /// Every supported language.
    pub const ALL: [Self; 10] = LANGUAGES;

    /// Returns the ISO 639-1 code.
    pub fn code(self) -> &'static str {
        self.code
    }

    /// Returns the words that negate the words after them.
    pub fn negators(self) -> impl Iterator<Item = &'static str> {
        self.negators.split_whitespace()
    }

    /// Returns `requested` if it is not empty, else the languages detected in `texts`, else the
    /// language of `fallback_code`.
    ///
    /// # Errors
    /// `fallback_code` is needed, and is not a supported code.
    pub fn resolve(
        requested: &[Self],
        texts: &[&str],
        fallback_code: Option<&str>,
    ) -> Result<Vec<Self>, UnknownLanguage> {
        let languages = if requested.is_empty() { Self::detect(texts) } else { requested.into() };
        if languages.is_empty() {
            return fallback_code.into_iter().map(str::parse).collect();
        }
        Ok(languages)
    }

    /// Returns the languages whose markers occur in at least an eighth of a sample of `texts`.
    pub fn detect(texts: &[&str]) -> Vec<Self> {
        let markers = LANGUAGES.map(|language| hash_words(language.markers).collect::<Vec<_>>());
        let sample = texts.iter().step_by(texts.len().div_ceil(MAX_SAMPLE_SIZE).max(1));
        let min_count = sample.len().div_ceil(8).max(1);
        let mut counts = [0; LANGUAGES.len()];
        for text in sample {
            let mut tokens = Vec::new();
            for_each_token(text, |token| tokens.push(token.hash));
            for (count, markers) in counts.iter_mut().zip(&markers) {
                *count += usize::from(markers.iter().any(|marker| tokens.contains(marker)));
            }
        }
        LANGUAGES
            .into_iter()
            .zip(counts)
            .filter(|&(_, count)| count >= min_count)
            .map(|(language, _)| language)
            .collect()
    }
}

impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(code: &str) -> Result<Self, UnknownLanguage> {
        LANGUAGES
            .into_iter()
            .find(|language| language.code.eq_ignore_ascii_case(code))
            .ok_or_else(|| UnknownLanguage { code: code.into() })
    }
}

fn hash_words(words: &str) -> impl Iterator<Item = u32> {
    words.split_whitespace().map(hash_token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detect_finds_languages_by_marker_words() {
        let detect_codes = |texts: &[&str]| {
            Language::detect(texts).into_iter().map(Language::code).collect::<Vec<_>>()
        };
        assert_eq!(detect_codes(&["No, the soup was cold", "Lovely"]), ["en"]);
        assert_eq!(detect_codes(&["Makanan yang enak", "Das war sehr gut"]), ["id", "de"]);
        assert!(detect_codes(&["Hyvää ruokaa"]).is_empty());
    }
}
