//! Cross-validation that repeats the entire training pipeline inside each fold.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Folds;
use super::checkpoints::Checkpoints;
use super::folds::Splits;
use super::merge::merge_folds;
use crate::cross_fit::Feature;
use crate::data::Dataset;
use crate::error::{Error, ModelSelectionError, Result};
use crate::evaluation::{Predictions, TaskPredictions, collect_predictions, predict_dataset};
use crate::inference::{TaskPrediction, TextPrediction};
use crate::note::Note;
use crate::owned_model::OwnedModel;
use crate::pipeline::prepare::build_training_set;
use crate::pipeline::{Options, predict_without_export, train_model};
use crate::progress::{Progress, Step};
use crate::recipe::Selector;
use crate::training_set::TrainingSet;

/// The maximum number of top-ranked features that are recorded for each fold, task and member.
const MAX_RECORDED_FEATURES: usize = 20_000;

/// Computes out-of-fold predictions. Cut-points, leak detection, feature selection, hyperparameters
/// and calibration are all fitted separately in each fold.
#[derive(Clone, Copy)]
pub struct CrossValidation<'a> {
    /// The rows to split.
    pub data: &'a Dataset,
    /// A separate validation set, on which every fold tunes its hyperparameters.
    pub valid: Option<&'a Dataset>,
    /// The training options.
    pub options: &'a Options,
    /// The splitting strategy.
    pub folds: Folds,
    /// A directory that caches each finished fold, so that an interrupted run can resume.
    pub checkpoint_directory: Option<&'a Path>,
    /// Whether features are selected once, on all rows. That leaks test labels, and exists only to
    /// measure the resulting bias.
    pub selects_on_all_rows: bool,
}

/// The result of a [`CrossValidation`].
pub struct CrossValidationResult {
    /// The out-of-fold predictions of all folds.
    pub predictions: Predictions,
    /// Each fold of each repeat.
    pub folds: Vec<Fold>,
}

/// The metadata of one fold.
#[derive(Serialize, Deserialize)]
pub struct Fold {
    /// The indices of the test rows.
    pub test_rows: Vec<u32>,
    /// The features of the fold's model.
    pub features: Vec<Feature>,
    /// The notes from training.
    pub notes: Vec<Note>,
    /// The model's size; zero if it uses precomputed features, and so was not packed.
    pub bytes: usize,
    /// The time taken to train and score the fold.
    pub seconds: f64,
}

impl<'a> CrossValidation<'a> {
    /// Creates a 5-fold cross-validation with no checkpoints.
    pub fn new(data: &'a Dataset, options: &'a Options) -> Self {
        Self {
            data,
            valid: None,
            options,
            folds: Folds::default(),
            checkpoint_directory: None,
            selects_on_all_rows: false,
        }
    }

    /// Runs every fold. With a teacher, it tests only rows that the teacher has not seen.
    ///
    /// # Errors
    /// If the teacher may have seen nearly all rows, or if training fails in a fold.
    pub fn run(&self, progress: Progress<'_>) -> Result<CrossValidationResult> {
        let without_teacher = self.options.remove_superseded_teacher(self.data);
        let mut note = without_teacher.as_ref().map(|_| Note::TeacherSuperseded);
        let mut options = without_teacher.unwrap_or_else(|| self.options.clone());
        options.distillation = options
            .distillation
            .map(|distillation| distillation.remove_copies_of(self.data).into());
        options.embeddings =
            options.embeddings.map(|embeddings| embeddings.remove_copies_of(self.data).into());
        let mut result = CrossValidation { options: &options, ..*self }.run_folds(progress)?;
        if let Some(distillation) = &options.distillation {
            let is_testable = distillation.find_testable(self.data, options.assume_unseen)?;
            let untested_count = is_testable.iter().filter(|&&is_testable| !is_testable).count();
            let row_count = self.data.len();
            note = (untested_count > 0).then_some(Note::UntestedRows { untested_count, row_count });
        }
        result.folds.iter_mut().for_each(|fold| fold.notes.extend(note.clone()));
        Ok(result)
    }

