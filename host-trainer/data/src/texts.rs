//! Reads unlabelled texts.

use std::path::Path;

use super::{Columns, ReadOptions, Source, Table};
use crate::error::Result;
use crate::label_keys::normalize_label;
use crate::missing::is_missing;

/// Unlabelled input: plain lines or a table.
pub enum Texts {
    /// One text a line.
    Lines(Source),
    /// Rows of cells.
    Table(Table),
}

impl Texts {
    /// Opens a file or a directory.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        if path.is_dir() {
            return Table::open(path, options).map(Self::Table);
        }
        Self::from_source(Source::open(path, options)?, options)
    }

    /// Reads `source` as a table if its format or `options` imply one, and otherwise as lines.
    pub fn from_source(source: Source, options: &ReadOptions) -> Result<Self> {
        if source.is_table() || options.describes_table() {
            return Table::from_source(source, options).map(Self::Table);
        }
        source.check_supported()?;
        Ok(Self::Lines(source))
    }
}

/// Returns the row number and the text of each row or line of the file at `path`.
pub fn read_texts(path: &Path, options: &ReadOptions) -> Result<Vec<(u64, String)>> {
    read_rows_without_labels(path, options, &[])
}

/// Like [`read_texts`], but skips each row that has a value in a label column of `options.preferred`.
pub fn read_unlabelled_texts(path: &Path, options: &ReadOptions) -> Result<Vec<(u64, String)>> {
    read_rows_without_labels(path, options, &options.preferred.labels)
}

fn read_rows_without_labels(
    path: &Path,
    options: &ReadOptions,
    label_names: &[String],
) -> Result<Vec<(u64, String)>> {
    let mut table = match Texts::open(path, options)? {
        Texts::Table(table) => table,
        Texts::Lines(source) => {
            return source
                .into_lines()?
                .zip(1..)
                .map(|(text, number)| Ok((number, text?)))
                .collect();
        }
    };
    let columns = Columns::find(&mut table, options, false)?;
    let label_keys: Vec<String> = label_names.iter().map(|name| normalize_label(name)).collect();
    let label_indices: Vec<usize> = (0..table.names.len())
        .filter(|&index| label_keys.contains(&normalize_label(&table.names[index])))
        .collect();
    let mut texts = Vec::new();
    while let Some(row) = table.next_row()? {
        if !label_indices.iter().all(|&index| is_missing(row.cell(index).trim())) {
            continue;
        }
        let mut text = String::new();
        columns.append_text(&row, &mut text);
        texts.push((row.number, text));
    }
    Ok(texts)
}
