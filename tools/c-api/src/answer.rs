//! The C types of an answer and of the reason for abstaining.

use core::ffi::c_char;

use lexmote_core::{Answer, Prediction, Unknown};

/// The reason that the model abstains on a text.
#[repr(u8)]
pub enum LexmoteUnknown {
    /// The model does not abstain.
    No,
    /// The text has no words or emoji.
    Empty,
    /// Too little of the text is in the model's vocabulary.
    Unfamiliar,
    /// The model predicts personality, and the text is too short.
    Short,
    /// The task is open-set, and the text belongs to none of its classes.
    OutOfScope,
    /// The top label's probability is below the task's minimum.
    Uncertain,
    /// The task is multi-label, and no label's probability reaches its threshold.
    NoLabel,
}

/// One class of one task, and its probability.
#[repr(C)]
pub struct LexmoteAnswer {
    /// The class's label in UTF-8, inside the model's bytes. It is not null-terminated.
    pub label: *const u8,
    /// The length of `label` in bytes.
    pub label_len: usize,
    /// The class's probability, from 0 to 10,000.
    pub per_ten_thousand: u16,
    /// The class's index among the task's labels.
    pub index: u8,
    /// The reason for abstaining, or `LEXMOTE_UNKNOWN_NO`. The other fields are set in either case.
    pub unknown: LexmoteUnknown,
}

impl LexmoteAnswer {
    pub(crate) fn new(answer: Answer<'_>, reason: Option<Unknown>) -> Self {
        Self {
            label: answer.label.as_ptr(),
            label_len: answer.label.len(),
            per_ten_thousand: answer.probability.per_ten_thousand(),
            index: answer.class as u8,
            unknown: match reason {
                None => LexmoteUnknown::No,
                Some(Unknown::Empty) => LexmoteUnknown::Empty,
                Some(Unknown::Short) => LexmoteUnknown::Short,
                Some(Unknown::OutOfScope) => LexmoteUnknown::OutOfScope,
                Some(Unknown::Uncertain) => LexmoteUnknown::Uncertain,
                Some(Unknown::NoLabel) => LexmoteUnknown::NoLabel,
                Some(_) => LexmoteUnknown::Unfamiliar,
            },
        }
    }
}

impl From<Prediction<'_>> for LexmoteAnswer {
    fn from(prediction: Prediction<'_>) -> Self {
        let answer = prediction.answer();
        Self::new(answer.unwrap_or_else(|_| prediction.most_probable_class()), answer.err())
    }
}

/// Returns the null-terminated name of `reason`, such as `out-of-scope`. The name of
/// `LEXMOTE_UNKNOWN_NO` is empty.
#[unsafe(no_mangle)]
pub extern "C" fn lexmote_get_unknown_name(reason: LexmoteUnknown) -> *const c_char {
    let name = match reason {
        LexmoteUnknown::No => c"",
        LexmoteUnknown::Empty => c"empty",
        LexmoteUnknown::Unfamiliar => c"unfamiliar",
        LexmoteUnknown::Short => c"short",
        LexmoteUnknown::OutOfScope => c"out-of-scope",
        LexmoteUnknown::Uncertain => c"uncertain",
        LexmoteUnknown::NoLabel => c"no-label",
    };
    name.as_ptr()
}
