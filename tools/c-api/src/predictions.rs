//! The C functions that read the predictions for the last text.

use lexmote_core::{Prediction, Probability};

use crate::answer::LexmoteAnswer;
use crate::handle::{self, ClassifierState, LexmoteClassifier, cast_handle};

/// Returns the prediction for `task_index`, or `None` if the task does not exist or no text has
/// been finished since the last feed.
unsafe fn get_prediction(
    classifier: *const LexmoteClassifier,
    task_index: usize,
) -> Option<Prediction<'static>> {
    unsafe { &*cast_handle::<ClassifierState, _>(classifier) }.predictions?.iter().nth(task_index)
}

/// Writes the probability of each class of a task to `probabilities`, in class order and from 0 to
/// 10,000, up to `capacity`. Returns the number written.
///
/// The result is available from `lexmote_finish` until the next feed. At any other time, or if the
/// task does not exist, the function returns 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_get_probabilities(
    classifier: *const LexmoteClassifier,
    task_index: usize,
    probabilities: *mut u16,
    capacity: usize,
) -> usize {
    let Some(prediction) = (unsafe { get_prediction(classifier, task_index) }) else { return 0 };
    let values = prediction.probabilities().map(Probability::per_ten_thousand);
    unsafe { handle::write_array(probabilities, capacity, values) }
}

/// Returns one class's probability for the last finished text, from 0 to 10,000. Returns 0 after a
/// feed, or if the task or the class does not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_get_probability(
    classifier: *const LexmoteClassifier,
    task_index: usize,
    class_index: usize,
) -> u16 {
    unsafe { get_prediction(classifier, task_index) }
        .and_then(|prediction| prediction.probabilities().nth(class_index))
        .map_or(0, Probability::per_ten_thousand)
}

/// Returns the probability that the last finished text is out of scope, from 0 to 10,000. Returns 0
/// after a feed, or if the task is not open-set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_get_out_of_scope_probability(
    classifier: *const LexmoteClassifier,
    task_index: usize,
) -> u16 {
    unsafe { get_prediction(classifier, task_index) }
        .and_then(|prediction| prediction.out_of_scope_probability())
        .map_or(0, Probability::per_ten_thousand)
}

/// Writes the `capacity` most probable classes for the last finished text to `answers`, most
/// probable first, even if the model abstains. Returns the number written, which is 0 after a feed
/// or if the task does not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_get_top_classes(
    classifier: *const LexmoteClassifier,
    task_index: usize,
    answers: *mut LexmoteAnswer,
    capacity: usize,
) -> usize {
    let Some(prediction) = (unsafe { get_prediction(classifier, task_index) }) else { return 0 };
    let reason = prediction.unknown();
    let values = prediction.ranked().map(|answer| LexmoteAnswer::new(answer, reason));
    unsafe { handle::write_array(answers, capacity, values) }
}

/// Writes the classes that the model assigns to the last finished text to `answers`, most probable
/// first, up to `capacity`: those of a multi-label task that reach their thresholds, or any other
/// task's answer. Returns the number written, which is 0 if the model abstains, after a feed, or if
/// the task does not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_get_selected_classes(
    classifier: *const LexmoteClassifier,
    task_index: usize,
    answers: *mut LexmoteAnswer,
    capacity: usize,
) -> usize {
    let Some(prediction) = (unsafe { get_prediction(classifier, task_index) }) else { return 0 };
    let values = prediction.selected_by_rank().map(|answer| LexmoteAnswer::new(answer, None));
    unsafe { handle::write_array(answers, capacity, values) }
}

/// Returns whether `class_index` is among the classes of `lexmote_get_selected_classes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_is_class_selected(
    classifier: *const LexmoteClassifier,
    task_index: usize,
    class_index: usize,
) -> bool {
    unsafe { get_prediction(classifier, task_index) }
        .is_some_and(|prediction| prediction.selected().any(|answer| answer.class == class_index))
}
