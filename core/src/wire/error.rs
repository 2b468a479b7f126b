//! Errors from loading a model or creating a classifier.

use core::fmt;

use super::{VERSION, tag};

/// The reason that a model cannot be loaded or run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not start with the format's magic number.
    NotAModel,
    /// The model has a format version that this crate cannot read.
    Version {
        /// The format version in the header.
        found: u16,
    },
    /// The bytes end before the length that the header declares.
    Truncated {
        /// The required length in bytes.
        expected: usize,
        /// The number of bytes provided.
        found: usize,
    },
    /// The checksum does not match, so the bytes are corrupt.
    Checksum {
        /// The checksum in the header.
        expected: u32,
        /// The checksum of the bytes.
        found: u32,
    },
    /// The model requires a section or a member kind that this build does not support.
    Unsupported {
        /// The section's tag.
        tag: u8,
    },
    /// A section is missing, duplicated or inconsistent, although the checksum matches.
    Malformed {
        /// The section's tag.
        tag: u8,
    },
    /// The scratch buffer is too short for this model.
    Scratch {
        /// The number of entries that the model requires.
        needed: usize,
        /// The number of entries provided.
        found: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotAModel => f.write_str("not a lexmote model"),
            Self::Version { found } => {
                write!(
                    f,
                    "the model has format version {found}, and this lexmote reads version {VERSION}"
                )
            }
            Self::Truncated { expected, found } => {
                write!(f, "the model is truncated: found {found} of {expected} bytes")
            }
            Self::Checksum { expected, found } => {
                write!(f, "the model is damaged: its checksum is {found:08x}, not {expected:08x}")
            }
            Self::Unsupported { tag } => match tag::get_cargo_feature(tag) {
                Some(name) => write!(f, "the model needs lexmote-core's cargo feature `{name}`"),
                None => write!(f, "the model needs section {tag}, which this lexmote lacks"),
            },
            Self::Malformed { tag } => {
                write!(f, "section {tag} of the model is missing or malformed")
            }
            Self::Scratch { needed, found } => {
                write!(f, "the model needs {needed} scratch entries, and was given {found}")
            }
        }
    }
}

impl core::error::Error for Error {}
