//! Maps a teacher's classes to the data's.

use std::ops::Range;

use crate::data::{Rule, TaskSpec, compare_label_keys, limits, normalize_label};
use crate::error::Result;
use crate::linalg::{Matrix, SparseMatrix, center};
use crate::models::Estimator;
use crate::models::linear::{LinearClassifier, LinearParams};
use crate::teacher::{Teacher, TeacherMetadata};
use crate::training_data::TrainingData;
use crate::training_set::TrainingSet;

/// Adds to `tasks` the labels of an `.lxm` teacher that the rows lack, so that a student does not
/// forget a class. Returns the labels that it added.
pub(crate) fn inherit_labels(teacher: &dyn Teacher, tasks: &mut [TaskSpec]) -> Vec<String> {
    let metadata = teacher.metadata();
    let has_weights = teacher.model().is_some_and(|model| model.is_linear());
    if !has_weights || metadata.training_texts.is_built_in() {
        return Vec::new();
    }
    let task_count = tasks.len();
    let mut added_labels = Vec::new();
    for task in tasks.iter_mut().filter(|task| !matches!(task.rule, Rule::Cuts(_))) {
        let Some((teacher_task, _)) = find_teacher_task(metadata, task, task_count) else {
            continue;
        };
        let missing_labels = subtract_labels(teacher_task, task);
        let new_count = subtract_labels(task, teacher_task).len();
        // As many new labels as missing ones may be the same classes under other names.
        if new_count < missing_labels.len().min(task.labels.len())
            && task.labels.len() + missing_labels.len() <= limits::MAX_CLASS_COUNT
        {
            task.labels.extend(missing_labels.iter().cloned());
            task.labels
                .sort_by(|a, b| compare_label_keys(&normalize_label(a), &normalize_label(b)));
            added_labels.extend(missing_labels);
        }
    }
    added_labels
}

/// Returns the teacher's output for each label of `task`, or `None` for a label that it lacks. The
/// result is `None` unless one set of labels includes the other.
pub(super) fn find_teacher_outputs(
    metadata: &TeacherMetadata,
    task: &TaskSpec,
    task_count: usize,
) -> Option<Vec<Option<usize>>> {
    let (teacher_task, outputs) = find_teacher_task(metadata, task, task_count)?;
    let find_output = |label: &String| Some(outputs.start + find_class(teacher_task, label)?);
    let teacher_outputs: Vec<_> = task.labels.iter().map(find_output).collect();
    let shared_count = teacher_outputs.iter().flatten().count();
    (shared_count == task.labels.len().min(outputs.len())).then_some(teacher_outputs)
}

/// Returns each row's logits for the classes of `training_set`. A task whose labels the teacher
/// lacks is mapped by a model that is fitted to `labelled_rows`.
pub(super) fn map_logits(
    metadata: &TeacherMetadata,
    teacher_logits: &Matrix,
    training_set: &TrainingSet<'_>,
    labelled_rows: &[u32],
) -> Result<Matrix> {
    let rows = 0..teacher_logits.row_count();
    let mut logits = Matrix::zeros(rows.len(), training_set.targets.output_count());
    for (task_index, (task, outputs)) in
        training_set.tasks.iter().zip(&training_set.targets.output_ranges).enumerate()
    {
        let teacher_outputs = find_teacher_outputs(metadata, task, training_set.tasks.len())
            .and_then(|outputs| outputs.into_iter().collect::<Option<Vec<usize>>>());
        let values = match &teacher_outputs {
            Some(outputs) => {
                let select = |row| outputs.iter().map(move |&output| teacher_logits[row][output]);
                rows.clone().flat_map(select).collect()
            }
            None => fit_mapping(metadata, teacher_logits, training_set, task_index, labelled_rows)?,
        };
        for (row, values) in values.chunks_exact(outputs.len()).enumerate() {
            logits[row][outputs.clone()].copy_from_slice(values);
        }
    }
    Ok(logits)
}

