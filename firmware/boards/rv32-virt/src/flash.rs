//! A driver for the machine's second flash bank: two interleaved 16-bit chips with Intel's command
//! set.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

const BASE_ADDRESS: u32 = 0x2200_0000;

// Commands and status masks, duplicated for the two chips.
const ERASE: u32 = 0x0020_0020;
const CONFIRM: u32 = 0x00D0_00D0;
const PROGRAM: u32 = 0x0040_0040;
const CLEAR_STATUS: u32 = 0x0050_0050;
const READ_ARRAY: u32 = 0x00FF_00FF;
const READY_BITS: u32 = 0x0080_0080;
const ERROR_BITS: u32 = 0x003A_003A;

/// The flash driver. Its only callers are partitions, which check bounds.
pub struct Flash;

/// Issues each two-word command at its offset, then returns the flash to read mode.
fn run_commands(commands: impl Iterator<Item = (u32, [u32; 2])>) -> Result<(), NorFlashErrorKind> {
    let mut status = 0;
    // SAFETY: these are aligned addresses in the bank, which nothing reads meanwhile.
    unsafe {
        for (offset, words) in commands {
            let address = (BASE_ADDRESS + offset) as *mut u32;
            words.into_iter().for_each(|word| address.write_volatile(word));
            while address.read_volatile() & READY_BITS != READY_BITS {}
            status |= address.read_volatile();
        }
        (BASE_ADDRESS as *mut u32).write_volatile(CLEAR_STATUS);
        (BASE_ADDRESS as *mut u32).write_volatile(READ_ARRAY);
    }
    if status & ERROR_BITS == 0 { Ok(()) } else { Err(NorFlashErrorKind::Other) }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        // SAFETY: between commands the bank is readable memory.
        unsafe { bytes.as_mut_ptr().copy_from((BASE_ADDRESS + offset) as *const u8, bytes.len()) };
        Ok(())
    }

    fn capacity(&self) -> usize {
        32 << 20
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 256 << 10;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        run_commands((from..to).step_by(Self::ERASE_SIZE).map(|page| (page, [ERASE, CONFIRM])))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let words = bytes.as_chunks().0.iter().map(|&word| [PROGRAM, u32::from_le_bytes(word)]);
        run_commands((offset..).step_by(4).zip(words))
    }
}
