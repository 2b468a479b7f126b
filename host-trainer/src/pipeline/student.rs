//! Trains either kind of student: the default model, or a recurrent network.

use super::default_model::describe_negation;
use super::driver::{Trained, train_and_export};
use super::prepare::Preparation;
use super::thresholds::Threshold;
use crate::cross_fit::ValidationSplits;
use crate::distillation::{
    DistillationInput, NetworkConfig, PreparedStudent, prepare_linear_student,
};
use crate::error::Result;
use crate::export::{EncodeSections, ModelMetadata};
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::training_set::TrainingSet;

/// One run of distillation.
pub(super) struct StudentJob<'a> {
    pub(super) training_set: &'a TrainingSet<'a>,
    pub(super) splits: &'a ValidationSplits,
    pub(super) input: DistillationInput<'a>,
    pub(super) threshold: Option<Threshold>,
    pub(super) progress: Progress<'a>,
}

impl StudentJob<'_> {
    /// Trains the student of `recipe`, for which `preparation` was made.
    ///
    /// # Errors
    /// The teacher fails, or no student fits the budget.
    pub(super) fn train(&self, recipe: &Recipe, preparation: Preparation<'_>) -> Result<Trained> {
        let Self { training_set, splits, input, progress, .. } = *self;
        let Preparation { mut metadata, languages, .. } = preparation;
        if let Some(params) = recipe.get_student_params() {
            let config = NetworkConfig { params, transfer_size: recipe.transfer_size() };
            let student =
                config.prepare_student(training_set, splits, &mut metadata, input, progress)?;
            return self.export_student(student, metadata);
        }
        let (mut student, has_teacher_features) =
            prepare_linear_student(training_set, splits, &mut metadata, input, progress)?;
        let note = describe_negation(&metadata, &languages).filter(|_| !has_teacher_features);
        student.notes.splice(..0, note);
        self.export_student(student, metadata)
    }

    fn export_student<Model: EncodeSections>(
        &self,
        student: PreparedStudent<'_, Model>,
        metadata: ModelMetadata<'_>,
    ) -> Result<Trained> {
        let PreparedStudent { mut trainer, splits, notes, has_teacher } = student;
        let Self { training_set, threshold, progress, .. } = *self;
        let trained =
            train_and_export(&mut *trainer, training_set, &splits, metadata, threshold, progress)?;
        Ok(Trained { notes: [notes, trained.notes].concat(), has_teacher, ..trained })
    }
}
