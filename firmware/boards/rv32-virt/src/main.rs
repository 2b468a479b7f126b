//! The kiosk on QEMU's RV32 `virt` machine, which has a terminal and no buttons or LEDs.

#![no_std]
#![no_main]

mod flash;

use core::cell::RefCell;
use core::ptr::NonNull;

use lexmote_device::{Device, Instrumentation};
use riscv::register::time;
use uart_16550::{Config, Uart16550};

const UART_ADDRESS: NonNull<u8> = NonNull::new(0x1000_0000 as _).unwrap();
/// The real-time clock's register with the low 32 bits of the time, in nanoseconds.
const RTC_TIME_LOW: *const u32 = 0x0010_1000 as _;

#[riscv_rt::entry]
fn main() -> ! {
    support::paint_stack();
    // SAFETY: the machine maps the UART at this address.
    let mut serial = unsafe { Uart16550::new_mmio(UART_ADDRESS, 1).unwrap() };
    // SAFETY: the machine maps the clock at this address.
    let random_seed = unsafe { RTC_TIME_LOW.read_volatile() };
    serial.init(Config::default()).unwrap();
    // A classifier has no prompt, and a host must not send to QEMU's UART before it is initialized.
    serial.send_bytes_exact(b"\r");
    let flash = RefCell::new(flash::Flash);
    // SAFETY: this is the only call, with the layout's flash. The machine has no unique id.
    let (store, log) = unsafe { support::open_storage(&flash, 0, u64::from(random_seed) << 32) };
    let instrumentation = Instrumentation {
        micros: || (time::read64() / 10) as u32,
        peak_stack: support::measure_peak_stack,
    };
    Device { board: "rv32-virt", store, log, serial, panel: (), instrumentation }.run();
    unreachable!()
}
