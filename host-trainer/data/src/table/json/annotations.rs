//! The labels in the exports of annotation tools.

use serde_json::Value;

use super::{Object, format_cell};

/// Marks the class of the rows to which a task's only label does not apply.
const NEGATION_PREFIX: &str = "NOT_";

/// An export whose labels are not simply the value of one key.
pub(super) enum Export {
    /// Label Studio's JSON, with a task for each choice, taxonomy or rating control.
    LabelStudio { controls: Vec<String> },
    /// Prodigy's JSON lines. If every row asks about `only_label`, a rejection is its negation.
    Prodigy { only_label: Option<String> },
    /// spaCy's `cats`, where at most one category applies to a row.
    SpacyExclusive,
    /// spaCy's `cats`, where several may apply. Each category is then a binary task.
    SpacyMultiLabel { categories: Vec<String> },
}

impl Export {
    /// Recognises the tool from the first records.
    pub(super) fn detect(records: &[&Object]) -> Option<Self> {
        let first = records.first()?;
        if is_label_studio_task(first) {
            let results =
                records.iter().flat_map(|record| get_annotations(record)).flat_map(get_results);
            return Some(Self::LabelStudio {
                controls: collect_distinct(results.map(|(control, _)| control.to_owned())),
            });
        }
        let has_key = |key: &str| records.iter().any(|record| record.contains_key(key));
        let mut answers = records.iter().filter_map(|record| record.get("answer")).peekable();
        let is_decision =
            |answer: &Value| matches!(answer.as_str(), Some("accept" | "reject" | "ignore"));
        if answers.peek().is_some()
            && answers.all(is_decision)
            && (has_key("label") || has_key("accept"))
        {
            let mut labels = collect_distinct(
                records.iter().filter_map(|record| record.get("label")).map(format_cell),
            );
            let is_binary = labels.len() == 1 && !has_key("accept");
            return Some(Self::Prodigy { only_label: labels.pop().filter(|_| is_binary) });
        }
        let categories = first.get("cats")?.as_object().filter(|_| !has_key("label"))?;
        Some(if records.iter().any(|record| get_spacy_labels(record).len() > 1) {
            Self::SpacyMultiLabel { categories: categories.keys().cloned().collect() }
        } else {
            Self::SpacyExclusive
        })
    }

    /// Returns the names of the label columns.
    pub(super) fn get_column_names(&self) -> Vec<String> {
        match self {
            Self::LabelStudio { controls } if !controls.is_empty() => controls.clone(),
            Self::SpacyMultiLabel { categories } => {
                categories.iter().map(|name| format!("cats.{name}")).collect()
            }
            _ => vec!["label".into()],
        }
    }

    /// Returns the labels of `record` in the label column with `index`, or `None` if the record
    /// was not annotated.
    pub(super) fn get_labels(&self, record: &Object, index: usize) -> Option<Vec<String>> {
        let labels = match self {
            Self::LabelStudio { controls } => controls
                .get(index)
                .map(|control| get_label_studio_labels(record, control))
                .unwrap_or_default(),
            Self::Prodigy { only_label } => get_prodigy_labels(record, only_label.as_deref()),
            Self::SpacyExclusive => get_spacy_labels(record),
            Self::SpacyMultiLabel { categories } => {
                collect_labels(record.get("cats").and_then(|scores| scores.get(&categories[index])))
            }
        };
        let is_annotated = match self {
            Self::Prodigy { .. } => record.get("answer").is_some_and(|answer| answer == "accept"),
            Self::SpacyExclusive => record
                .get("cats")
                .and_then(Value::as_object)
                .is_some_and(|scores| !scores.is_empty()),
            _ => false,
        };
        (is_annotated || !labels.is_empty()).then_some(labels)
    }
}

pub(super) fn is_label_studio_task(record: &Object) -> bool {
    record.get("data").is_some_and(Value::is_object)
        && (record.contains_key("annotations") || record.contains_key("completions"))
}

/// Returns a task's annotations, without the cancelled ones. A model's `predictions` are not among them.
fn get_annotations(task: &Object) -> impl Iterator<Item = &Value> {
    let annotations = task.get("annotations").or_else(|| task.get("completions"));
    annotations
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter(|annotation| annotation["was_cancelled"] != true)
}

/// Returns the name and the labels of each control in `annotation` that classifies the whole text.
fn get_results(annotation: &Value) -> impl Iterator<Item = (&str, Vec<String>)> {
    annotation["result"].as_array().into_iter().flatten().filter_map(|result| {
        let value = result["value"].as_object().filter(|value| !value.contains_key("start"))?;
        let labels = match value.get("taxonomy") {
            Some(paths) => {
                paths.as_array()?.iter().map(|path| collect_labels(Some(path)).join("/")).collect()
            }
            None => collect_labels(Some(value.get("choices").or_else(|| value.get("rating"))?)),
        };
        Some((result["from_name"].as_str().unwrap_or("label"), labels))
    })
}

/// Returns the ground truth, or else what more than half of the annotators chose.
fn get_label_studio_labels(task: &Object, control: &str) -> Vec<String> {
    let has_ground_truth =
        get_annotations(task).any(|annotation| annotation["ground_truth"] == true);
    let votes: Vec<Vec<String>> = get_annotations(task)
        .filter(|annotation| !has_ground_truth || annotation["ground_truth"] == true)
        .flat_map(get_results)
        .filter_map(|(name, labels)| (name == control).then_some(labels))
        .collect();
    let has_majority =
        |vote: &&Vec<String>| votes.iter().filter(|other| other == vote).count() * 2 > votes.len();
    votes.iter().find(has_majority).cloned().unwrap_or_default()
}

fn get_prodigy_labels(record: &Object, only_label: Option<&str>) -> Vec<String> {
    let labels = collect_labels(record.get("accept").or_else(|| record.get("label")));
    match (record.get("answer").and_then(Value::as_str), only_label) {
        (Some("accept"), _) => labels,
        (Some("reject"), Some(label)) if labels == [label] => {
            vec![format!("{NEGATION_PREFIX}{label}")]
        }
        _ => Vec::new(),
    }
}

fn get_spacy_labels(record: &Object) -> Vec<String> {
    let scores = record.get("cats").and_then(Value::as_object);
    let is_only_category = scores.is_some_and(|scores| scores.len() == 1);
    let get_label = |(category, score): (&String, &Value)| {
        let applies = score.as_bool().or_else(|| Some(score.as_f64()? > 0.5))?;
        if applies {
            Some(category.clone())
        } else {
            is_only_category.then(|| format!("{NEGATION_PREFIX}{category}"))
        }
    };
    scores.into_iter().flatten().filter_map(get_label).collect()
}

/// Returns the items of a list, or a single value as a list of one.
fn collect_labels(value: Option<&Value>) -> Vec<String> {
    match value {
        Some(Value::Array(items)) => items.iter().map(format_cell).collect(),
        value => value.into_iter().map(format_cell).collect(),
    }
}

fn collect_distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    names.filter(|name| seen.insert(name.clone())).collect()
}
