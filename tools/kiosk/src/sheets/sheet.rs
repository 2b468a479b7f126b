//! Reads an uploaded file into memory, whatever its columns mean.

use std::sync::OnceLock;

use axum::body::Bytes;
use lexmote_train::data::{
    ColumnCandidates, ColumnError, DataError, DataErrorKind, FormatError, ReadOptions, Record,
    Records, Source, Table,
};

use super::dates::{OrderEvidence, ParsedCell, infer_order};

use crate::locale::{Message, message};

const MAX_ROW_COUNT: usize = 200_000;
const MAX_UNPACKED_BYTES: usize = 128 << 20;

/// A table with all of its rows.
pub(crate) struct Sheet {
    /// A name is empty if the header leaves it blank, or there is no header.
    pub(crate) column_names: Vec<String>,
    /// The sheets of a workbook or the files of an archive, and the one that was read.
    pub(crate) sheet_names: Vec<String>,
    pub(crate) sheet_name: Option<String>,
    pub(crate) encoding: &'static str,
    pub(crate) candidates: ColumnCandidates,
    pub(crate) records: Vec<Record>,
    /// The number of each row that could not be read, and the cause.
    pub(crate) bad_rows: Vec<(u64, ReadFailure)>,
    /// For each column, its cells as dates, which are parsed on first use.
    dates: Vec<OnceLock<Vec<ParsedCell>>>,
}

/// Why a file or a row could not be read.
#[derive(Clone, Debug)]
pub(crate) struct ReadFailure {
    pub(crate) message: Message,
    /// The id of a message on the field of the import form that may resolve it.
    pub(crate) advice_id: Option<&'static str>,
    /// The sheets to choose from, if the choice was not clear.
    pub(crate) sheet_names: Vec<String>,
}

impl ReadFailure {
    fn new(message: Message) -> Self {
        Self { message, advice_id: None, sheet_names: Vec::new() }
    }
}

impl From<DataError> for ReadFailure {
    fn from(error: DataError) -> Self {
        let row = error.row.map(|row| format!("row {row}: ")).unwrap_or_default();
        let mut failure = Self::new(format!("{row}{}", error.kind).into());
        failure.advice_id = match *error.kind {
            DataErrorKind::Format(FormatError::UnclearSheet { names, .. }) => {
                failure.sheet_names = names;
                Some("import-advice-sheet")
            }
            DataErrorKind::Format(
                FormatError::UnknownEncoding { .. }
                | FormatError::Undecodable
                | FormatError::UndecodableLine { .. }
                | FormatError::NulBytes { .. },
            ) => Some("import-advice-encoding"),
            DataErrorKind::Format(FormatError::UnusualSeparator { .. }) => {
                Some("import-advice-separator")
            }
            DataErrorKind::Column(ColumnError::AmbiguousHeader) => Some("import-advice-header"),
            _ => None,
        };
        failure
    }
}

impl Sheet {
    pub(crate) fn read(
        file_name: &str,
        bytes: Bytes,
        options: &ReadOptions,
    ) -> Result<Self, ReadFailure> {
        let table = Table::from_source(Source::from_bytes(file_name, bytes, options)?, options)?;
        let mut sheet = Self {
            column_names: table.column_names().iter().map(|name| name.trim().into()).collect(),
            sheet_names: table.sheet_names().to_vec(),
            sheet_name: table.sheet().map(String::from),
            encoding: table.encoding(),
            candidates: ColumnCandidates::find(&table),
            records: Vec::new(),
            bad_rows: Vec::new(),
            dates: vec![OnceLock::new(); table.column_names().len()],
        };
        let mut byte_count = 0;
        for record in Records::with_text_columns(table, Vec::new()) {
            match record {
                Ok(record) => {
                    byte_count += record.byte_count();
                    sheet.records.push(record);
                }
                Err(error) => match error.get_recoverable_row() {
                    Some(row_number) => sheet.bad_rows.push((row_number, error.into())),
                    None => return Err(error.into()),
                },
            }
            if sheet.count_rows() > MAX_ROW_COUNT || byte_count > MAX_UNPACKED_BYTES {
                return Err(ReadFailure::new(message!(
                    "error-too-many-rows",
                    rows = MAX_ROW_COUNT,
                    size = MAX_UNPACKED_BYTES >> 20
                )));
            }
        }
        Ok(sheet)
    }

    pub(crate) fn count_rows(&self) -> usize {
        self.records.len() + self.bad_rows.len()
    }

    /// Returns the index of the column with this name, ignoring ASCII case.
    pub(super) fn find_column(&self, name: &str) -> Option<usize> {
        self.column_names.iter().position(|column_name| column_name.eq_ignore_ascii_case(name))
    }

    /// Returns each record's cell in `column` as a date.
    pub(super) fn get_dates(&self, column: usize) -> &[ParsedCell] {
        let parse =
            |record: &Record| record.cell(column).map(ParsedCell::parse).unwrap_or_default();
        self.dates[column].get_or_init(|| self.records.iter().map(parse).collect())
    }

    pub(super) fn infer_date_order(&self, column: usize) -> OrderEvidence<'_> {
        let cells = self.records.iter().map(|record| record.get_raw_cell(column));
        infer_order(cells.zip(self.get_dates(column).iter().copied()))
    }

    /// Returns the cells of `column` that have a value.
    pub(crate) fn iter_column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.records.iter().filter_map(move |record| record.cell(column))
    }
}
