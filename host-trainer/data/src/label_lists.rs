//! Parses the cells of multi-label data: lists of labels, and 0/1 indicators.

use serde_json::Value;

use crate::label_keys::normalize_label;
use crate::missing::is_placeholder;

/// The only separator at which cells are split without an option.
pub(crate) const BAR: char = '|';

/// A column with more than this fraction of indicators is one, and its other cells are errors.
pub(crate) const MIN_INDICATOR_FRACTION: f64 = 0.5;
/// Longer cells are not indicators, and need not be normalized to show it.
const MAX_INDICATOR_BYTES: usize = 32;

/// The items of a cell in brackets.
#[derive(Debug, PartialEq)]
pub(crate) struct BracketedList {
    pub(crate) items: Vec<String>,
    /// Whether the items are strings. A list of numbers may instead be an interval, as `[18, 25]`.
    pub(crate) is_quoted: bool,
}

impl BracketedList {
    /// Returns whether the list is certainly more than one label.
    pub(crate) fn has_several_strings(&self) -> bool {
        self.is_quoted && self.items.len() > 1
    }

    /// Parses a list of strings or numbers as JSON, Python or NumPy writes it, or Label Studio's
    /// `{"choices": [...]}`. Returns `None` for any other `cell`.
    pub(crate) fn parse(cell: &str) -> Option<Self> {
        let cell = cell.trim();
        if !cell.starts_with(['[', '{']) {
            return None;
        }
        let json = serde_json::from_str::<Value>(cell).ok();
        let strings = json.and_then(|json| {
            let list = if json.is_object() { json.get("choices")? } else { &json };
            list.as_array()?.iter().map(|item| item.as_str().map(String::from)).collect()
        });
        if let Some(items) = strings {
            return Some(Self { items, is_quoted: true });
        }
        let inner = cell.strip_prefix('[')?.strip_suffix(']')?.trim();
        if inner.starts_with(['\'', '"']) {
            return parse_python_strings(inner).map(|items| Self { items, is_quoted: true });
        }
        let words = inner.split([',', ' ', '\n']).filter(|word| !word.is_empty());
        let items = words.map(|word| word.parse::<f64>().is_ok().then(|| word.into()));
        Some(Self { items: items.collect::<Option<_>>()?, is_quoted: false })
    }
}

/// Parses string literals that commas or spaces separate.
fn parse_python_strings(text: &str) -> Option<Vec<String>> {
    let mut items = Vec::new();
    let mut characters = text.chars();
    while let Some(quote) =
        characters.find(|&character| character != ',' && !character.is_whitespace())
    {
        if !matches!(quote, '\'' | '"') {
            return None;
        }
        let mut item = String::new();
        loop {
            match characters.next()? {
                '\\' => item.push(characters.next()?),
                character if character == quote => break,
                character => item.push(character),
            }
        }
        items.push(item);
    }
    Some(items)
}

/// Returns the non-blank labels in `cell`: its items if it is in brackets, and otherwise its parts
/// between each `separator`.
pub(crate) fn split_labels(cell: &str, separator: Option<char>) -> Vec<String> {
    let split = || cell.split(separator.as_slice()).map(|label| label.trim().into()).collect();
    let mut labels: Vec<String> = BracketedList::parse(cell).map_or_else(split, |list| list.items);
    labels.retain(|label| !label.trim().is_empty());
    labels
}

/// Returns whether `cell` says that a label applies, or `None` if it is not an indicator.
pub(crate) fn parse_indicator(cell: &str) -> Option<bool> {
    match normalize_label(cell).as_str() {
        "1" | "true" | "yes" | "y" | "x" => Some(true),
        "0" | "false" | "no" | "n" => Some(false),
        _ => None,
    }
}

/// Returns the fraction of `cells` that are indicators, among those that are not placeholders for a
/// missing value. Each cell comes with its row count.
pub(crate) fn compute_indicator_fraction<'a>(cells: impl Iterator<Item = (&'a str, usize)>) -> f64 {
    let mut indicator_count = 0;
    let mut filled_count = 0;
    for (cell, row_count) in cells.filter(|(cell, _)| !is_placeholder(cell.trim())) {
        filled_count += row_count;
        if cell.len() <= MAX_INDICATOR_BYTES && parse_indicator(cell).is_some() {
            indicator_count += row_count;
        }
    }
    indicator_count as f64 / filled_count.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn split_labels_reads_each_notation() {
        let cases: [(&str, &[&str]); 12] = [
            ("a | b c|", &["a", "b c"]),
            (r#"["a|b", "caf\u00e9"]"#, &["a|b", "café"]),
            (r#"['a, b', "it's", 'c\'d']"#, &["a, b", "it's", "c'd"]),
            ("['a' 'b'\n 'c']", &["a", "b", "c"]),
            (r#"{"choices":["a","b"]}"#, &["a", "b"]),
            ("[3, 10]", &["3", "10"]),
            ("[ 8 20]", &["8", "20"]),
            ("[]", &[]),
            (" ", &[]),
            ("[deleted]", &["[deleted]"]),
            ("['a]", &["['a]"]),
            ("a, b", &["a, b"]),
        ];
        for (cell, expected) in cases {
            assert_eq!(split_labels(cell, Some(BAR)), expected, "{cell}");
        }
    }
}
