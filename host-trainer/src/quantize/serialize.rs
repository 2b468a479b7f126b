//! Serialization with postcard.

use serde::Serialize;

/// Returns the postcard encoding of `value`.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("serializing sequences of known length cannot fail")
}
