//! A teacher's tasks, calibration and training texts.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Preprocessor;
use crate::calibration::{Calibration, Logits};
use crate::data::{Rule, TaskSpec};
use crate::export::{Card, ValidationMetrics};
use crate::provenance::TrainingTexts;
use crate::split::compute_text_key;
use crate::targets::Targets;

/// Exact keys cannot find near copies. If more than one text in this many has a training key, the
/// others may be edited training texts.
const MAX_EXACT_MATCH_RATIO: usize = 20;

/// Everything about a teacher but its weights: its tasks, its calibration, and which texts it was
/// fitted to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TeacherMetadata {
    /// The tasks, with their labels in the order of the logits.
    pub tasks: Vec<TaskSpec>,
    /// The source columns and the validation scores.
    pub card: Card,
    /// The preprocessing of each input text.
    #[serde(rename = "filter")]
    pub preprocessor: Preprocessor,
    /// For a personality model, the minimum text length in letters; otherwise 0.
    pub(crate) min_letters: u32,
    /// For an `.lxm` teacher, the vocabulary coverage below which it abstains.
    #[serde(skip)]
    pub(crate) min_vocabulary_coverage: u8,
    pub(crate) calibration: Calibration,
    /// For a fine-tuned teacher, the sorted keys of the texts that it was fitted to.
    #[serde(rename = "learnt")]
    pub(crate) training_keys: Vec<u64>,
    /// For a fine-tuned teacher, the sorted keys of the validation texts.
    #[serde(rename = "validated")]
    pub(crate) validation_keys: Vec<u64>,
    /// Absent from the first files of teacher format 1, which have only `training_keys`.
    #[serde(default)]
    pub(crate) training_texts: TrainingTexts,
}

impl TeacherMetadata {
    /// Describes a classifier with one task, whose logits are in the order of `labels`.
    ///
    /// The training texts are unknown until [`Self::with_training_texts`] declares them, so
    /// students get no held-out score.
    pub fn from_labels(labels: Vec<String>) -> Self {
        let task =
            TaskSpec { name: "label".into(), column: "label".into(), rule: Rule::Same, labels };
        Self::from_tasks(vec![task], Card::from_task_names(["label"]))
    }

    /// Declares all of the labelled texts that the teacher was fitted to; none, if it is rule-based.
    /// Students are not scored or calibrated on those texts or on their near copies.
    pub fn with_training_texts(self, texts: &[&str]) -> Self {
        Self { training_texts: TrainingTexts::new(texts, usize::MAX), ..self }
    }

    /// Records that this teacher was fine-tuned from `parent`, and so has seen the parent's texts
    /// too. The held-out scores are removed if `parent` may have been fitted to the validation
    /// texts.
    pub fn inherit_training_texts(&mut self, parent: &Self) {
        let validation_count = self.validation_keys.len();
        let has_keys = !parent.training_keys.is_empty();
        self.validation_keys
            .retain(|key| has_keys && parent.training_keys.binary_search(key).is_err());
        if self.validation_keys.len() < validation_count {
            self.card
                .tasks
                .iter_mut()
                .for_each(|task| task.held_out = ValidationMetrics::default());
        }
        self.training_keys.extend(&parent.training_keys);
        self.training_keys.sort_unstable();
        self.training_keys.dedup();
        self.training_texts =
            std::mem::take(&mut self.training_texts).with_teacher(&parent.training_texts, &[]);
    }

    pub(super) fn from_tasks(tasks: Vec<TaskSpec>, card: Card) -> Self {
        let class_counts = tasks.iter().map(|task| task.labels.len());
        let calibration = Calibration::identity(&Targets::new(class_counts, Vec::new()));
        Self {
            tasks,
            card,
            preprocessor: Preprocessor::default(),
            min_letters: 0,
            min_vocabulary_coverage: 0,
            calibration,
            training_keys: Vec::new(),
            validation_keys: Vec::new(),
            training_texts: TrainingTexts::default(),
        }
    }

    /// Returns the range of each task among a text's logits.
    pub fn output_ranges(&self) -> Vec<Range<usize>> {
        self.to_targets().output_ranges
    }

    /// Returns the number of logits for one text.
    pub fn output_count(&self) -> usize {
        self.to_targets().output_count()
    }

    /// For a personality model, returns a warning that states its accuracy and limits.
    pub fn format_personality_warning(&self) -> Option<String> {
        self.card.format_personality_warning(self.min_letters)
    }

    /// Returns whether its fields are consistent, which they may not be in an edited file.
    pub fn is_valid(&self) -> bool {
        let Calibration { scales, shifts, inverse_temperatures } = &self.calibration;
        let task_count = self.tasks.len();
        task_count > 0
            && self.tasks.iter().all(|task| task.labels.len() > 1)
            && [scales.len(), self.card.tasks.len()] == [task_count; 2]
            && [shifts.len(), inverse_temperatures.len()] == [self.output_count(); 2]
    }

    fn to_targets(&self) -> Targets {
        Targets::new(self.tasks.iter().map(|task| task.labels.len()), Vec::new())
    }

    /// Applies the calibration to the teacher's raw logits.
    pub(crate) fn calibrate_logits(&self, raw_logits: &[f32]) -> Logits {
        let rows = (0..(raw_logits.len() / self.output_count()) as u32).collect();
        let mut logits = Logits::from_row_major(rows, raw_logits, self.output_count());
        self.calibration.apply(&self.to_targets(), &mut logits);
        logits
    }

    /// Returns whether the teacher has no complete record of its training texts.
    pub(crate) fn has_unknown_training_texts(&self) -> bool {
        self.training_texts.is_unknown() && !self.has_only_keys()
    }

    /// Returns, for each text, whether the teacher may have been fitted to it or to a near copy.
    pub(crate) fn find_fitted(&self, texts: &[&str], assume_unseen: bool) -> Vec<bool> {
        let has_key = find_keys(&self.training_keys, texts);
        let is_similar = if self.has_only_keys() {
            let match_count = has_key.iter().filter(|&&has_key| has_key).count();
            vec![match_count * MAX_EXACT_MATCH_RATIO > texts.len(); texts.len()]
        } else {
            self.training_texts.find_seen(texts, assume_unseen)
        };
        let is_validation = self.find_validated(texts);
        (0..texts.len()).map(|row| has_key[row] || is_similar[row] && !is_validation[row]).collect()
    }

    /// Returns, for each text, whether it was in the teacher's validation set.
    pub(crate) fn find_validated(&self, texts: &[&str]) -> Vec<bool> {
        find_keys(&self.validation_keys, texts)
    }

    /// Estimates the fraction of `texts` that the teacher was fitted to.
    pub(crate) fn estimate_overlap(&self, texts: &[&str]) -> f64 {
        let match_count =
            find_keys(&self.training_keys, texts).into_iter().filter(|&found| found).count();
        self.training_texts
            .estimate_overlap(texts)
            .max(match_count as f64 / texts.len().max(1) as f64)
    }

    fn has_only_keys(&self) -> bool {
        !self.training_keys.is_empty() && self.training_texts == TrainingTexts::default()
    }
}

/// Returns, for each text, whether its key is among the sorted `keys`.
fn find_keys(keys: &[u64], texts: &[&str]) -> Vec<bool> {
    let has_key =
        |text: &&str| !keys.is_empty() && keys.binary_search(&compute_text_key(text)).is_ok();
    texts.par_iter().map(has_key).collect()
}
