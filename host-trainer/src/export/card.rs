//! The model card: metadata that inference does not need.

use lexmote_core::model::format::tag;
use lexmote_core::{Model, Probability, Task, TaskKind};
use serde::{Deserialize, Serialize};

use super::sections::find_section;
use crate::calibration::Logits;
use crate::calibration::thresholds::{OperatingPoint, Outcome, count_correct};
use crate::data::{ColumnNames, Rule, TaskSpec};
use crate::error::Result;
use crate::lexicon::{LexiconKind, LexiconMetadata};
use crate::metrics::ConfusionMatrix;
use crate::preprocessing::Stage;
use crate::targets::Targets;

/// A model's source columns, recipe and validation scores. It holds no training text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The number of training rows.
    pub rows: u64,
    /// The names of the text columns.
    pub text_columns: Vec<String>,
    /// The metadata of each task.
    pub tasks: Vec<TaskCard>,
    /// The recipe's name; empty for the default.
    pub recipe: String,
    /// The cleaning stages.
    pub cleaning: Vec<Stage>,
    /// The lexicons used in training.
    pub lexicons: Vec<LexiconMetadata>,
    /// The kinds of lexicon that the recipe expects and that were not supplied.
    #[serde(rename = "lacking")]
    pub missing_lexicons: Vec<LexiconKind>,
}

/// One task's part of a [`Card`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskCard {
    /// The name of the label column.
    pub column: String,
    /// The rule that maps the column's values to labels.
    pub rule: Rule,
    /// The validation scores.
    pub held_out: ValidationMetrics,
}

/// Scores from 0 to 1 on the rows that were held out to tune hyperparameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ValidationMetrics {
    /// The number of held-out rows.
    pub rows: u32,
    /// The fraction of predictions that are correct. For a multi-label task, the micro-F1, which
    /// equals the accuracy of any other task.
    pub accuracy: f32,
    /// The mean of the classes' F1.
    pub macro_f1: f32,
    /// The accuracy of always predicting the majority class.
    pub baseline_accuracy: f32,
    /// The macro-F1 of always predicting the majority class.
    pub baseline_macro_f1: f32,
}

impl ValidationMetrics {
    pub(crate) fn from_confusion(confusion: &ConfusionMatrix) -> Self {
        let baseline = confusion.compute_majority_baseline();
        Self {
            rows: confusion.total() as u32,
            accuracy: confusion.accuracy() as f32,
            macro_f1: confusion.macro_f1() as f32,
            baseline_accuracy: baseline.accuracy() as f32,
            baseline_macro_f1: baseline.macro_f1() as f32,
        }
    }

    /// Scores the `outcomes` of each label of a multi-label task at its one of `thresholds`. The
    /// baseline always predicts the most frequent label.
    pub(crate) fn from_label_outcomes(outcomes: &[&[Outcome]], thresholds: &[Probability]) -> Self {
        let measure = |get_threshold: &dyn Fn(usize) -> Option<Probability>| {
            // Each label's numerator and denominator of F1.
            let fractions = outcomes.iter().enumerate().map(|(label, outcomes)| {
                let point = get_threshold(label)
                    .map_or_default(|threshold| OperatingPoint::measure(outcomes, threshold));
                (
                    2.0 * point.correct_count as f32,
                    (point.accepted_count + count_correct(outcomes)) as f32,
                )
            });
            let (numerators, denominators): (Vec<f32>, Vec<f32>) =
                fractions.filter(|&(_, denominator)| denominator > 0.0).unzip();
            let micro_f1 =
                numerators.iter().sum::<f32>() / denominators.iter().sum::<f32>().max(1.0);
            let f1_sum: f32 = numerators
                .iter()
                .zip(&denominators)
                .map(|(numerator, denominator)| numerator / denominator)
                .sum();
            (micro_f1, f1_sum / numerators.len().max(1) as f32)
        };
        let top_label = (0..outcomes.len()).max_by_key(|&label| count_correct(outcomes[label]));
        let (accuracy, macro_f1) = measure(&|label| Some(thresholds[label]));
        let (baseline_accuracy, baseline_macro_f1) =
            measure(&|label| (Some(label) == top_label).then_some(Probability::ZERO));
        let rows = outcomes.iter().map(|outcomes| outcomes.len() as u32).max().unwrap_or(0);
        Self { rows, accuracy, macro_f1, baseline_accuracy, baseline_macro_f1 }
    }
}

