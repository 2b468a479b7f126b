//! The serial line, polled into a buffer at every read and before every byte that is sent.

use embedded_io::{Error, ErrorKind, Read, ReadReady, Write};
use heapless::Deque;

use crate::uart::{InputLost, LOSS_MARKER, escape_marker};

/// Bytes that may follow a review without a pause, on an unbuffered port.
const BUFFER_LEN: usize = 832;
/// Consecutive empty polls that make a pause: at 16 MHz, more than ten bytes at 115,200 baud.
const IDLE_POLL_COUNT: u16 = 256;

pub(super) struct BufferedSerial<S> {
    serial: S,
    is_closed: bool,
    empty_poll_count: u16,
    received: Deque<u8, BUFFER_LEN>,
}

impl<S: Read + ReadReady + Write> BufferedSerial<S> {
    pub(super) fn new(serial: S) -> Self {
        Self { serial, is_closed: false, empty_poll_count: 0, received: Deque::new() }
    }

    /// Whether the port has reported a broken pipe, and all earlier input has been read.
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed && self.received.is_empty()
    }

    /// Whether the sender has paused.
    pub(super) fn is_idle(&self) -> bool {
        self.empty_poll_count >= IDLE_POLL_COUNT
    }

    /// Buffers input until the sender pauses or the buffer is full. Call it before slow work.
    pub(super) fn wait_until_idle(&mut self) {
        while !(self.is_idle() || self.received.is_full()) {
            self.poll();
        }
    }

    /// Takes the next byte, or the report of a loss at this position; `None` if there is no input.
    pub(super) fn read(&mut self) -> Option<Result<u8, InputLost>> {
        self.poll();
        let entry = self.received.pop_front()?;
        Some(if entry == LOSS_MARKER { Err(InputLost) } else { Ok(entry) })
    }

    pub(super) fn send(&mut self, byte: u8) {
        self.poll();
        _ = self.serial.write_all(&[byte]);
    }

    pub(super) fn flush(&mut self) {
        self.poll();
        _ = self.serial.flush();
    }

    /// Moves received bytes from the port into the buffer, until the port is empty or the buffer is
    /// full.
    #[inline(never)]
    fn poll(&mut self) {
        self.empty_poll_count = self.empty_poll_count.saturating_add(1);
        while !self.received.is_full()
            && let Some(entry) = self.receive_entry()
        {
            self.empty_poll_count = 0;
            _ = self.received.push_back(entry);
        }
    }

    fn receive_entry(&mut self) -> Option<u8> {
        let mut byte = [0];
        let result = self
            .serial
            .read_ready()
            .and_then(|is_ready| if is_ready { self.serial.read(&mut byte) } else { Ok(0) });
        match result {
            Ok(0) => None,
            Ok(_) => Some(escape_marker(byte[0])),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.is_closed = true;
                None
            }
            // Consecutive errors are one loss.
            Err(_) => (self.received.back() != Some(&LOSS_MARKER)).then_some(LOSS_MARKER),
        }
    }
}