    fn run_folds(&self, progress: Progress<'_>) -> Result<CrossValidationResult> {
        let Splits { splits, clusters, tasks } =
            self.folds.create_splits(self.data, self.options)?;
        let checkpoints = self
            .checkpoint_directory
            .map(|directory| Checkpoints::open(directory, self.hash_inputs()))
            .transpose()?;
        let preselected =
            if self.selects_on_all_rows { self.select_on_all_rows()? } else { Vec::new() };
        // A large teacher uses every thread, and each fold reuses what the earlier ones have cached.
        let is_sequential = (self.options.distillation.as_ref())
            .is_some_and(|distillation| distillation.teacher.model().is_none());
        let finished_count = AtomicUsize::new(0);
        let run_split = |(index, (training_rows, test_rows)): (usize, &(Vec<u32>, Vec<u32>))| {
            let report_step = |step: Step<'_>, fraction: f32| {
                if is_sequential {
                    let step = Step::InFold { number: index + 1, count: splits.len(), step: &step };
                    progress(step, (index as f32 + fraction) / splits.len() as f32);
                }
            };
            let compute = || self.run_fold(training_rows, test_rows, &preselected, &report_step);
            let result = checkpoints
                .as_ref()
                .map_or_else(compute, |checkpoints| checkpoints.get_or_compute(index, compute))?;
            let finished_count = finished_count.fetch_add(1, Ordering::Relaxed) + 1;
            progress(
                Step::FoldFinished { finished_count, count: splits.len() },
                finished_count as f32 / splits.len() as f32,
            );
            Ok(result)
        };
        // Chunks bound the number of concurrent folds: a thread that blocks inside one fold would
        // otherwise steal another.
        let indexed_splits: Vec<_> = splits.iter().enumerate().collect();
        let mut results = Vec::new();
        let chunk_size = if is_sequential { 1 } else { rayon::current_num_threads() };
        for chunk in indexed_splits.chunks(chunk_size) {
            results.extend(chunk.par_iter().copied().map(run_split).collect::<Result<Vec<_>>>()?);
        }
        let (fold_predictions, folds): (Vec<_>, Vec<Fold>) = results.into_iter().unzip();
        Ok(CrossValidationResult {
            predictions: Predictions {
                tasks: merge_folds(
                    &tasks,
                    fold_predictions.into_iter().zip(folds.iter().map(|fold| &*fold.test_rows)),
                )?,
                clusters,
                training_overlap: None,
            },
            folds,
        })
    }

    /// Hashes all that a fold depends on, which excludes the number of repeats.
    fn hash_inputs(&self) -> Sha256 {
        let Folds { count, repeats: _, training_percentage, ignores_groups } = self.folds;
        let settings = (
            env!("CARGO_PKG_VERSION"),
            self.options.compute_digest(),
            count,
            training_percentage,
            ignores_groups,
            self.selects_on_all_rows,
        );
        let mut hasher = Sha256::new_with_prefix(format!("{settings:?}"));
        for data in [self.data].into_iter().chain(self.valid) {
            data.update_digest(&mut hasher);
        }
        hasher
    }

    /// Returns the features that the recipe selects when it is fitted to all rows.
    fn select_on_all_rows(&self) -> Result<Vec<Feature>> {
        let training_set = build_training_set(self.data, self.valid, self.options)?;
        let recipe = &self.options.recipe;
        if recipe.members().iter().all(|member| member.selection.selector == Selector::None) {
            return Err(ModelSelectionError::NoSelector.into());
        } else if self.data.precomputed_feature_names.is_empty() {
            return Ok(train_model(&training_set, self.options, &[], &|_, _| {})?.features);
        }
        Ok(predict_without_export(&training_set, &self.data.select(&[]), self.options, &[])?.1)
    }

    /// Trains on `training_rows` and predicts `test_rows`. Unless it is empty, `preselected` replaces
    /// feature selection.
    fn run_fold(
        &self,
        training_rows: &[u32],
        test_rows: &[u32],
        preselected: &[Feature],
        progress: Progress<'_>,
    ) -> Result<(Vec<TaskPredictions>, Fold)> {
        let add_context = |error| match error {
            Error::Recipe(_) | Error::Ensemble(_) | Error::Options(_) => error,
            _ => Error::InFold(Box::new(error)),
        };
        let start = Instant::now();
        let training_data = self.data.select(training_rows);
        let test_data = self.data.select(test_rows);
        let training_set =
            build_training_set(&training_data, self.valid, self.options).map_err(add_context)?;
        let (predictions, features, notes, bytes) = if self
            .data
            .precomputed_feature_names
            .is_empty()
        {
            let trained = train_model(&training_set, self.options, preselected, progress)
                .map_err(add_context)?;
            let predictions =
                predict_dataset(&OwnedModel::new(trained.bytes.clone())?, &test_data, &|_, _| {})?;
            (predictions, trained.features, trained.notes, trained.bytes.len())
        } else {
            let (logits, features) =
                predict_without_export(&training_set, &test_data, self.options, preselected)
                    .map_err(add_context)?;
            (predict_from_logits(&training_set, &logits, &test_data)?, features, Vec::new(), 0)
        };
        let features = features
            .chunk_by(|a, b| (&a.task, a.member) == (&b.task, b.member))
            .flat_map(|member_features| member_features.iter().take(MAX_RECORDED_FEATURES))
            .cloned()
            .collect();
        let seconds = start.elapsed().as_secs_f64();
        Ok((predictions, Fold { test_rows: test_rows.into(), features, notes, bytes, seconds }))
    }
}

/// Converts the `logits` of `test_data` to predictions for the tasks of `training_set`.
fn predict_from_logits(
    training_set: &TrainingSet<'_>,
    logits: &crate::calibration::Logits,
    test_data: &Dataset,
) -> Result<Vec<TaskPredictions>> {
    collect_predictions(
        training_set.tasks.clone(),
        test_data,
        test_data.len().max(1),
        |rows, sink| {
            for row in rows {
                let tasks = (training_set.targets.output_ranges.iter()).map(|outputs| {
                    TaskPrediction::from_logits(&logits.values[row][outputs.clone()], None)
                });
                sink(row, &mut TextPrediction { tasks: tasks.collect() });
            }
            Ok(())
        },
    )
}
