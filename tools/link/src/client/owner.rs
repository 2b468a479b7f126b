//! Requests that need the owner's signature.

use lexmote_device::Refusal;
use lexmote_device::protocol::{Command, MAX_CHUNK_LEN, Request, Response, Review};
use lexmote_device::store::{HEADER_LEN, Manifest};

use super::Client;
use crate::{Error, Key, Result};

/// Maximum consecutive batches that may deliver no review.
const MAX_EMPTY_BATCHES: usize = 8;

impl Client {
    /// Returns a request for `command`, signed by `key` with the device's current challenge.
    ///
    /// # Errors
    ///
    /// Any error of [`Self::send_request`].
    pub fn sign_command(&mut self, command: Command, key: &Key) -> Result<Request<'static>> {
        let signature = key.sign(&command.encode_message(&self.get_info()?.challenge));
        Ok(Request::Owner(command, std::array::from_fn(|half| signature.as_chunks().0[half])))
    }

    /// Signs `command` with `key`, and has the device execute it.
    ///
    /// # Errors
    ///
    /// Any error of [`Self::send_request`].
    pub fn execute_command(&mut self, command: Command, key: &Key) -> Result<()> {
        let request = self.sign_command(command, key)?;
        self.send_request(&request).map(drop)
    }

    /// Uploads and commits the `.lxu` update in `file`, resuming a partial upload. Calls
    /// `on_progress` with the bytes uploaded and the total.
    ///
    /// # Errors
    ///
    /// [`Error::CorruptUpdate`] if `file` is corrupt, or any error of [`Self::send_request`].
    pub fn install(
        &mut self,
        file: &[u8],
        mut on_progress: impl FnMut(usize, usize),
    ) -> Result<()> {
        let (header, body) = file.split_first_chunk::<HEADER_LEN>().ok_or(Refusal::NotAnUpdate)?;
        // Checked before the upload begins, since beginning discards the device's previous model.
        if Manifest::parse(header)?.digest != Manifest::compute_digest(body) {
            return Err(Error::CorruptUpdate);
        }
        let Response::Resume(mut offset) = self.send_request(&Request::Begin(header))? else {
            return Err(Error::Protocol);
        };
        for bytes in body.get(offset as usize..).ok_or(Error::Protocol)?.chunks(MAX_CHUNK_LEN) {
            on_progress(offset as usize, body.len());
            self.send_request(&Request::Write { offset, bytes })?;
            offset += bytes.len() as u32;
        }
        self.send_request(&Request::Commit).map(drop)
    }

    /// Calls `on_review` once for each review that has not been cleared, in order. `key` is the
    /// working key.
    ///
    /// # Errors
    ///
    /// [`Error::Timeout`] if several consecutive batches are lost, or any error of
    /// [`Self::send_request`].
    pub fn read_log(&mut self, key: &Key, mut on_review: impl FnMut(Review<'_>)) -> Result<()> {
        let mut after = 0;
        let mut empty_batch_count = 0;
        while empty_batch_count < MAX_EMPTY_BATCHES {
            let request = self.sign_command(Command::ReadLog { after }, key)?;
            let mut received_count = 0;
            // The reviews after a lost one are requested again in the next batch.
            let is_finished = self.send_request_with(&request, |index, review| {
                if index == received_count {
                    (after, received_count) = (review.sequence, received_count + 1);
                    on_review(review);
                }
            })? == Response::Batch(0);
            if is_finished || self.get_info()?.last_sequence == after {
                return Ok(());
            }
            empty_batch_count = if received_count == 0 { empty_batch_count + 1 } else { 0 };
        }
        Err(Error::Timeout)
    }
}
