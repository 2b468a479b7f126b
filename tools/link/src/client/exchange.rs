//! Request and response exchange, over a transport that may drop, duplicate or corrupt bytes.

use std::io::{ErrorKind, Read};
use std::time::Instant;

use lexmote_device::Mode;
use lexmote_device::log::MAX_REVIEW_LEN;
use lexmote_device::protocol::frame::{self, Frame, Input, MAX_REQUEST_LEN};
use lexmote_device::protocol::{Request, Response, Review, VERSION};

use super::Client;
use crate::{Error, Result};

pub(super) type Reply<'a> = Response<'a, Vec<i32>>;

impl Client {
    /// Sends `request`, retransmitting it until it is answered, and returns the response.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if the device rejects it, [`Error::Timeout`] after [`Self::timeout`]
    /// without a response, [`Error::Protocol`] if the response cannot be decoded, and [`Error::Io`]
    /// if the transport fails.
    pub fn send_request(&mut self, request: &Request<'_>) -> Result<Response<'_, Vec<i32>>> {
        self.send_request_with(request, |_, _| {})
    }

    /// Sends `request` like [`Self::send_request`], and calls `on_review` with the batch index of
    /// each review that precedes the final response, and the review.
    pub(super) fn send_request_with(
        &mut self,
        request: &Request<'_>,
        mut on_review: impl FnMut(u8, Review<'_>),
    ) -> Result<Reply<'_>> {
        self.request_id = self.request_id.wrapping_add(1);
        let mut buffer = [0; MAX_REQUEST_LEN];
        let frame_bytes =
            Frame::build(self.request_id, request, &mut buffer).ok_or(Error::Protocol)?;
        let bytes: Vec<u8> = frame::encode_frame(frame_bytes).collect();
        let mut last_response_time = Instant::now();
        'sending: loop {
            if last_response_time.elapsed() > self.timeout {
                return Err(Error::Timeout);
            }
            self.transport.get_mut().write_all(&bytes)?;
            while self.wait_for_response()? {
                let Response::Review(index, review) = self.decode_response()? else {
                    break 'sending;
                };
                on_review(index, review);
                last_response_time = Instant::now();
            }
        }
        self.decode_response()
    }

    fn decode_response(&self) -> Result<Reply<'_>> {
        match postcard::from_bytes(&self.response_body).map_err(|_| Error::Protocol)? {
            Response::Refused(refusal) => Err(refusal.into()),
            response => Ok(response),
        }
    }

    /// Waits for a frame with the current request id, and stores its body. Returns false if none
    /// arrives within the retry interval.
    fn wait_for_response(&mut self) -> Result<bool> {
        let start_time = Instant::now();
        while start_time.elapsed() < self.retry_interval {
            if let Some(Input::Frame(frame)) =
                self.read_byte()?.map(|byte| self.demultiplexer.push(byte))
                && frame.id == self.request_id
            {
                self.response_body = frame.body.into();
                return if frame.version == VERSION { Ok(true) } else { Err(Error::Protocol) };
            }
        }
        Ok(false)
    }

    /// Reads one byte, or returns `None` if the read times out.
    fn read_byte(&mut self) -> Result<Option<u8>> {
        let mut byte = [0];
        match self.transport.read_exact(&mut byte) {
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock) => {
                Ok(None)
            }
            result => Ok(result.map(|()| Some(byte[0]))?),
        }
    }

    /// Sends `keys` as keyboard input, without waiting for the device's output.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the transport fails.
    pub fn send_keys(&mut self, keys: &[u8]) -> Result<()> {
        Ok(self.transport.get_mut().write_all(keys)?)
    }

    /// Types `text` as a customer would, and returns the kiosk's status message or the classifier's
    /// line. It is never retransmitted, since keyboard input has no request id with which to detect a
    /// duplicate.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidReview`] if the device is a kiosk and `text` is blank or longer than
    /// [`MAX_REVIEW_LEN`], or any error of [`Self::send_request`].
    pub fn type_review(&mut self, text: &str) -> Result<String> {
        let text = text.replace(char::is_control, " ");
        // The response also shows that the device has booted and is receiving.
        let is_kiosk = self.get_mode()? == Mode::Kiosk;
        if is_kiosk && (text.trim().is_empty() || text.len() > MAX_REVIEW_LEN) {
            let len = if text.trim().is_empty() { 0 } else { text.len() };
            return Err(Error::InvalidReview { len });
        }
        self.send_keys(format!("\x15{text}\r").as_bytes())?;
        let start_time = Instant::now();
        let mut output = Vec::new();
        while !output.ends_with(b"\r\n") {
            if start_time.elapsed() > self.timeout {
                return Err(Error::Timeout);
            }
            if let Some(Input::Text(_, byte)) =
                self.read_byte()?.map(|byte| self.demultiplexer.push(byte))
            {
                output.push(byte);
            }
        }
        Ok(String::from_utf8_lossy(&output)
            .rsplit("\x1b[K")
            .next()
            .unwrap_or_default()
            .trim_end()
            .into())
    }
}
