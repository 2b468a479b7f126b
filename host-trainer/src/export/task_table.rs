//! The tasks as a model file stores them.
//!
//! The trainer has a two-class task for each label of multi-label data. The file has one task, whose
//! first class is hidden and has the score zero, and whose other classes are the labels.

use crate::data::TaskSpec;

/// A task's name, and the label of each of its stored classes.
pub(super) struct StoredTask<'a> {
    /// The trainer's task, or that of the first label.
    pub(super) spec: &'a TaskSpec,
    pub(super) name: &'a str,
    pub(super) labels: Vec<&'a str>,
}

/// Returns the stored form of `tasks`.
pub(super) fn list_stored_tasks<'a>(tasks: &'a [TaskSpec]) -> Vec<StoredTask<'a>> {
    if let Some(spec) = tasks.first().filter(|task| task.is_multi_label()) {
        let labels: Vec<&str> = tasks.iter().map(|task| task.name.as_str()).collect();
        // With a 0/1 column for each label, `column` is all of their names, joined by commas.
        let name = if spec.column.contains(',') { "labels" } else { &spec.column };
        return vec![StoredTask { spec, name, labels: [vec![""], labels].concat() }];
    }
    let convert = |spec: &'a TaskSpec| StoredTask {
        spec,
        name: &spec.name,
        labels: spec.labels.iter().map(String::as_str).collect(),
    };
    tasks.iter().map(convert).collect()
}
