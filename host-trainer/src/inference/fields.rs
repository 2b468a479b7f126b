//! The fields that are written for each text, in any output format.

use std::cmp::Reverse;

use lexmote_core::{Probability, Unknown};

use super::{Detail, TaskPrediction, TextPrediction, choose_abstention_label};
use crate::data::TaskSpec;

/// Joins the labels, or the probabilities, of a [`Field::LabelSet`] in one cell.
const SET_SEPARATOR: &str = "|";

/// A part of the output for one text.
pub(super) enum Field<'a> {
    /// A label and its probability; or the abstention label and zero. Takes two columns.
    Answer(&'a str, Probability),
    /// The selected labels of a multi-label model, by descending probability. Takes two columns.
    LabelSet(&'a [(&'a str, Probability)]),
    /// The probability of one class. Takes one column, which is named after the label.
    ClassProbability(&'a str, Probability),
}

/// Converts predictions to fields. Every text gets the same number of them.
pub(super) struct FieldLayout {
    /// The name and the labels of each task. A multi-label model has one task here.
    tasks: Vec<(String, Vec<String>)>,
    is_multi_label: bool,
    abstention_label: &'static str,
    pub(super) detail: Detail,
}

impl FieldLayout {
    /// Creates the layout for the tasks `specs`, whose labels are passed through `escape_label`.
    pub(super) fn new(
        specs: Vec<TaskSpec>,
        detail: Detail,
        escape_label: impl Fn(&str) -> String,
    ) -> Self {
        let is_multi_label = specs.iter().all(TaskSpec::is_multi_label);
        let mut tasks: Vec<(String, Vec<String>)> = match is_multi_label {
            true => vec![(String::new(), specs.into_iter().map(|spec| spec.name).collect())],
            false => specs.into_iter().map(|spec| (spec.name, spec.labels)).collect(),
        };
        let abstention_label = choose_abstention_label(tasks.iter().flat_map(|(_, labels)| labels));
        for label in tasks.iter_mut().flat_map(|(_, labels)| labels) {
            *label = escape_label(label);
        }
        Self { tasks, is_multi_label, abstention_label, detail }
    }

    /// Returns the name of each column of the fields.
    pub(super) fn list_column_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (task_name, labels) in &self.tasks {
            let suffix =
                if self.tasks.len() == 1 { String::new() } else { format!("_{task_name}") };
            for rank in 1..=self.count_ranks(labels) {
                let rank_suffix = if rank == 1 { String::new() } else { format!("_rank_{rank}") };
                names.extend(
                    ["predicted", "probability"].map(|name| format!("{name}{suffix}{rank_suffix}")),
                );
            }
            if self.detail.includes_probabilities {
                names.extend(labels.iter().map(|label| format!("p{suffix}_{label}")));
            }
        }
        names
    }

    /// Calls `sink` with each field of `prediction`. Returns the first reason for abstaining.
    pub(super) fn for_each_field(
        &self,
        prediction: &TextPrediction,
        mut sink: impl FnMut(Field<'_>),
    ) -> Option<Unknown> {
        if self.is_multi_label {
            return self.for_each_multi_label_field(prediction, sink);
        }
        for (task, (_, labels)) in prediction.tasks.iter().zip(&self.tasks) {
            self.for_each_task_field(task, labels, &mut sink);
        }
        prediction.tasks.iter().find_map(|task| task.unknown)
    }

    fn count_ranks(&self, labels: &[String]) -> usize {
        self.detail.top_count.map_or(1, |count| count.clamp(1, labels.len()))
    }

    /// An abstention takes the first rank, so the best guesses follow it.
    fn for_each_task_field(
        &self,
        task: &TaskPrediction,
        labels: &[String],
        sink: &mut impl FnMut(Field<'_>),
    ) {
        let mut rank_count = self.count_ranks(labels);
        if task.unknown.is_some() {
            sink(Field::Answer(self.abstention_label, Probability::ZERO));
            rank_count -= 1;
        }
        for &(class, probability) in &task.ranked[..rank_count] {
            sink(Field::Answer(&labels[class], probability));
        }
        self.for_each_probability(&task.probabilities, labels, sink);
    }

    fn for_each_probability(
        &self,
        probabilities: &[Probability],
        labels: &[String],
        sink: &mut impl FnMut(Field<'_>),
    ) {
        if self.detail.includes_probabilities {
            for (label, &probability) in labels.iter().zip(probabilities) {
                sink(Field::ClassProbability(label, probability));
            }
        }
    }

    /// A ranking ignores the labels' thresholds.
    fn for_each_multi_label_field(
        &self,
        prediction: &TextPrediction,
        mut sink: impl FnMut(Field<'_>),
    ) -> Option<Unknown> {
        let labels = &self.tasks[0].1;
        let probabilities: Vec<Probability> =
            prediction.tasks.iter().map(|task| task.probabilities[1]).collect();
        let unknown = prediction.tasks[0].unknown;
        let is_listed = |&(class, _): &(usize, Probability)| {
            self.detail.top_count.is_some()
                || unknown.is_none() && prediction.tasks[class].predicted_class() == 1
        };
        let mut ranked: Vec<_> =
            probabilities.iter().copied().enumerate().filter(is_listed).collect();
        ranked.sort_by_key(|&(_, probability)| Reverse(probability));
        if self.detail.top_count.is_some() {
            self.for_each_task_field(
                &TaskPrediction { unknown, ranked, probabilities },
                labels,
                &mut sink,
            );
            return unknown;
        }
        let selected: Vec<_> = ranked
            .iter()
            .map(|&(class, probability)| (labels[class].as_str(), probability))
            .collect();
        sink(Field::LabelSet(&selected));
        self.for_each_probability(&probabilities, labels, &mut sink);
        unknown.or(selected.is_empty().then_some(Unknown::NoLabel))
    }

    /// Returns the two cells of a [`Field::LabelSet`]. An empty set is written as an abstention.
    pub(super) fn format_label_set(&self, selected: &[(&str, Probability)]) -> [String; 2] {
        if selected.is_empty() {
            return [self.abstention_label.into(), Probability::ZERO.to_string()];
        }
        let (labels, probabilities): (Vec<_>, Vec<_>) =
            selected.iter().map(|&(label, probability)| (label, probability.to_string())).unzip();
        [labels.join(SET_SEPARATOR), probabilities.join(SET_SEPARATOR)]
    }
}
