//! A teacher as a [`Predictor`].

use std::sync::Arc;

use lexmote_core::Unknown;
use lexmote_core::features::{Extractor, Feature, FeatureSink};

use super::{Detail, PredictionSink, Predictor, TaskPrediction, TextPrediction};
use crate::data::TaskSpec;
use crate::error::Result;
use crate::export::Card;
use crate::feature_extraction::FeatureConfig;
use crate::owned_model::OwnedModel;
use crate::progress::Progress;
use crate::teacher::Teacher;

impl Predictor for Arc<dyn Teacher> {
    fn card(&self) -> Card {
        self.metadata().card.clone()
    }

    fn tasks(&self) -> Vec<TaskSpec> {
        self.metadata().tasks.clone()
    }

    fn format_personality_warning(&self) -> Option<String> {
        self.metadata().format_personality_warning()
    }

    fn estimate_training_overlap(&self, texts: &[&str]) -> f64 {
        self.metadata().estimate_overlap(texts)
    }

    fn find_training_texts(&self, texts: &[&str]) -> Vec<bool> {
        self.metadata().find_fitted(texts, true)
    }

    fn as_model(&self) -> Option<&OwnedModel> {
        None
    }

    /// A teacher parallelizes internally, so it takes all texts at once.
    fn choose_batch_size(&self, _: usize, text_count: usize) -> usize {
        text_count.max(1)
    }

    fn predict(
        &self,
        texts: &[&str],
        _: Detail,
        progress: Progress<'_>,
        sink: PredictionSink<'_>,
    ) -> Result<()> {
        let metadata = self.metadata();
        let output_ranges = metadata.output_ranges();
        let logits = metadata.calibrate_logits(&self.compute_logits(texts, progress)?);
        texts.iter().enumerate().try_for_each(|(index, text)| {
            let unknown = match count_letters(text) {
                0 => Some(Unknown::Empty),
                letter_count if letter_count < metadata.min_letters => Some(Unknown::Short),
                _ => (!self.has_known_tokens(text)).then_some(Unknown::Unfamiliar),
            };
            let tasks = output_ranges.iter().map(|range| {
                TaskPrediction::from_logits(&logits.values[index][range.clone()], unknown)
            });
            sink(index, &mut TextPrediction { tasks: tasks.collect() })
        })
    }
}

/// Returns the number of letters in `text`, as a packed model's extractor counts them.
fn count_letters(text: &str) -> u32 {
    struct NullSink;
    impl FeatureSink for NullSink {
        fn on_feature(&mut self, _: Feature) -> bool {
            true
        }
    }
    let feature_config = FeatureConfig::default();
    let mut extractor = Extractor::new();
    let settings = feature_config.settings();
    extractor.feed(&settings, text.as_bytes(), &mut NullSink);
    extractor.finish(&settings, &mut NullSink).letter_count
}
