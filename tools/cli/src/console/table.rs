//! Formats tables with aligned columns.

use lexmote_train::escape::sanitize_for_terminal;
use unicode_width::UnicodeWidthStr;

/// Formats each of `rows` as an indented line. `alignments` has `<` (left) or `>` (right) for each
/// column; its last character applies to all further columns.
pub fn format_table(
    alignments: &str,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
) -> Vec<String> {
    let rows: Vec<Vec<String>> = rows
        .into_iter()
        .map(|row| {
            row.into_iter().map(|cell| sanitize_for_terminal(cell.as_ref()).into()).collect()
        })
        .collect();
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let measure_column = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..column_count).map(measure_column).collect();
    let format_row = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if alignments.as_bytes()[column.min(alignments.len() - 1)] == b'<' {
                format!("  {cell}{padding}")
            } else {
                format!("  {padding}{cell}")
            }
        });
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(format_row).collect()
}
