//! Reports the progress of a predictor that is called once for each batch of a file.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Detail, PredictionSink, Predictor};
use crate::data::TaskSpec;
use crate::error::Result;
use crate::export::Card;
use crate::owned_model::OwnedModel;
use crate::progress::{ItemProgress, Progress, RemainingTime, Step, start_time_estimator};

/// A [`Predictor`] that reports how many of a known number of texts another one has classified.
pub struct ProgressPredictor<'a> {
    predictor: &'a dyn Predictor,
    progress: Progress<'a>,
    text_count: usize,
    completed_count: AtomicUsize,
    estimate_remaining: Box<dyn Fn(f32) -> RemainingTime + Sync>,
}

impl<'a> ProgressPredictor<'a> {
    /// Wraps `predictor`, which will classify `text_count` texts over all calls.
    pub fn new(predictor: &'a dyn Predictor, text_count: usize, progress: Progress<'a>) -> Self {
        let estimate_remaining = Box::new(start_time_estimator());
        Self { predictor, progress, text_count, completed_count: 0.into(), estimate_remaining }
    }

    fn report_count(&self, completed_count: usize) {
        let count = self.text_count.max(completed_count);
        let fraction = completed_count as f32 / count.max(1) as f32;
        let remaining = (self.estimate_remaining)(fraction);
        (self.progress)(
            Step::Predicting(ItemProgress { completed_count, count, remaining }),
            fraction,
        );
    }
}

impl Predictor for ProgressPredictor<'_> {
    fn card(&self) -> Card {
        self.predictor.card()
    }

    fn tasks(&self) -> Vec<TaskSpec> {
        self.predictor.tasks()
    }

    fn format_personality_warning(&self) -> Option<String> {
        self.predictor.format_personality_warning()
    }

    fn estimate_training_overlap(&self, texts: &[&str]) -> f64 {
        self.predictor.estimate_training_overlap(texts)
    }

    fn find_training_texts(&self, texts: &[&str]) -> Vec<bool> {
        self.predictor.find_training_texts(texts)
    }

    fn as_model(&self) -> Option<&OwnedModel> {
        self.predictor.as_model()
    }

    fn choose_batch_size(&self, thread_batch_size: usize, text_count: usize) -> usize {
        self.predictor.choose_batch_size(thread_batch_size, text_count)
    }

    fn predict(
        &self,
        texts: &[&str],
        detail: Detail,
        _: Progress<'_>,
        sink: PredictionSink<'_>,
    ) -> Result<()> {
        let start = self.completed_count.fetch_add(texts.len(), Ordering::Relaxed);
        let report_fraction = |_: Step<'_>, fraction: f32| {
            self.report_count(start + (texts.len() as f32 * fraction) as usize)
        };
        self.report_count(start);
        self.predictor.predict(texts, detail, &report_fraction, sink)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::pretrained::PretrainedModel;

    #[test]
    fn counts_accumulate_over_batches() {
        let model = OwnedModel::new(PretrainedModel::ALL[0].model.into()).unwrap();
        let lines = Mutex::new(Vec::new());
        let record_step = |step: Step<'_>, _| lines.lock().unwrap().push(step.to_string());
        let predictor = ProgressPredictor::new(&model, 3, &record_step);
        for batch in [&["good", "bad"][..], &["fine"]] {
            predictor.predict(batch, Detail::default(), &|_, _| {}, &mut |_, _| Ok(())).unwrap();
        }
        let lines = lines.lock().unwrap();
        assert!(lines.iter().any(|line| line.starts_with("predicting: 2 of 3 texts")), "{lines:?}");
    }
}
