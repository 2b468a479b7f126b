//! The status codes of the C API.

use lexmote_core::Error;
#[cfg(feature = "slots")]
use lexmote_device::Refusal;

/// The result of a call.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    not(feature = "slots"),
    expect(dead_code, reason = "C has the same codes in every build")
)]
pub enum LexmoteStatus {
    /// The call succeeded.
    Ok,
    /// The bytes are not a complete, valid model or update.
    Damaged,
    /// The model's format version, or one of its sections, is not supported by this build of the
    /// library.
    TooNew,
    /// The scratch buffer has fewer entries than the model requires.
    Scratch,
    /// The update is larger than a slot.
    TooBig,
    /// The update is not signed with the owner's key, or no owner key is configured.
    NotAuthorised,
    /// The update is not newer than one that was already installed.
    Stale,
    /// The update changes the labels, and was not signed to allow that.
    Labels,
    /// A golden text's scores differ from those computed on the host.
    Golden,
    /// An erase or a write failed, or an area is not page-aligned.
    Flash,
    /// The requested slot contains no model.
    NoModel,
    /// The call was made out of sequence, or with the wrong offset.
    OutOfOrder,
    /// The header's handles are smaller than the library's: `LEXMOTE_ALL_MODELS` is not defined, or
    /// the header is from another export.
    Build,
}

impl LexmoteStatus {
    pub(crate) fn from_result(result: Result<(), impl Into<Self>>) -> Self {
        result.map_or_else(Into::into, |()| Self::Ok)
    }
}

impl From<Error> for LexmoteStatus {
    fn from(error: Error) -> Self {
        match error {
            Error::Version { .. } | Error::Unsupported { .. } => Self::TooNew,
            Error::Scratch { .. } => Self::Scratch,
            _ => Self::Damaged,
        }
    }
}

#[cfg(feature = "slots")]
impl From<Refusal> for LexmoteStatus {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::UnsupportedVersion { .. } | Refusal::UnsupportedSection { .. } => Self::TooNew,
            Refusal::TooManyClasses { .. } | Refusal::ScratchTooSmall { .. } => Self::Scratch,
            Refusal::TooBig { .. } => Self::TooBig,
            Refusal::NoOwner | Refusal::NotAuthorized => Self::NotAuthorised,
            Refusal::Stale => Self::Stale,
            Refusal::LabelMismatch => Self::Labels,
            Refusal::GoldenMismatch { .. } => Self::Golden,
            Refusal::Flash => Self::Flash,
            Refusal::NoModel | Refusal::NoPreviousModel => Self::NoModel,
            Refusal::OutOfOrder { .. } | Refusal::NoUpdate | Refusal::SlotsSwitched => {
                Self::OutOfOrder
            }
            _ => Self::Damaged,
        }
    }
}
