//! The rows of one training run, validated and in a canonical order.

mod background;
mod checks;

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::data::{ClassWeights, Dataset, Exclusions, GroundTruth, TaskSpec, normalize_label};
use crate::error::{DatasetError, OptionsError, Result};
use crate::intent::{OpenSetParams, assign_hidden_class, has_hidden_class};
use crate::note::Note;
use crate::targets::Targets;

/// The lowest row weight, relative to the mean. Solvers divide by it.
const MIN_ROW_WEIGHT: f32 = 1e-6;

/// The training rows, followed by the validation rows.
pub(crate) struct TrainingSet<'a> {
    /// The source of the training rows.
    pub(crate) data: &'a Dataset,
    pub(crate) tasks: Vec<TaskSpec>,
    pub(crate) targets: Targets,
    /// The addition to each output's logit that `Options::favour` specifies.
    pub(crate) logit_offsets: Vec<f32>,
    /// The unmodified texts, as a device would receive them.
    pub(crate) texts: Vec<&'a str>,
    /// The texts with the excluded phrases removed; empty if there are no exclusions.
    filtered_texts: Vec<Cow<'a, str>>,
    pub(crate) exclusions: Exclusions,
    /// The phrases from which `exclusions` was built.
    pub(crate) excluded_phrases: Vec<String>,
    /// Each training row's group; empty if the data has no group column.
    pub(crate) groups: Vec<Option<u32>>,
    /// The index in `data` of each training row that is not from the built-in background.
    pub(crate) source_indices: Vec<usize>,
    /// The ascending indices of the training rows that are from the built-in background.
    background_rows: Vec<u32>,
    /// The parameters of rejection, once the background is added.
    pub(crate) open_set: Option<OpenSetParams>,
    /// Each row's precomputed features; empty if there are none.
    pub(crate) precomputed_features: Vec<&'a [f32]>,
    pub(crate) notes: Vec<Note>,
}

impl<'a> TrainingSet<'a> {
    /// Labels `data` for `tasks`, and appends the rows of `valid` whose text is not in `data`.
    /// `inherited_labels` are the labels in `tasks` that only a teacher has.
    ///
    /// # Errors
    /// A task has too few rows or classes, or `valid` has none of a task's labels.
    pub(crate) fn new(
        data: &'a Dataset,
        valid: Option<&'a Dataset>,
        tasks: Vec<TaskSpec>,
        inherited_labels: Vec<String>,
    ) -> Result<Self> {
        let ground_truths = compute_ground_truths(&tasks, data)?;
        let has_teacher_labels = !inherited_labels.is_empty();
        let mut notes = checks::validate_tasks(&tasks, &ground_truths, has_teacher_labels)
            .map_err(|error| error.in_file(data.path()))?;
        notes.extend(has_teacher_labels.then_some(Note::InheritedLabels(inherited_labels)));
        let source_indices = compute_canonical_order(data, &ground_truths);
        let groups = if data.groups.is_empty() {
            Vec::new()
        } else {
            source_indices.iter().map(|&row| data.groups[row]).collect()
        };
        let mut texts = Vec::new();
        let mut classes = vec![Vec::new(); tasks.len()];
        let mut precomputed_features = Vec::new();
        let mut row_weights = Vec::new();
        let mut append_rows = |data: &'a Dataset, ground_truths: &[GroundTruth], rows: &[usize]| {
            if let Some(weights) = data.weights() {
                row_weights.resize(texts.len(), 1.0);
                row_weights.extend(normalize_weights(weights, rows));
            }
            texts.extend(rows.iter().map(|&row| data.text(row)));
            precomputed_features.extend(
                rows.iter()
                    .map(|&row| data.get_precomputed_features(row))
                    .filter(|values| !values.is_empty()),
            );
            for ((classes, truth), task) in classes.iter_mut().zip(ground_truths).zip(&tasks) {
                let get_known_class =
                    |&row: &usize| truth.classes[row].filter(|&class| class < task.labels.len());
                classes
                    .extend(rows.iter().map(|row| get_known_class(row).map(|class| class as u8)));
            }
        };
        append_rows(data, &ground_truths, &source_indices);
        if let Some(valid) = valid {
            let ground_truths = compute_ground_truths(&tasks, valid)?;
            let rows = select_validation_rows(valid, &ground_truths, data, &tasks, &mut notes)?;
            append_rows(valid, &ground_truths, &rows);
        }

