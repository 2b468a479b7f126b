//! The firmware of a BBC micro:bit v2: USB serial, buttons A (submit) and B (clear), and the LEDs.

#![no_std]
#![no_main]

use core::cell::RefCell;

use lexmote_device::kiosk::Buttons;
use microbit_common::hal::Rng;
use microbit_common::hal::gpio::{p0, p1};
use microbit_common::hal::pac::{FICR, Peripherals, UICR};
use microbit_common::{Flash, Matrix, Uart0, open_device, start_clocks};

static LED_WIRING: [u8; 25] = [
    0x00, 0x01, 0x02, 0x03, 0x04, 0x10, 0x11, 0x12, 0x13, 0x14, 0x20, 0x21, 0x22, 0x23, 0x24, 0x30,
    0x31, 0x32, 0x33, 0x34, 0x40, 0x41, 0x42, 0x43, 0x44,
];
/// The register `APPROTECT.DISABLE`, which chips have from build code B on.
const APPROTECT_DISABLE: *mut u32 = 0x4000_0558 as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    support::paint_stack();
    let peripherals = Peripherals::take().unwrap();
    apply_access_port_setting(&peripherals.FICR, &peripherals.UICR);
    start_clocks(peripherals.CLOCK, peripherals.TIMER0);

    let port_0 = p0::Parts::new(peripherals.P0);
    let port_1 = p1::Parts::new(peripherals.P1);
    let serial = Uart0::start(peripherals.UART0, port_0.p0_06.degrade(), port_1.p1_08.degrade());
    let buttons = Buttons::new(
        port_0.p0_14.into_pullup_input().degrade(),
        port_0.p0_23.into_pullup_input().degrade(),
    );
    let rows = [
        port_0.p0_21.degrade(),
        port_0.p0_22.degrade(),
        port_0.p0_15.degrade(),
        port_0.p0_24.degrade(),
        port_0.p0_19.degrade(),
    ];
    let columns = [
        port_0.p0_28.degrade(),
        port_0.p0_11.degrade(),
        port_0.p0_31.degrade(),
        port_1.p1_05.degrade(),
        port_0.p0_30.degrade(),
    ];
    let panel = (Matrix::new(rows, columns, &LED_WIRING), buttons);

    let flash = RefCell::new(Flash(peripherals.NVMC));
    let random_seed = Rng::new(peripherals.RNG).random_u64();
    // SAFETY: this is the only call.
    unsafe { open_device("microbit-v2", &flash, peripherals.FICR, random_seed, serial, panel) }
        .run();
    unreachable!()
}

/// Keeps the debug port open if `uicr` allows it. From build code B on, the chip otherwise locks the
/// port at each power-on, and the next flashing would have to erase the log.
fn apply_access_port_setting(ficr: &FICR, uicr: &UICR) {
    let [_, _, build_code, _] = ficr.info.variant.read().bits().to_be_bytes();
    if build_code >= b'B' {
        // SAFETY: this chip has the register, and any value may be written.
        unsafe { APPROTECT_DISABLE.write_volatile(uicr.approtect.read().bits()) };
    }
}
