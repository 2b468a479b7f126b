//! A model's predictions, paired with the true labels.

use std::collections::BTreeSet;
use std::ops::Range;

use lexmote_core::TaskKind;
use rayon::prelude::*;

use super::TaskPredictions;
use super::rejection::separate_out_of_scope_rows;
use crate::data::{Dataset, TaskSpec};
use crate::error::{EvaluationError, Result};
use crate::inference::{Detail, Predictor, TextPrediction};
use crate::metrics::Prediction;
use crate::out_of_scope::is_out_of_scope_label;
use crate::owned_model::OwnedModel;
use crate::progress::Progress;

/// The number of rows that one thread scores at a time.
const BATCH_SIZE: usize = 1024;
/// A smaller overlap with the training data is not reported: short texts recur by chance.
const MIN_REPORTED_OVERLAP: f64 = 0.05;

/// A model's predictions for a data set.
#[derive(Clone, Debug)]
pub struct Predictions {
    /// The tasks that the data has labels for.
    pub tasks: Vec<TaskPredictions>,
    /// Each row's cluster id. Rows in one cluster are not independent.
    pub(crate) clusters: Vec<u32>,
    /// The estimated fraction of the rows that the model was fitted to, if any were found.
    pub(crate) training_overlap: Option<f64>,
}

impl Predictions {
    /// Classifies every row of `data` with the packed `model`. A row whose label the model lacks
    /// counts as misclassified, unless it is out of scope.
    ///
    /// # Errors
    /// `model` is invalid, or has none of the labels of a task in `data`.
    pub fn from_model(model: &[u8], data: &Dataset) -> Result<Self> {
        Self::from_predictor(&OwnedModel::new(model.into())?, data, &|_, _| {})
    }

    /// Like [`Self::from_model`], for a `predictor` that is a model or a teacher.
    pub fn from_predictor(
        predictor: &dyn Predictor,
        data: &Dataset,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let tasks = predict_dataset(predictor, data, progress)?;
        tasks.iter().try_for_each(|task| check_common_label(task, data))?;
        let tasks = tasks
            .into_iter()
            .filter(|task| task.rows.len() + task.out_of_scope_rows.len() > 0)
            .collect();
        Ok(Self {
            tasks,
            clusters: crate::split::group_duplicates(&data.keys, &data.groups),
            training_overlap: Some(
                predictor.estimate_training_overlap(&data.texts().collect::<Vec<_>>()),
            )
            .filter(|&fraction| fraction >= MIN_REPORTED_OVERLAP),
        })
    }

    /// Returns a warning if the model was trained on a noticeable part of the rows.
    pub fn describe_training_overlap(&self) -> Option<String> {
        self.training_overlap.map(describe_overlap)
    }
}

pub(super) fn describe_overlap(fraction: f64) -> String {
    format!(
        "the model was trained on about {:.0}% of these rows, or on near copies, so its scores here \
         are too high; evaluate it on rows that are not in its training data",
        100.0 * fraction
    )
}

/// Fails if no row of `task` has a label that the model knows or should reject by name, which
/// usually means that the wrong column of `data` was read.
fn check_common_label(task: &TaskPredictions, data: &Dataset) -> Result<()> {
    let (model_labels, data_labels) = task.labels.split_at(task.model_label_count);
    let mut data_labels = data_labels.to_vec();
    data_labels.extend(
        task.out_of_scope_rows.iter().map(|(label, _)| label.clone()).collect::<BTreeSet<_>>(),
    );
    if data_labels.is_empty()
        || task.is_multi_label
        || task.rows.iter().any(|row| row.true_class < task.model_label_count)
        || data_labels.iter().all(|label| is_out_of_scope_label(label))
    {
        return Ok(());
    }
    let model_labels = model_labels.into();
    Err(EvaluationError::NoCommonLabel { path: data.path().into(), data_labels, model_labels }
        .into())
}

/// Runs `predictor` on every row of `data`.
pub(crate) fn predict_dataset(
    predictor: &dyn Predictor,
    data: &Dataset,
    progress: Progress<'_>,
) -> Result<Vec<TaskPredictions>> {
    let texts: Vec<&str> = data.texts().collect();
    let batch_size = predictor.choose_batch_size(BATCH_SIZE, data.len());
    let mut tasks = collect_predictions(predictor.tasks(), data, batch_size, |rows, sink| {
        predictor.predict(
            &texts[rows],
            Detail::PROBABILITIES,
            progress,
            &mut |offset, prediction| {
                sink(offset, prediction);
                Ok(())
            },
        )
    })?;
    let model_tasks = predictor.as_model().into_iter().flat_map(|model| model.model().tasks());
    for (task, model_task) in tasks.iter_mut().zip(model_tasks) {
        task.is_open_set = model_task.kind() == TaskKind::OpenSet;
    }
    tasks.iter_mut().for_each(separate_out_of_scope_rows);
    Ok(tasks)
}

/// Pairs predictions with the true classes of `data`. `predict_rows` receives ranges of at most
/// `batch_size` rows, and calls its sink with each row's offset in the range and its prediction.
pub(crate) fn collect_predictions(
    mut specs: Vec<TaskSpec>,
    data: &Dataset,
    batch_size: usize,
    predict_rows: impl Fn(Range<usize>, &mut dyn FnMut(usize, &mut TextPrediction)) -> Result<()> + Sync,
) -> Result<Vec<TaskPredictions>> {
    // A label that a multi-label model lacks is a task whose class 1 is never predicted.
    let model_task_count = specs.len();
    for name in TaskSpec::find_unknown_labels(&specs, data) {
        specs.push(TaskSpec { name: name.into(), ..specs[0].clone() });
    }
    let ground_truths = TaskSpec::compute_ground_truths(&specs, data)?;
    let predict_batch = |start: usize| -> Result<Vec<Vec<Prediction>>> {
        let mut tasks = vec![Vec::new(); specs.len()];
        predict_rows(start..data.len().min(start + batch_size), &mut |offset, prediction| {
            for (task, (ground_truth, rows)) in ground_truths.iter().zip(&mut tasks).enumerate() {
                let predicted = prediction.tasks.get_mut(task);
                rows.extend(ground_truth.classes[start + offset].map(|true_class| Prediction {
                    fold: 0,
                    row: start + offset,
                    true_class,
                    predicted_class: predicted.as_ref().map_or(0, |task| task.predicted_class()),
                    abstained: predicted.as_ref().is_some_and(|task| task.unknown.is_some()),
                    probabilities:
                        predicted.map_or_default(|task| std::mem::take(&mut task.probabilities)),
                }));
            }
        })?;
        Ok(tasks)
    };
    let mut batches = (0..data.len())
        .into_par_iter()
        .step_by(batch_size)
        .map(predict_batch)
        .collect::<Result<Vec<_>>>()?;
    let tasks =
        specs.into_iter().zip(ground_truths).enumerate().map(|(task, (spec, ground_truth))| {
            TaskPredictions {
                is_multi_label: spec.is_multi_label(),
                name: spec.name,
                labels: ground_truth.labels,
                model_label_count: if task < model_task_count { spec.labels.len() } else { 1 },
                rows: batches
                    .iter_mut()
                    .flat_map(|batch| std::mem::take(&mut batch[task]))
                    .collect(),
                ..TaskPredictions::default()
            }
        });
    Ok(tasks.collect())
}
