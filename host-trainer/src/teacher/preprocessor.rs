//! Text-to-text preprocessing for a teacher: exclusions, then cleaning stages.

use std::borrow::Cow;

use lexmote_core::text::{Revision, Token};
use serde::{Deserialize, Serialize};

use crate::data::Exclusions;
use crate::preprocessing::Cleaner;
use lexmote_data::tokens::hash_token;

/// The preprocessing of a teacher's input. Excluded words are removed at inference too, because a
/// pretrained model knows words that were absent from fine-tuning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Preprocessor {
    pub(crate) exclusions: Exclusions,
    pub(crate) cleaner: Cleaner,
}

impl Preprocessor {
    /// Returns `text` without the excluded words. If cleaning is on, returns its cleaned tokens,
    /// separated by spaces.
    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let text = self.exclusions.apply(text);
        let cleaning = self.cleaner.borrow();
        if !cleaning.is_enabled() {
            return text;
        }
        let mut cleaned = String::new();
        // Stored teachers record no tokenizer revision, so the first one keeps their scores
        // unchanged.
        cleaning.tokenize_with_revision(Revision::First, text.as_bytes(), &mut |token: Token<
            '_,
        >| {
            let source_text = text.get(token.span.start as usize..token.span.end as usize);
            // `token.letters` has lost accents and case, so it is used only for rewritten words.
            let letters = str::from_utf8(token.letters).ok().filter(|letters| {
                !letters.is_empty() && source_text.map(hash_token) != Some(token.hash)
            });
            cleaned.extend([letters.or(source_text).unwrap_or_default(), " "]);
        });
        cleaned.truncate(cleaned.trim_end().len());
        cleaned.into()
    }
}
