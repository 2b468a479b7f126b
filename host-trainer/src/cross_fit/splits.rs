//! The training and validation splits for hyperparameter selection and calibration.

use std::ops::{Deref, Range};

use rustc_hash::FxHashSet;

use crate::error::{DatasetError, Result};
use crate::split::{assign_weighted_folds, group_rows};
use crate::training_set::TrainingSet;

/// With a validation set, folds are added until the splits have this many validation rows.
const TARGET_ROWS_WITH_VALIDATION_SET: usize = 1500;
/// Without a validation set, folds are added until the splits have this many validation rows.
const TARGET_ROWS_WITHOUT_VALIDATION_SET: usize = 2500;
const FOLD_COUNT: usize = 5;
/// The approximate size of the single validation fold of a large data set.
const LARGE_DATA_VALIDATION_ROWS: usize = 8000;

/// The row indices of one fit and of its evaluation.
#[derive(Clone)]
pub(crate) struct Split {
    pub(crate) training_rows: Vec<u32>,
    pub(crate) validation_rows: Vec<u32>,
}

/// The splits of one training run. Dereferences to a slice of them.
#[derive(Clone)]
pub(crate) struct ValidationSplits {
    splits: Vec<Split>,
    /// Whether the first split has all training rows and the user's validation set.
    pub(crate) has_validation_set: bool,
}

impl Deref for ValidationSplits {
    type Target = [Split];

    fn deref(&self) -> &[Split] {
        &self.splits
    }
}

impl ValidationSplits {
    /// Splits `training_set`, assigning folds with `seed`.
    ///
    /// # Errors
    /// If there is no validation set and all rows belong to one group.
    pub(crate) fn new(training_set: &TrainingSet<'_>, seed: u64) -> Result<Self> {
        let splits =
            Self::with_validation_rows(training_set, training_set.list_validation_rows(), seed);
        if splits.is_empty() {
            Err(DatasetError::SingleGroup.in_file(training_set.data.path()))
        } else {
            Ok(splits)
        }
    }

    /// Supplements `validation_rows` with cross-validation folds if they are too few for a
    /// low-variance estimate.
    fn with_validation_rows(
        training_set: &TrainingSet<'_>,
        validation_rows: Vec<u32>,
        seed: u64,
    ) -> Self {
        let row_count = training_set.training_row_count();
        let has_validation_set = !validation_rows.is_empty();
        let mut validation_count = validation_rows.len();
        let mut splits = Vec::new();
        let mut target_count = TARGET_ROWS_WITHOUT_VALIDATION_SET;
        if has_validation_set {
            splits
                .push(Split { training_rows: training_set.list_training_rows(), validation_rows });
            target_count = TARGET_ROWS_WITH_VALIDATION_SET;
        }
        if validation_count < target_count {
            let fold_weights = match row_count / LARGE_DATA_VALIDATION_ROWS {
                ..=FOLD_COUNT => vec![1.0; FOLD_COUNT],
                size_ratio => vec![1.0, (size_ratio - 1) as f32],
            };
            let groups = group_rows(&training_set.texts[..row_count], &training_set.groups);
            let folds = assign_weighted_folds(&groups, &training_set.targets, &fold_weights, seed);
            for fold in 0..fold_weights.len() as u32 {
                let (validation_rows, training_rows): (Vec<u32>, Vec<u32>) =
                    (0..row_count as u32).partition(|&row| folds[row as usize] == fold);
                if validation_count < target_count
                    && !validation_rows.is_empty()
                    && !training_rows.is_empty()
                {
                    validation_count += validation_rows.len();
                    splits.push(Split { training_rows, validation_rows });
                }
            }
        }
        Self { splits, has_validation_set }
    }

    /// Returns the number of leading splits whose scores are reported: only the user's validation
    /// set, if there is one.
    pub(crate) fn count_reported(&self) -> usize {
        if self.has_validation_set { 1 } else { self.len() }
    }

    /// Returns one split, for a model that is too slow to fit to several: the user's validation set,
    /// or all validation rows if they are few, or else the first fold.
    pub(crate) fn reduce_to_one(mut self, training_set: &TrainingSet<'_>) -> Self {
        let mut rows: Vec<u32> =
            self.iter().flat_map(|split| &split.validation_rows).copied().collect();
        self.splits.truncate(1);
        if !self.has_validation_set && rows.len() <= training_set.training_row_count() / 3 {
            rows.sort_unstable();
            if let Some(split) = hold_out_rows(training_set, rows) {
                self.splits = vec![split];
            }
        }
        self
    }

    /// Returns splits that validate only on eligible rows; `None` if there are none.
    /// `find_eligible` returns the ascending indices of the eligible texts in its argument.
    pub(crate) fn restrict_validation_rows(
        &self,
        training_set: &TrainingSet<'_>,
        find_eligible: impl Fn(&[&str]) -> Vec<usize>,
        seed: u64,
    ) -> Option<Self> {
        let texts = &training_set.texts;
        let row_count = training_set.training_row_count();
        let list_eligible = |rows: Range<usize>| -> Vec<u32> {
            let indices = find_eligible(&texts[rows.clone()]);
            indices.into_iter().map(|index| (rows.start + index) as u32).collect()
        };
        let eligible_rows = list_eligible(0..row_count);
        let validation_rows = list_eligible(row_count..texts.len());
        let Self { mut splits, has_validation_set } =
            match validation_rows.len() == texts.len() - row_count {
                true => self.clone(),
                false => Self::with_validation_rows(training_set, validation_rows, seed),
            };
        for split in &mut splits[usize::from(has_validation_set)..] {
            split.validation_rows.retain(|row| eligible_rows.binary_search(row).is_ok());
        }
        splits.retain(|split| !split.validation_rows.is_empty());
        // The folds of a large data set cover only some rows, and may miss most eligible ones.
        let validation_count: usize = splits.iter().map(|split| split.validation_rows.len()).sum();
        if !has_validation_set
            && validation_count < eligible_rows.len()
            && eligible_rows.len() <= row_count / 2
        {
            splits = Vec::from_iter(hold_out_rows(training_set, eligible_rows));
        }
        (!splits.is_empty()).then_some(Self { splits, has_validation_set })
    }
}

/// Returns the split that trains on every row outside the groups of `validation_rows`; `None` if
/// there is no such row.
fn hold_out_rows(training_set: &TrainingSet<'_>, validation_rows: Vec<u32>) -> Option<Split> {
    let training_texts = &training_set.texts[..training_set.training_row_count()];
    let groups = group_rows(training_texts, &training_set.groups);
    let validation_groups: FxHashSet<u32> =
        validation_rows.iter().map(|&row| groups[row as usize]).collect();
    let mut training_rows = training_set.list_training_rows();
    training_rows.retain(|&row| !validation_groups.contains(&groups[row as usize]));
    (!training_rows.is_empty()).then_some(Split { training_rows, validation_rows })
}
