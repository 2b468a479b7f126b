//! The firmware of a Raspberry Pi Pico: USB serial, buttons from GP16 (submit) and GP17 (clear) to
//! ground, and LEDs on GP18 (positive), GP19 (neutral) and GP20 (negative).

#![no_std]
#![no_main]

mod flash;
mod usb;

use core::cell::RefCell;

use lexmote_device::kiosk::{Buttons, Leds};
use lexmote_device::{Device, Instrumentation};
use rand_core::RngCore;
use rp2040_hal::clocks::init_clocks_and_plls;
use rp2040_hal::pac::{Peripherals, TIMER};
use rp2040_hal::rosc::RingOscillator;
use rp2040_hal::usb::UsbBus;
use rp2040_hal::{Sio, Timer, Watchdog, gpio};
use usb_device::bus::UsbBusAllocator;

const CRYSTAL_HZ: u32 = 12_000_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    support::paint_stack();
    let peripherals = Peripherals::take().unwrap();
    let mut resets = peripherals.RESETS;
    let clocks = init_clocks_and_plls(
        CRYSTAL_HZ,
        peripherals.XOSC,
        peripherals.CLOCKS,
        peripherals.PLL_SYS,
        peripherals.PLL_USB,
        &mut resets,
        &mut Watchdog::new(peripherals.WATCHDOG),
    )
    .unwrap();
    Timer::new(peripherals.TIMER, &mut resets, &clocks);

    let gpio_bank = Sio::new(peripherals.SIO).gpio_bank0;
    let pins =
        gpio::Pins::new(peripherals.IO_BANK0, peripherals.PADS_BANK0, gpio_bank, &mut resets);
    let buttons = Buttons::new(
        pins.gpio16.into_pull_up_input().into_dyn_pin(),
        pins.gpio17.into_pull_up_input().into_dyn_pin(),
    );
    let leds = Leds {
        positive: pins.gpio18.into_push_pull_output().into_dyn_pin(),
        neutral: pins.gpio19.into_push_pull_output().into_dyn_pin(),
        negative: pins.gpio20.into_push_pull_output().into_dyn_pin(),
    };

    let mut flash = flash::Flash::new(peripherals.XIP_SSI, peripherals.IO_QSPI);
    let device_id = flash.read_unique_id();
    let random_seed = RingOscillator::new(peripherals.ROSC).initialize().next_u64();
    let flash = RefCell::new(flash);
    // SAFETY: this is the only call, and the board's only flash.
    let (store, log) = unsafe { support::open_storage(&flash, device_id, random_seed) };

    // USB starts last, since the host expects prompt replies once the device is attached.
    let bus = UsbBusAllocator::new(UsbBus::new(
        peripherals.USBCTRL_REGS,
        peripherals.USBCTRL_DPRAM,
        clocks.usb_clock,
        true,
        &mut resets,
    ));
    let serial_number = heapless::format!(16; "{device_id:016X}").unwrap();
    let serial = usb::UsbSerial::new(&bus, &serial_number, read_micros);
    let instrumentation =
        Instrumentation { micros: read_micros, peak_stack: support::measure_peak_stack };
    Device { board: "pico", store, log, serial, panel: (leds, buttons), instrumentation }.run();
    unreachable!()
}

fn read_micros() -> u32 {
    // SAFETY: reading the raw count changes nothing.
    unsafe { &*TIMER::ptr() }.timerawl().read().bits()
}
