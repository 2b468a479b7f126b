//! The C functions for two model slots, with signed updates that are safe against power loss.

use core::ffi::c_void;

use lexmote_device::Refusal;
use lexmote_device::flash::{Area, FlashError};
use lexmote_device::store::{Areas, HEADER_LEN, Store, Updater};

use crate::handle::{self, LexmoteModel, cast_handle};
use crate::status::LexmoteStatus;

/// The length in bytes of an update file's header, which `lexmote_update_begin` reads. The rest of
/// the file is its body.
pub const LEXMOTE_HEADER_LEN: usize = 192;

/// A driver for memory-mapped flash that erases to 0xFF. Its functions return true on success.
#[repr(C)]
pub struct LexmoteFlash {
    /// The page size in bytes: a power of two, and at least 1,024.
    pub page_len: usize,
    /// The first argument of `erase` and `write`.
    pub context: *mut c_void,
    /// Erases the page at the address `page`.
    pub erase: unsafe extern "C" fn(context: *mut c_void, page: *const u8) -> bool,
    /// Copies `len` bytes from `from` to `to`, within one page. `to` and `len` are multiples of 8;
    /// `from` may be unaligned.
    pub write: unsafe extern "C" fn(
        context: *mut c_void,
        to: *const u8,
        from: *const u8,
        len: usize,
    ) -> bool,
}

/// The addresses of the flash areas. Each area's address and length are multiples of the page size.
#[repr(C)]
pub struct LexmoteLayout {
    /// The configuration area: one page, flashed with the output of `lexmote key --page`.
    pub config: *const u8,
    /// The two model slots. The first may be flashed with a model.
    pub slots: [*const u8; 2],
    /// The length of each slot in bytes.
    pub slot_len: usize,
    /// The area that stores the update state.
    pub state: *const u8,
    /// The length of `state` in bytes: at least two pages.
    pub state_len: usize,
}

/// An opaque handle to the model slots. It borrows its flash driver.
#[repr(C)]
pub struct LexmoteSlots {
    opaque: [u64; 72],
}

struct Slots {
    store: Store<FlashArea>,
    /// Whether the active slot has changed since the last load. If so, the caller's model may still
    /// borrow the inactive slot.
    has_switched: bool,
}

struct FlashArea {
    flash: &'static LexmoteFlash,
    start: *const u8,
    len: usize,
}

impl Area for FlashArea {
    fn bytes(&self) -> &[u8] {
        unsafe { handle::borrow_bytes(self.start, self.len) }
    }

    fn page_len(&self) -> usize {
        self.flash.page_len
    }

    fn erase(&mut self, offset: usize) -> Result<(), FlashError> {
        unsafe { (self.flash.erase)(self.flash.context, self.start.add(offset)) }
            .then_some(())
            .ok_or(FlashError)
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<(), FlashError> {
        let LexmoteFlash { write, context, .. } = *self.flash;
        unsafe { write(context, self.start.add(offset), bytes.as_ptr(), bytes.len()) }
            .then_some(())
            .ok_or(FlashError)
    }
}

/// Initializes `slots` and determines the active slot. `device_id` is the chip's unique identifier,
/// and `random` is any number that differs after the state has been erased. Returns
/// `LEXMOTE_STATUS_FLASH` if the page size or `layout` is invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_slots_open(
    slots: *mut LexmoteSlots,
    flash: *const LexmoteFlash,
    layout: *const LexmoteLayout,
    device_id: u64,
    random: u64,
) -> LexmoteStatus {
    let flash = unsafe { &*flash };
    let layout = unsafe { &*layout };
    let page_len = flash.page_len;
    let create_area = |start, len| FlashArea { flash, start, len };
    let areas = Areas {
        config: create_area(layout.config, page_len),
        slots: layout.slots.map(|start| create_area(start, layout.slot_len)),
        state: create_area(layout.state, layout.state_len),
    };
    let is_page_aligned =
        |area: &FlashArea| (area.start.addr() | area.len).is_multiple_of(page_len);
    let are_page_aligned =
        [&areas.config, &areas.state].into_iter().chain(&areas.slots).all(is_page_aligned);
    if !(page_len >= 1024
        && page_len.is_power_of_two()
        && are_page_aligned
        && layout.state_len >= 2 * page_len)
    {
        return LexmoteStatus::Flash;
    }
    unsafe {
        cast_handle::<Slots, _>(slots)
            .write(Slots { store: Store::open(areas, device_id, random), has_switched: false })
    };
    LexmoteStatus::Ok
}

/// Loads the active slot's model into `model`. Returns `LEXMOTE_STATUS_NO_MODEL` if there is none.
/// After each commit or rollback, call it again and restart the classifier; until then, no update
/// can begin.
///
/// Call it through the macro `lexmote_slots_load(slots, model)`, which passes `model_size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_slots_load_sized(
    slots: *mut LexmoteSlots,
    model: *mut LexmoteModel,
    model_size: usize,
) -> LexmoteStatus {
    let slots = unsafe { &mut *cast_handle::<Slots, _>(slots) };
    slots.has_switched = false;
    let Some(bytes) = slots.store.split().0 else { return LexmoteStatus::NoModel };
    unsafe { crate::scoring::lexmote_load_sized(model, model_size, bytes.as_ptr(), bytes.len()) }
}

/// Runs `operation` on the updater of `slots`. Returns `OutOfOrder` instead if the caller has not
/// reloaded its model since the active slot changed.
unsafe fn with_updater(
    slots: *mut LexmoteSlots,
    operation: impl FnOnce(&mut Updater<'_, FlashArea>) -> Result<(), Refusal>,
) -> LexmoteStatus {
    let slots = unsafe { &mut *cast_handle::<Slots, _>(slots) };
    if slots.has_switched {
        return LexmoteStatus::OutOfOrder;
    }
    let mut updater = slots.store.split().1;
    let result = operation(&mut updater);
    slots.has_switched = updater.has_switched();
    LexmoteStatus::from_result(result)
}

/// Verifies an update's `header` and signature, which takes 7 KiB of stack. Sets `resume_offset` to
/// the offset in the body from which to send.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_update_begin(
    slots: *mut LexmoteSlots,
    header: *const u8,
    resume_offset: *mut u32,
) -> LexmoteStatus {
    unsafe {
        let header: &[u8; HEADER_LEN] = &*header.cast::<[u8; LEXMOTE_HEADER_LEN]>();
        with_updater(slots, |updater| {
            updater.begin(header).map(|offset| resume_offset.write(offset))
        })
    }
}

/// Writes the next `len` bytes of the body, at `offset`, to the inactive slot. `len` may have any
/// value. The active model remains usable during the update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_update_write(
    slots: *mut LexmoteSlots,
    offset: u32,
    bytes: *const u8,
    len: usize,
) -> LexmoteStatus {
    unsafe {
        with_updater(slots, |updater| updater.write(offset, handle::borrow_bytes(bytes, len)))
    }
}

/// Verifies the update, replays its golden texts, and activates it. `scratch` must be as long as
/// the classifier's. If it is the classifier's buffer, restart the classifier afterwards, even on
/// failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_update_commit(
    slots: *mut LexmoteSlots,
    scratch: *mut i32,
    scratch_len: usize,
) -> LexmoteStatus {
    unsafe {
        with_updater(slots, |updater| updater.commit(handle::borrow_scratch(scratch, scratch_len)))
    }
}

/// Activates the model in the other slot. The caller is responsible for authorizing the rollback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_slots_roll_back(slots: *mut LexmoteSlots) -> LexmoteStatus {
    unsafe { with_updater(slots, |updater| updater.roll_back()) }
}
