//! Size and learning curves, measured by retraining with other budgets and fewer rows.

use std::sync::atomic::{AtomicUsize, Ordering};

use lexmote_train::data::Dataset;
use lexmote_train::evaluation::Predictions;
use lexmote_train::model_selection::Folds;
use lexmote_train::{Options, Progress, Step, train};
use rayon::prelude::*;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::templates::get_file_name;

/// The byte budgets of the size curve.
const BUDGETS: [usize; 5] = [2 << 10, 4 << 10, 8 << 10, 32 << 10, 128 << 10];
/// The learning curve trains on the row count divided by each of these.
const ROW_DIVISORS: [usize; 5] = [16, 8, 4, 2, 1];
/// Folds are added until about this many rows are tested.
const TARGET_TEST_ROWS: usize = 1500;
/// The maximum number of training rows for the size curve.
const MAX_SIZE_CURVE_ROWS: usize = 60_000;

/// Macro-F1 as a function of model size, and of the number of training rows.
pub struct Curves {
    /// A phrase that names the training and the test rows.
    pub(crate) description: String,
    tasks: Vec<TaskCurves>,
}

#[derive(Serialize)]
pub(crate) struct TaskCurves {
    name: String,
    /// Pairs of a model size in bytes and a macro-F1.
    sizes: Vec<(usize, f64)>,
    /// Pairs of a training row count and a macro-F1.
    learning: Vec<(usize, f64)>,
}

/// The result of one budget and training size, averaged over the splits.
struct CurvePoint {
    byte_count: usize,
    row_count: usize,
    /// Each task's name and macro-F1.
    scores: Vec<(String, f64)>,
}

impl Curves {
    /// Trains on `training` and tests on `data`. If `training` is `None`, uses folds of `data`.
    ///
    /// # Errors
    /// `data` is multi-label or cannot be split into folds, or no point can be trained.
    pub fn measure(
        training: Option<&Dataset>,
        data: &Dataset,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Self> {
        if data.is_multi_label() {
            return Err(Error::MultiLabel);
        }
        let splits = create_splits(training, data, options)?;
        let size_divisor = splits[0].0.len().div_ceil(MAX_SIZE_CURVE_ROWS);
        let size_settings = BUDGETS.map(|budget| (budget, size_divisor));
        let learning_settings = ROW_DIVISORS.map(|divisor| (options.budget, divisor));
        let settings: Vec<(usize, usize)> =
            size_settings.into_iter().chain(learning_settings).collect();
        let finished_count = AtomicUsize::new(0);
        let measure_point = |&(budget, divisor): &(usize, usize)| {
            let point = CurvePoint::measure(
                training.unwrap_or(data),
                &splits,
                divisor,
                &Options { budget, ..options.clone() },
            );
            progress(
                Step::MeasuringCurves,
                (finished_count.fetch_add(1, Ordering::Relaxed) + 1) as f32 / settings.len() as f32,
            );
            // A point is omitted if its budget or its row count is too small.
            point.ok()
        };
        let points: Vec<Option<CurvePoint>> =
            settings.par_iter().with_max_len(1).map(measure_point).collect();

        let (size_points, learning_points) = points.split_at(BUDGETS.len());
        let last_point = points.iter().flatten().next_back().ok_or(Error::TooFewRows)?;
        let tasks = last_point.scores.iter().map(|(name, _)| TaskCurves {
            name: name.clone(),
            sizes: build_curve(size_points, name, |point| point.byte_count),
            learning: build_curve(learning_points, name, |point| point.row_count),
        });
        let file_name = get_file_name(data);
        let description = match training {
            Some(training) => {
                format!("trained on {} and tested on {file_name}", get_file_name(training))
            }
            None => format!("trained on four fifths of {file_name} and tested on the rest"),
        };
        Ok(Self { description, tasks: tasks.collect() })
    }

    /// Returns the curves of the task `name`. The name is ignored if there is one task here, and the
    /// report's `task_count` is one too.
    pub(crate) fn find_task(&self, name: &str, task_count: usize) -> Option<&TaskCurves> {
        self.tasks.iter().find(|task| task.name == name || self.tasks.len() + task_count == 2)
    }
}

/// Returns the shuffled training rows and the test data of each split.
fn create_splits(
    training: Option<&Dataset>,
    data: &Dataset,
    options: &Options,
) -> Result<Vec<(Vec<u32>, Dataset)>> {
    let list_rows = |data: &Dataset| (0..data.len() as u32).collect::<Vec<_>>();
    let mut splits = match training {
        Some(training) => vec![(list_rows(training), list_rows(data))],
        None => Folds::default().split_rows(data, options)?,
    };
    splits.truncate(TARGET_TEST_ROWS.div_ceil(splits[0].1.len().max(1)));
    for (training_rows, _) in &mut splits {
        fastrand::Rng::with_seed(options.seed).shuffle(training_rows);
    }
    Ok(splits
        .into_iter()
        .map(|(training_rows, test_rows)| (training_rows, data.select(&test_rows)))
        .collect())
}

/// Returns the result of `get_x` and the macro-F1 of `task_name` for each of `points`.
fn build_curve(
    points: &[Option<CurvePoint>],
    task_name: &str,
    get_x: fn(&CurvePoint) -> usize,
) -> Vec<(usize, f64)> {
    let get_coordinates = |point: &CurvePoint| {
        Some((get_x(point), point.scores.iter().find(|(name, _)| name == task_name)?.1))
    };
    let mut curve: Vec<_> = points.iter().flatten().filter_map(get_coordinates).collect();
    // Drops points under 10% apart: a model stops growing once it holds every feature.
    curve.dedup_by(|next, previous| next.0 * 10 < previous.0 * 11);
    curve
}

impl CurvePoint {
    /// Trains on the first `1 / divisor` of each split's training rows in `data`.
    fn measure(
        data: &Dataset,
        splits: &[(Vec<u32>, Dataset)],
        divisor: usize,
        options: &Options,
    ) -> Result<Self> {
        let mut point = Self { byte_count: 0, row_count: 0, scores: Vec::new() };
        for (training_rows, test_data) in splits {
            let training_rows = &training_rows[..training_rows.len() / divisor];
            let model = train(&data.select(training_rows), None, options)?.bytes;
            let tasks = Predictions::from_model(&model, test_data)?.tasks;
            point.byte_count += model.len();
            point.row_count += training_rows.len();
            point.scores.resize(tasks.len(), Default::default());
            for ((name, score), task) in point.scores.iter_mut().zip(tasks) {
                *score += task.compute_confusion_matrix().macro_f1() / splits.len() as f64;
                *name = task.name;
            }
        }
        point.byte_count /= splits.len();
        point.row_count /= splits.len();
        Ok(point)
    }
}
