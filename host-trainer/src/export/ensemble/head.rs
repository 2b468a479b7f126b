//! What a model family contributes to an encoded ensemble.

use crate::linalg::SparseEntry;

/// The family-specific part of an encoded ensemble member.
#[derive(Default)]
pub struct EncodedHead {
    /// The tag that selects the family in the core.
    pub(crate) tag: u8,
    /// Each device-side input, as a weighted sum of the model's columns.
    pub(crate) inputs: Vec<Vec<SparseEntry>>,
    /// The constant added to each input. Missing trailing offsets are zero.
    pub(crate) offsets: Vec<f32>,
    /// Whether a device keeps the inputs in its scratch while it evaluates the model.
    pub(crate) caches_inputs: bool,
    /// The scratch entries that hold the model's state between tokens.
    pub(crate) state_len: usize,
    /// The hashes that the body looks up.
    pub(crate) keys: Vec<u32>,
    /// The quantization step of the outputs.
    pub(crate) output_scale: f32,
    /// One per class.
    pub(crate) biases: Vec<f32>,
    /// The body.
    pub(crate) bytes: Vec<u8>,
}