/// Fits a logistic regression from the teacher's logits to one task, and applies it to every row.
fn fit_mapping(
    metadata: &TeacherMetadata,
    teacher_logits: &Matrix,
    training_set: &TrainingSet<'_>,
    task_index: usize,
    labelled_rows: &[u32],
) -> Result<Vec<f32>> {
    let output_count = metadata.output_count();
    let output_ranges = metadata.output_ranges();
    let mut centered_logits: Vec<f32> = (0..teacher_logits.row_count())
        .flat_map(|row| &teacher_logits[row][..output_count])
        .copied()
        .collect();
    for row in centered_logits.chunks_exact_mut(output_count) {
        output_ranges.iter().for_each(|outputs| center(&mut row[outputs.clone()]));
    }
    let inputs = SparseMatrix::from_dense(output_count, &centered_logits);
    let classes = &training_set.targets.classes[task_index];
    let (rows, y): (Vec<usize>, Vec<u8>) = labelled_rows
        .iter()
        .filter_map(|&row| Some((row as usize, classes[row as usize]?)))
        .unzip();
    let training_data = TrainingData::new(
        inputs.select_rows(&rows),
        y,
        training_set.tasks[task_index].labels.len(),
    );
    let estimator = LinearClassifier::logistic(LinearParams::default());
    Ok(estimator.fit(&training_data, None, 0)?.decision_function(&inputs))
}

/// Returns the teacher's task with the name of `task`, or its only one, and that task's outputs.
fn find_teacher_task<'a>(
    metadata: &'a TeacherMetadata,
    task: &TaskSpec,
    task_count: usize,
) -> Option<(&'a TaskSpec, Range<usize>)> {
    let is_only_task = metadata.tasks.len() == 1 && task_count == 1;
    let mut teacher_tasks = metadata.tasks.iter().zip(metadata.output_ranges());
    teacher_tasks.find(|(other, _)| {
        is_only_task || normalize_label(&other.name) == normalize_label(&task.name)
    })
}

fn find_class(task: &TaskSpec, label: &str) -> Option<usize> {
    task.labels.iter().position(|other| normalize_label(other) == normalize_label(label))
}

/// Returns the labels of `task` that `other` lacks.
fn subtract_labels(task: &TaskSpec, other: &TaskSpec) -> Vec<String> {
    task.labels.iter().filter(|label| find_class(other, label).is_none()).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Dataset;

    fn create_metadata(labels: &[&str]) -> TeacherMetadata {
        TeacherMetadata::from_labels(labels.iter().map(|&label| label.into()).collect())
    }

    /// Returns the logits that `teacher_labels` map to, for twenty rows that alternate between
    /// `bad` and `good`. The teacher's logits are (1, 2, 4) for `bad` and (3, 2, 0) for `good`.
    fn map_rows(teacher_labels: [&str; 3]) -> (Vec<u8>, Matrix) {
        let data = Dataset::from_examples(
            (0..20).map(|row| (format!("text {row}"), ["bad", "good"][row % 2])),
        );
        let training_set =
            TrainingSet::new(&data, None, TaskSpec::derive(&data).unwrap(), Vec::new()).unwrap();
        let classes: Vec<u8> = training_set.targets.classes[0].iter().flatten().copied().collect();
        let mut logits = Matrix::zeros(classes.len(), 3);
        for (row, &class) in classes.iter().enumerate() {
            logits[row][..3]
                .copy_from_slice(&[[1.0, 2.0, 4.0], [3.0, 2.0, 0.0]][usize::from(class)]);
        }
        let rows = training_set.list_training_rows();
        (
            classes,
            map_logits(&create_metadata(&teacher_labels), &logits, &training_set, &rows).unwrap(),
        )
    }

    #[test]
    fn outputs_match_only_if_one_label_set_includes_the_other() {
        let teacher = create_metadata(&["Negative", "neutral", "positive"]);
        let find_outputs =
            |labels: &[&str]| find_teacher_outputs(&teacher, &create_metadata(labels).tasks[0], 1);
        assert_eq!(find_outputs(&["positive", "negative"]), Some(vec![Some(2), Some(0)]));
        assert_eq!(
            find_outputs(&["mixed", "negative", "neutral", "positive"]),
            Some(vec![None, Some(0), Some(1), Some(2)])
        );
        assert_eq!(find_outputs(&["negative", "spam"]), None);
    }

    #[test]
    fn shared_labels_select_the_teachers_logits() {
        let (classes, logits) = map_rows(["good", "mixed", "bad"]);
        for (row, class) in classes.into_iter().enumerate() {
            assert_eq!(logits[row][..2], [[4.0, 1.0], [0.0, 3.0]][usize::from(class)]);
        }
    }

    #[test]
    fn other_labels_are_mapped_by_a_fitted_model() {
        let (classes, logits) = map_rows(["anger", "fear", "joy"]);
        for (row, class) in classes.into_iter().map(usize::from).enumerate() {
            assert!(logits[row][class] > logits[row][1 - class] + 1.0, "{:?}", &logits[row]);
        }
    }
}
