//! The firmware of a BBC micro:bit v1: USB serial, buttons A (submit) and B (clear), and the LEDs.

#![no_std]
#![no_main]

use core::cell::RefCell;

use lexmote_device::kiosk::Buttons;
use microbit_common::hal::Rng;
use microbit_common::hal::gpio::p0;
use microbit_common::hal::pac::Peripherals;
use microbit_common::{Flash, Matrix, Uart0, open_device, start_clocks};

static LED_WIRING: [u8; 25] = [
    0x00, 0x13, 0x01, 0x14, 0x02, 0x23, 0x24, 0x25, 0x26, 0x27, 0x11, 0x08, 0x12, 0x28, 0x10, 0x07,
    0x06, 0x05, 0x04, 0x03, 0x22, 0x16, 0x20, 0x15, 0x21,
];

#[cortex_m_rt::entry]
fn main() -> ! {
    support::paint_stack();
    let peripherals = Peripherals::take().unwrap();
    start_clocks(peripherals.CLOCK, peripherals.TIMER0);

    let pins = p0::Parts::new(peripherals.GPIO);
    let serial = Uart0::start(peripherals.UART0, pins.p0_24.degrade(), pins.p0_25.degrade());
    let buttons = Buttons::new(
        pins.p0_17.into_pullup_input().degrade(),
        pins.p0_26.into_pullup_input().degrade(),
    );
    let rows = [pins.p0_13.degrade(), pins.p0_14.degrade(), pins.p0_15.degrade()];
    let columns = [
        pins.p0_04.degrade(),
        pins.p0_05.degrade(),
        pins.p0_06.degrade(),
        pins.p0_07.degrade(),
        pins.p0_08.degrade(),
        pins.p0_09.degrade(),
        pins.p0_10.degrade(),
        pins.p0_11.degrade(),
        pins.p0_12.degrade(),
    ];
    let panel = (Matrix::new(rows, columns, &LED_WIRING), buttons);

    let flash = RefCell::new(Flash(peripherals.NVMC));
    let random_seed = Rng::new(peripherals.RNG).random_u64();
    // SAFETY: this is the only call.
    unsafe { open_device("microbit", &flash, peripherals.FICR, random_seed, serial, panel) }.run();
    unreachable!()
}
