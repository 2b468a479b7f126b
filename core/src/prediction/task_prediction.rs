//! The prediction for one task: its probabilities, its ranking and its thresholds.

use core::cmp::Reverse;

use super::reason::Unknown;
use super::softmax::{Softmax, argmax};
use crate::probability::Probability;
use crate::tasks::{RuleField, Task, TaskKind};

/// A predicted class and its probability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Answer<'a> {
    /// The class's index among the task's labels.
    pub class: usize,
    /// The class's label.
    pub label: &'a str,
    /// The class's calibrated probability.
    pub probability: Probability,
}

/// The result of [`Prediction::answer`] without its label. It fits in a register, which keeps it
/// out of the caller's stack frame.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    /// The reason for abstaining, which makes the other fields meaningless.
    pub(super) unknown: Option<Unknown>,
    class: u8,
    probability: Probability,
}

impl Decision {
    #[inline(always)]
    pub(super) fn to_result<'a>(self, task: &Task<'a>) -> Result<Answer<'a>, Unknown> {
        let Self { unknown, class, probability } = self;
        let class = class.into();
        unknown.map_or_else(|| Ok(Answer { class, label: task.get_label(class), probability }), Err)
    }
}

/// The prediction for one text and one task.
#[derive(Clone, Copy, Debug)]
pub struct Prediction<'a> {
    pub(super) task: Task<'a>,
    /// The scores of the task's stored classes, including a hidden one.
    pub(super) stored_scores: &'a [i32],
    pub(super) text_unknown: Option<Unknown>,
}

