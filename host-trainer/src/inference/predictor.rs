//! One prediction interface for packed models and teachers.

use super::{Detail, TextPrediction};
use crate::data::TaskSpec;
use crate::error::Result;
use crate::export::Card;
use crate::models::hashed_linear::compute_slot_coverage;
use crate::owned_model::OwnedModel;
use crate::progress::Progress;
use crate::provenance::TrainingTexts;

/// The fraction of a model's features that its training file has, allowing for changes in reading.
const MIN_TRAINING_FILE_COVERAGE: f64 = 0.99;

/// A callback that receives the index and the prediction of each text.
pub type PredictionSink<'a> = &'a mut dyn FnMut(usize, &mut TextPrediction) -> Result<()>;

/// A text classifier: an [`OwnedModel`], or an `Arc` of a [`Teacher`](crate::teacher::Teacher).
pub trait Predictor: Sync {
    /// Returns the model card.
    fn card(&self) -> Card;

    /// Returns the specification of each task.
    fn tasks(&self) -> Vec<TaskSpec>;

    /// Returns a warning that states the measured accuracy, or `None` if no task predicts
    /// personality.
    fn format_personality_warning(&self) -> Option<String>;

    /// Estimates the fraction of `texts` that the predictor was trained on.
    fn estimate_training_overlap(&self, texts: &[&str]) -> f64;

    /// Returns, for each of `texts`, whether the predictor is known to have been trained on it or on a
    /// near copy.
    fn find_training_texts(&self, texts: &[&str]) -> Vec<bool>;

    /// Returns the packed model, or `None` for a teacher.
    fn as_model(&self) -> Option<&OwnedModel>;

    /// Returns how many of `text_count` texts to pass to one [`Self::predict`] call, where a
    /// predictor that runs on one thread takes `thread_batch_size`.
    fn choose_batch_size(&self, thread_batch_size: usize, text_count: usize) -> usize;

    /// Calls `sink` for each of `texts`, in order. Each prediction has at least `detail`.
    ///
    /// # Errors
    /// A teacher or `sink` fails.
    fn predict(
        &self,
        texts: &[&str],
        detail: Detail,
        progress: Progress<'_>,
        sink: PredictionSink<'_>,
    ) -> Result<()>;
}

impl Predictor for OwnedModel {
    fn card(&self) -> Card {
        Card::from_model(self.model(), self.bytes())
    }

    fn tasks(&self) -> Vec<TaskSpec> {
        self.card().build_task_specs(self.model())
    }

    fn format_personality_warning(&self) -> Option<String> {
        let min_letters = Some(self.model().min_letters()).filter(|&count| count > 0)?;
        self.card().format_personality_warning(min_letters)
    }

    fn estimate_training_overlap(&self, texts: &[&str]) -> f64 {
        let record = TrainingTexts::from_model(self.bytes());
        // Without a record, only the whole training file is recognised: by its length and features.
        let is_training_file = record.is_unknown()
            && self.card().rows == texts.len() as u64
            && compute_slot_coverage(self.model(), texts) > MIN_TRAINING_FILE_COVERAGE;
        if is_training_file { 1.0 } else { record.estimate_overlap(texts) }
    }

    fn find_training_texts(&self, texts: &[&str]) -> Vec<bool> {
        TrainingTexts::from_model(self.bytes()).find_seen(texts, true)
    }

    fn as_model(&self) -> Option<&OwnedModel> {
        Some(self)
    }

    fn choose_batch_size(&self, thread_batch_size: usize, _: usize) -> usize {
        thread_batch_size
    }

    fn predict(
        &self,
        texts: &[&str],
        detail: Detail,
        _: Progress<'_>,
        sink: PredictionSink<'_>,
    ) -> Result<()> {
        let mut prediction = TextPrediction::default();
        self.with_classifier(|classifier| {
            texts.iter().enumerate().try_for_each(|(index, text)| {
                prediction.copy_from(&classifier.classify(text), detail);
                sink(index, &mut prediction)
            })
        })
    }
}
