//! XLSX, XLSB, XLS and ODS. Sheets are held as lists of cells, since one cell in a far corner
//! makes a grid of billions.

mod excel;
mod ods;

use std::io::{self, Read};

use super::Source;
use super::archive::{self, Archive};
use super::row::{Parsed, Row};
use super::sheets::Sheets;
use crate::error::{FormatError, ParseError};
use crate::limits;

/// A cell that is not empty. Its `row` and `column` count from 0.
#[derive(Clone)]
struct Cell {
    row: u32,
    column: u32,
    text: String,
}

/// A sheet. One that is hidden or was not requested has no `cells`.
struct Sheet {
    name: String,
    cells: Option<Vec<Cell>>,
}

/// Returns whether to read the sheet `name`: the `requested` one, or else any that `is_visible`.
fn is_candidate(name: &str, is_visible: bool, requested: Option<&str>) -> bool {
    requested.map_or(is_visible, |requested| Sheets::is_match(name, requested))
}

/// Reads the `requested` sheet, or the only one that holds a table.
pub(super) fn read(source: Source, requested: Option<&str>) -> Result<Parsed, ParseError> {
    let bytes = archive::read_to_limit(source.into_strict_reader())?;
    let sheets = if bytes.starts_with(archive::OLE_MAGIC) {
        excel::read_xls(&bytes, requested)?
    } else {
        let mut archive = archive::open_archive(&bytes)?;
        check_unpacked_size(&mut archive)?;
        match archive.by_name("content.xml") {
            Ok(content) => ods::read_sheets(content, requested)?,
            Err(_) => excel::read_zipped(&bytes, requested)?,
        }
    };
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let Some((name, cells)) = select_sheet(sheets) else {
        return Err(Sheets::create_choice_error("sheet", names, requested));
    };
    if let Some(cell) = cells.iter().find(|cell| cell.column as usize >= limits::MAX_COLUMN_COUNT) {
        return Err(ParseError::in_row(u64::from(cell.row) + 1, FormatError::TooManyColumns));
    }
    let sheets = Sheets { names, selected: Some(name) };
    Ok(Parsed {
        notes: Vec::from_iter(sheets.describe("sheet")),
        min_width: cells.iter().map(|cell| cell.column as usize + 1).max().unwrap_or(0),
        sheets,
        ..Parsed::new(None, build_rows(cells).map(Ok))
    })
}

/// Counts by unpacking, since the sizes that an archive declares may be false.
fn check_unpacked_size(archive: &mut Archive<'_>) -> Result<(), ParseError> {
    if archive.decompressed_size().is_some_and(|size| size > limits::MAX_DECOMPRESSED_BYTES.into())
    {
        return Err(archive::create_size_error());
    }
    let mut remaining_bytes = limits::MAX_DECOMPRESSED_BYTES + 1;
    for index in 0..archive.len() {
        // Damage is left for the workbook's reader to describe.
        let Ok(file) = archive.by_index(index) else { continue };
        let mut file = file.take(remaining_bytes);
        let _ = io::copy(&mut file, &mut io::sink());
        remaining_bytes = file.limit();
    }
    if remaining_bytes == 0 { Err(archive::create_size_error()) } else { Ok(()) }
}

/// Returns the name and the sorted cells of the longest sheet, if the others are only a few rows,
/// as a cover or a page of notes is.
fn select_sheet(sheets: Vec<Sheet>) -> Option<(String, Vec<Cell>)> {
    let count_rows = |cells: &[Cell]| cells.chunk_by(|left, right| left.row == right.row).count();
    let mut candidates: Vec<_> =
        sheets.into_iter().filter_map(|sheet| Some((sheet.name, sheet.cells?))).collect();
    for (_, cells) in &mut candidates {
        cells.sort_by_key(|cell| (cell.row, cell.column));
    }
    candidates.sort_by_cached_key(|(_, cells)| count_rows(cells));
    let (name, cells) = candidates.pop()?;
    let max_other_row_count = (count_rows(&cells) / 3).min(10);
    candidates
        .iter()
        .all(|(_, other)| count_rows(other) <= max_other_row_count)
        .then_some((name, cells))
}

/// Builds each row only when it is asked for, since a row takes memory for its empty cells too.
fn build_rows(cells: Vec<Cell>) -> impl Iterator<Item = Row> {
    let mut cells = cells.into_iter().peekable();
    std::iter::from_fn(move || {
        let row_index = cells.peek()?.row;
        let mut row = Row { number: u64::from(row_index) + 1, ..Row::default() };
        while let Some(cell) = cells.next_if(|cell| cell.row == row_index) {
            row.ends.resize(cell.column as usize, row.text.len());
            row.text.push_str(&cell.text);
            row.ends.push(row.text.len());
        }
        Some(row)
    })
}

/// Formats a time of day or a duration as `09:30`, or as `09:30:15` if it has seconds.
fn format_time(total_seconds: f64) -> String {
    let sign = if total_seconds < 0.0 { "-" } else { "" };
    let total_seconds = total_seconds.abs().round() as u64;
    let time = format!("{sign}{:02}:{:02}", total_seconds / 3600, total_seconds / 60 % 60);
    match total_seconds % 60 {
        0 => time,
        seconds => format!("{time}:{seconds:02}"),
    }
}

fn create_damage_error(cause: impl std::fmt::Display) -> ParseError {
    ParseError::new(FormatError::DamagedWorkbook { cause: cause.to_string() })
}
