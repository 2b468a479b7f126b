//! An [`Area`] on a chip's flash driver.

#![allow(unsafe_code)]

use core::cell::RefCell;
use core::ops::Range;
use core::sync::atomic::{Ordering, compiler_fence};

use embedded_storage::nor_flash::NorFlash;

use super::{Area, FlashError, WORD_LEN};

/// An address range in a flash whose driver is shared with other partitions.
pub struct Partition<'a, F> {
    driver: &'a RefCell<F>,
    /// The driver's offset of the partition's first byte.
    offset: u32,
    addresses: Range<usize>,
}

impl<'a, F: NorFlash> Partition<'a, F> {
    /// Creates a partition over `addresses`. `base` is the address of `driver`'s offset zero.
    ///
    /// # Safety
    ///
    /// `addresses` must be a page-aligned, memory-mapped range of that flash, and nothing else may
    /// modify it while the partition lives.
    pub unsafe fn new(driver: &'a RefCell<F>, base: usize, addresses: Range<usize>) -> Self {
        const { assert!(WORD_LEN.is_multiple_of(F::WRITE_SIZE) && F::ERASE_SIZE >= 1024) };
        Self { driver, offset: (addresses.start - base) as u32, addresses }
    }

    /// Checks that `len` bytes at `offset` are in bounds, and calls `operation` with the driver and
    /// its offset of those bytes.
    fn run_operation(
        &mut self,
        offset: usize,
        len: usize,
        operation: impl FnOnce(&mut F, u32) -> Result<(), F::Error>,
    ) -> Result<(), FlashError> {
        if offset.checked_add(len).is_none_or(|end| end > self.addresses.len()) {
            return Err(FlashError);
        }
        let result = operation(&mut self.driver.borrow_mut(), self.offset + offset as u32);
        // The compiler cannot see that the operation changed the mapped bytes.
        compiler_fence(Ordering::SeqCst);
        result.map_err(|_| FlashError)
    }
}

impl<F: NorFlash> Area for Partition<'_, F> {
    fn bytes(&self) -> &[u8] {
        // SAFETY: by the contract of `new`, the bytes change only through `&mut self`.
        unsafe {
            core::slice::from_raw_parts(self.addresses.start as *const u8, self.addresses.len())
        }
    }

    fn page_len(&self) -> usize {
        F::ERASE_SIZE
    }

    fn erase(&mut self, offset: usize) -> Result<(), FlashError> {
        self.run_operation(offset, F::ERASE_SIZE, |driver, start| {
            driver.erase(start, start + F::ERASE_SIZE as u32)
        })
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<(), FlashError> {
        self.run_operation(offset, bytes.len(), |driver, start| driver.write(start, bytes))
    }
}
