//! The HAL's flash driver, with an erase that keeps receiving from the UART.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use stm32f4xx_hal::flash::{UnlockedFlash, flash_sectors};
use stm32f4xx_hal::pac::FLASH;
use support::serial::receive_during;

use crate::uart::Usart2;

/// `WRPERR`, `PGAERR`, `PGPERR`, `PGSERR` and `OPERR` in the status register.
const ERROR_BITS: u32 = 0xF2;

pub struct Flash<'a>(pub UnlockedFlash<'a>);

impl Flash<'_> {
    fn erase_sector(&mut self, number: u8) -> Result<(), NorFlashErrorKind> {
        // SAFETY: `self` holds the exclusive, unlocked driver.
        let registers = unsafe { &*FLASH::PTR };
        registers.cr().modify(|_, w| {
            // SAFETY: the chip has this sector.
            unsafe { w.psize().psize8().pg().clear_bit().ser().set_bit().snb().bits(number) }
        });
        receive_during::<Usart2>(
            #[inline(always)]
            || _ = registers.cr().modify(|_, w| w.strt().set_bit()),
            #[inline(always)]
            || registers.sr().read().bsy().bit(),
        );
        let has_failed = registers.sr().read().bits() & ERROR_BITS != 0;
        if has_failed { Err(NorFlashErrorKind::Other) } else { Ok(()) }
    }
}

impl ErrorType for Flash<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash<'_> {
    const READ_SIZE: usize = UnlockedFlash::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.read(offset, bytes).map_err(|_| NorFlashErrorKind::Other)
    }

    fn capacity(&self) -> usize {
        1 << 20
    }
}

impl NorFlash for Flash<'_> {
    const WRITE_SIZE: usize = UnlockedFlash::WRITE_SIZE;
    const ERASE_SIZE: usize = UnlockedFlash::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        flash_sectors(self.capacity(), false)
            .filter(|sector| (from..to).contains(&(sector.offset as u32)))
            .try_for_each(|sector| self.erase_sector(sector.number))
    }

    /// A byte blocks the flash for about 16 µs, so the UART's interrupt is served in time.
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.0.write(offset, bytes).map_err(|_| NorFlashErrorKind::Other)
    }
}
