//! A model's predictions for a text.

mod reason;
mod softmax;
mod task_prediction;

pub use reason::Unknown;
use task_prediction::Decision;
pub use task_prediction::{Answer, Prediction};

use crate::features::TextStats;
use crate::tasks::Tasks;

/// The predictions for one text, for every task of the model.
#[derive(Clone, Copy, Debug)]
pub struct Predictions<'a> {
    tasks: &'a Tasks<'a>,
    scores: &'a [i32],
    stats: TextStats,
}

impl<'a> Predictions<'a> {
    pub(crate) fn new(tasks: &'a Tasks<'a>, scores: &'a [i32], stats: TextStats) -> Self {
        Self { tasks, scores, stats }
    }

    /// Returns [`Prediction::answer`] for the first task. Most models have only one task.
    ///
    /// # Errors
    ///
    /// Returns the reason if the model abstains.
    #[inline(always)]
    pub fn answer(&self) -> Result<Answer<'a>, Unknown> {
        self.decide_first_task().to_result(&self.tasks.get_task(0))
    }

    /// Returns each task's prediction, in the model's task order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Prediction<'a>> + use<'a> {
        let predictions = *self;
        (0..self.tasks.task_count()).map(move |task_index| predictions.get_prediction(task_index))
    }

    /// Returns the score of every class of every task, including the hidden classes that
    /// [`TaskKind`](crate::TaskKind) describes. Scores are identical on every target.
    pub fn scores(&self) -> &'a [i32] {
        self.scores
    }

    /// Returns the text's length and vocabulary statistics.
    pub fn text_stats(&self) -> TextStats {
        self.stats
    }

    /// Returns the error of [`Self::answer`], or `None` if the first task has an answer.
    pub fn unknown(&self) -> Option<Unknown> {
        self.decide_first_task().unknown
    }

    /// Returns the reason for abstaining on every task because of the text's length or vocabulary
    /// coverage, or `None` if each task's probabilities decide.
    pub fn text_unknown(&self) -> Option<Unknown> {
        let TextStats { letter_count, known_letter_count, .. } = self.stats;
        if letter_count == 0 {
            Some(Unknown::Empty)
        } else if letter_count >> 4 < self.tasks.min_length.into() {
            Some(Unknown::Short)
        } else if known_letter_count == 0
            || known_letter_count << 8
                < letter_count * u32::from(self.tasks.min_vocabulary_coverage)
        {
            Some(Unknown::Unfamiliar)
        } else {
            None
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn decide_first_task(&self) -> Decision {
        self.get_prediction(0).decide()
    }

    fn get_prediction(&self, task_index: usize) -> Prediction<'a> {
        let task = self.tasks.get_task(task_index);
        let classes = task.first_class..task.first_class + task.stored_class_count();
        let stored_scores = self.scores.get(classes).unwrap_or_default();
        Prediction { task, stored_scores, text_unknown: self.text_unknown() }
    }
}
