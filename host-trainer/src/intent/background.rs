//! The built-in general text that an open-set model learns to reject.

use rustc_hash::FxHashSet;

use super::overlap::remove_in_scope_texts;
use crate::Language;
use crate::note::Note;
use crate::split::compute_text_key;

macro_rules! include_background {
    ($code:literal) => {
        (
            $code,
            [
                include_str!(concat!("../../background/", $code, "-requests.txt")),
                include_str!(concat!("../../background/", $code, "-sentences.txt")),
            ],
        )
    };
}

/// Each language's code and files. The first is used for every other language.
const BACKGROUNDS: [(&str, [&str; 2]); 6] = [
    include_background!("en"),
    include_background!("de"),
    include_background!("es"),
    include_background!("fr"),
    include_background!("id"),
    include_background!("pt"),
];

/// The background texts for one training set.
pub(crate) struct Background {
    pub(crate) texts: Vec<&'static str>,
    /// Which languages were used, and how many texts were removed.
    pub(crate) note: Note,
}

impl Background {
    /// Selects the texts of `languages` that neither equal one of `user_texts` nor resemble an
    /// intent. `examples` has the text and the class of each in-scope training row.
    pub(crate) fn select(
        languages: &[Language],
        user_texts: &[&str],
        examples: &[(&str, u8)],
    ) -> Self {
        let is_requested = |code: &str| languages.iter().any(|language| language.code() == code);
        let mut backgrounds: Vec<_> =
            BACKGROUNDS.into_iter().filter(|(code, _)| is_requested(code)).collect();
        let is_fallback = backgrounds.is_empty();
        backgrounds.extend(is_fallback.then_some(BACKGROUNDS[0]));
        let mut texts: Vec<&str> =
            backgrounds.iter().flat_map(|(_, files)| *files).flat_map(str::lines).collect();
        let total_count = texts.len();
        let user_keys: FxHashSet<u64> = user_texts.iter().copied().map(compute_text_key).collect();
        texts.retain(|text| !user_keys.contains(&compute_text_key(text)));
        remove_in_scope_texts(&mut texts, examples);
        let note = Note::Background {
            language_codes: backgrounds.iter().map(|&(code, _)| code.into()).collect(),
            is_fallback,
            row_count: texts.len(),
            removed_count: total_count - texts.len(),
        };
        Self { texts, note }
    }
}
