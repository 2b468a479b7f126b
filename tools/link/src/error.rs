//! The crate's error type.

use std::fmt;
use std::path::{Path, PathBuf};

use lexmote_device::Refusal;
use lexmote_device::log::MAX_REVIEW_LEN;

/// A `Result` with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to prepare or communicate with a device. A message names no command or option, since the
/// library does not know its front end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device rejected a request.
    #[error("the device refused: {0}")]
    Refused(#[from] Refusal),
    /// The device did not respond in time.
    #[error(
        "the device does not answer; check the port and the cable, and that it has been flashed"
    )]
    Timeout,
    /// The device's response cannot be decoded, or has another protocol version.
    #[error(
        "the device's answer is not in this lexmote's protocol; use the lexmote that flashed it"
    )]
    Protocol,
    /// The transport failed.
    #[error("the connection to the device failed: {0}")]
    Io(#[from] std::io::Error),
    /// A file or a port could not be used.
    #[error("{}: {message}", path.display())]
    File {
        /// The path of the file or port.
        path: PathBuf,
        /// The cause.
        message: String,
    },
    /// A model is invalid.
    #[error(transparent)]
    Model(#[from] lexmote_core::Error),
    /// A key file does not exist.
    #[error("{}: not found", path.display())]
    MissingKey {
        /// The path of the file.
        path: PathBuf,
    },
    /// No board has the given name.
    #[error("the boards are {}", names.join(", "))]
    UnknownBoard {
        /// The names of all boards.
        names: Vec<&'static str>,
    },
    /// A firmware's ELF file lacks something that the host needs, or overlaps its flash layout.
    #[error("the firmware has no valid {part}")]
    InvalidFirmware {
        /// What is missing or invalid.
        part: &'static str,
    },
    /// A model exceeds a limit of a board's firmware.
    #[error("the model has {required} {resource}, and {board} takes {capacity}")]
    ModelTooLarge {
        /// The board's name.
        board: &'static str,
        /// The limited resource.
        resource: Resource,
        /// The amount that the model needs.
        required: usize,
        /// The amount that the board has.
        capacity: usize,
    },
    /// A UF2 image was requested for a board that cannot read it.
    #[error("{board} has no UF2 bootloader")]
    NoUf2Bootloader {
        /// The board's name.
        board: &'static str,
    },
    /// An update file's body does not match its header.
    #[error("the update file is corrupt or truncated; copy it again")]
    CorruptUpdate,
    /// A review is blank or too long.
    #[error("a review must have 1 to {MAX_REVIEW_LEN} bytes, and this one has {len}")]
    InvalidReview {
        /// The review's length in bytes, or zero if it is blank.
        len: usize,
    },
    /// The device's active model is not the host's.
    #[error(
        "the device serves model {active_checksum:08x}, and this is {checksum:08x}; upload it first"
    )]
    DifferentModel {
        /// The checksum of the device's model.
        active_checksum: u32,
        /// The checksum of the host's model.
        checksum: u32,
    },
    /// An emulated board's flash file does not exist.
    #[error("{}: no emulated board yet", path.display())]
    NotFlashed {
        /// The board's name.
        board: &'static str,
        /// The path of the flash file.
        path: PathBuf,
    },
    /// A debug probe was requested for a board that has no physical form.
    #[error("{board} exists only in an emulator")]
    EmulatedOnly {
        /// The board's name.
        board: &'static str,
    },
    /// No debug probe is connected, or none matches the selector.
    #[error("no debug probe was found")]
    NoProbe {
        /// Whether the board can be flashed with a UF2 image instead.
        accepts_uf2: bool,
    },
    /// Several debug probes match.
    #[error("several probes were found")]
    SeveralProbes {
        /// Each probe's selector, as `VID:PID[:SERIAL]`.
        selectors: Vec<String>,
    },
    /// An emulator could not be started or controlled.
    #[error("{0}")]
    Emulator(String),
    /// A debug probe could not be used.
    #[error("{0}")]
    Probe(String),
}

/// What a board's firmware limits in a model. `Display` formats its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// The size of the model file, in bytes.
    FileSize,
    /// The class count over all tasks.
    Classes,
    /// The length of the scratch buffer, in entries.
    Scratch,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FileSize => "bytes",
            Self::Classes => "classes",
            Self::Scratch => "entries of scratch",
        })
    }
}

/// Returns a function for `map_err` that wraps a cause in an [`Error::File`] for `path`.
pub(crate) fn to_file_error<E: ToString>(path: &Path) -> impl Fn(E) -> Error {
    move |cause| Error::File { path: path.into(), message: cause.to_string() }
}
