//! Grid search: cross-validates every combination of the given parameter values.

use serde::Serialize;

use super::{Combination, CrossValidation, CrossValidationResult, Folds, Grid};
use crate::error::Result;
use crate::evaluation::Evaluation;
use crate::linalg::argmax;
use crate::pipeline::Options;
use crate::progress::{Progress, Step};

/// The cross-validation result of one combination.
#[derive(Serialize)]
pub struct Run {
    /// The combination's value on each axis that has several values.
    pub settings: serde_json::Map<String, serde_json::Value>,
    /// The accuracy, averaged over the tasks.
    pub accuracy: f64,
    /// The macro-F1, averaged over the tasks.
    pub macro_f1: f64,
    /// The mean time of a fold, measured while other folds ran concurrently.
    pub seconds: f64,
    /// The size of the largest fold's model.
    pub bytes: usize,
    /// The metrics of each task.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// The predictions, and each fold's metadata.
    #[serde(skip)]
    pub cross_validation: CrossValidationResult,
    /// The training options.
    #[serde(skip)]
    pub options: Options,
    /// The splitting strategy.
    #[serde(skip)]
    pub folds: Folds,
}

impl Run {
    fn new(combination: Combination, outcome: CrossValidationResult) -> Self {
        let evaluation = outcome.predictions.evaluate();
        let total_seconds: f64 = outcome.folds.iter().map(|fold| fold.seconds).sum();
        Self {
            settings: combination.settings,
            accuracy: evaluation.compute_accuracy(),
            macro_f1: evaluation.compute_macro_f1(),
            seconds: total_seconds / outcome.folds.len() as f64,
            bytes: outcome.folds.iter().map(|fold| fold.bytes).max().unwrap_or(0),
            evaluation,
            cross_validation: outcome,
            options: combination.options,
            folds: combination.folds,
        }
    }

    /// Iterates over the values in `settings`.
    pub fn setting_values(&self) -> impl Iterator<Item = &str> {
        self.settings.values().filter_map(|value| value.as_str())
    }
}

/// The result of every combination, with the last axis changing fastest.
#[derive(Serialize)]
pub struct GridSearchResults {
    /// The number of rows with a text and a label.
    pub rows: usize,
    /// One run for each combination; never empty.
    pub runs: Vec<Run>,
}

impl GridSearchResults {
    /// Cross-validates each combination of `grid`, whose options and folds replace those of `base`.
    /// Runs with the same folds test on the same rows.
    ///
    /// # Errors
    /// The cross-validation of a combination fails.
    pub fn compute(base: &CrossValidation<'_>, grid: Grid, progress: Progress<'_>) -> Result<Self> {
        let run_count = grid.combinations.len();
        let mut runs = Vec::new();
        for (index, combination) in grid.combinations.into_iter().enumerate() {
            let report_progress = |step: Step<'_>, fraction: f32| {
                let step = match run_count {
                    1 => step,
                    count => Step::GridRun { number: index + 1, count, step: &step },
                };
                progress(step, (index as f32 + fraction) / run_count as f32);
            };
            let Combination { options, folds, .. } = &combination;
            let outcome =
                CrossValidation { options, folds: *folds, ..*base }.run(&report_progress)?;
            runs.push(Run::new(combination, outcome));
        }
        Ok(Self { rows: base.data.len(), runs })
    }

    /// Returns the index of the most accurate run; on a tie, the first.
    pub fn find_best_run(&self) -> usize {
        argmax(self.runs.iter().map(|run| run.accuracy as f32))
    }
}
