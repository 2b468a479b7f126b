//! Reads and writes the tagged sections of an `.lxm` file.

use lexmote_core::model::format::{Header, Sections};
use serde::{Deserialize, Serialize};

use crate::quantize::encode;

/// Decodes the section `tag` of a model; `None` if it is absent or is not a `T`.
pub(crate) fn find_section<'a, T: Deserialize<'a>>(bytes: &'a [u8], tag: u8) -> Option<T> {
    let (_, body) = Sections::open(bytes).ok()?.flatten().find(|section| section.0 == tag)?;
    postcard::from_bytes(body).ok()
}

/// Appends a section to the file `model`, and updates its header.
pub(crate) fn append_section(model: &mut Vec<u8>, tag: u8, body: &impl Serialize) {
    model.extend(encode_section(tag, body));
    let header = Header::from_sections(&model[Header::LEN..]);
    model.splice(..Header::LEN, header.to_bytes());
}

/// Returns `tag` followed by the length-prefixed encoding of `body`.
pub(crate) fn encode_section(tag: u8, body: &impl Serialize) -> Vec<u8> {
    encode(&(tag, encode(body)))
}
