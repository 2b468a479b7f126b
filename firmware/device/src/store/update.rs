//! The update file: a signed header, then a model and its golden texts.

use lexmote_core::Model;
use serde::{Deserialize, Serialize};

use crate::protocol::{Challenge, Keys};
use crate::{CRC, Refusal};

/// Bytes in the header: a padded [`Manifest`], then its signature.
pub const HEADER_LEN: usize = SIGNED_LEN + 64;
const SIGNED_LEN: usize = 128;
/// The magic number, followed by the version of the update format.
const MAGIC: [u8; 5] = *b"\x89LXU\x01";

/// The signed part of an update. It suffices to reject most incompatible models before anything is
/// erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The release number, which increases with each update.
    pub release: u64,
    /// The challenge of the only device that may install the update. If `None`, any device with the
    /// owner's key and a lower release number may.
    pub challenge: Option<Challenge>,
    /// Length of the model at the start of the body, in bytes.
    pub model_len: u32,
    /// Length of the body, in bytes.
    pub body_len: u32,
    /// The body's SHA-256.
    pub digest: [u8; 32],
    /// The model's format version.
    pub format_version: u16,
    /// The model's [`Self::compute_labels_checksum`].
    pub labels_checksum: u32,
    /// Whether the labels may differ from those of the active model.
    pub allows_new_labels: bool,
}

impl Manifest {
    /// Returns the bytes to sign. The header is these bytes followed by their signature.
    pub fn encode_message(&self) -> [u8; SIGNED_LEN] {
        let mut message = [0; SIGNED_LEN];
        assert!(
            postcard::to_slice(&(MAGIC, self), &mut message).is_ok(),
            "an encoded manifest exceeds 128 bytes"
        );
        message
    }

    /// Parses `header` without verifying its signature.
    ///
    /// # Errors
    ///
    /// [`Refusal::NotAnUpdate`] if the magic number, version or fields are invalid.
    pub fn parse(header: &[u8; HEADER_LEN]) -> Result<Self, Refusal> {
        let fields = header[..SIGNED_LEN].strip_prefix(&MAGIC);
        let manifest = fields.and_then(|fields| postcard::from_bytes::<Self>(fields).ok());
        manifest
            .filter(|manifest| manifest.model_len <= manifest.body_len)
            .ok_or(Refusal::NotAnUpdate)
    }

    pub(super) fn verify(header: &[u8; HEADER_LEN], keys: &Keys) -> Result<Self, Refusal> {
        let manifest = Self::parse(header)?;
        let (message, signature) = header.split_at(SIGNED_LEN);
        Keys::verify(keys.working, message, signature).map(|()| manifest)
    }

    /// Returns the SHA-256 of `body`.
    pub fn compute_digest(body: &[u8]) -> [u8; 32] {
        hmac_sha256::Hash::hash(body)
    }

    /// Returns the CRC-32 of the labels of every task of `model`, in order.
    pub fn compute_labels_checksum(model: &Model<'_>) -> u32 {
        let mut digest = CRC.digest();
        for label in model.tasks().flat_map(|task| task.labels().chain([""])) {
            digest.update(label.as_bytes());
            digest.update(&[0xFF]);
        }
        digest.finalize()
    }
}

/// A test vector: a text and its expected scores. These follow the model in an update's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Golden<'a> {
    /// The text.
    pub text: &'a [u8],
    /// The CRC-32 of the expected scores, whose size is independent of the class count.
    pub scores_checksum: u32,
}

impl<'a> Golden<'a> {
    /// Creates a test vector from `text` and its expected `scores`.
    pub fn new(text: &'a [u8], scores: &[i32]) -> Self {
        let mut digest = CRC.digest();
        scores.iter().for_each(|score| digest.update(&score.to_le_bytes()));
        Self { text, scores_checksum: digest.finalize() }
    }

    /// Classifies each text in the encoded `goldens` with `model`, and fails at the first whose
    /// scores differ.
    pub(super) fn replay(
        mut goldens: &'a [u8],
        model: &Model<'_>,
        scratch: &mut [i32],
    ) -> Result<(), Refusal> {
        let mut classifier = model.classifier(scratch)?;
        let mut text_number = 0;
        while !goldens.is_empty() {
            let (golden, rest) =
                postcard::take_from_bytes::<Self>(goldens).map_err(|_| Refusal::Corrupt)?;
            (goldens, text_number) = (rest, text_number + 1);
            if Self::new(golden.text, classifier.classify(golden.text).scores()) != golden {
                return Err(Refusal::GoldenMismatch { text_number });
            }
        }
        Ok(())
    }
}
