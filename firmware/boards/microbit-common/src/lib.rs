//! What the BBC micro:bit v1 (nRF51822) and v2 (nRF52833) share. The cargo feature `v1` or `v2`
//! selects the chip.

#![no_std]

mod flash;
mod matrix;
mod uart;

use core::cell::RefCell;

pub use flash::Flash;
use hal::pac::{CLOCK, FICR, TIMER0};
use lexmote_device::flash::Partition;
use lexmote_device::{Device, Instrumentation};
pub use matrix::Matrix;
#[cfg(feature = "v1")]
pub use nrf51_hal as hal;
#[cfg(feature = "v2")]
pub use nrf52833_hal as hal;
pub use uart::Uart0;

/// Starts the crystal oscillator, since the RC oscillator is too inaccurate for a UART, and makes
/// `timer` count microseconds.
pub fn start_clocks(clock: CLOCK, timer: TIMER0) {
    hal::Clocks::new(clock).enable_ext_hfosc();
    timer.bitmode.write(|w| w.bitmode()._32bit());
    // SAFETY: prescaler 4 is in range (16 MHz / 2^4 = 1 MHz), and writing 1 triggers the task.
    timer.prescaler.write(|w| unsafe { w.bits(4) });
    timer.tasks_start.write(|w| unsafe { w.bits(1) });
}

/// Assembles the device called `board`, with the chip's id from `ficr`. Not inlined, so that the
/// temporary copies of the store and the log are popped from the stack.
///
/// # Safety
///
/// Call this once.
#[inline(never)]
pub unsafe fn open_device<'a, S, P>(
    board: &'static str,
    flash: &'a RefCell<Flash>,
    ficr: FICR,
    random_seed: u64,
    serial: S,
    panel: P,
) -> Device<Partition<'a, Flash>, S, P> {
    let [low, high] = [0, 1].map(|half| u64::from(ficr.deviceid[half].read().bits()));
    // SAFETY: this runs once, and the chip has only this flash.
    let (store, log) = unsafe { support::open_storage(flash, high << 32 | low, random_seed) };
    let instrumentation =
        Instrumentation { micros: read_micros, peak_stack: support::measure_peak_stack };
    Device { board, store, log, serial, panel, instrumentation }
}

fn read_micros() -> u32 {
    // SAFETY: nothing else captures this timer, and writing 1 triggers the task.
    let timer = unsafe { &*TIMER0::ptr() };
    timer.tasks_capture[0].write(|w| unsafe { w.bits(1) });
    timer.cc[0].read().bits()
}
