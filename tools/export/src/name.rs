//! The name of an exported library.

use std::fmt;

use crate::error::{Error, Result};
use crate::identifier::split_words;

/// The prefix of the C API's identifiers.
const RESERVED_PREFIX: &str = "lexmote";
const MAX_LEN: usize = 32;

/// The prefix of a library's identifiers and file names, in snake case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    /// Validates `name`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidName`] unless it is at most 32 lower-case ASCII letters, digits and single
    /// interior underscores, and starts with a letter but not with `lexmote`.
    pub fn parse(name: &str) -> Result<Self> {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
        };
        let is_valid = name.len() <= MAX_LEN
            && name.split('_').all(is_word)
            && name.starts_with(char::is_alphabetic)
            && !name.starts_with(RESERVED_PREFIX);
        is_valid.then(|| Self(name.into())).ok_or_else(|| Error::InvalidName { name: name.into() })
    }

    /// Derives a name from any `text`, such as a file stem. It adds the prefix `text` if the words
    /// alone are not a valid name.
    pub fn from_text(text: &str) -> Self {
        let words = split_words(text).join("_");
        let truncate =
            |name: &str| name[..name.len().min(MAX_LEN)].trim_end_matches('_').to_owned();
        Self::parse(&truncate(&words)).unwrap_or_else(|_| Self(truncate(&format!("text_{words}"))))
    }

    /// Returns the name in snake case.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derives_valid_name_from_any_text() {
        for (text, expected) in [
            ("reviews", "reviews"),
            ("Door Commands-v2", "door_commands_v2"),
            ("2027", "text_2027"),
            ("lexmote", "text_lexmote"),
            ("café", "cafe"),
            ("...", "text"),
            ("a_very_long_file_name_that_ends_here", "a_very_long_file_name_that_ends"),
        ] {
            assert_eq!(Name::from_text(text), Name::parse(expected).unwrap(), "{text}");
        }
    }

    #[test]
    fn rejects_invalid_names() {
        for name in
            ["", "1a", "_a", "a_", "a__b", "Ab", "a-b", "é", "../a", "lexmote", &"a".repeat(33)]
        {
            assert!(Name::parse(name).is_err(), "{name}");
        }
    }
}
