//! Serialises the sections of an `.lxm` file.

use std::borrow::Cow;

use lexmote_core::features::PerfectHash;
use lexmote_core::heads::{Linear, WeightTable};
use lexmote_core::model::format::{Header, tag};
use lexmote_core::model::{TaskRules, Tasks};
use lexmote_core::{Probability, TaskKind};

use super::card::{Card, TaskCard, ValidationMetrics};
use super::sections::encode_section;
use super::task_table::list_stored_tasks;
use crate::calibration::Calibration;
use crate::data::TaskSpec;
use crate::feature_extraction::FeatureConfig;
use crate::quantize::encode;
use crate::targets::Targets;

/// The core's integer score for a natural-log logit of 1.
pub(crate) const SCORE_PER_LOGIT: f32 = 256.0 / std::f32::consts::LN_2;
/// The maximum total growth of the varint length prefixes, from empty tables to full ones.
const LENGTH_SLACK_BYTES: usize = 20;
/// The maximum growth of the varint that holds a task's validation row count.
const COUNT_SLACK_BYTES: usize = 4;

/// The size limit of a model file.
#[derive(Clone, Copy)]
pub(crate) struct ByteBudget {
    /// The maximum size of the file.
    pub(crate) total: usize,
    /// The part of `total` to leave for the record of training texts, if the model can spare it.
    pub(crate) reserved: usize,
}

/// A model's quantised, uncalibrated parameters.
pub(crate) trait EncodeSections: Sync {
    /// Returns the index section and the head section, with the calibration of `metadata` applied.
    fn encode_sections(&self, metadata: &ModelMetadata<'_>) -> Vec<u8>;

    /// Returns whether the index can have character n-grams. If not, the model does not extract them,
    /// since every match would be a false positive.
    fn supports_char_ngrams(&self) -> bool {
        true
    }
}

/// The contents of a model file other than its index and head.
#[derive(Clone)]
pub(crate) struct ModelMetadata<'a> {
    pub(crate) tasks: &'a [TaskSpec],
    pub(crate) features: FeatureConfig,
    pub(crate) calibration: Calibration,
    /// The model abstains below this in-vocabulary fraction, in 256ths.
    pub(crate) min_vocabulary_coverage: u8,
    /// The model abstains below this text length; 0 disables the check.
    pub(crate) min_length: u8,
    /// The kind and the abstention thresholds of each stored task.
    pub(crate) rules: Vec<TaskRules>,
    /// The threshold of each label of a multi-label model; empty for any other.
    pub(crate) label_thresholds: Vec<Probability>,
    pub(crate) card: Card,
}

impl<'a> ModelMetadata<'a> {
    /// Creates metadata of its final size, with placeholders for the calibration and the scores.
    /// The tasks of `card` are replaced by those of `tasks`.
    pub(crate) fn new(tasks: &'a [TaskSpec], features: FeatureConfig, card: Card) -> Self {
        let stored_tasks = list_stored_tasks(tasks);
        let label_count = tasks.iter().filter(|task| task.is_multi_label()).count();
        let kind = if label_count > 0 { TaskKind::MultiLabel } else { TaskKind::SingleLabel };
        let task_cards = stored_tasks.iter().map(|task| TaskCard {
            column: task.spec.column.clone(),
            rule: task.spec.rule.clone(),
            held_out: ValidationMetrics::default(),
        });
        let layout = Targets::new(tasks.iter().map(|task| task.labels.len()), Vec::new());
        Self {
            tasks,
            features,
            calibration: Calibration::identity(&layout),
            min_vocabulary_coverage: 0,
            min_length: 0,
            rules: vec![TaskRules { kind, ..TaskRules::default() }; stored_tasks.len()],
            label_thresholds: vec![Probability::ZERO; label_count],
            card: Card { tasks: task_cards.collect(), ..card },
        }
    }

    pub(crate) fn is_multi_label(&self) -> bool {
        !self.label_thresholds.is_empty()
    }

    /// Converts one logit per output to one per stored class. A multi-label model stores zero for its
    /// hidden class, then each label's margin over its absence.
    pub(crate) fn to_stored_classes(&self, logits: Vec<f32>) -> Vec<f32> {
        if !self.is_multi_label() {
            return logits;
        }
        let margins = logits.as_chunks().0.iter().map(|[absent, present]| present - absent);
        std::iter::once(0.0).chain(margins).collect()
    }

    /// Iterates over the calibration's scale for each output.
    pub(crate) fn list_output_scales(&self) -> impl Iterator<Item = f32> {
        (self.tasks.iter().zip(&self.calibration.scales))
            .flat_map(|(task, &scale)| std::iter::repeat_n(scale, task.labels.len()))
    }

