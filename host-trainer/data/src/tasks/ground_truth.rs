//! Reads a data set's labels as the classes of a model's tasks.

use super::derive::{parse_scores, resolve_star_scale};
use super::{Rule, TaskSpec};
use crate::error::{ColumnError, ExpectedValue, LabelError, Result};
use crate::label_keys::{get_value_key, normalize_label};
use crate::labels::LabelColumn;
use crate::stars::POLARITIES;
use crate::{Dataset, Numbers, limits};

/// The true classes of a data set's rows for one task.
pub struct GroundTruth {
    /// The task's labels, then any that only the data has.
    pub labels: Vec<String>,
    /// The index in `labels` for each row, or `None` if the row has no label.
    pub classes: Vec<Option<usize>>,
}

impl TaskSpec {
    /// Returns the ground truth in `data` for each of `tasks`.
    /// Tasks are matched to the label columns by name, or else in order. Those of multi-label
    /// data are matched to its labels.
    pub fn compute_ground_truths(tasks: &[Self], data: &Dataset) -> Result<Vec<GroundTruth>> {
        let is_model_multi_label = tasks.iter().any(Self::is_multi_label);
        if is_model_multi_label != data.is_multi_label() {
            return Err(data.create_error(LabelError::MultiLabelMismatch { is_model_multi_label }));
        } else if is_model_multi_label {
            let classes = Self::compute_indicator_classes(tasks, data)?;
            let create_ground_truth =
                |(task, classes): (&Self, _)| GroundTruth { labels: task.labels.clone(), classes };
            return Ok(tasks.iter().zip(classes).map(create_ground_truth).collect());
        }
        let mut sources: Vec<&str> = tasks.iter().map(|task| task.column.as_str()).collect();
        sources.dedup();
        let find_column = |name: &str| {
            data.columns
                .iter()
                .find(|column| normalize_label(&column.name) == normalize_label(name))
        };
        let is_in_order = sources.len() == data.columns.len()
            && sources.iter().any(|name| find_column(name).is_none());
        if !is_in_order && sources.iter().all(|name| find_column(name).is_none()) {
            return Err(data.create_error(ColumnError::MissingModelColumns {
                names: sources.into_iter().map(String::from).collect(),
            }));
        }
        let compute_ground_truth = |task: &Self| {
            let index =
                sources.iter().position(|&name| name == task.column).filter(|_| is_in_order);
            match index.map(|index| &data.columns[index]).or_else(|| find_column(&task.column)) {
                Some(column) => {
                    let rule = task.adapt_rule(column, data)?;
                    Self { rule, ..task.clone() }.compute_ground_truth(column, data)
                }
                None => {
                    Ok(GroundTruth { labels: task.labels.clone(), classes: vec![None; data.len()] })
                }
            }
        };
        tasks.iter().map(compute_ground_truth).collect()
    }

    /// The rule for `column`. Ratings can test a model that was trained on the labels that they
    /// stand for, or on ratings on another scale.
    fn adapt_rule(&self, column: &LabelColumn, data: &Dataset) -> Result<Rule> {
        if data.numbers != Numbers::Stars || !column.has_ratings() {
            return Ok(self.rule.clone());
        }
        let scale = match self.rule.star_scale() {
            Some(recorded) => data.star_scale.unwrap_or(recorded),
            None if self
                .labels
                .iter()
                .any(|label| POLARITIES.contains(&&*normalize_label(label))) =>
            {
                resolve_star_scale(column, data)?
            }
            None => {
                return Err(data.create_error(LabelError::NotPolarities {
                    task: self.name.clone(),
                    labels: self.labels.clone(),
                }));
            }
        };
        Ok(Rule::from_star_scale(scale))
    }

    fn compute_ground_truth(&self, column: &LabelColumn, data: &Dataset) -> Result<GroundTruth> {
        let mut labels = self.labels.clone();
        let mut keys: Vec<String> = labels.iter().map(|label| normalize_label(label)).collect();
        let mut value_classes = Vec::new();
        for (index, label) in self.map_values(column, data)?.into_iter().enumerate() {
            let create_error =
                |error: LabelError| data.create_row_error(column.find_first_row(index), error);
            let value = &column.values[index];
            let is_label = || keys[..self.labels.len()].contains(&normalize_label(value));
            let Some(label) = label.or_else(|| is_label().then(|| value.clone())) else {
                return Err(create_error(self.create_value_error(value, &column.name)));
            };
            let label_key = normalize_label(&label);
            let class = keys.iter().position(|other| *other == label_key).unwrap_or(keys.len());
            if class == keys.len() {
                keys.push(label_key);
                labels.push(label);
            }
            value_classes.push(class);
            if labels.len() > 2 * limits::MAX_CLASS_COUNT {
                return Err(create_error(LabelError::TooManyUnknownLabels {
                    column: column.name.clone(),
                }));
            }
        }
        let get_class = |cell: &Option<u32>| cell.map(|index| value_classes[index as usize]);
        Ok(GroundTruth { labels, classes: column.cells.iter().map(get_class).collect() })
    }

    /// The label for each of the values of `column`, where the rule can read it.
    fn map_values(&self, column: &LabelColumn, data: &Dataset) -> Result<Vec<Option<String>>> {
        let values = column.values.iter();
        Ok(match &self.rule {
            Rule::Cuts(cuts) => {
                let get_label =
                    |score: Option<f64>| self.get_bin_label(cuts, score?).map(String::from);
                parse_scores(column, data)?.into_iter().map(get_label).collect()
            }
            Rule::Same => values.map(|value| Some(self.match_spelling(value, column))).collect(),
            _ => values.map(|value| self.map_value_to_label(value)).collect(),
        })
    }

    /// `value`, or the task's label for the same number, as `7` is for `07`, if `column` has no
    /// other spelling of that label.
    fn match_spelling(&self, value: &str, column: &LabelColumn) -> String {
        let shortest = get_value_key(value);
        let value_key = normalize_label(value);
        let has_key = |labels: &[String], expected: &str| {
            labels.iter().any(|label| normalize_label(label) == expected)
        };
        let is_respelled = shortest != value_key
            && !has_key(&self.labels, &value_key)
            && has_key(&self.labels, &shortest)
            && !has_key(&column.values, &shortest);
        if is_respelled { shortest } else { value.into() }
    }

    /// Creates the error for a `value` in the column called `column_name` that the rule cannot read.
    pub(crate) fn create_value_error(&self, value: &str, column_name: &str) -> LabelError {
        let expected = match (&self.rule, self.rule.star_scale()) {
            (_, Some(scale)) => ExpectedValue::Rating(scale),
            (Rule::MbtiAxis(_), _) => ExpectedValue::MbtiType,
            _ => ExpectedValue::Score,
        };
        LabelError::InvalidValue { value: value.into(), column: column_name.into(), expected }
    }
}
