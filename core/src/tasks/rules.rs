//! The kind of a task, and its probability thresholds.

use crate::probability::Probability;

/// The relation between a task's labels and a text.
///
/// Except in [`Self::SingleLabel`], the model file stores a hidden class before the task's labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum TaskKind {
    /// Every text has exactly one label.
    #[default]
    SingleLabel,
    /// A text has one label, or is out of scope. The hidden class is the background: its
    /// probability is that of the text being out of scope.
    OpenSet,
    /// A text has any number of labels, each with an independent probability and a threshold. The
    /// hidden class represents a label's absence.
    MultiLabel,
}

/// A task's kind and abstention thresholds. The default never abstains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TaskRules {
    /// The kind of task.
    pub kind: TaskKind,
    /// The reason is [`Uncertain`](crate::Unknown::Uncertain) if the top label's probability is
    /// below this. A multi-label task ignores it.
    pub min_probability: Probability,
    /// The reason is [`OutOfScope`](crate::Unknown::OutOfScope) if the top label's probability is
    /// below this. Only an open-set task uses it.
    pub min_in_scope_probability: Probability,
    /// The reason is [`OutOfScope`](crate::Unknown::OutOfScope) if the background's probability is
    /// above this. Only an open-set task uses it.
    pub max_out_of_scope_probability: Probability,
}

impl Default for TaskRules {
    fn default() -> Self {
        Self {
            kind: TaskKind::SingleLabel,
            min_probability: Probability::ZERO,
            min_in_scope_probability: Probability::ZERO,
            max_out_of_scope_probability: Probability::ONE,
        }
    }
}

impl TaskRules {
    /// The encoded length in bytes.
    pub const LEN: usize = 8;

    /// Returns the encoded rules: one little-endian `u16` per field.
    pub fn to_bytes(self) -> [u8; Self::LEN] {
        let [a, b] = (self.kind as u16).to_le_bytes();
        let [c, d] = self.min_probability.per_ten_thousand().to_le_bytes();
        let [e, f] = self.min_in_scope_probability.per_ten_thousand().to_le_bytes();
        let [g, h] = self.max_out_of_scope_probability.per_ten_thousand().to_le_bytes();
        [a, b, c, d, e, f, g, h]
    }
}

/// The index of each threshold in an encoded [`TaskRules`]. The kind has index 0.
#[derive(Clone, Copy)]
pub(crate) enum RuleField {
    Min = 1,
    MinInScope,
    MaxOutOfScope,
}

impl RuleField {
    pub(super) const COUNT: usize = TaskRules::LEN / 2;
}
