//! Checks that the labels of a training set can be learnt.

use crate::data::limits::MAX_CLASS_COUNT;
use crate::data::{GroundTruth, TaskSpec};
use crate::error::DatasetError;
use crate::intent::has_hidden_class;
use crate::note::Note;

/// Fewer rows than this cannot be split into training and validation rows.
const MIN_ROW_COUNT: usize = 10;
/// A class with fewer rows than this is reported as rare.
const MIN_CLASS_ROW_COUNT: usize = 5;
/// The maximum total length of the task names and labels in a model file.
const MAX_NAME_BYTES: usize = u16::MAX as usize;

/// Checks that each task can be learnt, and returns a note for each task with rare labels. If
/// `has_teacher_labels`, a teacher already knows the classes, so they may be rare.
///
/// # Errors
/// A task has too few rows, one class, or mostly unique labels, or the names are too long.
pub(super) fn validate_tasks(
    tasks: &[TaskSpec],
    ground_truths: &[GroundTruth],
    has_teacher_labels: bool,
) -> Result<Vec<Note>, DatasetError> {
    let names = tasks.iter().flat_map(|task| task.labels.iter().chain([&task.name]));
    let byte_count = names.map(String::len).sum();
    let notes = match tasks.iter().any(TaskSpec::is_multi_label) {
        true => validate_labels(tasks, ground_truths)?,
        false => validate_classes(tasks, ground_truths, has_teacher_labels)?,
    };
    if byte_count > MAX_NAME_BYTES {
        Err(DatasetError::LabelsTooLong { byte_count })
    } else {
        Ok(notes)
    }
}

/// Checks the two-class `tasks` of multi-label data, of which some may be rare or constant.
fn validate_labels(
    tasks: &[TaskSpec],
    ground_truths: &[GroundTruth],
) -> Result<Vec<Note>, DatasetError> {
    let count_rows = |truth: &GroundTruth| {
        [0, 1].map(|class| truth.classes.iter().filter(|&&other| other == Some(class)).count())
    };
    let counts: Vec<[usize; 2]> = ground_truths.iter().map(count_rows).collect();
    let row_count = counts.iter().map(|[absent, present]| absent + present).max().unwrap_or(0);
    if row_count < MIN_ROW_COUNT {
        let task = tasks[0].column.clone();
        return Err(DatasetError::TooFewRows { task, row_count, min_row_count: MIN_ROW_COUNT });
    } else if tasks.len() >= MAX_CLASS_COUNT {
        return Err(DatasetError::TooManyLabels {
            count: tasks.len(),
            max_count: MAX_CLASS_COUNT - 1,
        });
    } else if counts.iter().all(|&[absent, present]| absent.min(present) < 2) {
        return Err(DatasetError::ConstantLabels);
    }
    let rare_tasks =
        tasks.iter().zip(counts).filter(|(_, [_, present])| *present < MIN_CLASS_ROW_COUNT);
    let labels: Vec<String> = rare_tasks.map(|(task, _)| task.name.clone()).collect();
    Ok(Vec::from_iter(
        (!labels.is_empty())
            .then_some(Note::RareLabels { labels, min_row_count: MIN_CLASS_ROW_COUNT }),
    ))
}

fn validate_classes(
    tasks: &[TaskSpec],
    ground_truths: &[GroundTruth],
    has_teacher_labels: bool,
) -> Result<Vec<Note>, DatasetError> {
    let mut notes = Vec::new();
    for (task, truth) in tasks.iter().zip(ground_truths) {
        let mut class_counts = vec![0usize; truth.labels.len()];
        truth.classes.iter().flatten().for_each(|&class| class_counts[class] += 1);
        let row_count: usize = class_counts.iter().sum();
        if has_hidden_class(task) {
            // The background supplies its rows.
            class_counts[0] += MIN_CLASS_ROW_COUNT;
        }
        let task = task.name.clone();
        let filter_labels = |predicate: fn(usize) -> bool| -> Vec<String> {
            let labels = truth.labels.iter().zip(&class_counts);
            labels.filter(|(_, count)| predicate(**count)).map(|(label, _)| label.clone()).collect()
        };
        if row_count < MIN_ROW_COUNT {
            return Err(DatasetError::TooFewRows { task, row_count, min_row_count: MIN_ROW_COUNT });
        } else if let Ok([label]) = <[String; 1]>::try_from(filter_labels(|count| count > 0)) {
            return Err(DatasetError::SingleClass { task, label });
        } else if has_teacher_labels {
            continue;
        } else if filter_labels(|count| count > 1).len() < 2
            || filter_labels(|count| count == 1).len() * 2 > row_count
        {
            return Err(DatasetError::UniqueLabels(task));
        }
        let labels = filter_labels(|count| (1..MIN_CLASS_ROW_COUNT).contains(&count));
        if !labels.is_empty() {
            notes.push(Note::RareLabels { labels, min_row_count: MIN_CLASS_ROW_COUNT });
        }
    }
    Ok(notes)
}
