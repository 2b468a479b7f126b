//! Decides which cells of a label column mean "no label".

use super::ReadOptions;
use super::numbers::parse_number;
use crate::label_keys::normalize_label;
use crate::note::Note;

/// What programs write for a missing value, in lower case.
const MISSING: [&str; 6] = ["n/a", "#n/a", "null", "nan", "<na>", "\\n"];
/// Labels among words, and missing values among numbers.
const MISSING_AMONG_NUMBERS: [&str; 6] = ["na", "none", "-", "–", "?", "."];
/// R's missing value.
const R_MISSING: &str = "NA";
/// Python's missing value, which is also an ordinary class.
const PYTHON_MISSING: &str = "None";

/// Whether `cell` is blank, or is what programs write for a missing value, such as `null`.
pub fn is_missing(cell: &str) -> bool {
    let cell_key = normalize_label(cell);
    cell_key.is_empty() || MISSING.contains(&cell_key.as_str())
}

/// Whether the trimmed `cell` says nothing about the type of its column.
pub(crate) fn is_placeholder(cell: &str) -> bool {
    matches!(cell, "" | R_MISSING | "-" | "?" | ".")
        || MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

/// Keeps or drops each label of one column.
#[derive(Clone, Debug, Default)]
pub(crate) struct LabelFilter {
    kept_keys: Vec<String>,
    dropped_keys: Vec<String>,
    is_numeric: bool,
    /// Whether the labels are codes such as `EU` and `APAC`, among which `NA` is one more.
    is_upper_case: bool,
}

impl LabelFilter {
    /// Creates the filter for a column with these `labels`.
    pub(crate) fn new<'a>(labels: impl Iterator<Item = &'a str>, options: &ReadOptions) -> Self {
        let is_ordinary = |label: &&str| {
            !is_missing(label) && !MISSING_AMONG_NUMBERS.contains(&normalize_label(label).as_str())
        };
        let mut ordinary: Vec<&str> = labels.filter(is_ordinary).collect();
        ordinary.sort_unstable();
        ordinary.dedup();
        let is_code = |label: &&str| {
            (2..=5).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_uppercase())
        };
        Self {
            kept_keys: options.keep_labels.iter().map(|label| normalize_label(label)).collect(),
            dropped_keys: options.drop_labels.iter().map(|label| normalize_label(label)).collect(),
            is_numeric: ordinary.len() > 1
                && ordinary.iter().all(|label| parse_number(label).is_some()),
            is_upper_case: !ordinary.is_empty() && ordinary.iter().all(is_code),
        }
    }

    /// Whether `label` is a class rather than a missing value.
    pub(crate) fn accepts(&self, label: &str) -> bool {
        let label_key = normalize_label(label);
        if label_key.is_empty() || self.dropped_keys.contains(&label_key) {
            return false;
        }
        let is_missing = MISSING.contains(&label_key.as_str())
            || self.is_numeric && MISSING_AMONG_NUMBERS.contains(&label_key.as_str())
            || label.trim() == R_MISSING && !self.is_upper_case;
        !is_missing || self.kept_keys.contains(&label_key)
    }

    /// A note on how an ambiguous `label` was read, unless an option decided.
    pub(crate) fn describe_default(&self, label: &str) -> Option<Note> {
        let label_key = normalize_label(label);
        let is_decided =
            self.kept_keys.contains(&label_key) || self.dropped_keys.contains(&label_key);
        if label_key.is_empty() || is_decided {
            None
        } else if !self.accepts(label) {
            Some(Note::ReadAsMissing { label: label.into() })
        } else {
            [R_MISSING, PYTHON_MISSING]
                .contains(&label)
                .then(|| Note::ReadAsClass { label: label.into() })
        }
    }
}
