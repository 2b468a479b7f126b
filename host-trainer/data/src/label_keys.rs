//! Keys that are equal for all spellings of a label.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

use crate::numbers::parse_number;

/// Returns the comparison key of `label`. Keys are equal for labels that differ only in case,
/// spaces, a final full stop, a plus sign, a decimal comma or
/// a fraction of zero. `3.1` and `3.10` differ, as do `7` and `007`.
pub fn normalize_label(label: &str) -> String {
    let is_visible = |character: &char| {
        !character.is_whitespace() && !character.is_control() && !is_zero_width(*character)
    };
    let mut normalized = label.nfkc().filter(is_visible).collect::<String>().to_lowercase();
    if normalized.strip_suffix('.').is_some_and(|word| word.ends_with(char::is_alphanumeric)) {
        normalized.pop();
    }
    if parse_number(&normalized).is_none() {
        return normalized;
    }
    let number = normalized.trim_start_matches('+').replace('−', "-");
    match number.split_once(['.', ',']) {
        // Three digits may be thousands.
        Some((_, fraction)) if fraction.len() == 3 => number,
        Some((integer_part, fraction))
            if !integer_part.is_empty() && fraction.bytes().all(|digit| digit == b'0') =>
        {
            if integer_part == "-0" {
                "0".into()
            } else {
                integer_part.into()
            }
        }
        _ => number.replace(',', "."),
    }
}

/// A key from [`normalize_label`] that is also equal for all spellings of one number, as
/// spreadsheets rewrite ids.
pub(crate) fn get_value_key(cell: &str) -> String {
    let cell_key = normalize_label(cell);
    // Beyond this a float would merge numbers that differ.
    let number = parse_number(&cell_key).filter(|number| number.abs() < 1e15);
    number.map_or(cell_key, |number| (number + 0.0).to_string())
}

/// Orders keys: numbers by value, then words alphabetically.
pub fn compare_label_keys(left: &str, right: &str) -> Ordering {
    let get_value = |label_key| parse_number(label_key).unwrap_or(f64::INFINITY);
    get_value(left).total_cmp(&get_value(right)).then(left.cmp(right))
}

fn is_zero_width(character: char) -> bool {
    matches!(character, '\u{200B}' | '\u{FEFF}')
}

/// `label` on one line, with single spaces.
pub(crate) fn normalize_spaces(label: &str) -> String {
    let label: String = label.nfc().filter(|&character| !is_zero_width(character)).collect();
    let words = label.split(|character: char| character.is_whitespace() || character.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
