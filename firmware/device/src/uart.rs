//! A receive buffer between a UART and the main loop that records where bytes were lost.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU8, AtomicUsize};

/// Marks the position of lost bytes in a buffer. Neither UTF-8 nor a frame contains this value.
pub(crate) const LOSS_MARKER: u8 = 0xFD;

/// Replaces a received [`LOSS_MARKER`] with another byte that is equally invalid.
#[inline(always)]
pub(crate) fn escape_marker(byte: u8) -> u8 {
    if byte == LOSS_MARKER { LOSS_MARKER - 1 } else { byte }
}

/// The receiving half of a UART.
pub trait Receiver {
    /// Bytes that the hardware holds before it overruns.
    const FIFO_LEN: u8;

    /// Takes the oldest byte, if any, and clears the error flags. It must not block.
    fn receive(&mut self) -> Reception;
}

/// The result of [`Receiver::receive`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reception {
    /// The oldest byte in the FIFO, or `None` if it was empty.
    pub byte: Option<u8>,
    /// Whether the hardware flagged an overrun, or a framing or noise error, since the last call.
    pub has_error: bool,
}

/// Bytes were lost or corrupted at this position in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputLost;

/// A queue for one producer and one consumer, which holds one entry fewer than `E` has elements. It
/// can be a `static` of type `ReceiveBuffer<[AtomicU8; N]>`, whose reference coerces to the default.
///
/// An interrupt handler may [`fill`](Self::fill) it while the main loop [`pop`](Self::pop)s. Two
/// calls of `fill` must not overlap.
pub struct ReceiveBuffer<E: ?Sized = [AtomicU8]> {
    read_index: AtomicUsize,
    write_index: AtomicUsize,
    /// Bytes that may have been in the FIFO at the last error, and have not been taken yet.
    suspect_count: AtomicU8,
    entries: E,
}

impl<const N: usize> Default for ReceiveBuffer<[AtomicU8; N]> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> ReceiveBuffer<[AtomicU8; N]> {
    /// An empty buffer.
    pub const fn new() -> Self {
        Self {
            read_index: AtomicUsize::new(0),
            write_index: AtomicUsize::new(0),
            suspect_count: AtomicU8::new(0),
            entries: [const { AtomicU8::new(0) }; N],
        }
    }
}

impl ReceiveBuffer {
    /// Maximum entries for one received byte: the byte itself between two markers.
    const MAX_ENTRIES_PER_BYTE: usize = 3;

    /// Moves bytes from `receiver` until it is empty, and returns true; or until this buffer is
    /// full, and returns false. A full buffer drops nothing itself: the hardware then overruns.
    ///
    /// An error flag does not tell which byte in the FIFO borders the loss, so each of them is
    /// marked. This is inlined, so that a function in RAM can call it during a flash erase.
    #[inline(always)]
    pub fn fill<R: Receiver>(&self, receiver: &mut R) -> bool {
        let mut has_received = false;
        while self.get_free_count() >= Self::MAX_ENTRIES_PER_BYTE {
            let Reception { byte, has_error } = receiver.receive();
            if has_error {
                self.push(LOSS_MARKER);
                self.suspect_count.store(R::FIFO_LEN, Relaxed);
            }
            let Some(byte) = byte else {
                // Directly after a read, a FIFO may look empty while it advances.
                if !has_received {
                    self.suspect_count.store(0, Relaxed);
                }
                return true;
            };
            has_received = true;
            self.push(escape_marker(byte));
            let suspect_count = self.suspect_count.load(Relaxed);
            if suspect_count > 0 {
                self.suspect_count.store(suspect_count - 1, Relaxed);
                self.push(LOSS_MARKER);
            }
        }
        false
    }

    /// Whether [`Self::pop`] would return `None`.
    pub fn is_empty(&self) -> bool {
        self.read_index.load(Relaxed) == self.write_index.load(Acquire)
    }

    /// Takes the oldest byte, or the report of a loss at this position; `None` if it is empty.
    pub fn pop(&self) -> Option<Result<u8, InputLost>> {
        if self.is_empty() {
            return None;
        }
        let index = self.read_index.load(Relaxed);
        let entry = self.entries[index].load(Relaxed);
        self.read_index.store(self.get_next_index(index), Release);
        Some(if entry == LOSS_MARKER { Err(InputLost) } else { Ok(entry) })
    }

    #[inline(always)]
    fn get_free_count(&self) -> usize {
        let read_index = self.read_index.load(Acquire);
        let write_index = self.write_index.load(Relaxed);
        let wrap_offset = if read_index > write_index { 0 } else { self.entries.len() };
        read_index + wrap_offset - write_index - 1
    }

    #[inline(always)]
    fn push(&self, entry: u8) {
        let index = self.write_index.load(Relaxed);
        if let Some(slot) = self.entries.get(index) {
            slot.store(entry, Relaxed);
        }
        self.write_index.store(self.get_next_index(index), Release);
    }

    /// Returns the index after `index`, wrapping at the end. Avoids `%`, which on a Cortex-M0 calls
    /// a library routine in flash.
    #[inline(always)]
    fn get_next_index(&self, index: usize) -> usize {
        if index + 1 == self.entries.len() { 0 } else { index + 1 }
    }
}
