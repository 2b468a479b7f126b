//! A Cortex-M board's UART as a serial port that keeps receiving while the main loop is busy.
//!
//! Three producers fill one buffer, each with interrupts disabled: the UART's interrupt handler,
//! every call on the port, and a loop in RAM that runs while an erase blocks the flash.

use core::marker::PhantomData;

use cortex_m::interrupt::{self, InterruptNumber};
use cortex_m::peripheral::NVIC;
use embedded_io::{ErrorKind, ErrorType, Read, ReadReady, Write};
use lexmote_device::uart::{InputLost, ReceiveBuffer, Receiver};

/// A configured UART with its receive interrupt enabled.
///
/// `default`, `receive` and `get_buffer` run from RAM, so they and all that they call must be inlined.
pub trait Uart: Receiver + Default {
    /// The chip's type of interrupt numbers.
    type Interrupt: InterruptNumber;
    /// The interrupt whose handler calls [`handle_interrupt`].
    const INTERRUPT: Self::Interrupt;

    /// Returns the UART's static receive buffer.
    fn get_buffer() -> &'static ReceiveBuffer;
    /// Whether [`Self::transmit`] may be called.
    fn is_transmitter_ready() -> bool;
    /// Starts sending `byte`.
    fn transmit(byte: u8);
}

/// Moves the UART's bytes into its buffer, and returns false if that is full.
#[unsafe(link_section = ".data.fill_buffer")]
#[inline(never)]
fn fill_from_ram<U: Uart>() -> bool {
    U::get_buffer().fill(&mut U::default())
}

/// The body of the UART's interrupt handler.
pub fn handle_interrupt<U: Uart>() {
    if !fill_from_ram::<U>() {
        // The UART still requests the interrupt. The next read unmasks it.
        NVIC::mask(U::INTERRUPT);
    }
}

/// Calls `start`, and receives until `is_busy` returns false, with no fetch from flash.
///
/// The closures must be `#[inline(always)]`, like all that they call.
pub fn receive_during<U: Uart>(start: impl FnOnce(), is_busy: impl Fn() -> bool) {
    interrupt::free(|_| poll_from_ram::<U>(start, is_busy));
}

#[unsafe(link_section = ".data.poll_from_ram")]
#[inline(never)]
fn poll_from_ram<U: Uart>(start: impl FnOnce(), is_busy: impl Fn() -> bool) {
    start();
    while is_busy() {
        fill_from_ram::<U>();
    }
}

/// The serial port on `U`. A read returns an error at each position where input was lost.
pub struct Serial<U>(PhantomData<U>);

impl<U: Uart> Serial<U> {
    /// Starts receiving by interrupt.
    pub fn start() -> Self {
        Self::unmask_interrupt();
        Self(PhantomData)
    }

    fn unmask_interrupt() {
        // SAFETY: no critical section relies on this interrupt's mask.
        unsafe { NVIC::unmask(U::INTERRUPT) };
    }

    fn poll() {
        interrupt::free(|_| fill_from_ram::<U>());
    }
}

impl<U> ErrorType for Serial<U> {
    type Error = ErrorKind;
}

impl<U: Uart> ReadReady for Serial<U> {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        Self::poll();
        Ok(!U::get_buffer().is_empty())
    }
}

impl<U: Uart> Read for Serial<U> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        let entry = loop {
            match U::get_buffer().pop() {
                Some(entry) => break entry,
                None => Self::poll(),
            }
        };
        Self::unmask_interrupt();
        *first = entry.map_err(|InputLost| ErrorKind::InvalidData)?;
        Ok(1)
    }
}

impl<U: Uart> Write for Serial<U> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let Some(&first) = bytes.first() else { return Ok(0) };
        self.flush()?;
        U::transmit(first);
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        while !U::is_transmitter_ready() {
            Self::poll();
        }
        Ok(())
    }
}
