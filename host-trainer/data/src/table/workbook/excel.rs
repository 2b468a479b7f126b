//! Excel's formats, read with calamine.

use std::io::Cursor;

use calamine::{
    Data, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsb, Xlsx,
};

use super::{Cell, Sheet, create_damage_error, format_time, is_candidate};
use crate::error::{FormatError, ParseError};
use crate::limits;
use crate::table::unsupported;

const SECONDS_PER_DAY: f64 = 86_400.0;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// Reads XLSX or XLSB.
pub(super) fn read_zipped(bytes: &[u8], requested: Option<&str>) -> Result<Vec<Sheet>, ParseError> {
    let workbook = Xlsx::new(Cursor::new(bytes))
        .map(Sheets::Xlsx)
        .or_else(|error| Xlsb::new(Cursor::new(bytes)).map(Sheets::Xlsb).map_err(|_| error));
    read_sheets(workbook.map_err(create_damage_error)?, requested)
}

/// Reads XLS, whose sheets calamine always holds as grids.
pub(super) fn read_xls(bytes: &[u8], requested: Option<&str>) -> Result<Vec<Sheet>, ParseError> {
    let mut options = XlsOptions::default();
    options.max_cells = limits::MAX_XLS_CELL_COUNT;
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Ok(workbook) => read_sheets(Sheets::Xls(workbook), requested),
        Err(XlsError::CellLimitExceeded { .. }) => {
            Err(ParseError::new(FormatError::TooManyXlsCells))
        }
        Err(error) => {
            Err(unsupported::identify_ole(bytes).unwrap_or_else(|| create_damage_error(error)))
        }
    }
}

fn read_sheets(
    mut workbook: Workbook<'_>,
    requested: Option<&str>,
) -> Result<Vec<Sheet>, ParseError> {
    let all_metadata = workbook.sheets_metadata().to_vec();
    let read_sheet = |metadata: calamine::Sheet| {
        let is_visible =
            metadata.visible == SheetVisible::Visible && metadata.typ == SheetType::WorkSheet;
        let name = metadata.name;
        let cells =
            is_candidate(&name, is_visible, requested).then(|| read_cells(&mut workbook, &name));
        let cells = cells.transpose().map_err(|error| {
            ParseError::new(FormatError::DamagedSheet {
                name: name.clone(),
                cause: error.to_string(),
            })
        })?;
        Ok(Sheet { name, cells })
    };
    all_metadata.into_iter().map(read_sheet).collect()
}

fn read_cells(workbook: &mut Workbook<'_>, name: &str) -> Result<Vec<Cell>, calamine::Error> {
    let mut cells = Vec::new();
    let mut push_cell = |(row, column), value: Data, format_code: Option<&str>| {
        let text = format_value(value, format_code);
        cells.extend((!text.is_empty()).then_some(Cell { row, column, text }));
    };
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut reader = workbook.worksheet_cells_reader(name)?;
            while let Some((cell, style_id)) = reader.next_cell_with_style_id()? {
                let format =
                    reader.styles().get(style_id).and_then(|style| style.number_format.as_ref());
                let format_code = format.map(|format| format.format_code.as_str());
                push_cell(cell.get_position(), cell.get_value().clone().into(), format_code);
            }
        }
        Sheets::Xlsb(workbook) => {
            let mut reader = workbook.worksheet_cells_reader(name)?;
            while let Some(cell) = reader.next_cell()? {
                push_cell(cell.get_position(), cell.get_value().clone().into(), None);
            }
        }
        _ => {
            let range = workbook.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                push_cell((top + row as u32, left + column as u32), value.clone(), None);
            }
        }
    }
    Ok(cells)
}

/// Dates are ISO 8601 and numbers keep their full precision, whatever their format. Times and
/// zero-padded codes read as they are displayed.
fn format_value(value: Data, format_code: Option<&str>) -> String {
    match value {
        Data::String(text) => text,
        Data::DateTime(datetime) if datetime.is_duration() || datetime.as_f64() < 1.0 => {
            format_time(datetime.as_f64() * SECONDS_PER_DAY)
        }
        Data::DateTime(datetime) => {
            let (year, month, day, hour, minute, second, _) = datetime.to_ymd_hms_milli();
            let text = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            text.trim_end_matches(" 00:00:00").into()
        }
        other => {
            let text = other.to_string();
            format_code.and_then(|code| apply_digit_mask(&text, code)).unwrap_or(text)
        }
    }
}

/// Formats `digits` with a `format_code` of zeros, hyphens and spaces, such as `00000\-0000`.
/// Returns `None` for any other value or code.
fn apply_digit_mask(digits: &str, format_code: &str) -> Option<String> {
    let is_mask =
        format_code.starts_with("00") && format_code.bytes().all(|byte| b"0- \\\"".contains(&byte));
    if !is_mask || !digits.bytes().all(|byte| byte.is_ascii_digit()) || digits.is_empty() {
        return None;
    }
    let mut digits = digits.chars().rev();
    let mask = format_code.chars().rev().filter(|symbol| !matches!(symbol, '\\' | '"'));
    let mut reversed: Vec<char> = mask
        .map(|symbol| if symbol == '0' { digits.next().unwrap_or('0') } else { symbol })
        .collect();
    reversed.extend(digits);
    Some(reversed.iter().rev().collect())
}
