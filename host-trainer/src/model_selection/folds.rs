//! The train/test splits of a cross-validation.

use rustc_hash::FxHashSet;

use crate::data::{Dataset, TaskSpec};
use crate::error::{ModelSelectionError, Result};
use crate::intent::remove_hidden_class;
use crate::pipeline::Options;
use crate::pipeline::prepare::build_training_set;
use crate::split::{assign_folds, group_rows, sample_holdout};
use crate::targets::Targets;
use crate::teacher::DistillationOptions;

/// Random draws for each fold, in the search for distinct training samples.
const MAX_DRAWS_PER_FOLD: usize = 50;

/// The splitting strategy of a cross-validation.
#[derive(Clone, Copy, Debug)]
pub struct Folds {
    /// The number of folds in each repeat.
    pub count: usize,
    /// The number of times that the rows are split, each with another seed.
    pub repeats: usize,
    /// If set, each fold trains on a different sample of this percentage of the rows, and tests on
    /// the rest.
    pub training_percentage: Option<u8>,
    /// Whether duplicates and groups may span folds, as in a plain random split. That inflates
    /// scores.
    pub ignores_groups: bool,
}

impl Default for Folds {
    fn default() -> Self {
        Self { count: 5, repeats: 1, training_percentage: None, ignores_groups: false }
    }
}

/// The splits of all repeats, and what is needed to merge their predictions.
pub(super) struct Splits {
    /// For each fold of each repeat, the rows to train on and the rows to test on.
    pub(super) splits: Vec<(Vec<u32>, Vec<u32>)>,
    /// Each row's group of duplicates and near duplicates.
    pub(super) clusters: Vec<u32>,
    pub(super) tasks: Vec<TaskSpec>,
}

impl Folds {
    /// Returns the training rows and the test rows of each fold of each repeat, as
    /// [`CrossValidation`](super::CrossValidation) splits `data`.
    ///
    /// # Errors
    /// A field is out of range for `data`, or no row is testable.
    pub fn split_rows(
        self,
        data: &Dataset,
        options: &Options,
    ) -> Result<Vec<(Vec<u32>, Vec<u32>)>> {
        Ok(self.create_splits(data, options)?.splits)
    }

    /// Splits `data` into stratified folds, without separating duplicates, near duplicates or
    /// groups. With a teacher, only rows that it has not seen are tested.
    ///
    /// # Errors
    /// `count`, `repeats` or `training_percentage` is out of range for `data`, or no row is
    /// testable.
    pub(super) fn create_splits(self, data: &Dataset, options: &Options) -> Result<Splits> {
        let training_set = build_training_set(data, None, options)?;
        let groups = group_rows(&training_set.texts, &training_set.groups);
        let group_count = groups.iter().zip(0..).filter(|&(&group, row)| group == row).count();
        if self.count < 2 || self.count > group_count {
            return Err(
                ModelSelectionError::FoldCount { fold_count: self.count, group_count }.into()
            );
        } else if self.repeats == 0 {
            return Err(ModelSelectionError::NoRepeats.into());
        }
        let find_testable = |distillation: &DistillationOptions| {
            distillation.find_testable(data, options.assume_unseen)
        };
        let is_testable = options.distillation.as_deref().map(find_testable).transpose()?;
        let split_groups =
            if self.ignores_groups { (0..groups.len() as u32).collect() } else { groups.clone() };
        let mut splits = Vec::new();
        for repeat in 0..self.repeats as u64 {
            let seed = options.seed.wrapping_add(repeat + 1);
            for test_mask in self.draw_test_masks(&split_groups, &training_set.targets, seed)? {
                let select_rows = |is_test: bool| -> Vec<u32> {
                    let rows = training_set
                        .source_indices
                        .iter()
                        .zip(&test_mask)
                        .filter(|row| *row.1 == is_test);
                    rows.map(|(&row, _)| row as u32).collect()
                };
                let mut test_rows = select_rows(true);
                test_rows.retain(|&row| is_testable.as_ref().is_none_or(|mask| mask[row as usize]));
                splits.extend((!test_rows.is_empty()).then(|| (select_rows(false), test_rows)));
            }
        }
        if splits.is_empty() {
            return Err(ModelSelectionError::NoTestableRows { path: data.path().into() }.into());
        }
        let mut clusters = vec![0; data.len()];
        training_set
            .source_indices
            .iter()
            .zip(groups)
            .for_each(|(&row, group)| clusters[row] = group);
        let mut tasks = training_set.tasks;
        tasks.iter_mut().for_each(remove_hidden_class);
        Ok(Splits { splits, clusters, tasks })
    }

    /// Returns, for each fold of one repeat, whether each row is tested.
    fn draw_test_masks(
        self,
        groups: &[u32],
        targets: &Targets,
        seed: u64,
    ) -> Result<Vec<Vec<bool>>> {
        let Some(percentage) = self.training_percentage else {
            let folds = assign_folds(groups, targets, self.count, seed);
            let select_fold =
                |test_fold: u32| folds.iter().map(|&fold| fold == test_fold).collect();
            return Ok((0..self.count as u32).map(select_fold).collect());
        };
        if !(1..100).contains(&percentage) {
            return Err(ModelSelectionError::TrainingPercentage(percentage).into());
        }
        let test_fraction = f32::from(100 - percentage) / 100.0;
        let mut random = fastrand::Rng::with_seed(seed);
        let mut drawn = FxHashSet::default();
        let masks: Vec<Vec<bool>> = (0..self.count * MAX_DRAWS_PER_FOLD)
            .map(|_| sample_holdout(groups, targets, test_fraction, random.u64(..)))
            .filter(|mask| drawn.insert(mask.clone()))
            .take(self.count)
            .collect();
        if masks.len() < self.count {
            return Err(
                ModelSelectionError::TooFewSplits { percentage, split_count: masks.len() }.into()
            );
        }
        Ok(masks)
    }
}
