//! Builds the trainer of a default model that has a teacher.

use super::augmentation::GeneratedTexts;
use super::fitter::{StudentFitter, select_params};
use super::transfer_set::TransferSet;
use super::warm_start::WarmStart;
use crate::cross_fit::{CalibrationSource, Folds, Trainer, ValidationSplits, fit_calibration};
use crate::error::Result;
use crate::export::{ByteBudget, ModelMetadata};
use crate::feature_extraction::Corpus;
use crate::models::hashed_linear::{
    HyperparameterSearch, LabelFitter, PrunedTable, TableBudget, TableTrainer, select_storage,
};
use crate::note::Note;
use crate::progress::{Progress, Step};
use crate::teacher::DistillationOptions;
use crate::training_set::TrainingSet;

/// The training options that distillation depends on.
#[derive(Clone, Copy)]
pub(crate) struct DistillationInput<'a> {
    pub(crate) options: &'a DistillationOptions,
    /// Whether rows are new to the teacher unless its record proves otherwise.
    pub(crate) assume_unseen: bool,
    /// Whether the user chose the negation words, which a warm start must then not replace.
    pub(crate) has_explicit_languages: bool,
    pub(crate) budget: ByteBudget,
    pub(crate) seed: u64,
}

impl DistillationInput<'_> {
    /// Returns splits that validate only on rows that are new to the teacher; `None` if those are
    /// too few.
    pub(super) fn restrict_to_unseen_rows(
        &self,
        splits: &ValidationSplits,
        training_set: &TrainingSet<'_>,
    ) -> Option<ValidationSplits> {
        let find_unseen = |texts: &[&str]| self.options.find_unseen(texts, self.assume_unseen);
        splits.restrict_validation_rows(training_set, find_unseen, self.seed)
    }

    /// Returns the note that explains why too few rows are new to the teacher.
    pub(super) fn describe_seen_rows(&self) -> Note {
        Note::NoHeldOutScore(self.options.get_exposure(self.assume_unseen))
    }
}

/// A student whose teacher has been queried.
pub(crate) struct PreparedStudent<'a, Model> {
    pub(crate) trainer: Box<dyn Trainer<Model = Model> + 'a>,
    /// The splits to train on, which avoid validating on the teacher's rows if possible.
    pub(crate) splits: ValidationSplits,
    pub(crate) notes: Vec<Note>,
    /// Whether `trainer` uses the teacher, which a linear one does only if that reduces the loss.
    pub(crate) has_teacher: bool,
}

