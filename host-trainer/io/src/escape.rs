//! Escapes untrusted text for terminals and spreadsheets.

use std::borrow::Cow;

/// Returns whether `c` is a control character or a bidirectional override, embedding or isolate.
fn is_terminal_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Escapes the control and bidirectional characters in one line of `json`, for a terminal. The
/// decoded values are unchanged.
pub fn escape_json_for_terminal(json: &str) -> String {
    let escape_char = |c: char| format!("\\u{:04x}", u32::from(c));
    let parts = json.split_inclusive(is_terminal_control).map(|part| {
        match part.char_indices().next_back() {
            Some((last_offset, c)) if is_terminal_control(c) => {
                Cow::from(format!("{}{}", &part[..last_offset], escape_char(c)))
            }
            _ => part.into(),
        }
    });
    parts.collect()
}

/// Replaces the control and bidirectional characters in `text`: whitespace by a space, and others
/// by `�`.
pub fn sanitize_for_terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_terminal_control) {
        return text.into();
    }
    let get_replacement =
        |c: char| if c.is_whitespace() { ' ' } else { char::REPLACEMENT_CHARACTER };
    text.chars().map(|c| if is_terminal_control(c) { get_replacement(c) } else { c }).collect()
}

/// Escapes `cell` for a spreadsheet, and also for a terminal if `is_terminal`.
pub fn escape_table_cell(cell: &str, is_terminal: bool) -> Cow<'_, str> {
    let cell = escape_spreadsheet_cell(cell);
    if is_terminal { sanitize_for_terminal(&cell).into_owned().into() } else { cell }
}

/// Prefixes an apostrophe if a spreadsheet would evaluate `cell` as a formula. Numbers are
/// unchanged.
pub fn escape_spreadsheet_cell(cell: &str) -> Cow<'_, str> {
    let is_number = || {
        cell.len() == 1
            || cell.trim().trim_end_matches('%').replace(',', ".").parse().is_ok_and(f64::is_finite)
    };
    match cell.trim_start().as_bytes() {
        [b'+' | b'-', ..] if is_number() => cell.into(),
        [b'=' | b'+' | b'-' | b'@', ..] => format!("'{cell}").into(),
        _ => cell.into(),
    }
}

/// Encodes `bytes` as lower-case hexadecimal.
pub fn encode_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Returns the first 40 characters of `text`, sanitised and in double quotes.
pub fn quote_excerpt(text: &str) -> String {
    format!("\"{}\"", format_excerpt(text, 40))
}

/// Returns the first `max_chars` characters of `text`, sanitised, with an ellipsis if it is longer.
pub fn format_excerpt(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", sanitize_for_terminal(&text[..end])),
        None => sanitize_for_terminal(text).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_escaped_and_numbers_are_not() {
        for cell in
            ["=1+1", " =cmd|x", "\t@SUM(A1)", "+A1", "-2+3", "-2+3+cmd|' /C calc'!A0", "@user hi"]
        {
            assert_eq!(escape_spreadsheet_cell(cell), format!("'{cell}"));
        }
        for cell in ["-1.5", "+3", "-1e-5", "-", "a=b", "", "é"] {
            assert_eq!(escape_spreadsheet_cell(cell), cell);
        }
    }

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(sanitize_for_terminal("a\x1b[2J\u{9b}b\nc\u{202E}"), "a�[2J�b c�");
    }
}