impl Card {
    /// Sets each task's validation scores from the `logits` of held-out rows.
    pub(crate) fn record_scores(&mut self, logits: &[Logits], targets: &Targets) {
        for (task, (card, outputs)) in self.tasks.iter_mut().zip(&targets.output_ranges).enumerate()
        {
            let decisions = Logits::predict_classes(logits, targets, task);
            card.held_out = ValidationMetrics::from_confusion(&ConfusionMatrix::from_pairs(
                outputs.len(),
                decisions,
            ));
        }
    }

    /// Reads the card of the packed `model`. A model without one gets a blank card.
    ///
    /// # Errors
    /// `model` is invalid.
    pub fn from_model_bytes(model: &[u8]) -> Result<Self> {
        Ok(Self::from_model(&Model::load(model)?, model))
    }

    /// Reads the card of `model`, which was loaded from `bytes`.
    pub(crate) fn from_model(model: &Model<'_>, bytes: &[u8]) -> Self {
        let mut card: Self = find_section(bytes, tag::CARD).unwrap_or_default();
        if card.tasks.len() != model.tasks().len() {
            card.tasks = Self::from_task_names(model.tasks().map(|task| task.name())).tasks;
            for (task, task_card) in model.tasks().zip(&mut card.tasks) {
                if task.kind() == TaskKind::MultiLabel {
                    task_card.rule = Rule::MultiLabel { separator: None };
                }
            }
        }
        card
    }

    /// Saves bytes by removing the column names and the scores, unless a task has a label rule that
    /// would be lost. Returns whether it did. A reader then takes the tasks' names for the columns'.
    pub(crate) fn remove_columns(&mut self) -> bool {
        let is_removable =
            self.tasks.iter().all(|task| matches!(task.rule, Rule::Same | Rule::Stars));
        if is_removable {
            self.text_columns.clear();
            self.tasks.clear();
        }
        is_removable
    }

    /// Creates a card with no scores, whose label columns are named after `tasks`.
    pub(crate) fn from_task_names<'a>(tasks: impl IntoIterator<Item = &'a str>) -> Self {
        let create_task = |column: &str| TaskCard {
            column: column.into(),
            rule: Rule::Same,
            held_out: ValidationMetrics::default(),
        };
        Self { tasks: tasks.into_iter().map(create_task).collect(), ..Self::default() }
    }

    /// Returns the tasks of `model`, with their label columns and rules. A multi-label task becomes
    /// a two-class task for each label.
    pub fn build_task_specs(&self, model: &Model<'_>) -> Vec<TaskSpec> {
        let create_specs = |(task, card): (Task<'_>, &TaskCard)| {
            if task.kind() == TaskKind::MultiLabel {
                let create_spec =
                    |label| TaskSpec::from_label(label, &card.column, card.rule.clone());
                return task.labels().map(create_spec).collect();
            }
            vec![TaskSpec {
                name: task.name().into(),
                column: card.column.clone(),
                rule: card.rule.clone(),
                labels: task.labels().map(String::from).collect(),
            }]
        };
        model.tasks().zip(&self.tasks).flat_map(create_specs).collect()
    }

    /// Returns a warning that states a personality model's accuracy and limits, or `None` if
    /// `min_letters` is 0, as it is for any other model.
    pub(crate) fn format_personality_warning(&self, min_letters: u32) -> Option<String> {
        let letters = Some(min_letters).filter(|&letters| letters > 0)?;
        let compute_mean_percent = |get_score: fn(&ValidationMetrics) -> f32| {
            100.0 * self.tasks.iter().map(|task| get_score(&task.held_out)).sum::<f32>()
                / self.tasks.len() as f32
        };
        Some(format!(
            "this personality model was right {:.0}% of the time on held-out texts, and guessing {:.0}%; \
             do not judge a person by it. It answers unknown below {letters} letters",
            compute_mean_percent(|scores| scores.accuracy),
            compute_mean_percent(|scores| scores.baseline_accuracy),
        ))
    }

    /// Returns the names of the text and label columns.
    pub fn column_names(&self) -> ColumnNames {
        ColumnNames {
            text: self.text_columns.clone(),
            labels: self.tasks.iter().map(|task| task.column.clone()).collect(),
            is_multi_label: self.tasks.iter().any(|task| task.rule.is_multi_label()),
            label_separator: self.tasks.iter().find_map(|task| task.rule.label_separator()),
        }
    }
}