        let targets = Targets {
            is_multi_label: data.is_multi_label(),
            row_weights,
            ..Targets::new(tasks.iter().map(|task| task.labels.len()), classes)
        };
        Ok(Self {
            data,
            logit_offsets: vec![0.0; targets.output_count()],
            tasks,
            targets,
            texts,
            filtered_texts: Vec::new(),
            exclusions: Exclusions::default(),
            excluded_phrases: Vec::new(),
            groups,
            source_indices,
            background_rows: Vec::new(),
            open_set: None,
            precomputed_features,
            notes,
        })
    }

    /// Hides `excluded_phrases` from feature extraction.
    pub(crate) fn with_exclusions(self, excluded_phrases: Vec<String>) -> Self {
        let exclusions = Exclusions::new(excluded_phrases.iter().map(String::as_str));
        let texts = if exclusions.is_empty() { &[] } else { &self.texts[..] };
        let filtered_texts = texts.par_iter().map(|text| exclusions.apply(text)).collect();
        Self { filtered_texts, exclusions, excluded_phrases, ..self }
    }

    /// Multiplies the odds of each label in `odds_factors` by its factor.
    ///
    /// # Errors
    /// No task has one of the labels, or a factor is outside 0.001 to 1000.
    pub(crate) fn with_odds_factors(mut self, odds_factors: &[(String, f32)]) -> Result<Self> {
        for (label, factor) in odds_factors {
            let outputs = self.find_outputs(label);
            if outputs.is_empty() {
                return Err(
                    DatasetError::UnknownFavouredLabel(label.clone()).in_file(self.data.path())
                );
            } else if !(0.001..=1000.0).contains(factor) {
                return Err(OptionsError::OddsFactorOutOfRange(*factor).into());
            }
            outputs.into_iter().for_each(|output| self.logit_offsets[output] = libm::logf(*factor));
        }
        Ok(self)
    }

    /// Replaces the default class weights, if there are `class_weights`.
    ///
    /// # Errors
    /// A label is unknown or repeated, or a weight is not positive.
    pub(crate) fn with_class_weights(
        mut self,
        class_weights: Option<&ClassWeights>,
    ) -> Result<Self> {
        let weights =
            class_weights.map(|weights| weights.resolve(&self.tasks, self.data)).transpose()?;
        self.targets.class_weights = weights.map(|weights| weights.concat());
        Ok(self)
    }

    /// Returns the output of each task that has `label`.
    fn find_outputs(&self, label: &str) -> Vec<usize> {
        let key = normalize_label(label);
        if self.targets.is_multi_label {
            let task = self.tasks.iter().position(|task| normalize_label(&task.name) == key);
            return Vec::from_iter(task.map(|task| self.targets.output_ranges[task].start + 1));
        }
        let labels = self.tasks.iter().flat_map(|task| &task.labels).enumerate();
        labels
            .filter(|(_, label)| normalize_label(label) == key)
            .map(|(output, _)| output)
            .collect()
    }

    pub(crate) fn training_row_count(&self) -> usize {
        self.source_indices.len() + self.background_rows.len()
    }

    pub(crate) fn list_training_rows(&self) -> Vec<u32> {
        (0..self.training_row_count() as u32).collect()
    }

    pub(crate) fn list_validation_rows(&self) -> Vec<u32> {
        (self.training_row_count() as u32..self.texts.len() as u32).collect()
    }

    /// Returns one of each set of training texts with the same tokens.
    pub(crate) fn list_distinct_texts(&self) -> Vec<&'a str> {
        let duplicates =
            self.source_indices.chunk_by(|&a, &b| self.data.keys[a] == self.data.keys[b]);
        duplicates.map(|rows| self.data.text(rows[0])).collect()
    }

    /// Returns every row's text with the excluded phrases removed.
    pub(crate) fn list_filtered_texts(&self) -> Vec<&str> {
        (0..self.texts.len()).map(|row| self.get_filtered_text(row)).collect()
    }

    pub(crate) fn get_filtered_text(&self, row: usize) -> &str {
        self.filtered_texts.get(row).map_or(self.texts[row], Cow::as_ref)
    }
}

