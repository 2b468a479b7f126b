//! The C functions that load a model and classify texts.

use lexmote_core::Model;

use crate::answer::LexmoteAnswer;
use crate::handle::{self, ClassifierState, LexmoteClassifier, LexmoteModel, cast_handle};
use crate::status::LexmoteStatus;

/// Validates the `len` bytes at `bytes` and initializes `model`. The bytes may have any alignment,
/// and may extend past the end of the model. Returns an error status if they are not a valid,
/// supported model.
///
/// Call it through the macro `lexmote_load(model, bytes, len)`, which passes `model_size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_load_sized(
    model: *mut LexmoteModel,
    model_size: usize,
    bytes: *const u8,
    len: usize,
) -> LexmoteStatus {
    if model_size < handle::lexmote_model_size {
        return LexmoteStatus::Build;
    }
    unsafe {
        LexmoteStatus::from_result(
            Model::load(handle::borrow_bytes(bytes, len))
                .map(|loaded| cast_handle::<Model<'_>, _>(model).write(loaded)),
        )
    }
}

/// Returns the number of scratch entries that `model` requires: at least one per class of each
/// task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_scratch_len(model: *const LexmoteModel) -> usize {
    unsafe { handle::borrow_model(model) }.scratch_len()
}

/// Initializes `classifier`. `model` must not move or change while the classifier is in use.
/// Returns `LEXMOTE_STATUS_SCRATCH` if `scratch_len` is less than `lexmote_scratch_len(model)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_start(
    classifier: *mut LexmoteClassifier,
    model: *const LexmoteModel,
    scratch: *mut i32,
    scratch_len: usize,
) -> LexmoteStatus {
    unsafe {
        let state = cast_handle::<ClassifierState, _>(classifier);
        let result =
            handle::borrow_model(model).classifier(handle::borrow_scratch(scratch, scratch_len));
        LexmoteStatus::from_result(
            result.map(|classifier| state.write(ClassifierState { classifier, predictions: None })),
        )
    }
}

/// Feeds the next `len` bytes of a text. A chunk may have any length, and may end inside a
/// character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_feed(
    classifier: *mut LexmoteClassifier,
    bytes: *const u8,
    len: usize,
) {
    let state = unsafe { &mut *cast_handle::<ClassifierState, _>(classifier) };
    state.predictions = None;
    state.classifier.feed(unsafe { handle::borrow_bytes(bytes, len) });
}

/// Ends the text, writes one answer per task to `answers`, up to `answer_capacity`, and returns the
/// number of tasks. An answer is the most probable class; for a multi-label task, the most probable
/// of the selected classes.
///
/// Until the next feed, the scratch buffer starts with every class's score. In an open-set or
/// multi-label task, the score of a hidden class precedes those of the labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_finish(
    classifier: *mut LexmoteClassifier,
    answers: *mut LexmoteAnswer,
    answer_capacity: usize,
) -> usize {
    let state = unsafe { &mut *cast_handle::<ClassifierState, _>(classifier) };
    let predictions = state.predictions.insert(state.classifier.finish());
    unsafe { handle::write_array(answers, answer_capacity, predictions.iter().map(Into::into)) };
    predictions.iter().len()
}
