//! The predictions for one text, independent of the kind of predictor.

use lexmote_core::{Answer, Prediction, Predictions, Probability, TaskKind, Unknown};

use crate::calibration::thresholds::to_probability;
use crate::linalg::softmax;

/// How much of each task's distribution is reported, beyond the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    /// The number of classes to rank, if more than the answer is required.
    pub top_count: Option<usize>,
    /// Whether every class's probability is required.
    pub includes_probabilities: bool,
}

impl Detail {
    /// The answer, and every class's probability.
    pub const PROBABILITIES: Self = Self { top_count: None, includes_probabilities: true };
}

/// The predictions for one text.
#[derive(Default)]
pub struct TextPrediction {
    /// One for each of the predictor's [tasks](super::Predictor::tasks). Each label of a
    /// multi-label model is a task, whose class 1 means that the label is selected.
    pub tasks: Vec<TaskPrediction>,
}

/// The prediction for one text and one task.
#[derive(Clone, Default)]
pub struct TaskPrediction {
    /// The reason for abstaining, or `None` if the text was classified.
    pub unknown: Option<Unknown>,
    /// The predicted class, even if the model abstains, and then as many others as were requested,
    /// by descending probability.
    pub ranked: Vec<(usize, Probability)>,
    /// Every class's probability, if requested; and always for a label of a multi-label model.
    pub probabilities: Vec<Probability>,
}

impl TextPrediction {
    /// Replaces the contents with the core's `predictions`, reusing the allocations.
    pub(super) fn copy_from(&mut self, predictions: &Predictions<'_>, detail: Detail) {
        let mut task_count = 0;
        for prediction in predictions.iter() {
            let task = prediction.task();
            if task.kind() != TaskKind::MultiLabel {
                self.get_cleared_task(task_count).copy_from(&prediction, detail);
                task_count += 1;
                continue;
            }
            let unknown = predictions.text_unknown();
            let mut selected = prediction.selected().peekable();
            for (class, probability) in prediction.probabilities().enumerate() {
                let is_selected = selected.next_if(|answer| answer.class == class).is_some();
                self.get_cleared_task(task_count).set_label(unknown, probability, is_selected);
                task_count += 1;
            }
        }
    }

    fn get_cleared_task(&mut self, index: usize) -> &mut TaskPrediction {
        if index == self.tasks.len() {
            self.tasks.push(TaskPrediction::default());
        }
        let task = &mut self.tasks[index];
        task.ranked.clear();
        task.probabilities.clear();
        task
    }
}

impl TaskPrediction {
    /// Ranks every class by its calibrated `logits`. A tie goes to the lowest index.
    pub(crate) fn from_logits(logits: &[f32], unknown: Option<Unknown>) -> Self {
        let mut fractions = logits.to_vec();
        softmax(&mut fractions);
        let probabilities: Vec<Probability> =
            fractions.iter().map(|&fraction| to_probability(fraction.into())).collect();
        let mut ranked: Vec<_> = probabilities.iter().copied().enumerate().collect();
        ranked.sort_by(|a, b| fractions[b.0].total_cmp(&fractions[a.0]));
        Self { unknown, ranked, probabilities }
    }

    /// Makes this the prediction for one label of a multi-label model, which has `probability`.
    /// `unknown` is the reason for abstaining on the whole text.
    pub fn set_label(
        &mut self,
        unknown: Option<Unknown>,
        probability: Probability,
        is_selected: bool,
    ) {
        let probabilities = [(10_000 - probability.per_ten_thousand()).into(), probability];
        let class = usize::from(is_selected);
        self.unknown = unknown;
        self.probabilities.splice(.., probabilities);
        self.ranked.splice(.., [(class, probabilities[class])]);
    }

    /// Returns the predicted class, even if the model abstains.
    pub fn predicted_class(&self) -> usize {
        self.ranked[0].0
    }

    fn copy_from(&mut self, prediction: &Prediction<'_>, detail: Detail) {
        let to_pair = |answer: Answer<'_>| (answer.class, answer.probability);
        let answer = prediction.answer();
        self.unknown = answer.err();
        match detail.top_count {
            Some(count) => self.ranked.extend(prediction.ranked().take(count.max(1)).map(to_pair)),
            None => self
                .ranked
                .push(to_pair(answer.unwrap_or_else(|_| prediction.most_probable_class()))),
        }
        if detail.includes_probabilities {
            self.probabilities.extend(prediction.probabilities());
        }
    }
}
