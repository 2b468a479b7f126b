//! Finds the columns of a table that hold each class's probability.

use crate::data::{TaskSpec, limits, normalize_label};
use crate::error::TeacherTableError;

/// The start of the names of the columns that `predict` writes.
const PREDICT_PREFIX: &str = "p_";

/// The columns of one task.
#[derive(Debug, PartialEq)]
pub(super) enum TaskColumns {
    /// One column for each class. A row is divided by its sum.
    PerClass(Vec<usize>),
    /// The column of one of two classes.
    Single { column: usize, class: usize },
}

impl TaskColumns {
    pub(super) fn list_indices(&self) -> &[usize] {
        match self {
            Self::PerClass(columns) => columns,
            Self::Single { column, .. } => std::slice::from_ref(column),
        }
    }
}

/// Returns the columns of each of `tasks` among `names`. If a single task's labels have none, and
/// `predict` wrote columns for other labels, those replace the task's.
pub(super) fn find_columns(
    names: &[String],
    tasks: &mut [TaskSpec],
) -> Result<Vec<TaskColumns>, TeacherTableError> {
    let create_missing_error = |prefix: &str, labels: &[String]| {
        let expected_names = labels.iter().map(|label| format!("{prefix}{label}")).collect();
        TeacherTableError::MissingColumns { expected_names }
    };
    if tasks.iter().all(TaskSpec::is_multi_label) {
        let labels: Vec<String> = tasks.iter().map(|task| task.name.clone()).collect();
        let columns = match_labels(names, &labels, None)?
            .ok_or_else(|| create_missing_error(PREDICT_PREFIX, &labels))?;
        return Ok(columns
            .into_iter()
            .map(|column| TaskColumns::Single { column, class: 1 })
            .collect());
    }
    let has_several_tasks = tasks.len() > 1;
    let find_task_columns = |task: &mut TaskSpec| {
        let task_name = has_several_tasks.then_some(task.name.as_str());
        if let Some(columns) = match_labels(names, &task.labels, task_name)? {
            return Ok(TaskColumns::PerClass(columns));
        }
        let prefix = format_predict_prefix(task_name);
        let (columns, labels): (Vec<usize>, Vec<String>) = (names.iter().enumerate())
            .filter_map(|(index, name)| Some((index, name.trim().strip_prefix(&prefix)?.into())))
            .unzip();
        if (2..=limits::MAX_CLASS_COUNT).contains(&columns.len()) {
            task.labels = labels;
            return Ok(TaskColumns::PerClass(columns));
        }
        if task.labels.len() == 2 {
            for class in [1, 0] {
                if let Some(columns) = match_labels(names, &task.labels[class..=class], task_name)?
                {
                    return Ok(TaskColumns::Single { column: columns[0], class });
                }
            }
        }
        Err(create_missing_error(&prefix, &task.labels))
    };
    tasks.iter_mut().map(find_task_columns).collect()
}

fn format_predict_prefix(task_name: Option<&str>) -> String {
    task_name.map_or(PREDICT_PREFIX.into(), |name| format!("{PREDICT_PREFIX}{name}_"))
}

