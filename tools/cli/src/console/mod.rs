//! Prints results to standard output, and diagnostics to standard error. Control characters are
//! escaped here, so that a user's text cannot send escape sequences to a terminal.

mod comparison;
mod device;
mod evaluation;
mod explanation;
mod grid_search;
mod model;
mod next_steps;
mod progress;
mod stream;
mod table;
#[cfg(feature = "neural")]
mod teacher;

use std::io::{self, Write};

use anyhow::Result;
pub use comparison::format_comparison;
pub use device::{DeviceSummary, format_keys};
pub use evaluation::format_evaluation;
pub use explanation::format_explanation;
pub use grid_search::format_grid_search;
use lexmote_train::data::{Leak, Note};
use lexmote_train::escape::{escape_json_for_terminal, sanitize_for_terminal};
pub use model::format_model;
pub use next_steps::print_next_steps;
pub use progress::with_progress;
pub use stream::format_stream_metrics;
pub use table::format_table;
#[cfg(feature = "neural")]
pub use teacher::format_fine_tuning_summary;

/// The number of leaks that are printed with their statistics. The rest are only named.
const MAX_DETAILED_LEAKS: usize = 5;

/// Prints `value` to standard output: as JSON if `as_json`, or else as the lines of `format_lines`.
pub fn print_result<T: serde::Serialize>(
    as_json: bool,
    value: &T,
    format_lines: impl FnOnce(&T) -> Vec<String>,
) -> Result<()> {
    let mut stdout = io::stdout().lock();
    if as_json {
        writeln!(stdout, "{}", escape_json_for_terminal(&serde_json::to_string(value)?))?;
    } else {
        format_lines(value)
            .iter()
            .try_for_each(|line| writeln!(stdout, "{}", sanitize_for_terminal(line)))?;
    }
    Ok(())
}

/// Prints `text` to standard output as one line.
pub fn print_line(text: &str) -> io::Result<()> {
    print_fields([text.into()].into_iter())
}

/// Prints each of `lines` to standard output.
pub fn print_lines(lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| print_line(line))
}

/// Prints `fields` to standard output as one tab-separated line.
pub fn print_fields(fields: impl Iterator<Item = String>) -> io::Result<()> {
    let escaped: Vec<String> =
        fields.map(|field| sanitize_for_terminal(&field).into_owned()).collect();
    writeln!(io::stdout(), "{}", escaped.join("\t"))
}

/// Prints `prefix: message` to standard error.
pub fn print_notice(prefix: &str, message: &str) {
    print_to_stderr(&format!("{prefix}: {message}"));
}

/// Prints a `note` of the data reader to standard error.
pub fn print_read_note(note: &Note) {
    print_notice("note", &crate::advice::format_read_note(note));
}

/// Prints a training `note` to standard error, with any remedy.
pub fn print_training_note(note: &lexmote_train::Note) {
    print_notice("note", &crate::advice::format_training_note(note));
}

/// Prints `message` to standard error, indented under the preceding notice.
pub fn print_detail(message: &str) {
    print_to_stderr(&format!("  {message}"));
}

fn print_to_stderr(message: &str) {
    for line in message.lines() {
        // A failure to write to standard error cannot be reported.
        _ = writeln!(io::stderr(), "{}", sanitize_for_terminal(line));
    }
}

/// Reports the tokens that leak the label: as a note if they `are_excluded`, or else as a warning.
pub fn print_leaks(leaks: &[Leak], are_excluded: bool) {
    if leaks.is_empty() {
        return;
    }
    if are_excluded {
        print_notice("note", "training will not see these tokens, which give the label away:");
    } else {
        print_notice(
            "warning",
            "these tokens give the label away, so the scores may be too high; --exclude-leaks hides them:",
        );
    }
    let (detailed, remaining) = leaks.split_at(leaks.len().min(MAX_DETAILED_LEAKS));
    detailed.iter().for_each(|leak| print_detail(&leak.to_string()));
    if !remaining.is_empty() {
        let tokens: Vec<&str> = remaining.iter().map(|leak| leak.token.as_str()).collect();
        print_detail(&format!("and {}", tokens.join(", ")));
    }
}

/// Formats `fraction` as a percentage with one decimal.
pub fn format_percent(fraction: impl Into<f64>) -> String {
    format!("{:.1}%", fraction.into() * 100.0)
}

/// Concatenates `sections`, with a blank line between each two.
fn join_sections(sections: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    sections.into_iter().collect::<Vec<_>>().join(&String::new())
}
