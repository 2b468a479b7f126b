//! The names and ids of stations and of the owner's topics.

use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;

use crate::error::{Result, refuse};
use crate::locale::message;

/// In characters.
pub(crate) const MAX_NAME_LENGTH: usize = 40;

/// Returns the Unix time in microseconds, or more if necessary to exceed the previous result.
pub(crate) fn generate_id() -> i64 {
    static LAST_ID: AtomicI64 = AtomicI64::new(0);
    LAST_ID.fetch_max(Timestamp::now().as_microsecond(), Ordering::SeqCst);
    LAST_ID.fetch_add(1, Ordering::SeqCst)
}

/// Replaces each run of white space and control characters with a space, and trims.
pub(crate) fn collapse_white_space(text: &str) -> String {
    let words = text.split(|character: char| character.is_whitespace() || character.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Collapses the white space in `text`. Fails above `max_length` characters, naming the field with
/// the message `field_id`.
pub(crate) fn parse_line(text: &str, field_id: &str, max_length: usize) -> Result<String> {
    let line = collapse_white_space(text);
    match line.chars().count() {
        length if length <= max_length => Ok(line),
        length => refuse(message!(
            "error-too-long",
            field = message!(field_id),
            length = length,
            max = max_length
        )),
    }
}

pub(crate) fn is_same_name(left: &str, right: &str) -> bool {
    left.to_lowercase() == right.to_lowercase()
}
