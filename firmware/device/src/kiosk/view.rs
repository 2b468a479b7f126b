//! The kiosk's displayed state, independent of the output device.

use core::fmt::{self, Write};

use crate::log::MAX_REVIEW_LEN;
use crate::protocol::Answer;

/// Stands for the label when there is no answer.
pub(super) const UNKNOWN_LABEL: &str = "unknown";

/// The state that a [`Panel`](super::Panel) displays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View<'a> {
    /// The text typed so far.
    pub text: &'a str,
    /// The kiosk's status.
    pub status: Status<'a>,
}

impl<'a> View<'a> {
    /// Returns how many more bytes of UTF-8 the text may take.
    pub fn remaining_len(&self) -> usize {
        MAX_REVIEW_LEN - self.text.len()
    }

    /// Returns the last `char_count` characters of the text.
    pub fn get_suffix(&self, char_count: usize) -> &'a str {
        let start = self.text.char_indices().rev().take(char_count).last();
        &self.text[start.map_or(self.text.len(), |(offset, _)| offset)..]
    }
}

/// The kiosk's status. `Display` formats it as a message for the customer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status<'a> {
    /// A review may be typed.
    Ready,
    /// A review has been stored. Holds its answer, or `None` if it has none.
    Stored(Option<Answer<'a>>),
    /// The log is full, so reviews are rejected.
    Full,
    /// The flash write failed. The text is kept, so that it can be resubmitted.
    Failed,
    /// The serial port lost part of the review that is being typed, so it cannot be stored.
    InputLost,
    /// A review that had lost input was submitted, and has been discarded.
    Damaged,
    /// In classifier mode, a line may be typed.
    AwaitingLine,
    /// In classifier mode, a line has been classified. Holds its answer, or `None` if it has none.
    Classified(Option<Answer<'a>>),
}

impl fmt::Display for Status<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ready => f.write_str("How was your visit?"),
            Self::Stored(None) => f.write_str("Thank you!"),
            Self::Stored(answer) => write!(f, "Thank you! ({})", Self::Classified(answer)),
            Self::Full => f.write_str("Sorry, full. Please tell the staff."),
            Self::Failed => f.write_str("Sorry, not saved. Please try again."),
            Self::InputLost => {
                f.write_str("Sorry, some text was lost. Press Enter to start again.")
            }
            Self::Damaged => {
                f.write_str("Sorry, not saved: some text was lost. Please type it again.")
            }
            Self::AwaitingLine => f.write_str("Ready"),
            Self::Classified(None) => f.write_str(UNKNOWN_LABEL),
            Self::Classified(Some(Answer { label, per_ten_thousand })) => {
                write!(f, "{}, {}%", PrintableLabel(label), (per_ten_thousand + 50) / 100)
            }
        }
    }
}

/// Formats a label with a space for each control character, so that it cannot end a line, split a
/// field or command a terminal.
pub(super) struct PrintableLabel<'a>(pub(super) &'a str);

impl fmt::Display for PrintableLabel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            f.write_char(if character.is_control() { ' ' } else { character })
        })
    }
}
