//! A UART at 115,200 baud on a simulated clock. Its FIFO fills with time, and overruns.

use std::collections::VecDeque;

use embedded_io::{ErrorKind, ErrorType, Read, ReadReady, Write};
use lexmote_device::uart::{ReceiveBuffer, Receiver, Reception};

use crate::flash::MockFlash;

/// The time of one byte on the line.
pub const BYTE_MICROS: u64 = 87;
/// The time charged to each poll, which includes the main loop's work on one byte.
const POLL_MICROS: u64 = 15;
/// The port closes this long after the last byte.
const CLOSE_DELAY_MICROS: u64 = 500_000;

/// A receive FIFO that drops the bytes that arrive while it is full.
#[derive(Default)]
struct Fifo<const LEN: u8> {
    bytes: VecDeque<u8>,
    has_overrun: bool,
}

impl<const LEN: u8> Receiver for Fifo<LEN> {
    const FIFO_LEN: u8 = LEN;

    fn receive(&mut self) -> Reception {
        Reception { byte: self.bytes.pop_front(), has_error: std::mem::take(&mut self.has_overrun) }
    }
}

/// A serial port as the boards build it: a FIFO of `LEN` bytes, and a [`ReceiveBuffer`].
pub struct TimedUart<const LEN: u8> {
    /// Whether each byte is buffered on arrival. If not, only polling empties the FIFO.
    pub has_interrupt: bool,
    /// The receive buffer, by default as long as a micro:bit v1's.
    pub buffer: Box<ReceiveBuffer>,
    /// Bytes that the FIFO dropped.
    pub lost_count: usize,
    /// Every byte that the device has sent.
    pub output: Vec<u8>,
    /// The flash, whose operations stall the processor.
    flash: MockFlash,
    now_micros: u64,
    /// The arrival time and value of each pending byte.
    arrivals: VecDeque<(u64, u8)>,
    last_arrival: u64,
    transmitter_free_at: u64,
    fifo: Fifo<LEN>,
}

impl<const LEN: u8> TimedUart<LEN> {
    /// `bursts` are sent at full speed, each after its pause in microseconds.
    pub fn new(flash: &MockFlash, bursts: &[(u64, &str)]) -> Self {
        let mut arrivals = VecDeque::new();
        let mut last_arrival = 0;
        for (pause, text) in bursts {
            last_arrival += pause;
            for byte in text.bytes() {
                last_arrival += BYTE_MICROS;
                arrivals.push_back((last_arrival, byte));
            }
        }
        Self {
            has_interrupt: false,
            lost_count: 0,
            output: Vec::new(),
            flash: flash.clone(),
            now_micros: 0,
            arrivals,
            last_arrival,
            transmitter_free_at: 0,
            fifo: Fifo::default(),
            buffer: Box::new(ReceiveBuffer::<[_; 288]>::new()),
        }
    }

    /// Advances the clock past any flash operations, delivers the bytes that are due, and polls.
    fn poll(&mut self) {
        self.now_micros += POLL_MICROS + std::mem::take(&mut self.flash.lock_state().busy_micros);
        while let Some((_, byte)) =
            self.arrivals.pop_front_if(|arrival| arrival.0 <= self.now_micros)
        {
            if self.fifo.bytes.len() < LEN.into() {
                self.fifo.bytes.push_back(byte);
            } else {
                self.fifo.has_overrun = true;
                self.lost_count += 1;
            }
            if self.has_interrupt {
                self.buffer.fill(&mut self.fifo);
            }
        }
        self.buffer.fill(&mut self.fifo);
    }
}

impl<const LEN: u8> ErrorType for TimedUart<LEN> {
    type Error = ErrorKind;
}

impl<const LEN: u8> ReadReady for TimedUart<LEN> {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        self.poll();
        if self.buffer.is_empty() && self.now_micros > self.last_arrival + CLOSE_DELAY_MICROS {
            return Err(ErrorKind::BrokenPipe);
        }
        Ok(!self.buffer.is_empty())
    }
}

impl<const LEN: u8> Read for TimedUart<LEN> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let entry = self.buffer.pop().expect("read_ready returned true");
        buffer[0] = entry.map_err(|_| ErrorKind::InvalidData)?;
        Ok(1)
    }
}

impl<const LEN: u8> Write for TimedUart<LEN> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.flush()?;
        self.output.push(bytes[0]);
        self.transmitter_free_at = self.now_micros + BYTE_MICROS;
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        while self.now_micros < self.transmitter_free_at {
            self.poll();
        }
        Ok(())
    }
}
