//! The errors that a device reports.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::flash::FlashError;

/// The reason why a device rejected a request. The active model is unchanged in every case.
///
/// The order of the variants is part of the wire format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Refusal {
    /// The request cannot be decoded, or has another protocol version.
    InvalidRequest,
    /// The device has no public keys.
    NoOwner,
    /// The signature is not from the owner's key, or is for another device or an expired challenge.
    NotAuthorized,
    /// A chunk arrived with the wrong offset.
    OutOfOrder {
        /// The offset of the next byte that the device accepts.
        expected: u32,
    },
    /// No slot holds a valid model.
    NoModel,
    /// A flash erase or write failed, or did not verify.
    Flash,
    /// The file is not an update that this firmware can read.
    NotAnUpdate,
    /// The update's release number is not above the highest installed one.
    Stale,
    /// The model and its golden texts do not fit a slot.
    TooBig {
        /// Length of the update's body, in bytes.
        required: u32,
        /// Length of a slot, in bytes.
        capacity: u32,
    },
    /// The model's format version is not the one that this firmware reads.
    UnsupportedVersion {
        /// The model's version.
        found: u16,
    },
    /// The model needs a section, such as a head, that this firmware lacks.
    UnsupportedSection {
        /// The section's tag.
        tag: u8,
    },
    /// The model needs a longer scratch buffer than this firmware has.
    ScratchTooSmall {
        /// Scratch entries that the model needs.
        required: u32,
        /// Scratch entries that the firmware has.
        capacity: u32,
    },
    /// The model has more classes than a reply can carry.
    TooManyClasses {
        /// The model's class count, over all tasks.
        required: u32,
        /// The maximum class count.
        capacity: u32,
    },
    /// The labels differ from those of the active model.
    LabelMismatch,
    /// The body does not match the signed manifest, or is not a valid model.
    Corrupt,
    /// A golden text's scores on the device differ from those on the host.
    GoldenMismatch {
        /// The text's position in the update, counted from 1.
        text_number: u32,
    },
    /// No upload is in progress.
    NoUpdate,
    /// The inactive slot holds no valid model.
    NoPreviousModel,
    /// The active slot has changed since this updater was created.
    SlotsSwitched,
    /// The log has no space left, and its oldest reviews have not been cleared.
    LogFull,
}

impl From<FlashError> for Refusal {
    fn from(_: FlashError) -> Self {
        Self::Flash
    }
}

impl From<lexmote_core::Error> for Refusal {
    fn from(error: lexmote_core::Error) -> Self {
        use lexmote_core::Error;
        match error {
            Error::Version { found } => Self::UnsupportedVersion { found },
            Error::Unsupported { tag } => Self::UnsupportedSection { tag },
            Error::Scratch { needed: required, found } => {
                Self::ScratchTooSmall { required: required as u32, capacity: found as u32 }
            }
            _ => Self::Corrupt,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::InvalidRequest => "its firmware does not know this request; flash it again",
            Self::NoOwner => "it has no keys; flash it to give it an owner",
            Self::NotAuthorized => "the key is not its owner's, or the command was already used",
            Self::OutOfOrder { expected } => return write!(f, "it expected byte {expected}; try again"),
            Self::NoModel => "it has no model; upload one",
            Self::Flash => "a flash write failed; its flash may be worn out",
            Self::NotAnUpdate => "the file is not an update that its firmware can read",
            Self::Stale => "it has already installed this release or a newer one; sign the model again",
            Self::TooBig { required, capacity } => {
                return write!(f, "the model and its golden texts take {required} bytes, and a slot has {capacity}; train with --board");
            }
            Self::UnsupportedVersion { found } => {
                return write!(f, "its firmware does not read model format {found}; flash newer firmware");
            }
            Self::UnsupportedSection { tag } => {
                return write!(f, "the model needs section {tag}, which its firmware lacks; flash this lexmote's firmware, which keeps the log");
            }
            Self::ScratchTooSmall { required, capacity } => {
                return write!(f, "the model needs {required} entries of scratch, and its firmware has {capacity}");
            }
            Self::TooManyClasses { required, capacity } => {
                return write!(f, "the model has {required} classes, and its firmware supports at most {capacity}");
            }
            Self::LabelMismatch => "the model's labels differ from those in use; pass --new-labels if that is meant",
            Self::Corrupt => "the update is corrupt; send it again",
            Self::GoldenMismatch { text_number } => return write!(f, "golden text {text_number} has different scores than on the host"),
            Self::NoUpdate => "no update has begun; send it again",
            Self::NoPreviousModel => "it has no previous model to roll back to",
            Self::SlotsSwitched => "the active slot has changed; split the store again",
            Self::LogFull => "its log is full; pull the reviews",
        })
    }
}

impl core::error::Error for Refusal {}
