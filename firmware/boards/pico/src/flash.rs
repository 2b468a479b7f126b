//! The board's QSPI flash, through the boot ROM's routines, which the HAL only looks up.
//!
//! The flash cannot be read while it executes a command. So a command runs from RAM with interrupts
//! disabled, and a copy of the second-stage bootloader then restores execute-in-place (XIP).

use core::convert::Infallible;

use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use rp2040_hal::pac::{IO_QSPI, XIP_SSI};
use rp2040_hal::rom_data;

const BASE_ADDRESS: u32 = 0x1000_0000;
/// The flash is programmed in pages of this many bytes.
const PROGRAM_PAGE_LEN: usize = 256;
/// The ROM uses the 64 KiB block erase for aligned blocks, and the sector erase for the rest.
const BLOCK_LEN: u32 = 1 << 16;
const BLOCK_ERASE_COMMAND: u8 = 0xD8;
/// Four dummy bytes follow this command, and then the id's eight.
const READ_UNIQUE_ID_COMMAND: u8 = 0x4B;

/// The second-stage bootloader, which the boot ROM reads from the start of the flash.
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

/// Its code loads words relative to the program counter.
#[repr(align(4))]
struct AlignedCode([u8; 256]);

/// The flash driver. Its only callers are partitions, which check bounds.
pub struct Flash {
    ssi: XIP_SSI,
    pins: IO_QSPI,
    boot2_copy: AlignedCode,
}

/// The routines around a command. They are looked up first, since the lookup runs from flash.
struct XipRoutines {
    connect_flash: unsafe extern "C" fn(),
    exit_xip: unsafe extern "C" fn(),
    flush_cache: unsafe extern "C" fn(),
    enter_xip: unsafe extern "C" fn(),
}

impl Flash {
    pub fn new(ssi: XIP_SSI, pins: IO_QSPI) -> Self {
        Self { ssi, pins, boot2_copy: AlignedCode(BOOT2) }
    }

    /// Reads the flash chip's unique id, since the RP2040 has none.
    pub fn read_unique_id(&mut self) -> u64 {
        let chip_select = self.pins.gpio_qspiss().gpio_ctrl();
        let mut bytes = [0; 13];
        bytes[0] = READ_UNIQUE_ID_COMMAND;
        self.run_command(
            #[inline(always)]
            || {
                chip_select.modify(|_, w| w.outover().low());
                for byte in &mut bytes {
                    // SAFETY: any byte may be sent.
                    self.ssi.dr0().write(|w| unsafe { w.bits((*byte).into()) });
                    while self.ssi.sr().read().rfne().bit_is_clear() {}
                    *byte = self.ssi.dr0().read().bits() as u8;
                }
                chip_select.modify(|_, w| w.outover().high());
            },
        );
        let [_, _, _, _, _, id @ ..] = bytes;
        u64::from_be_bytes(id)
    }

    /// Calls `command` while XIP is off. It must be `#[inline(always)]`, like all that it calls
    /// outside the ROM.
    fn run_command(&self, command: impl FnOnce()) {
        let thumb_entry = self.boot2_copy.0.as_ptr().wrapping_add(1);
        let routines = XipRoutines {
            connect_flash: rom_data::connect_internal_flash::ptr(),
            exit_xip: rom_data::flash_exit_xip::ptr(),
            flush_cache: rom_data::flash_flush_cache::ptr(),
            // SAFETY: the bootloader is position-independent, and returns if it is called.
            enter_xip: unsafe {
                core::mem::transmute::<*const u8, unsafe extern "C" fn()>(thumb_entry)
            },
        };
        cortex_m::interrupt::free(|_| run_from_ram(&routines, command));
    }
}

#[unsafe(link_section = ".data.run_from_ram")]
#[inline(never)]
fn run_from_ram(routines: &XipRoutines, command: impl FnOnce()) {
    // SAFETY: interrupts are disabled and the second core sleeps, so nothing reads the flash.
    unsafe {
        (routines.connect_flash)();
        (routines.exit_xip)();
        command();
        (routines.flush_cache)();
        (routines.enter_xip)();
    }
}

impl ErrorType for Flash {
    type Error = Infallible;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Infallible> {
        // SAFETY: between commands, the flash is readable memory.
        unsafe { bytes.as_mut_ptr().copy_from((BASE_ADDRESS + offset) as *const u8, bytes.len()) };
        Ok(())
    }

    fn capacity(&self) -> usize {
        2 << 20
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 4096;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Infallible> {
        let erase_range = rom_data::flash_range_erase::ptr();
        self.run_command(
            // SAFETY: the range is whole sectors of the caller's partition.
            #[inline(always)]
            || unsafe { erase_range(from, (to - from) as usize, BLOCK_LEN, BLOCK_ERASE_COMMAND) },
        );
        Ok(())
    }

    /// Programs whole pages, padded with `0xFF`, which leaves a cell unchanged.
    fn write(&mut self, mut offset: u32, mut bytes: &[u8]) -> Result<(), Infallible> {
        let program_range = rom_data::flash_range_program::ptr();
        while !bytes.is_empty() {
            let start = offset as usize % PROGRAM_PAGE_LEN;
            let (chunk, rest) = bytes.split_at(bytes.len().min(PROGRAM_PAGE_LEN - start));
            let mut page = [0xFF; PROGRAM_PAGE_LEN];
            page[start..][..chunk.len()].copy_from_slice(chunk);
            self.run_command(
                // SAFETY: the page is in RAM, and its destination is in the caller's partition.
                #[inline(always)]
                || unsafe { program_range(offset - start as u32, page.as_ptr(), page.len()) },
            );
            offset += chunk.len() as u32;
            bytes = rest;
        }
        Ok(())
    }
}
