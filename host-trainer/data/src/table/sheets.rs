//! The choice among several tables in one file.

use crate::error::{FormatError, ParseError};
use crate::note::Note;

/// The tables that one file holds: a workbook's sheets, a zip archive's files or a JSON
/// document's lists.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheets {
    pub(super) names: Vec<String>,
    pub(super) selected: Option<String>,
}

impl Sheets {
    /// Returns a note on which of several tables was read. `kind` is what such a table is called.
    pub(super) fn describe(&self, kind: &'static str) -> Option<Note> {
        let selected = self.selected.as_ref().filter(|_| self.names.len() > 1)?;
        Some(Note::Sheet { kind, selected: selected.clone(), names: self.names.clone() })
    }

    /// Returns whether `name` is the `requested` one, ignoring case and outer spaces.
    pub(super) fn is_match(name: &str, requested: &str) -> bool {
        name.trim().to_lowercase() == requested.trim().to_lowercase()
    }

    /// Creates the error for a `requested` name that is absent, or for no clear default.
    pub(super) fn create_choice_error(
        kind: &'static str,
        names: Vec<String>,
        requested: Option<&str>,
    ) -> ParseError {
        ParseError::new(FormatError::UnclearSheet {
            kind,
            requested: requested.map(String::from),
            names,
        })
    }
}
