//! The C functions that describe a model's tasks, labels and thresholds.

use lexmote_core::{Probability, Task, TaskKind};

use crate::handle::{self, LexmoteModel};

/// The relation between a task's labels and a text.
#[repr(u8)]
pub enum LexmoteTaskKind {
    /// Every text has exactly one label.
    SingleLabel,
    /// A text has one label, or is out of scope.
    OpenSet,
    /// A text has any number of labels, each with an independent probability and a threshold.
    MultiLabel,
}

/// The description of one task.
#[repr(C)]
pub struct LexmoteTask {
    /// The task's name in UTF-8, inside the model's bytes. It is not null-terminated.
    pub name: *const u8,
    /// The length of `name` in bytes.
    pub name_len: usize,
    /// The probability below which the model abstains with `LEXMOTE_UNKNOWN_UNCERTAIN`, from 0 to
    /// 10,000.
    pub min_probability: u16,
    /// The number of labels.
    pub class_count: u8,
    /// The kind of task.
    pub kind: LexmoteTaskKind,
}

/// The description of one class.
#[repr(C)]
pub struct LexmoteClass {
    /// The label in UTF-8, inside the model's bytes. It is not null-terminated.
    pub label: *const u8,
    /// The length of `label` in bytes.
    pub label_len: usize,
    /// The probability at which a multi-label task selects the class, from 0 to 10,000. It is 0 in
    /// any other task.
    pub threshold: u16,
}

unsafe fn find_task(model: *const LexmoteModel, task_index: usize) -> Option<Task<'static>> {
    unsafe { handle::borrow_model(model) }.tasks().nth(task_index)
}

/// Writes the description of a task to `task`. Returns false if the task does not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_get_task(
    model: *const LexmoteModel,
    task_index: usize,
    task: *mut LexmoteTask,
) -> bool {
    let Some(found) = (unsafe { find_task(model, task_index) }) else { return false };
    let description = LexmoteTask {
        name: found.name().as_ptr(),
        name_len: found.name().len(),
        min_probability: found.rules().min_probability.per_ten_thousand(),
        class_count: found.class_count() as u8,
        kind: match found.kind() {
            TaskKind::SingleLabel => LexmoteTaskKind::SingleLabel,
            TaskKind::OpenSet => LexmoteTaskKind::OpenSet,
            TaskKind::MultiLabel => LexmoteTaskKind::MultiLabel,
        },
    };
    unsafe { task.write(description) };
    true
}

/// Writes the description of a class to `description`. Returns false if the task or the class does
/// not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lexmote_get_class(
    model: *const LexmoteModel,
    task_index: usize,
    class_index: usize,
    description: *mut LexmoteClass,
) -> bool {
    let Some(task) = (unsafe { find_task(model, task_index) }) else { return false };
    let Some(label) = task.labels().nth(class_index) else { return false };
    let threshold = task.label_threshold(class_index).map_or(0, Probability::per_ten_thousand);
    let class = LexmoteClass { label: label.as_ptr(), label_len: label.len(), threshold };
    unsafe { description.write(class) };
    true
}
