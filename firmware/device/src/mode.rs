//! What a device does with a line of keyboard input.

use serde::{Deserialize, Serialize};

/// A device's behaviour on its serial port. The host's requests work in every mode.
///
/// The order of the variants is part of the wire format and of the configuration page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Prompts for a review, stores it with its prediction, and thanks the customer.
    Kiosk,
    /// Answers each line with its label and probability, and stores nothing.
    Classifier,
}

impl Mode {
    /// Returns the mode's name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Kiosk => "kiosk",
            Self::Classifier => "classifier",
        }
    }
}