/// Labels `data` for `tasks`. In an open-set task, the out-of-scope rows have the hidden class.
fn compute_ground_truths(tasks: &[TaskSpec], data: &Dataset) -> Result<Vec<GroundTruth>> {
    let mut truths = TaskSpec::compute_ground_truths(tasks, data)?;
    for (truth, _) in truths.iter_mut().zip(tasks).filter(|(_, task)| has_hidden_class(task)) {
        assign_hidden_class(truth);
    }
    Ok(truths)
}

/// Returns the `weights` of `rows`, scaled to a mean of 1 so that their unit does not matter.
fn normalize_weights(weights: &[f32], rows: &[usize]) -> impl Iterator<Item = f32> {
    let weights = rows.iter().map(|&row| f64::from(weights[row]));
    let mean = weights.clone().sum::<f64>() / rows.len() as f64;
    weights.map(move |weight| ((weight / mean) as f32).max(MIN_ROW_WEIGHT))
}

/// Returns the row indices of `data` sorted by content, so that training is invariant to row order.
fn compute_canonical_order(data: &Dataset, ground_truths: &[GroundTruth]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..data.len()).collect();
    let get_classes = |row: usize| ground_truths.iter().map(move |truth| truth.classes[row]);
    let get_weight = |row: usize| data.weights().map_or(1.0, |weights| weights[row]);
    indices.par_sort_by(|&a, &b| {
        data.keys[a]
            .cmp(&data.keys[b])
            .then_with(|| get_classes(a).cmp(get_classes(b)))
            .then_with(|| get_weight(a).total_cmp(&get_weight(b)))
    });
    indices
}

/// Returns the rows of `valid` whose text is not in `data`, in canonical order. Appends to `notes`
/// any duplicates and unknown labels.
fn select_validation_rows(
    valid: &Dataset,
    ground_truths: &[GroundTruth],
    data: &Dataset,
    tasks: &[TaskSpec],
    notes: &mut Vec<Note>,
) -> Result<Vec<usize>> {
    for (task, truth) in tasks.iter().zip(ground_truths) {
        let unknown_labels = &truth.labels[task.labels.len()..];
        if truth.classes.iter().flatten().all(|&class| class >= task.labels.len()) {
            return Err(DatasetError::NoTrainingLabel(task.name.clone()).in_file(valid.path()));
        } else if !unknown_labels.is_empty() {
            notes.push(Note::UnknownValidationLabels(unknown_labels.into()));
        }
    }
    let unknown_labels = TaskSpec::find_unknown_labels(tasks, valid);
    if !unknown_labels.is_empty() {
        notes.push(Note::UnscoredValidationLabels(
            unknown_labels.into_iter().map(String::from).collect(),
        ));
    }
    let training_keys: FxHashSet<u64> = data.keys.iter().copied().collect();
    let (duplicate_rows, unseen_rows): (Vec<usize>, Vec<usize>) =
        compute_canonical_order(valid, ground_truths)
            .into_iter()
            .partition(|&row| training_keys.contains(&valid.keys[row]));
    if !duplicate_rows.is_empty() {
        let mut row_numbers: Vec<u64> =
            duplicate_rows.iter().map(|&row| valid.row_number(row)).collect();
        row_numbers.sort_unstable();
        notes.push(Note::DuplicateValidationRows(row_numbers));
    }
    Ok(unseen_rows)
}
