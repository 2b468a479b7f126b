//! Decides which columns of a table are the text and the labels. `docs/data.md` states the rules.

mod candidates;
mod column;
mod label;
mod multi_label;
mod select;
mod text;

pub use candidates::ColumnCandidates;

use super::table::{Row, decode_html};
use super::{ReadOptions, Table};
use crate::error::Result;
use crate::label_keys::normalize_label;
use crate::note::Note;

/// The columns in use, by index.
#[derive(Default)]
pub struct Columns {
    pub(crate) text: Vec<usize>,
    pub(crate) labels: Vec<usize>,
    pub(crate) group: Option<usize>,
    pub(crate) weight: Option<usize>,
    pub(crate) id: Option<usize>,
}

impl Columns {
    /// Finds the text columns, and the label columns if `needs_labels`, and names them in the
    /// table's notes.
    pub fn find(table: &mut Table, options: &ReadOptions, needs_labels: bool) -> Result<Self> {
        let columns = select::select_columns(table, options, needs_labels)
            .map_err(|error| error.in_file(&table.path))?;
        let list_columns =
            |indices: &[usize]| indices.iter().map(|&index| table.get_column_ref(index)).collect();
        let labels = list_columns(if needs_labels { &columns.labels } else { &[] });
        table.notes.push(Note::Columns { text: list_columns(&columns.text), labels });
        Ok(columns)
    }

    fn contains(&self, index: usize) -> bool {
        self.text
            .iter()
            .chain(&self.labels)
            .chain(&self.group)
            .chain(&self.weight)
            .chain(&self.id)
            .any(|&used| used == index)
    }

    /// The keys of the text columns' names, and the label columns' names, as a model records them.
    /// A column with a blank or repeated name is recorded by its number.
    pub(crate) fn get_recorded_names(&self, table: &Table) -> (Vec<String>, Vec<String>) {
        let list_names = |indices: &[usize], default_name: &str| -> Vec<String> {
            let is_repeated = |name: &str| {
                table.names.iter().filter(|other| other.trim() == name).nth(1).is_some()
            };
            let get_name = |&index: &usize| match table.names[index].trim() {
                "" if indices.len() == 1 => default_name.into(),
                name if name.is_empty() || is_repeated(name) => (index + 1).to_string(),
                name => name.into(),
            };
            indices.iter().map(get_name).collect()
        };
        let text_keys =
            list_names(&self.text, "text").iter().map(|name| normalize_label(name)).collect();
        (text_keys, list_names(&self.labels, "label"))
    }

    /// Whether `row` is a header row again, as in files that were concatenated.
    pub(crate) fn is_header(&self, row: &Row, table: &Table) -> bool {
        let get_cell = |index: usize| row.cell(index).trim_start_matches('\u{FEFF}');
        let is_name = |index: usize| get_cell(index) == table.names[index];
        let mut used = self.text.iter().chain(&self.labels);
        let has_used_names = !self.labels.is_empty()
            && used.all(|&index| !table.names[index].is_empty() && is_name(index));
        table.has_header
            && (has_used_names
                || (0..table.names.len()).all(is_name)
                || table.extra_header.iter().any(|header| header.cells().eq(row.cells())))
    }

    /// Appends the text of `row` to `text`. A full stop between columns ends a negation's scope.
    pub fn append_text(&self, row: &Row, text: &mut String) {
        let cells =
            self.text.iter().map(|&index| row.cell(index).trim()).filter(|cell| !cell.is_empty());
        for (position, cell) in cells.enumerate() {
            text.push_str(if position == 0 { "" } else { " .\n" });
            text.push_str(&decode_html(cell));
        }
    }
}