impl<'a> Prediction<'a> {
    /// Returns the task that was predicted.
    pub fn task(&self) -> Task<'a> {
        self.task
    }

    /// Returns the most probable class. For a multi-label task, returns the most probable label of
    /// [`Self::selected`].
    ///
    /// # Errors
    ///
    /// Returns the reason if the model abstains, or [`Unknown::NoLabel`] if a multi-label task
    /// selects no label.
    pub fn answer(&self) -> Result<Answer<'a>, Unknown> {
        self.decide().to_result(&self.task)
    }

    /// Applies the task's thresholds to its probabilities.
    #[inline]
    pub(super) fn decide(&self) -> Decision {
        let mut decision =
            Decision { unknown: self.text_unknown, class: 0, probability: Probability::ZERO };
        if decision.unknown.is_some() {
            return decision;
        }
        let task = &self.task;
        if task.kind() == TaskKind::MultiLabel {
            decision.unknown = Some(Unknown::NoLabel);
            for stored_class in 1..self.stored_scores.len() {
                let probability = self.compute_probability(stored_class);
                if probability >= task.read_class_threshold(stored_class)
                    && (decision.unknown.is_some() || probability > decision.probability)
                {
                    decision =
                        Decision { unknown: None, class: (stored_class - 1) as u8, probability };
                }
            }
            return decision;
        }
        let class = argmax(self.scores()).0;
        let probability = self.compute_probability(task.hidden_count() + class);
        let is_out_of_scope = task.kind() == TaskKind::OpenSet
            && (probability < task.read_rule(RuleField::MinInScope)
                || self.compute_probability(0) > task.read_rule(RuleField::MaxOutOfScope));
        let unknown = if is_out_of_scope {
            Some(Unknown::OutOfScope)
        } else {
            (probability < task.read_rule(RuleField::Min)).then_some(Unknown::Uncertain)
        };
        Decision { unknown, class: class as u8, probability }
    }

    /// Returns the error of [`Self::answer`], or `None` if there is an answer.
    pub fn unknown(&self) -> Option<Unknown> {
        self.decide().unknown
    }

    /// Returns the labels that the model assigns, in class order: those of a multi-label task that
    /// reach their thresholds, or any other task's answer. Yields nothing if the model abstains.
    pub fn selected(&self) -> impl Iterator<Item = Answer<'a>> + Clone + use<'a> {
        let prediction = *self;
        let classes = match self.answer() {
            Ok(_) if self.task.kind() == TaskKind::MultiLabel => 0..self.scores().len(),
            Ok(answer) => answer.class..answer.class + 1,
            Err(_) => 0..0,
        };
        let answers = classes.map(move |class| prediction.get_answer(class));
        answers.filter(move |answer| prediction.reaches_threshold(answer))
    }

    /// Returns the labels of [`Self::selected`] in the order of [`Self::ranked`].
    pub fn selected_by_rank(&self) -> impl Iterator<Item = Answer<'a>> + Clone + use<'a> {
        let prediction = *self;
        let answers = self.ranked().filter(move |answer| prediction.reaches_threshold(answer));
        answers.take(self.selected().count())
    }

    /// Returns the most probable class, even if the model abstains. A tie goes to the lowest index.
    pub fn most_probable_class(&self) -> Answer<'a> {
        self.get_answer(match self.task.kind() {
            TaskKind::MultiLabel => self.find_next_rank(None).map_or(0, |rank| rank.1.0),
            _ => argmax(self.scores()).0,
        })
    }

    /// Returns every class, most probable first, even if the model abstains. A tie goes to the
    /// lowest index. `ranked().take(k)` is the top k, and takes k passes over the scores.
    pub fn ranked(&self) -> impl Iterator<Item = Answer<'a>> + Clone + use<'a> {
        let prediction = *self;
        let mut previous_rank = None;
        core::iter::from_fn(move || {
            let rank = prediction.find_next_rank(previous_rank)?;
            previous_rank = Some(rank);
            Some(prediction.get_answer(rank.1.0))
        })
    }

    /// Returns every class's probability, in class order.
    ///
    /// Those of a single-label task sum to one. Those of an open-set task sum to one minus
    /// [`Self::out_of_scope_probability`]. Those of a multi-label task are independent.
    pub fn probabilities(&self) -> impl ExactSizeIterator<Item = Probability> + Clone + use<'a> {
        let prediction = *self;
        let shared_softmax =
            (self.task.kind() != TaskKind::MultiLabel).then(|| self.compute_softmax(0));
        self.scores().iter().enumerate().map(move |(class, &score)| match shared_softmax {
            Some(softmax) => softmax.get_probability(score),
            None => prediction.compute_probability(class + 1),
        })
    }

    /// Returns the probability that the text is out of scope, or `None` unless the task is
    /// open-set.
    pub fn out_of_scope_probability(&self) -> Option<Probability> {
        (self.task.kind() == TaskKind::OpenSet).then(|| self.compute_probability(0))
    }

    /// Returns every class's score, in class order. A difference of 256 roughly doubles the odds.
    pub fn scores(&self) -> &'a [i32] {
        self.stored_scores.get(self.task.hidden_count()..).unwrap_or_default()
    }

    /// Returns the scores of the stored classes, which start with the hidden class, if any.
    pub(crate) fn stored_scores(&self) -> &'a [i32] {
        self.stored_scores
    }

    /// Returns whether `answer` reaches its label's threshold, if the task has one for each label.
    fn reaches_threshold(&self, answer: &Answer<'_>) -> bool {
        let threshold = self.task.label_threshold(answer.class);
        threshold.is_none_or(|threshold| answer.probability >= threshold)
    }

    fn get_answer(&self, class: usize) -> Answer<'a> {
        let probability = self.compute_probability(self.task.hidden_count() + class);
        Answer { class, label: self.task.get_label(class), probability }
    }

    /// Returns the highest rank below `previous_rank`, or the highest of all if that is `None`.
    fn find_next_rank(&self, previous_rank: Option<Rank>) -> Option<Rank> {
        let is_multi_label = self.task.kind() == TaskKind::MultiLabel;
        let ranks = self.scores().iter().enumerate().map(|(class, &score)| {
            let key = match is_multi_label {
                true => self.compute_probability(class + 1).per_ten_thousand().into(),
                false => score,
            };
            (key, Reverse(class))
        });
        ranks.filter(|&rank| previous_rank.is_none_or(|previous_rank| rank < previous_rank)).max()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn compute_probability(&self, stored_class: usize) -> Probability {
        self.compute_softmax(stored_class).get_probability(self.get_stored_score(stored_class))
    }

    /// Returns the softmax that contains `stored_class`: over that label and the hidden class for a
    /// multi-label task, and over all stored classes for any other.
    #[inline(always)]
    fn compute_softmax(&self, stored_class: usize) -> Softmax {
        let is_multi_label = self.task.kind() == TaskKind::MultiLabel;
        let pair = [self.get_stored_score(0), self.get_stored_score(stored_class)];
        let scores = if is_multi_label { &pair } else { self.stored_scores };
        let (top_class, top_score) = argmax(scores);
        let calibrated_class = if is_multi_label { stored_class } else { top_class };
        Softmax::new(scores, top_score, self.task.get_inverse_temperature(calibrated_class))
    }

    #[inline(always)]
    fn get_stored_score(&self, stored_class: usize) -> i32 {
        self.stored_scores.get(stored_class).copied().unwrap_or(0)
    }
}

/// A class's sort key and index. The key is its score, which orders even probabilities that round
/// to the same value, or its probability in a multi-label task, whose labels have separate
/// temperatures.
type Rank = (i32, Reverse<usize>);
