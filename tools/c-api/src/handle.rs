//! The opaque handles, and conversion of caller-owned C memory to Rust values and slices.

#![allow(non_upper_case_globals, reason = "the statics are C symbols")]

use lexmote_core::{Classifier, Model, Predictions};

// These sizes must match the macros in `cbindgen.toml`.
const SMALL_MODEL_WORDS: usize = 32;
const SMALL_CLASSIFIER_WORDS: usize = 128;
const HAS_LARGE_HANDLES: bool = cfg!(target_pointer_width = "64")
    || size_of::<Model<'_>>() > size_of::<[usize; SMALL_MODEL_WORDS]>()
    || size_of::<ClassifierState>() > size_of::<[usize; SMALL_CLASSIFIER_WORDS]>();
const LEXMOTE_MODEL_WORDS: usize = if HAS_LARGE_HANDLES { 64 } else { SMALL_MODEL_WORDS };
const LEXMOTE_CLASSIFIER_WORDS: usize = match (cfg!(target_pointer_width = "64"), HAS_LARGE_HANDLES)
{
    // A host's classifier contains a lookup queue.
    (true, _) => 576,
    (false, true) => 288,
    (false, false) => SMALL_CLASSIFIER_WORDS,
};

/// An opaque handle to a validated model. It borrows the model's bytes, which may remain in flash.
#[repr(C)]
pub struct LexmoteModel {
    opaque: [usize; LEXMOTE_MODEL_WORDS],
}

/// An opaque handle to the state of one text. It borrows its model and its scratch buffer.
#[repr(C)]
pub struct LexmoteClassifier {
    opaque: [usize; LEXMOTE_CLASSIFIER_WORDS],
}

/// The minimum size in bytes of a `LexmoteModel` for this build of the library.
#[unsafe(no_mangle)]
pub static lexmote_model_size: usize = {
    // `lexmote_load` must reject a small model handle whenever the small classifier handle is too
    // small, because `lexmote_start` has no size parameter.
    let min_size = if HAS_LARGE_HANDLES { size_of::<[usize; SMALL_MODEL_WORDS + 1]>() } else { 0 };
    if size_of::<Model<'_>>() > min_size { size_of::<Model<'_>>() } else { min_size }
};

/// The minimum size in bytes of a `LexmoteClassifier` for this build of the library.
#[unsafe(no_mangle)]
pub static lexmote_classifier_size: usize = size_of::<ClassifierState>();

/// The contents of a [`LexmoteClassifier`].
pub(crate) struct ClassifierState {
    pub(crate) classifier: Classifier<'static>,
    /// The predictions for the last text. They borrow the scratch, so this must be set to `None`
    /// before `classifier` is used.
    pub(crate) predictions: Option<Predictions<'static>>,
}

/// Returns the model in the initialized handle `model`.
pub(crate) unsafe fn borrow_model(model: *const LexmoteModel) -> &'static Model<'static> {
    unsafe { &*cast_handle(model) }
}

/// Casts the opaque `handle` to a pointer to `T`. Compilation fails unless `Handle` has at least
/// the size and the alignment of `T`.
pub(crate) fn cast_handle<T, Handle>(handle: *const Handle) -> *mut T {
    const { assert!(size_of::<T>() <= size_of::<Handle>() && align_of::<T>() <= align_of::<Handle>()) };
    handle.cast_mut().cast()
}

/// Returns the `len` bytes at `start`. Unlike a Rust slice's pointer, `start` may be null if `len`
/// is zero.
pub(crate) unsafe fn borrow_bytes<'a>(start: *const u8, len: usize) -> &'a [u8] {
    if len == 0 { &[] } else { unsafe { core::slice::from_raw_parts(start, len) } }
}

/// Zeroes and returns the `len` entries at `start`, which may be uninitialized.
pub(crate) unsafe fn borrow_scratch<'a>(start: *mut i32, len: usize) -> &'a mut [i32] {
    if len == 0 {
        return &mut [];
    }
    unsafe {
        start.write_bytes(0, len);
        core::slice::from_raw_parts_mut(start, len)
    }
}

/// Writes up to `capacity` of `values` to the array at `start`, and returns the number written.
pub(crate) unsafe fn write_array<T>(
    start: *mut T,
    capacity: usize,
    values: impl Iterator<Item = T>,
) -> usize {
    values.take(capacity).fold(0, |index, value| {
        unsafe { start.add(index).write(value) };
        index + 1
    })
}
