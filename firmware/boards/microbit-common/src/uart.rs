//! UART0 without DMA, which the nRF52 keeps from the nRF51. Neither HAL receives by interrupt, or
//! reports where bytes were lost.

use core::sync::atomic::AtomicU8;

use lexmote_device::uart::{ReceiveBuffer, Receiver, Reception};
use support::serial::{self, Serial, Uart};

use crate::hal::gpio::{Disconnected, Level, Pin};
use crate::hal::pac::{Interrupt, UART0, interrupt, uart0};

/// At 115,200 baud, a page erase lasts up to 257 bytes on the nRF51 (22.3 ms), and 1,008 on the
/// nRF52833 (87.5 ms), which has RAM to spare.
const BUFFER_LEN: usize = if cfg!(feature = "v1") { 288 } else { 48 << 10 };

static BUFFER: ReceiveBuffer<[AtomicU8; BUFFER_LEN]> = ReceiveBuffer::new();

/// The UART that is wired to the board's USB socket.
#[derive(Default)]
pub struct Uart0;

impl Uart0 {
    /// Starts `uart` at 115,200 baud, transmitting on `txd` and receiving on `rxd`.
    pub fn start(uart: UART0, txd: Pin<Disconnected>, rxd: Pin<Disconnected>) -> Serial<Self> {
        let txd_bits = txd.into_push_pull_output(Level::High).psel_bits();
        let rxd_bits = rxd.into_floating_input().psel_bits();
        #[cfg(feature = "v1")]
        let (txd_select, rxd_select) = (&uart.pseltxd, &uart.pselrxd);
        #[cfg(feature = "v2")]
        let (txd_select, rxd_select) = (&uart.psel.txd, &uart.psel.rxd);
        // SAFETY: the bits select pins that this function owns.
        txd_select.write(|w| unsafe { w.bits(txd_bits) });
        rxd_select.write(|w| unsafe { w.bits(rxd_bits) });
        uart.baudrate.write(|w| w.baudrate().baud115200());
        uart.enable.write(|w| w.enable().enabled());
        // SAFETY: writing 1 triggers a task.
        uart.tasks_starttx.write(|w| unsafe { w.bits(1) });
        uart.tasks_startrx.write(|w| unsafe { w.bits(1) });
        // The transmitter does not report that it is ready until it has sent a byte.
        Self::transmit(b'\r');
        uart.intenset.write(|w| w.rxdrdy().set());
        Serial::start()
    }
}

#[inline(always)]
fn get_registers() -> &'static uart0::RegisterBlock {
    // SAFETY: after `start`, only this module uses the peripheral.
    unsafe { &*UART0::PTR }
}

impl Receiver for Uart0 {
    const FIFO_LEN: u8 = 6;

    #[inline(always)]
    fn receive(&mut self) -> Reception {
        let registers = get_registers();
        let mut byte = None;
        if registers.events_rxdrdy.read().bits() != 0 {
            // The event must be cleared first, since the read raises it for the next byte.
            registers.events_rxdrdy.reset();
            byte = Some(registers.rxd.read().bits() as u8);
        }
        let error_bits = registers.errorsrc.read().bits();
        if error_bits != 0 {
            // SAFETY: writing a set bit clears it.
            registers.errorsrc.write(|w| unsafe { w.bits(error_bits) });
        }
        Reception { byte, has_error: error_bits != 0 }
    }
}

impl Uart for Uart0 {
    type Interrupt = Interrupt;
    #[cfg(feature = "v1")]
    const INTERRUPT: Interrupt = Interrupt::UART0;
    #[cfg(feature = "v2")]
    const INTERRUPT: Interrupt = Interrupt::UARTE0_UART0;

    #[inline(always)]
    fn get_buffer() -> &'static ReceiveBuffer {
        &BUFFER
    }

    fn is_transmitter_ready() -> bool {
        get_registers().events_txdrdy.read().bits() != 0
    }

    fn transmit(byte: u8) {
        get_registers().events_txdrdy.reset();
        // SAFETY: any byte may be sent.
        get_registers().txd.write(|w| unsafe { w.bits(byte.into()) });
    }
}

#[cfg(feature = "v1")]
#[interrupt]
fn UART0() {
    serial::handle_interrupt::<Uart0>();
}

#[cfg(feature = "v2")]
#[interrupt]
fn UARTE0_UART0() {
    serial::handle_interrupt::<Uart0>();
}
