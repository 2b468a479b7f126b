//! A text of a transfer set, and its row in a table.

use std::io::{self, Write};

use serde::Serialize;

use crate::data::is_missing;
use crate::escape::escape_spreadsheet_cell;

/// The column that lists the keys of a text's source rows.
const SOURCES_COLUMN: &str = "source_keys";
/// Precedes the hexadecimal digits of a key, so that no program reads it as a number.
const KEY_PREFIX: char = 'k';

/// The origin of a [`TransferText`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TextKind {
    /// A training row.
    Training,
    /// Any other text that the user supplied.
    Unlabelled,
    /// A word of the teacher's vocabulary.
    Vocabulary,
    /// Consecutive words of a row.
    Span,
    /// A span with words of the teacher's vocabulary inserted.
    WordInsertion,
    /// Clauses of a row, one of which is replaced by a clause of another row.
    ClauseSwap,
    /// Clauses of two rows.
    JoinedClauses,
    /// Clauses of a row, with some words replaced by words of other texts.
    WordReplacement,
    /// Clauses of a row, with some words sampled from a masked language model.
    MaskedWords,
}

/// A text for a teacher to label. `Source` identifies a labelled row; by default, it is a hash of the
/// row's tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct TransferText<Source = u64> {
    /// The text.
    pub text: String,
    /// How it was made.
    pub kind: TextKind,
    /// The labelled rows that it was made from. A fit that holds one of them out omits the text.
    pub sources: Vec<Source>,
}

impl TransferText {
    /// The header of the table that [`Self::write_csv`] writes.
    pub const COLUMNS: [&str; 3] = ["text", "kind", SOURCES_COLUMN];

    /// Writes `texts` as CSV. With a probability for each class added to each row, the table is a
    /// [`TableTeacher`](super::TableTeacher).
    ///
    /// # Errors
    /// Writing to `output` fails.
    pub fn write_csv(texts: &[Self], output: impl Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(Self::COLUMNS)?;
        for Self { text, kind, sources } in texts {
            let keys: Vec<String> =
                sources.iter().map(|key| format!("{KEY_PREFIX}{key:016x}")).collect();
            writer.serialize((escape_spreadsheet_cell(text), kind, keys.join(" ")))?;
        }
        writer.flush()
    }
}

/// Returns whether `name` is [`SOURCES_COLUMN`], in any case and with any word separator.
pub(super) fn is_sources_column(name: &str) -> bool {
    let extract_letters =
        |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    extract_letters(name) == extract_letters(SOURCES_COLUMN)
}

/// Returns whether `cell` is empty, as written by any program. R writes `NA`.
pub(super) fn is_empty_cell(cell: &str) -> bool {
    is_missing(cell) || cell.trim() == "NA"
}

/// Parses a cell of [`SOURCES_COLUMN`]; `None` if it is not a list of keys.
pub(super) fn parse_source_keys(cell: &str) -> Option<Vec<u64>> {
    if is_empty_cell(cell) {
        return Some(Vec::new());
    }
    let parse_key = |key: &str| u64::from_str_radix(key.strip_prefix(KEY_PREFIX)?, 16).ok();
    cell.split_whitespace().map(parse_key).collect()
}
