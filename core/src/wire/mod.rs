//! The encoding of a model file: its container, its section tags and its fields.

mod decoder;
mod error;
pub mod format;
pub(crate) mod le;
pub mod tag;

pub(crate) use decoder::FieldDecoder;
pub use error::Error;

/// The format version that this crate reads.
pub const VERSION: u16 = 1;
