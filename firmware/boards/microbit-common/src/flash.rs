//! A driver for the flash controller. The nRF51's HAL has none, and the nRF52's cannot receive from
//! the UART during an erase.

use core::convert::Infallible;

use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use support::serial::receive_during;

use crate::hal::pac::NVMC;
use crate::uart::Uart0;

/// The flash driver. Offsets equal addresses. Its only callers are partitions, which check bounds.
pub struct Flash(pub NVMC);

impl Flash {
    fn wait_until_ready(&self) {
        while self.0.ready.read().ready().is_busy() {}
    }
}

impl ErrorType for Flash {
    type Error = Infallible;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Infallible> {
        // SAFETY: flash is readable memory.
        unsafe { bytes.as_mut_ptr().copy_from(offset as *const u8, bytes.len()) };
        Ok(())
    }

    fn capacity(&self) -> usize {
        if cfg!(feature = "v1") { 256 << 10 } else { 512 << 10 }
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = if cfg!(feature = "v1") { 1024 } else { 4096 };

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Infallible> {
        self.0.config.write(|w| w.wen().een());
        for page in (from..to).step_by(Self::ERASE_SIZE) {
            receive_during::<Uart0>(
                // SAFETY: it is the address of a page in the caller's partition.
                #[inline(always)]
                || self.0.erasepage().write(|w| unsafe { w.bits(page) }),
                #[inline(always)]
                || self.0.ready.read().ready().is_busy(),
            );
        }
        self.0.config.write(|w| w.wen().ren());
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Infallible> {
        self.0.config.write(|w| w.wen().wen());
        for (index, &word) in bytes.as_chunks().0.iter().enumerate() {
            // SAFETY: it is an aligned word in the caller's partition.
            unsafe { (offset as *mut u32).add(index).write_volatile(u32::from_le_bytes(word)) };
            self.wait_until_ready();
        }
        self.0.config.write(|w| w.wen().ren());
        Ok(())
    }
}
