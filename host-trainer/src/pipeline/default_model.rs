//! Trains the default model without a teacher.

use super::driver::{Trained, train_and_export};
use super::options::Options;
use crate::Language;
use crate::cross_fit::ValidationSplits;
use crate::error::Result;
use crate::export::{ByteBudget, ModelMetadata};
use crate::models::hashed_linear;
use crate::note::Note;
use crate::progress::Progress;
use crate::training_set::TrainingSet;

/// Trains the default model on `splits`. `metadata` marks the negation words of `languages`.
pub(super) fn train(
    training_set: &TrainingSet<'_>,
    splits: &ValidationSplits,
    mut metadata: ModelMetadata<'_>,
    languages: &[Language],
    options: &Options,
    budget: ByteBudget,
    progress: Progress<'_>,
) -> Result<Trained> {
    let (mut trainer, embedding_note) = hashed_linear::prepare_trainer(
        training_set,
        splits,
        &mut metadata,
        options.embeddings.as_deref(),
        budget,
        options.seed,
        progress,
    )?;
    let note = describe_negation(&metadata, languages);
    let mut trained = train_and_export(
        &mut *trainer,
        training_set,
        splits,
        metadata,
        options.threshold,
        progress,
    )?;
    trained.notes.extend(note.into_iter().chain(embedding_note));
    Ok(trained)
}

/// Returns the note that names `languages`, if `metadata` marks their negation words.
pub(super) fn describe_negation(
    metadata: &ModelMetadata<'_>,
    languages: &[Language],
) -> Option<Note> {
    let codes = languages.iter().map(|language| language.code().into());
    (!metadata.features.negators.is_empty()).then(|| Note::NegationLanguages(codes.collect()))
}