/// Queries the teacher, tunes the hyperparameters on `splits`, and stores the selected feature
/// settings in `metadata`. Also returns whether those were copied from the teacher.
///
/// # Errors
/// The teacher fails or conflicts with the options, or no useful model fits the budget.
pub(crate) fn prepare_linear_student<'a>(
    training_set: &'a TrainingSet<'a>,
    splits: &ValidationSplits,
    metadata: &mut ModelMetadata<'_>,
    input: DistillationInput<'a>,
    progress: Progress<'_>,
) -> Result<(PreparedStudent<'a, PrunedTable>, bool)> {
    let DistillationInput { options, has_explicit_languages, budget, seed, .. } = input;
    let targets = &training_set.targets;
    let warm_start = WarmStart::new(&*options.teacher, training_set, &metadata.features);
    let has_teacher_features = warm_start.is_some();
    let mut base_table = None;
    if let Some(warm_start) = &warm_start {
        warm_start.copy_feature_settings(metadata, has_explicit_languages)?;
        base_table = warm_start.build_base_table(metadata, training_set, budget.total);
    }
    let table_budget = TableBudget::new(targets, metadata, budget)?;

    let texts = training_set.list_filtered_texts();
    let search =
        HyperparameterSearch::new(&texts, targets, splits, table_budget.max_feature_count, seed);
    let best = match warm_start {
        Some(_) => search.tune_regularization_only(metadata.features.clone()),
        None => search.tune_all(metadata.features.clone(), progress),
    };
    metadata.features = best.features;
    let keeps_index = base_table.is_some();
    let generated_texts = match warm_start {
        Some(_) if keeps_index => GeneratedTexts::None,
        Some(_) => GeneratedTexts::Vocabulary,
        None => GeneratedTexts::VocabularyAndSpans,
    };
    let transfer_set = TransferSet::new(training_set, options, generated_texts, seed, progress)?;

    progress(Step::SelectingQuantization, 0.7);
    let corpus = Corpus::new(&transfer_set.list_texts(), &metadata.features.settings());
    let base_table =
        base_table.map(|table| table.expand(budget.reserved, 2 * corpus.feature_count()));
    let labels = LabelFitter::new(
        corpus,
        targets,
        &table_budget,
        metadata,
        best.inverse_regularization,
        seed,
    );
    let unseen_splits = input.restrict_to_unseen_rows(splits, training_set);
    let params = select_params(
        &labels,
        &transfer_set,
        warm_start.as_ref(),
        unseen_splits.as_ref().unwrap_or(splits),
    )?;
    if params.teacher_weight == 0.0 {
        let storages = table_budget.storages;
        let student = PreparedStudent {
            trainer: Box::new(TableTrainer { training_set, fitter: labels, storages }),
            splits: splits.clone(),
            notes: vec![Note::TeacherRejected],
            has_teacher: false,
        };
        return Ok((student, has_teacher_features));
    }

    let is_unseen = unseen_splits.is_some();
    let added_count = transfer_set.added_count();
    let mut notes = vec![match &warm_start {
        Some(warm_start) if warm_start.is_fine_tuning && !keeps_index => {
            Note::PartialWarmStart(added_count)
        }
        Some(_) => Note::WarmStart,
        None if options.teacher.model().is_some() => Note::IncompatibleTeacherWeights(added_count),
        None => Note::SoftTargets(added_count),
    }];
    notes.extend(transfer_set.list_notes());
    notes.extend((!is_unseen).then(|| input.describe_seen_rows()));
    let storages = base_table.as_ref().map_or(table_budget.storages, |table| vec![table.storage]);
    let fitter = StudentFitter { labels, transfer_set, warm_start, params, base_table };
    let tables = TableTrainer { training_set, fitter, storages };
    let student = PreparedStudent {
        trainer: Box::new(StudentTrainer { tables, is_unseen }),
        splits: unseen_splits.unwrap_or_else(|| splits.clone()),
        notes,
        has_teacher: true,
    };
    Ok((student, has_teacher_features))
}

/// Trains a student, and calibrates it without the rows that its teacher may have seen.
struct StudentTrainer<'a> {
    tables: TableTrainer<'a, StudentFitter<'a>>,
    /// Whether the validation rows are new to the teacher.
    is_unseen: bool,
}

impl StudentTrainer<'_> {
    /// Returns the calibration of a model that is fitted to `splits` without the teacher.
    fn calibrate_without_teacher(
        &self,
        splits: &ValidationSplits,
        metadata: &ModelMetadata<'_>,
    ) -> Result<CalibrationSource> {
        let TableTrainer { training_set, fitter, storages } = &self.tables;
        let scores =
            select_storage(&fitter.labels, training_set, metadata, splits, storages)?.scores;
        let mut calibration =
            fit_calibration(training_set, &training_set.list_training_rows(), &scores.logits);
        // The teacher's part of the logits is not under-confident.
        calibration.limit_confidence(&training_set.targets);
        let min_vocabulary_coverage = scores.compute_coverage_threshold();
        Ok(CalibrationSource::Fixed { calibration, min_vocabulary_coverage })
    }
}

impl Trainer for StudentTrainer<'_> {
    type Model = PrunedTable;

    fn fit_folds(
        &mut self,
        splits: &ValidationSplits,
        metadata: &ModelMetadata<'_>,
        progress: Progress<'_>,
    ) -> Result<Folds<PrunedTable>> {
        let folds = self.tables.fit_folds(splits, metadata, progress)?;
        let calibration = match &self.tables.fitter.warm_start {
            Some(warm_start) if warm_start.is_fine_tuning => {
                warm_start.copy_calibration(self.tables.training_set)
            }
            _ if self.is_unseen => folds.calibration,
            _ => self.calibrate_without_teacher(splits, metadata)?,
        };
        Ok(Folds { models: folds.models, calibration, is_held_out: self.is_unseen })
    }

    fn refit(&mut self, fold_models: Vec<PrunedTable>) -> Result<PrunedTable> {
        self.tables.refit(fold_models)
    }
}