    /// Returns an upper bound on the file's size excluding its perfect hash and weights.
    pub(crate) fn compute_overhead(&self) -> usize {
        let linear = Linear {
            gains: &vec![0; 4 * self.rules.len()],
            biases: &vec![0; 2 * self.encode_inverse_temperatures().len()],
            weights: WeightTable::Bytes(&[]),
        };
        let empty_sections = [
            encode_section(tag::INDEX, &PerfectHash::default()),
            encode_section(tag::LINEAR, &linear),
        ];
        self.encode_file(empty_sections.concat()).len() + self.compute_slack()
    }

    /// Returns [`Self::compute_overhead`] with no more slack than a file of `budget` bytes needs,
    /// if its weight table has `row_array_count` arrays.
    pub(crate) fn compute_exact_overhead(&self, row_array_count: usize, budget: usize) -> usize {
        let length_bytes = encode(&budget).len();
        // Both sections, the pilots, the fingerprints and the rows have a length prefix, of which
        // `compute_overhead` counts one byte. It counts no further array of rows.
        let growth = 5 * (length_bytes - 1) + (row_array_count - 1) * length_bytes;
        self.compute_overhead() - LENGTH_SLACK_BYTES + growth
    }

    /// Returns the bytes by which varints can grow once the tables and the card are populated.
    pub(super) fn compute_slack(&self) -> usize {
        LENGTH_SLACK_BYTES + COUNT_SLACK_BYTES * self.rules.len()
    }

    /// Returns the `.lxm` file of this metadata and `parameters`.
    pub(crate) fn encode_model(&self, parameters: &impl EncodeSections) -> Vec<u8> {
        let mut metadata = Cow::Borrowed(self);
        if !parameters.supports_char_ngrams() {
            metadata.to_mut().features.sub_word_lengths = 0;
        }
        metadata.encode_file(parameters.encode_sections(self))
    }

    /// Returns the inverse temperature of each stored class, in 64ths.
    fn encode_inverse_temperatures(&self) -> Vec<u8> {
        let factors = &self.calibration.inverse_temperatures;
        let to_fixed_point = |factor: &f32| ((factor * 64.0).round() as u8).max(1);
        match self.is_multi_label() {
            true => {
                [&1.0].into_iter().chain(factors.iter().step_by(2)).map(to_fixed_point).collect()
            }
            false => factors.iter().map(to_fixed_point).collect(),
        }
    }

    /// Returns the section of thresholds, which is absent if every task has the default rules.
    fn encode_thresholds(&self) -> Vec<u8> {
        if self.rules.iter().all(|rules| *rules == TaskRules::default()) {
            return Vec::new();
        }
        let hidden_class = self.is_multi_label().then_some(&Probability::ZERO);
        let thresholds = (hidden_class.into_iter().chain(&self.label_thresholds))
            .flat_map(|threshold| threshold.per_ten_thousand().to_le_bytes());
        let body: Vec<u8> =
            self.rules.iter().flat_map(|rules| rules.to_bytes()).chain(thresholds).collect();
        encode_section(tag::THRESHOLDS, &body)
    }

    fn encode_file(&self, parameter_sections: Vec<u8>) -> Vec<u8> {
        let stored_tasks = list_stored_tasks(self.tasks);
        let mut names = String::new();
        let mut name_ends = Vec::new();
        let task_names = stored_tasks.iter().map(|task| &task.name);
        for name in task_names.chain(stored_tasks.iter().flat_map(|task| &task.labels)) {
            names.push_str(name);
            name_ends.extend((names.len() as u16).to_le_bytes());
        }
        let class_counts: Vec<u8> =
            stored_tasks.iter().map(|task| task.labels.len() as u8).collect();
        let tasks = Tasks {
            class_counts: &class_counts,
            inverse_temperatures: &self.encode_inverse_temperatures(),
            names: &names,
            name_ends: &name_ends,
            min_vocabulary_coverage: self.min_vocabulary_coverage,
            min_length: self.min_length,
            thresholds: &[],
        };

        let settings = self.features.settings();
        let cleaning = settings.cleaning;
        let revision = settings.revision.to_section_body();
        let sections = [
            encode_section(tag::TASKS, &tasks),
            self.encode_thresholds(),
            encode_section(tag::FEATURES, &settings),
            revision.map_or_default(|body| encode_section(tag::REVISION, &body)),
            if cleaning.is_enabled() {
                encode_section(tag::CLEANING, &cleaning)
            } else {
                Vec::new()
            },
            cleaning.stemmer.map_or_default(|stemmer| encode_section(tag::STEMMER, &stemmer)),
            parameter_sections,
            encode_section(tag::CARD, &self.card),
        ]
        .concat();
        Header::from_sections(&sections).to_bytes().chain(sections).collect()
    }
}
