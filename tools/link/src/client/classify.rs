//! Classification on the device.

use lexmote_core::Model;
use lexmote_core::model::format::Header;
use lexmote_device::protocol::{MAX_CHUNK_LEN, ReplyKind, Request, Response, Verdict};

use super::Client;
use super::exchange::Reply;
use crate::{Error, Result};

/// A text that the device and the host score differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The text's index in the input.
    pub text_index: usize,
    /// The host's scores.
    pub host_scores: Vec<i32>,
    /// The device's scores.
    pub device_scores: Vec<i32>,
}

impl Client {
    /// Classifies `text`, of any length, on the device without logging it.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if the device has no model, or any error of [`Self::send_request`].
    pub fn verdict(&mut self, text: &[u8]) -> Result<Verdict<'_>> {
        let Response::Verdict(verdict) = self.send_text(text, ReplyKind::Verdict)? else {
            return Err(Error::Protocol);
        };
        Ok(verdict)
    }

    /// Returns the device's score of `text` for every class.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if the device has no model, or any error of [`Self::send_request`].
    pub fn get_scores(&mut self, text: &[u8]) -> Result<Vec<i32>> {
        let Response::Scores(scores) = self.send_text(text, ReplyKind::Scores)? else {
            return Err(Error::Protocol);
        };
        Ok(scores)
    }

    pub(super) fn send_text(&mut self, text: &[u8], reply_kind: ReplyKind) -> Result<Reply<'_>> {
        let (leading_chunks, last_chunk) =
            text.split_at(text.len().saturating_sub(1) / MAX_CHUNK_LEN * MAX_CHUNK_LEN);
        let mut offset = 0;
        for bytes in leading_chunks.chunks(MAX_CHUNK_LEN) {
            self.send_request(&Request::Classify { offset, bytes, reply_kind: ReplyKind::Ack })?;
            offset = Request::compute_next_offset(offset, bytes);
        }
        self.send_request(&Request::Classify { offset, bytes: last_chunk, reply_kind })
    }

    /// Scores `texts` on the device and with `model` on the host, and returns those that differ.
    ///
    /// # Errors
    ///
    /// [`Error::DifferentModel`] if `model` is not the device's active model, [`Error::Model`] if it
    /// is invalid, or any error of [`Self::send_request`].
    pub fn verify_scores<'t>(
        &mut self,
        model: &[u8],
        texts: impl Iterator<Item = &'t str>,
    ) -> Result<Vec<Mismatch>> {
        let loaded_model = Model::load(model)?;
        let checksum = Header::read(model)?.checksum;
        let active_checksum =
            self.get_info()?.model_checksum.ok_or(lexmote_device::Refusal::NoModel)?;
        if active_checksum != checksum {
            return Err(Error::DifferentModel { active_checksum, checksum });
        }
        let mut scratch = vec![0; loaded_model.scratch_len()];
        let mut mismatches = Vec::new();
        let mut classifier = loaded_model.classifier(&mut scratch)?;
        for (index, text) in texts.enumerate() {
            let host_scores = classifier.classify(text).scores();
            let device_scores = self.get_scores(text.as_bytes())?;
            if host_scores != device_scores {
                mismatches.push(Mismatch {
                    text_index: index,
                    host_scores: host_scores.into(),
                    device_scores,
                });
            }
        }
        Ok(mismatches)
    }
}
