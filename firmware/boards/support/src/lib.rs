//! Board support: the flash layout, stack measurement, logging and a panic handler.

#![no_std]

#[cfg(target_arch = "arm")]
pub mod serial;

use core::cell::RefCell;

use defmt_rtt as _;
use embedded_storage::nor_flash::NorFlash;
use lexmote_device::flash::Partition;
use lexmote_device::log::Log;
use lexmote_device::store::{Areas, Store};

// Defined by the board's `layout.x`, in ascending order. The host also reads them from the ELF
// file.
unsafe extern "C" {
    static __lexmote_flash: u8;
    static __lexmote_config: u8;
    static __lexmote_slot_a: u8;
    static __lexmote_slot_b: u8;
    static __lexmote_state: u8;
    static __lexmote_log: u8;
    static __lexmote_end: u8;
}

// Defined by the runtime. The stack lies between these two symbols.
unsafe extern "C" {
    static mut __sheap: u32;
    static _stack_start: u32;
}

const PAINT_PATTERN: u32 = 0xC5C5_C5C5;

/// Opens the store and the log at the layout's addresses. `device_id` and `random_seed` are passed
/// to [`Store::open`].
///
/// # Safety
///
/// Call this once, with the `driver` of the flash that the layout describes.
#[inline(never)]
pub unsafe fn open_storage<F: NorFlash>(
    driver: &RefCell<F>,
    device_id: u64,
    random_seed: u64,
) -> (Store<Partition<'_, F>>, Log<Partition<'_, F>>) {
    let bounds = [
        &raw const __lexmote_config,
        &raw const __lexmote_slot_a,
        &raw const __lexmote_slot_b,
        &raw const __lexmote_state,
        &raw const __lexmote_log,
        &raw const __lexmote_end,
    ];
    // The flash may start at address zero, and the optimizer assumes that no symbol does.
    let base = core::hint::black_box(&raw const __lexmote_flash as usize);
    let [config, first, second, state, log] = core::array::from_fn(|index| {
        // SAFETY: the ranges do not overlap each other or the firmware.
        unsafe { Partition::new(driver, base, bounds[index] as usize..bounds[index + 1] as usize) }
    });
    (
        Store::open(Areas { config, slots: [first, second], state }, device_id, random_seed),
        Log::open(log),
    )
}

/// Fills the unused stack with a pattern, for [`measure_peak_stack`].
#[inline(never)]
pub fn paint_stack() {
    let mut word = &raw mut __sheap;
    let stack_marker = 0u32;
    while word.addr() + 128 < (&raw const stack_marker).addr() {
        // SAFETY: this is RAM well below the stack pointer, and there is no heap.
        unsafe { word.write_volatile(PAINT_PATTERN) };
        word = word.wrapping_add(1);
    }
}

/// Returns the peak stack usage since [`paint_stack`], in bytes.
pub fn measure_peak_stack() -> u32 {
    let mut word = &raw const __sheap;
    // SAFETY: the search ends inside the stack, at this function's frame at the latest.
    while unsafe { word.read_volatile() } == PAINT_PATTERN {
        word = word.wrapping_add(1);
    }
    ((&raw const _stack_start).addr() - word.addr()) as u32
}

/// Restarts the device, since an unattended kiosk must not hang.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    defmt::error!("panic");
    #[cfg(target_arch = "arm")]
    cortex_m::peripheral::SCB::sys_reset();
    #[cfg(target_arch = "riscv32")]
    {
        unsafe extern "C" {
            fn _start() -> !;
        }
        // SAFETY: the runtime's entry point reinitializes the stack and all statics.
        unsafe { _start() }
    }
}
