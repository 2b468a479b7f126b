//! USART2 after the HAL has configured it. The HAL drops the byte that precedes an overrun.

use core::sync::atomic::AtomicU8;

use lexmote_device::uart::{ReceiveBuffer, Receiver, Reception};
use stm32f4xx_hal::pac::{Interrupt, USART2, interrupt};
use support::serial::{self, Serial, Uart};

/// Erasing a 128 KiB sector takes up to 4 s, which is 45 KiB at 115,200 baud.
static BUFFER: ReceiveBuffer<[AtomicU8; 48 << 10]> = ReceiveBuffer::new();

#[derive(Default)]
pub struct Usart2;

impl Usart2 {
    /// Takes over the configured `_usart`.
    pub fn start(_usart: stm32f4xx_hal::serial::Serial<USART2>) -> Serial<Self> {
        get_registers().cr1().modify(|_, w| w.rxneie().set_bit());
        Serial::start()
    }
}

#[inline(always)]
fn get_registers() -> &'static <USART2 as core::ops::Deref>::Target {
    // SAFETY: after `start`, only this module uses the peripheral.
    unsafe { &*USART2::PTR }
}

impl Receiver for Usart2 {
    const FIFO_LEN: u8 = 1;

    #[inline(always)]
    fn receive(&mut self) -> Reception {
        let registers = get_registers();
        let status = registers.sr().read();
        let has_byte = status.rxne().bit();
        let has_error = status.ore().bit() | status.fe().bit() | status.nf().bit();
        let mut byte = None;
        // Reading the status and then the data clears the flags, even if there is no new byte.
        if has_byte | has_error {
            let data = registers.dr().read().bits() as u8;
            byte = if has_byte { Some(data) } else { None };
        }
        Reception { byte, has_error }
    }
}

impl Uart for Usart2 {
    type Interrupt = Interrupt;
    const INTERRUPT: Interrupt = Interrupt::USART2;

    #[inline(always)]
    fn get_buffer() -> &'static ReceiveBuffer {
        &BUFFER
    }

    fn is_transmitter_ready() -> bool {
        get_registers().sr().read().txe().bit()
    }

    fn transmit(byte: u8) {
        // SAFETY: any byte may be sent.
        get_registers().dr().write(|w| unsafe { w.bits(byte.into()) });
    }
}

#[interrupt]
fn USART2() {
    serial::handle_interrupt::<Usart2>();
}
