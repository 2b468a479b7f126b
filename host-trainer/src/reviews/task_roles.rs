//! Interprets a model's tasks as a sentiment or as topics, by their kinds and labels.

use lexmote_core::{Model, Polarity, Task, TaskKind};

use crate::data::normalize_label;
use crate::recipe::NonInterpretive;

/// The names that distinguish the sentiment task from aspect tasks with the same labels.
const SENTIMENT_TASK_NAMES: [&str; 6] =
    ["sentiment", "label", "polarity", "overall", "rating", "stars"];
/// The labels which mean that a topic is not mentioned.
const ABSENT_LABELS: [&str; 8] =
    ["none", "no", "n", "false", "0", "absent", "other", "not mentioned"];
/// The labels which mean that the topic of a two-class task is mentioned.
const PRESENT_LABELS: [&str; 6] = ["yes", "y", "true", "1", "present", "mentioned"];

/// Returns the index of the task of `model` that predicts the overall sentiment, if there is one.
///
/// Its labels are polarities. Among several such tasks it is the first with a name such as
/// `sentiment` or `label`, or else the first.
pub fn find_sentiment_task(model: &Model<'_>) -> Option<usize> {
    let is_sentiment =
        |label: &str| Polarity::from_label(label).is_some() || NonInterpretive::is_label(label);
    let tasks = model.tasks().enumerate();
    tasks
        .filter(|(_, task)| task.kind() == TaskKind::SingleLabel && task.labels().all(is_sentiment))
        .min_by_key(|(_, task)| !is_one_of(task.name(), &SENTIMENT_TASK_NAMES))
        .map(|(index, _)| index)
}

/// Returns, for each class of `task`, the topic that it indicates, if any.
pub(super) fn list_class_topics(task: Task<'_>) -> Vec<Option<&str>> {
    let is_absent = |label: &str| is_one_of(label, &ABSENT_LABELS);
    let is_aspect_label =
        |label: &str| Polarity::from_label(label).is_some() || is_one_of(label, &PRESENT_LABELS);
    let is_aspect_task = task.kind() == TaskKind::SingleLabel && task.labels().any(is_aspect_label);
    // An aspect task that has no label for absence uses `neutral` for it.
    let is_neutral_absent = is_aspect_task && !task.labels().any(is_absent);
    let get_topic = |label| match Polarity::from_label(label) {
        _ if is_absent(label) => None,
        Some(Polarity::Neutral) if is_neutral_absent => None,
        _ => Some(if is_aspect_task { task.name() } else { label }),
    };
    task.labels().map(get_topic).collect()
}

fn is_one_of(name: &str, candidates: &[&str]) -> bool {
    let key = normalize_label(name);
    candidates.iter().any(|candidate| normalize_label(candidate) == key)
}
