//! The stylometric counts that are computed for every text, without a vocabulary.

use crate::hash;
use crate::text::{Kind, Token};

/// The index of a count among the first sums of a vector. All except the last three are computed
/// before cleaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the undocumented variants are self-explanatory")]
pub enum Counter {
    /// The constant 1, for use as a divisor.
    One,
    Words,
    Sentences,
    Letters,
    /// Words of more than six letters.
    LongWords,
    /// Words that are not in the duplicate filter.
    NewWords,
    Numbers,
    Emoji,
    /// URLs and mentions.
    Links,
    Periods,
    Commas,
    Colons,
    Semicolons,
    Questions,
    Exclamations,
    Dashes,
    Quotes,
    Apostrophes,
    Brackets,
    OtherPunctuation,
    /// Words and emoji that remain after cleaning.
    KeptTokens,
    /// Terms, including those that are out of vocabulary.
    Terms,
    /// Letters in the words that are in the model's vocabulary.
    KnownLetters,
}

impl Counter {
    /// The number of counters.
    pub const COUNT: usize = Self::KnownLetters as usize + 1;

    /// Returns the counter that `token` increments.
    pub(super) fn from_token(token: &Token<'_>) -> Self {
        const fn create_entry(punctuation: char, counter: Counter) -> (u32, Counter) {
            (hash::hash_code(punctuation as u32), counter)
        }
        const PUNCTUATION_COUNTERS: [(u32, Counter); 12] = [
            create_entry('.', Counter::Periods),
            create_entry(',', Counter::Commas),
            create_entry(':', Counter::Colons),
            create_entry(';', Counter::Semicolons),
            create_entry('?', Counter::Questions),
            create_entry('!', Counter::Exclamations),
            create_entry('-', Counter::Dashes),
            create_entry('"', Counter::Quotes),
            create_entry('\'', Counter::Apostrophes),
            create_entry('(', Counter::Brackets),
            create_entry(')', Counter::Brackets),
            create_entry('。', Counter::Periods),
        ];
        match token.kind {
            Kind::Word | Kind::Ideograph => Self::Words,
            Kind::Emoji => Self::Emoji,
            Kind::Placeholder => Self::Links,
            Kind::Punctuation => PUNCTUATION_COUNTERS
                .iter()
                .find(|entry| entry.0 == token.hash)
                .map_or(Self::OtherPunctuation, |entry| entry.1),
        }
    }
}