/// Returns a column for each of `labels`, whose names are the labels with one common prefix and
/// suffix. One of those must contain any `task_name`. Of several such sets, `predict`'s is preferred.
fn match_labels(
    names: &[String],
    labels: &[String],
    task_name: Option<&str>,
) -> Result<Option<Vec<usize>>, TeacherTableError> {
    // Spaces separate a label from its affixes, and `normalize_label` removes them.
    let normalize =
        |name: &str| name.split_whitespace().map(normalize_label).collect::<Vec<_>>().join("_");
    let keys: Vec<String> = names.iter().map(|name| normalize(name)).collect();
    let labels: Vec<String> = labels.iter().map(|label| normalize(label)).collect();
    let task_key = task_name.map(normalize);
    let mut matches: Vec<(&str, Vec<usize>)> = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        for (prefix, suffix) in split_around_word(key, &labels[0]) {
            let has_task_name = task_key.as_ref().is_none_or(|task_key| {
                split_around_word(prefix, task_key)
                    .chain(split_around_word(suffix, task_key))
                    .count()
                    > 0
            });
            let find_column = |label: &String| {
                let expected_key = format!("{prefix}{label}{suffix}");
                keys.iter().position(|key| *key == expected_key)
            };
            let others = labels[1..].iter().map(find_column);
            let columns: Option<Vec<usize>> = [Some(index)].into_iter().chain(others).collect();
            matches.extend(columns.filter(|_| has_task_name).map(|columns| (prefix, columns)));
        }
    }
    let predict_prefix = format_predict_prefix(task_key.as_deref());
    if matches.iter().any(|&(prefix, _)| prefix == predict_prefix) {
        matches.retain(|&(prefix, _)| prefix == predict_prefix);
    }
    if let [(_, first), (_, second), ..] = &matches[..] {
        let [first, second] = [first, second].map(|columns| names[columns[0]].clone());
        return Err(TeacherTableError::AmbiguousColumns { first, second });
    }
    Ok(matches.pop().map(|(_, columns)| columns))
}

/// Iterates over the text before and after each occurrence of `word` that is not part of a longer word.
fn split_around_word<'a>(text: &'a str, word: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let parts =
        text.match_indices(word).map(|(start, word)| (&text[..start], &text[start + word.len()..]));
    parts.filter(|(prefix, suffix)| {
        !prefix.ends_with(char::is_alphanumeric) && !suffix.starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::teacher::TeacherMetadata;

    fn create_task(name: &str) -> TaskSpec {
        let labels = vec!["bad".into(), "Very good".into()];
        TaskSpec { name: name.into(), ..TeacherMetadata::from_labels(labels).tasks.remove(0) }
    }

    fn find_in_header(
        header: &str,
        tasks: &mut [TaskSpec],
    ) -> Result<Vec<TaskColumns>, TeacherTableError> {
        find_columns(&header.split(',').map(String::from).collect::<Vec<_>>(), tasks)
    }

    #[test]
    fn columns_are_the_labels_with_common_affixes() {
        for (header, expected) in [
            ("text,very good,BAD", TaskColumns::PerClass(vec![2, 1])),
            ("text,P(bad),P(very good)", TaskColumns::PerClass(vec![1, 2])),
            ("bad score,very_good_score,badge", TaskColumns::PerClass(vec![0, 1])),
            ("bad,very good,p_bad,p_Very good,p_value", TaskColumns::PerClass(vec![2, 3])),
            ("text,p_bad", TaskColumns::Single { column: 1, class: 0 }),
        ] {
            assert_eq!(
                find_in_header(header, &mut [create_task("label")]),
                Ok(vec![expected]),
                "{header}"
            );
        }
    }

    #[test]
    fn each_task_has_the_columns_with_its_name() {
        let header = "p_sea_food_bad,p_sea_food_very good,p_food_bad,p_food_very good,bad (staff),very good (staff)";
        let mut tasks = ["food", "sea food", "staff"].map(create_task);
        let expected =
            [[2, 3], [0, 1], [4, 5]].map(|columns| TaskColumns::PerClass(columns.into()));
        assert_eq!(find_in_header(header, &mut tasks), Ok(expected.into()));
    }

    #[test]
    fn predict_columns_of_other_labels_replace_the_tasks() {
        let mut tasks = [create_task("label")];
        let columns = find_in_header("text,p_anger,p_joy,p_fear", &mut tasks);
        assert_eq!(columns, Ok(vec![TaskColumns::PerClass(vec![1, 2, 3])]));
        assert_eq!(tasks[0].labels, ["anger", "joy", "fear"]);
    }

    #[test]
    fn missing_and_ambiguous_columns_are_errors() {
        for (header, expected) in [
            ("text,predicted,probability", "\"p_bad\", \"p_Very good\""),
            ("a_bad,a_very good,b_bad,b_very good", "\"a_bad\" and \"b_bad\""),
            ("p_bad,p_very good,p_bad_2,p_very good_2", "\"p_bad\" and \"p_bad_2\""),
        ] {
            let message =
                find_in_header(header, &mut [create_task("label")]).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
