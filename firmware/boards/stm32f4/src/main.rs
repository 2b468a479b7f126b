//! The kiosk on an STM32F407VG: USART2 on PA2 and PA3, buttons from PE2 (submit) and PE3 (clear) to
//! ground, and the Discovery board's green, orange and red LEDs.

#![no_std]
#![no_main]

mod flash;
mod uart;

use core::cell::RefCell;

use lexmote_device::kiosk::{Buttons, Leds};
use lexmote_device::{Device, Instrumentation};
use rand_core::RngCore;
use stm32f4xx_hal::flash::FlashExt;
use stm32f4xx_hal::pac::{Peripherals, TIM2};
use stm32f4xx_hal::prelude::*;
use stm32f4xx_hal::rcc::Config;

const UNIQUE_ID: *const [u32; 3] = 0x1FFF_7A10 as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    support::paint_stack();
    let mut peripherals = Peripherals::take().unwrap();
    // At 16 MHz the flash needs no cache, which would have to be flushed after each erase.
    let mut rcc = peripherals.RCC.freeze(Config::hsi().require_pll48clk().sysclk(16.MHz()));
    peripherals.FLASH.acr().modify(|_, w| w.dcen().clear_bit());
    let mut timer = peripherals.TIM2.counter_us(&mut rcc);
    timer.start(u32::MAX.micros()).unwrap();

    let port_a = peripherals.GPIOA.split(&mut rcc);
    let port_d = peripherals.GPIOD.split(&mut rcc);
    let port_e = peripherals.GPIOE.split(&mut rcc);
    // Without the pull-up, an unconnected input would report noise as lost text.
    let pins = (port_a.pa2, port_a.pa3.into_alternate::<7>().internal_pull_up(true));
    let serial =
        uart::Usart2::start(peripherals.USART2.serial(pins, 115_200.bps(), &mut rcc).unwrap());
    let buttons = Buttons::new(
        port_e.pe2.into_pull_up_input().erase(),
        port_e.pe3.into_pull_up_input().erase(),
    );
    let leds = Leds {
        positive: port_d.pd12.into_push_pull_output().erase(),
        neutral: port_d.pd13.into_push_pull_output().erase(),
        negative: port_d.pd14.into_push_pull_output().erase(),
    };

    // SAFETY: every STM32F4 has its unique id at this address.
    let [die_coordinates, wafer, lot] = unsafe { UNIQUE_ID.read() };
    let device_id =
        u64::from(wafer.wrapping_mul(0x9E37_79B1) ^ lot) << 32 | u64::from(die_coordinates);
    let random_seed = peripherals.RNG.constrain(&mut rcc).next_u64();
    let flash = RefCell::new(flash::Flash(peripherals.FLASH.unlocked()));
    // SAFETY: this is the only call, and the chip's only flash.
    let (store, log) = unsafe { support::open_storage(&flash, device_id, random_seed) };
    let instrumentation =
        Instrumentation { micros: read_micros, peak_stack: support::measure_peak_stack };
    Device { board: "stm32f4", store, log, serial, panel: (leds, buttons), instrumentation }.run();
    unreachable!()
}

fn read_micros() -> u32 {
    // SAFETY: reading the count changes nothing.
    unsafe { &*TIM2::ptr() }.cnt().read().bits()
}
