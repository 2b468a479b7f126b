//! The weight of each class in the training loss.

use super::TaskSpec;
use super::ground_truth::GroundTruth;
use crate::Dataset;
use crate::error::{Result, WeightError};
use crate::label_keys::normalize_label;
use crate::limits::MAX_WEIGHT;

/// How classes are weighted, like `class_weight` in scikit-learn.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassWeights {
    /// Every class of a task has the same total weight.
    Balanced,
    /// `(label, weight)` pairs. Other classes have weight 1. In multi-label data, the weight is
    /// that of the rows that have the label.
    ByLabel(Vec<(String, f32)>),
}

impl ClassWeights {
    /// Returns the weights of the classes of each of `tasks`. Balanced weights come from the rows of
    /// `data` and their weights, and are 1 for a class with no rows.
    ///
    /// # Errors
    /// A label is unknown or repeated, a weight is not positive, or `data` does not suit `tasks`.
    pub fn resolve(&self, tasks: &[TaskSpec], data: &Dataset) -> Result<Vec<Vec<f32>>> {
        match self {
            Self::Balanced => {
                let truths = TaskSpec::compute_ground_truths(tasks, data)?;
                let balance = |(task, truth): (&TaskSpec, _)| {
                    balance_classes(truth, task.labels.len(), data.weights())
                };
                Ok(tasks.iter().zip(&truths).map(balance).collect())
            }
            Self::ByLabel(weights) => {
                assign_weights(weights, tasks).map_err(|error| data.create_error(error))
            }
        }
    }
}

fn balance_classes(
    truth: &GroundTruth,
    class_count: usize,
    row_weights: Option<&[f32]>,
) -> Vec<f32> {
    let mut totals = vec![0.0; class_count];
    for (row, class) in truth.classes.iter().enumerate() {
        if let Some(total) = class.and_then(|class| totals.get_mut(class)) {
            *total += row_weights.map_or(1.0, |weights| f64::from(weights[row]));
        }
    }
    let present_count = totals.iter().filter(|&&total| total > 0.0).count();
    let mean = totals.iter().sum::<f64>() / present_count as f64;
    totals.iter().map(|&total| if total > 0.0 { (mean / total) as f32 } else { 1.0 }).collect()
}

fn assign_weights(
    requested: &[(String, f32)],
    tasks: &[TaskSpec],
) -> std::result::Result<Vec<Vec<f32>>, WeightError> {
    let mut weights: Vec<Vec<f32>> =
        tasks.iter().map(|task| vec![1.0; task.labels.len()]).collect();
    let mut seen_keys = Vec::new();
    for (label, weight) in requested.iter().cloned() {
        let key = normalize_label(&label);
        if !(f32::MIN_POSITIVE..=MAX_WEIGHT).contains(&weight) {
            return Err(WeightError::InvalidClassWeight { label, weight });
        } else if seen_keys.contains(&key) {
            return Err(WeightError::RepeatedClass { label });
        }
        let mut is_known = false;
        for (task, task_weights) in tasks.iter().zip(&mut weights) {
            if let Some((class, _)) =
                list_named_classes(task).into_iter().find(|(_, name)| normalize_label(name) == key)
            {
                task_weights[class] = weight;
                is_known = true;
            }
        }
        if !is_known {
            let classes =
                tasks.iter().flat_map(list_named_classes).map(|(_, name)| name.clone()).collect();
            return Err(WeightError::UnknownClass { label, classes });
        }
        seen_keys.push(key);
    }
    Ok(weights)
}

/// Returns the index and the name of each class of `task` that a weight can refer to.
fn list_named_classes(task: &TaskSpec) -> Vec<(usize, &String)> {
    if task.is_multi_label() {
        vec![(1, &task.name)]
    } else {
        task.labels.iter().enumerate().collect()
    }
}
