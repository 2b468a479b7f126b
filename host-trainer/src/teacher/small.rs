//! Adapts an `.lxm` model to the [`Teacher`] trait.

use lexmote_core::features::{Extractor, Feature, FeatureKind, FeatureSink};
use lexmote_core::text::Span;
use lexmote_core::{Model, TaskKind};
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::{Teacher, TeacherMetadata};
use crate::error::{Result, TeacherError};
use crate::escape::encode_hex;
use crate::export::{Card, SCORE_PER_LOGIT};
use crate::owned_model::OwnedModel;
use crate::pretrained::PretrainedModel;
use crate::progress::Progress;
use crate::provenance::TrainingTexts;

/// An `.lxm` model as a teacher.
#[derive(Debug)]
pub struct SmallTeacher {
    model: OwnedModel,
    phrases: Vec<String>,
    metadata: TeacherMetadata,
}

impl SmallTeacher {
    /// Checks a model's `bytes`, and reads which texts it was fitted to.
    ///
    /// A model stores no words, so a student that cannot keep its index keeps only the features of
    /// its training rows and of `phrases`, a result of [`collect_phrases`]. If `phrases` is empty, the built-in
    /// models' phrases are used.
    pub fn new(bytes: Vec<u8>, phrases: Vec<String>) -> Result<Self> {
        let owned_model = OwnedModel::new(bytes)?;
        let bytes = owned_model.bytes();
        let model = owned_model.model();
        if let Some(task) = model.tasks().find(|task| task.kind() != TaskKind::SingleLabel) {
            return Err(TeacherError::NotSingleLabel(task.name().into()).into());
        }
        let card = Card::from_model(model, bytes);
        let mut metadata = TeacherMetadata::from_tasks(card.build_task_specs(model), card);
        let tasks = model.task_table();
        metadata.calibration.inverse_temperatures =
            tasks.inverse_temperatures.iter().map(|&factor| f32::from(factor) / 64.0).collect();
        metadata.min_vocabulary_coverage = tasks.min_vocabulary_coverage;
        metadata.min_letters = model.min_letters();
        metadata.training_texts = TrainingTexts::from_model(bytes);
        Ok(Self { model: owned_model, phrases, metadata })
    }

    /// Returns the built-in models' phrases in which this model knows every word.
    fn find_built_in_phrases(&self) -> Vec<String> {
        self.model.with_classifier(|classifier| {
            let is_known = |phrase: &String| {
                let stats = classifier.classify(phrase).text_stats();
                stats.known_letter_count == stats.letter_count
            };
            let phrases = PretrainedModel::ALL.into_iter().flat_map(PretrainedModel::phrases);
            phrases.filter(is_known).collect()
        })
    }
}

impl PretrainedModel {
    /// Converts to a teacher whose vocabulary covers every feature of the model.
    pub fn to_teacher(self) -> SmallTeacher {
        SmallTeacher::new(self.model.into(), self.phrases()).expect("a built-in model is valid")
    }
}

impl Teacher for SmallTeacher {
    fn metadata(&self) -> &TeacherMetadata {
        &self.metadata
    }

    fn compute_logits(&self, texts: &[&str], _: Progress<'_>) -> Result<Vec<f32>> {
        let mut logits = Vec::new();
        self.model.with_classifier(|classifier| {
            for text in texts {
                let scores = classifier.classify(text).scores().iter();
                logits.extend(scores.map(|&score| score as f32 / SCORE_PER_LOGIT));
            }
        });
        Ok(logits)
    }

    fn has_known_tokens(&self, text: &str) -> bool {
        self.model.with_classifier(|classifier| {
            classifier.classify(text).text_stats().known_letter_count > 0
        })
    }

    fn vocabulary(&self) -> Vec<String> {
        match PretrainedModel::from_model(self.model.bytes()) {
            _ if !self.phrases.is_empty() => self.phrases.clone(),
            Some(pretrained) => pretrained.phrases(),
            None => self.find_built_in_phrases(),
        }
    }

    fn fingerprint(&self) -> String {
        encode_hex(&Sha256::digest(self.model.bytes()))
    }

    fn estimate_texts_per_second(&self) -> f32 {
        100_000.0
    }

    fn model(&self) -> Option<Model<'_>> {
        Some(self.model.model().clone())
    }
}

/// Returns one phrase of one or two words for each feature of `texts` that `model` knows, by
/// descending frequency. A negated word is prefixed with `negator`.
pub fn collect_phrases(model: &Model<'_>, texts: &[&str], negator: &str) -> Vec<String> {
    let mut collector = PhraseCollector {
        model,
        negator,
        text: "",
        recent_tokens: [""; 2],
        phrase_by_hash: FxHashMap::default(),
    };
    let mut extractor = Extractor::new();
    for text in texts {
        collector.text = text;
        collector.recent_tokens = [""; 2];
        extractor.feed(model.settings(), text.as_bytes(), &mut collector);
        extractor.finish(model.settings(), &mut collector);
    }
    let mut entries: Vec<_> = collector.phrase_by_hash.into_values().collect();
    entries.sort_unstable_by(|a, b| (b.count, &a.phrase).cmp(&(a.count, &b.phrase)));
    let mut seen = FxHashSet::default();
    entries
        .into_iter()
        .map(|entry| entry.phrase)
        .filter(|phrase| seen.insert(phrase.clone()))
        .collect()
}

struct PhraseCount {
    count: usize,
    phrase: String,
}

/// Records the first phrase and the count of each feature that `model` knows.
struct PhraseCollector<'a> {
    model: &'a Model<'a>,
    negator: &'a str,
    text: &'a str,
    /// The previous and the current token.
    recent_tokens: [&'a str; 2],
    phrase_by_hash: FxHashMap<u32, PhraseCount>,
}

impl FeatureSink for PhraseCollector<'_> {
    fn on_token(&mut self, span: Span) {
        let token = self.text.get(span.start as usize..span.end as usize);
        self.recent_tokens = [self.recent_tokens[1], token.unwrap_or_default()];
    }

    fn on_feature(&mut self, feature: Feature) -> bool {
        if !self.model.index().probe(feature.hash).1 {
            return false;
        }
        let prefix = match feature.kind {
            FeatureKind::Bigram if feature.span != Span::default() => self.recent_tokens[0],
            FeatureKind::Negated => self.negator,
            _ => "",
        };
        let format_phrase = || format!("{prefix} {}", self.recent_tokens[1]).trim().to_lowercase();
        let create_entry = || PhraseCount { count: 0, phrase: format_phrase() };
        self.phrase_by_hash.entry(feature.hash).or_insert_with(create_entry).count += 1;
        true
    }
}
