//! Messages from the host to a device.

use serde::{Deserialize, Serialize};

use super::{Command, Signature};

/// Maximum bytes of a text or an update in one request.
pub const MAX_CHUNK_LEN: usize = 512;

/// A message from the host. Each gets one [`Response`](super::Response), except that reading the
/// log gets several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request<'a> {
    /// Get the device's [`Info`](super::Info).
    Info,
    /// Get the [`Counters`](super::Counters) of recent reviews.
    Counters,
    /// Feed the next chunk of a text to the classifier. Offset zero starts a new text.
    Classify {
        /// Bytes of the text sent so far; wraps to 1 on overflow.
        offset: u32,
        /// The chunk of text.
        bytes: &'a [u8],
        /// Whether the text ends here, and which response to send.
        reply_kind: ReplyKind,
    },
    /// Start or resume the update with this signed header.
    Begin(&'a [u8]),
    /// Write the next chunk of the update's body.
    Write {
        /// The chunk's offset in the body.
        offset: u32,
        /// The chunk of the body.
        bytes: &'a [u8],
    },
    /// Verify the update, and activate its model.
    Commit,
    /// An owner's command, signed with the device's current challenge.
    Owner(Command, Signature),
    /// Get the current [`Mode`](crate::Mode). Firmware that is always a kiosk refuses this request.
    Mode,
    /// Get one [`Label`](super::Label) of the active model.
    Label {
        /// The task's index.
        task_index: u8,
        /// The label's index among those of the task.
        class: u8,
    },
}

impl Request<'_> {
    /// Returns the offset of the chunk that follows `bytes` at `offset`. Wraps to 1, because 0
    /// starts a new text.
    pub fn compute_next_offset(offset: u32, bytes: &[u8]) -> u32 {
        offset.checked_add(bytes.len() as u32).unwrap_or(1)
    }
}

/// The response that a [`Request::Classify`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReplyKind {
    /// Only an acknowledgement: more chunks follow.
    Ack,
    /// The text ends here; reply with its verdict.
    Verdict,
    /// The text ends here; reply with every class's score.
    Scores,
    /// The text ends here; reply with every task's reason, probabilities and selected labels.
    Predictions {
        /// The number of most probable classes to list for each task.
        top_count: u8,
    },
}
