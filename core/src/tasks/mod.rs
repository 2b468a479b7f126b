//! A model's classification tasks and their labels.

mod rules;

use serde::Serialize;

pub(crate) use rules::RuleField;
pub use rules::{TaskKind, TaskRules};

use crate::probability::Probability;
use crate::wire::{FieldDecoder, le};

const MULTI_LABEL: u16 = TaskKind::MultiLabel as u16;

/// The section that stores the task names, class labels, calibration and abstention thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tasks<'a> {
    /// The number of stored classes in each task, at least two, including a hidden class.
    pub class_counts: &'a [u8],
    /// One byte per class of each task, in units of 1/64: the factor on scores before the softmax
    /// when that class has the top score.
    pub inverse_temperatures: &'a [u8],
    /// The concatenation of all task names, followed by all class labels.
    pub names: &'a str,
    /// One `u16` per name: its end offset in `names`.
    pub name_ends: &'a [u8],
    /// The model abstains on a text whose
    /// [`vocabulary_coverage`](crate::features::TextStats::vocabulary_coverage) is below this.
    pub min_vocabulary_coverage: u8,
    /// The model abstains on a text whose
    /// [`letter_count`](crate::features::TextStats::letter_count) is below 16 times this.
    pub min_length: u8,
    /// Empty, or one encoded [`TaskRules`] per task. If any task is multi-label, one `u16`
    /// threshold per stored class of each task follows. Stored in a separate section.
    #[serde(skip)]
    pub thresholds: &'a [u8],
}

impl<'a> Tasks<'a> {
    #[inline(always)]
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>, thresholds: &'a [u8]) -> Self {
        Self {
            class_counts: decoder.read_bytes(),
            inverse_temperatures: decoder.read_bytes(),
            names: decoder.read_str(),
            name_ends: decoder.read_bytes(),
            min_vocabulary_coverage: decoder.read_u8(),
            min_length: decoder.read_u8(),
            thresholds,
        }
    }

    pub(crate) fn task_count(&self) -> usize {
        self.class_counts.len()
    }

    /// Returns the total number of classes over all tasks.
    pub(crate) fn class_count(&self) -> usize {
        self.inverse_temperatures.len()
    }

    pub(crate) fn is_valid(&self) -> bool {
        let name_count = self.task_count() + self.class_count();
        (1..=255).contains(&self.task_count())
            && self.class_counts.iter().all(|&class_count| class_count >= 2)
            && self.count_classes_before(self.task_count()) == self.class_count()
            && self.name_ends.len() == name_count * 2
            && (0..name_count).all(|index| self.get_name(index).is_some())
    }

    /// Returns whether every task's kind is known, and `thresholds` has the length that they imply.
    pub(crate) fn are_thresholds_valid(&self) -> bool {
        let mut class_threshold_count = 0;
        for task_index in 0..self.task_count() {
            match self.read_threshold(task_index * RuleField::COUNT).per_ten_thousand() {
                ..MULTI_LABEL => {}
                MULTI_LABEL => class_threshold_count = self.class_count(),
                _ => return false,
            }
        }
        self.thresholds.len() == self.task_count() * TaskRules::LEN + class_threshold_count * 2
    }

    /// Returns the `u16` at `index` of `thresholds`, or zero if there is none.
    #[cfg_attr(target_os = "none", inline(never))]
    fn read_threshold(&self, index: usize) -> Probability {
        le::read_u16(self.thresholds, index).unwrap_or(0).into()
    }

    fn count_classes_before(&self, task_index: usize) -> usize {
        self.class_counts.iter().take(task_index).map(|&class_count| usize::from(class_count)).sum()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn get_name(&self, index: usize) -> Option<&'a str> {
        let start = le::read_u16(self.name_ends, index.wrapping_sub(1)).unwrap_or(0);
        self.names.get(start.into()..le::read_u16(self.name_ends, index)?.into())
    }

    pub(crate) fn get_task(&'a self, index: usize) -> Task<'a> {
        let kind =
            match self.read_threshold(index.wrapping_mul(RuleField::COUNT)).per_ten_thousand() {
                0 => TaskKind::SingleLabel,
                1 => TaskKind::OpenSet,
                _ => TaskKind::MultiLabel,
            };
        Task { tasks: self, kind, index, first_class: self.count_classes_before(index) }
    }
}

/// One classification task of a model, such as sentiment or one personality trait.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    tasks: &'a Tasks<'a>,
    kind: TaskKind,
    pub(crate) index: usize,
    /// The index of the task's first stored class among those of all tasks.
    pub(crate) first_class: usize,
}

impl<'a> Task<'a> {
    /// Returns the name of the label column that the task was trained on.
    pub fn name(&self) -> &'a str {
        self.tasks.get_name(self.index).unwrap_or_default()
    }

    /// Returns whether the task is single-label, open-set or multi-label.
    pub fn kind(&self) -> TaskKind {
        self.kind
    }

    /// Returns the task's kind and abstention thresholds.
    pub fn rules(&self) -> TaskRules {
        if self.tasks.thresholds.is_empty() {
            return TaskRules::default();
        }
        TaskRules {
            kind: self.kind,
            min_probability: self.read_rule(RuleField::Min),
            min_in_scope_probability: self.read_rule(RuleField::MinInScope),
            max_out_of_scope_probability: self.read_rule(RuleField::MaxOutOfScope),
        }
    }

    /// Returns the minimum probability at which the label `class` is selected, or `None` if the
    /// task is not multi-label or has no such class.
    pub fn label_threshold(&self, class: usize) -> Option<Probability> {
        (self.kind == TaskKind::MultiLabel && class < self.class_count())
            .then(|| self.read_class_threshold(class + 1))
    }

    /// Returns the number of classes, which is the number of labels.
    pub fn class_count(&self) -> usize {
        self.stored_class_count().saturating_sub(self.hidden_count())
    }

    /// Returns the labels, in class order. The trainer sorts them, so retraining preserves their
    /// indices.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let task = *self;
        (0..self.class_count()).map(move |class| task.get_label(class))
    }

    /// Returns the number of classes in the model file, including a hidden class.
    pub(crate) fn stored_class_count(&self) -> usize {
        self.tasks.class_counts.get(self.index).map_or(0, |&class_count| class_count.into())
    }

    /// Returns the number of stored classes before the first label: zero or one.
    pub(crate) fn hidden_count(&self) -> usize {
        usize::from(self.kind != TaskKind::SingleLabel)
    }

    pub(crate) fn get_label(&self, class: usize) -> &'a str {
        let first_label = self.tasks.task_count() + self.first_class + self.hidden_count();
        self.tasks.get_name(first_label + class).unwrap_or_default()
    }

    pub(crate) fn get_inverse_temperature(&self, stored_class: usize) -> u8 {
        self.tasks.inverse_temperatures.get(self.first_class + stored_class).copied().unwrap_or(0)
    }

    /// Returns the value of `field`, or zero if the model has no thresholds.
    pub(crate) fn read_rule(&self, field: RuleField) -> Probability {
        self.tasks.read_threshold(self.index * RuleField::COUNT + field as usize)
    }

    /// Returns the threshold of `stored_class` of a multi-label task.
    pub(crate) fn read_class_threshold(&self, stored_class: usize) -> Probability {
        let first_threshold = self.tasks.task_count() * RuleField::COUNT + self.first_class;
        self.tasks.read_threshold(first_threshold + stored_class)
    }
}
