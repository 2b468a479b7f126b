//! The hidden class of an open-set task.

use crate::data::limits::MAX_CLASS_COUNT;
use crate::data::{GroundTruth, Rule, TaskSpec};
use crate::error::DatasetError;
use crate::out_of_scope::is_out_of_scope_label;

/// Replaces the out-of-scope labels of the only one of `tasks` by the hidden class.
///
/// # Errors
/// There are several tasks, the labels are derived from numbers, or no or too many labels remain.
pub(crate) fn add_hidden_class(tasks: &mut [TaskSpec]) -> Result<(), DatasetError> {
    let [TaskSpec { rule: Rule::Same, labels, .. }] = tasks else {
        return Err(DatasetError::NotIntents);
    };
    labels.retain(|label| !is_out_of_scope_label(label));
    match labels.len() {
        0 => Err(DatasetError::OnlyOutOfScope),
        count @ MAX_CLASS_COUNT.. => {
            Err(DatasetError::TooManyLabels { count, max_count: MAX_CLASS_COUNT - 1 })
        }
        _ => {
            labels.insert(0, String::new());
            Ok(())
        }
    }
}

/// Returns whether `task` is open-set.
pub(crate) fn has_hidden_class(task: &TaskSpec) -> bool {
    task.labels.first().is_some_and(String::is_empty)
}

/// Leaves `task` with only the labels that a model answers with.
pub(crate) fn remove_hidden_class(task: &mut TaskSpec) {
    if has_hidden_class(task) {
        task.labels.remove(0);
    }
}

/// Moves the rows of `truth` that have an out-of-scope label to the hidden class, and removes those
/// labels.
pub(crate) fn assign_hidden_class(truth: &mut GroundTruth) {
    let mut class_count = 0;
    let renumber = |label: &String| match is_out_of_scope_label(label) {
        true => 0,
        false => {
            class_count += 1;
            class_count - 1
        }
    };
    let new_classes: Vec<usize> = truth.labels.iter().map(renumber).collect();
    truth.classes.iter_mut().flatten().for_each(|class| *class = new_classes[*class]);
    truth.labels.retain(|label| !is_out_of_scope_label(label));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_out_of_scope_label_becomes_class_zero() {
        let labels = ["", "lock", "OOS", "unknown_intent", "nlu_fallback"].map(String::from).into();
        let mut truth =
            GroundTruth { labels, classes: vec![Some(1), Some(2), None, Some(3), Some(4)] };
        assign_hidden_class(&mut truth);
        assert_eq!(truth.labels, ["", "lock", "unknown_intent"]);
        assert_eq!(truth.classes, [Some(1), Some(0), None, Some(2), Some(0)]);
    }
}
