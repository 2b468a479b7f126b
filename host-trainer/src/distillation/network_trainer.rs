//! The trainer of a recurrent student.

use super::augmentation::GeneratedTexts;
use super::recurrent::RecurrentStudent;
use super::trainer::{DistillationInput, PreparedStudent};
use super::transfer_set::TransferSet;
use crate::cross_fit::{Folds, Trainer, ValidationScores, ValidationSplits};
use crate::error::Result;
use crate::export::ModelMetadata;
use crate::models::network::{StudentNetwork, StudentParams};
use crate::note::Note;
use crate::progress::Progress;
use crate::training_set::TrainingSet;

/// The recipe's settings for a recurrent student.
#[derive(Clone, Copy)]
pub(crate) struct NetworkConfig {
    pub(crate) params: StudentParams,
    /// The number of added texts, if it is not the default.
    pub(crate) transfer_size: Option<usize>,
}

impl NetworkConfig {
    /// Queries the teacher, and returns a trainer with one of `splits`.
    ///
    /// # Errors
    /// The teacher fails, or the network does not fit `budget`.
    pub(crate) fn prepare_student<'a>(
        self,
        training_set: &'a TrainingSet<'a>,
        splits: &ValidationSplits,
        metadata: &mut ModelMetadata<'_>,
        input: DistillationInput<'a>,
        progress: Progress<'a>,
    ) -> Result<PreparedStudent<'a, StudentNetwork>> {
        let DistillationInput { options, budget, seed, .. } = input;
        let mut create_student = |texts: &[&str]| {
            RecurrentStudent::new(texts, &training_set.targets, metadata, self.params, budget, seed)
        };
        // Reports a budget that is too small before the teacher has run for minutes.
        create_student(&training_set.list_filtered_texts())?;
        let generated_texts = GeneratedTexts::VocabularyAndVariants { size: self.transfer_size };
        let transfer_set =
            TransferSet::new(training_set, options, generated_texts, seed, progress)?;
        let student = create_student(&transfer_set.list_texts())?;

        let unseen_splits = input.restrict_to_unseen_rows(splits, training_set);
        let is_unseen = unseen_splits.is_some();
        let mut notes = vec![Note::SoftTargets(transfer_set.added_count())];
        notes.extend(transfer_set.list_notes());
        notes.extend((!is_unseen).then(|| input.describe_seen_rows()));
        let trainer = NetworkTrainer { training_set, transfer_set, student, is_unseen, progress };
        Ok(PreparedStudent {
            trainer: Box::new(trainer),
            splits: unseen_splits.unwrap_or_else(|| splits.clone()).reduce_to_one(training_set),
            notes,
            has_teacher: true,
        })
    }
}

struct NetworkTrainer<'a> {
    training_set: &'a TrainingSet<'a>,
    transfer_set: TransferSet<'a>,
    student: RecurrentStudent,
    /// Whether the validation rows are new to the teacher.
    is_unseen: bool,
    progress: Progress<'a>,
}

impl NetworkTrainer<'_> {
    /// Fits a network to `labelled_rows` and to the added texts that were made from no other row.
    fn fit_rows(&self, labelled_rows: &[u32]) -> Result<StudentNetwork> {
        let split = self.transfer_set.split(labelled_rows)?;
        Ok(self.student.fit(&split, &self.transfer_set.sample_weights, self.progress))
    }
}

impl Trainer for NetworkTrainer<'_> {
    type Model = StudentNetwork;

    fn fit_folds(
        &mut self,
        splits: &ValidationSplits,
        metadata: &ModelMetadata<'_>,
        _: Progress<'_>,
    ) -> Result<Folds<StudentNetwork>> {
        let models: Vec<StudentNetwork> = splits
            .iter()
            .map(|split| self.fit_rows(&split.training_rows))
            .collect::<Result<_>>()?;
        let scores = ValidationScores::compute(self.training_set, metadata, &models, splits)?;
        Ok(Folds { is_held_out: self.is_unseen, ..Folds::new(models, scores.logits) })
    }

    fn refit(&mut self, _: Vec<StudentNetwork>) -> Result<StudentNetwork> {
        self.fit_rows(&self.training_set.list_training_rows())
    }
}
