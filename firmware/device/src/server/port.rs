//! The serial line, and the cached reply to the last request.

use core::fmt;

use embedded_io::{Read, ReadReady, Write};

use super::serial::BufferedSerial;
use crate::protocol::frame::{self, Frame, MAX_RESPONSE_LEN};
use crate::protocol::{PredictionsEncoder, Response};

pub(super) struct Port<S> {
    pub(super) line: BufferedSerial<S>,
    /// The id and checksum of the request that `reply` answers.
    request: Option<(u32, u32)>,
    reply_len: usize,
    reply: [u8; MAX_RESPONSE_LEN],
}

impl<S: Read + ReadReady + Write> Port<S> {
    #[inline(always)]
    pub(super) fn new(serial: S) -> Self {
        Self {
            line: BufferedSerial::new(serial),
            request: None,
            reply_len: 0,
            reply: [0; MAX_RESPONSE_LEN],
        }
    }

    /// Sets the reply to [`Response::Done`]. Not inlined, so that the response is on the stack only
    /// while it is encoded.
    #[inline(never)]
    pub(super) fn set_done_reply(&mut self) {
        self.set_reply(&Response::Done);
    }

    /// Makes `request` the current request. Returns false if it is a retransmission, whose reply is
    /// already cached.
    pub(super) fn start_reply(&mut self, request: &Frame<'_>) -> bool {
        let request = Some((request.id, request.checksum));
        core::mem::replace(&mut self.request, request) != request
    }

    /// Encodes `response` as the cached reply, without sending it.
    pub(super) fn set_reply(&mut self, response: &Response<'_, &[i32], PredictionsEncoder<'_>>) {
        let id = self.request.map_or(0, |request| request.0);
        self.reply_len = Frame::build(id, response, &mut self.reply).map_or(0, <[u8]>::len);
    }

    pub(super) fn send_reply(&mut self) {
        frame::encode_frame(&self.reply[..self.reply_len]).for_each(|byte| self.line.send(byte));
        self.line.flush();
    }
}

impl<S: Read + ReadReady + Write> fmt::Write for Port<S> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.line.send(byte));
        Ok(())
    }
}
