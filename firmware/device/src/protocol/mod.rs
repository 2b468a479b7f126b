//! The messages between a host and a device, specified in `docs/protocol.md`.

mod command;
pub mod frame;
mod predictions;
mod request;
mod response;

pub use command::{Challenge, Command, Keys, Signature};
pub use predictions::{EncodedPrediction, PredictionsEncoder};
pub use request::{MAX_CHUNK_LEN, ReplyKind, Request};
pub use response::{
    Answer, Counters, Info, Label, MAX_CLASSES, MAX_SCRATCH_LEN, Response, Review, Verdict,
};

/// The protocol version, which is the first byte of every frame.
pub const VERSION: u8 = 1;
