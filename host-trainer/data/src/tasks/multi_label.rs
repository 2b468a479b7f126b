//! The tasks of multi-label data: one with two classes for each label.

use super::{Rule, TaskSpec};
use crate::Dataset;
use crate::error::{LabelError, Result};
use crate::label_keys::normalize_label;
use crate::labels::{INDICATOR_LABELS, LabelColumn};

impl TaskSpec {
    /// Creates the task of one `label` of multi-label data. `rule` is a [`Rule::MultiLabel`].
    pub fn from_label(label: &str, column: &str, rule: Rule) -> Self {
        let labels = INDICATOR_LABELS.map(String::from).into();
        Self { name: label.into(), column: column.into(), rule, labels }
    }

    /// Returns whether the task is one label of multi-label data.
    pub fn is_multi_label(&self) -> bool {
        self.rule.is_multi_label()
    }

    /// Returns the labels of multi-label `data` that none of `tasks` predicts.
    pub fn find_unknown_labels<'a>(tasks: &[Self], data: &'a Dataset) -> Vec<&'a str> {
        let is_unknown = |column: &&LabelColumn| {
            data.is_multi_label() && !tasks.iter().any(|task| task.predicts(column))
        };
        data.columns.iter().filter(is_unknown).map(|column| column.name.as_str()).collect()
    }

    fn predicts(&self, column: &LabelColumn) -> bool {
        normalize_label(&self.name) == normalize_label(&column.name)
    }

    /// Returns the class of each row of multi-label `data` for each of `tasks`. A label that `data`
    /// lacks is absent from every row.
    pub(super) fn compute_indicator_classes(
        tasks: &[Self],
        data: &Dataset,
    ) -> Result<Vec<Vec<Option<usize>>>> {
        let unknown_labels = Self::find_unknown_labels(tasks, data);
        if let Some(&example) = unknown_labels.first()
            && unknown_labels.len() == data.columns.len()
        {
            return Err(data.create_error(LabelError::NoModelLabel { example: example.into() }));
        }
        let compute_classes =
            |task: &Self| match data.columns.iter().find(|column| task.predicts(column)) {
                Some(column) => {
                    (0..data.len()).map(|row| column.get_indicator(row).map(usize::from)).collect()
                }
                None => vec![Some(0); data.len()],
            };
        Ok(tasks.iter().map(compute_classes).collect())
    }
}
