//! Any supported file as named columns and a stream of rows.

mod archive;
mod arff;
mod delimited;
mod directory;
mod encoding;
mod fasttext;
mod header;
mod html;
mod json;
mod rasa;
mod row;
mod sample;
mod sheets;
mod source;
mod unsupported;
mod workbook;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use header::Header;
pub use html::decode_html;
pub use row::Row;
pub(crate) use row::read_numbered_lines;
use row::{Parsed, Rows};
use sample::{Sample, SampleLimit};
use sheets::Sheets;
pub use source::Source;

use super::{Format, ReadOptions};
use crate::error::{DataErrorKind, FormatError, ParseError, Result};
use crate::note::Note;

/// A table that is read a row at a time.
pub struct Table {
    /// The file or directory, or the name of a stream.
    pub path: PathBuf,
    /// The format, or `None` for a directory.
    pub format: Option<Format>,
    /// The cell separator of delimited text with several columns.
    pub separator: Option<u8>,
    /// The column names as written. A name is empty if the file gives none.
    pub names: Vec<String>,
    /// Whether the input names its columns.
    pub has_header: bool,
    /// Rows under the header that say more about the columns.
    pub extra_header: Vec<Row>,
    pub(crate) notes: Vec<Note>,
    /// The first rows of data, which [`Self::next_row`] has yet to give.
    pub(crate) sample: VecDeque<Row>,
    /// Whether `sample` holds every row of the table.
    pub(crate) is_sample_complete: bool,
    /// The label columns that the format itself defines, as in an annotation tool's export.
    pub(crate) declared_labels: Vec<usize>,
    /// The errors of the bad rows among the sample, in order.
    sample_errors: VecDeque<ParseError>,
    sheets: Sheets,
    encoding: &'static str,
    rest: Rows,
}

impl Table {
    /// Opens a file or a directory.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        if path.is_dir() {
            let read_directory = || {
                let parsed = rasa::read_directory(path, options)?
                    .unwrap_or_else(|| directory::read(path, options));
                Self::new(path, parsed, None, SampleLimit::FILE, options)
            };
            return read_directory().map_err(|error| error.in_file(path));
        }
        Self::from_source(Source::open(path, options)?, options)
    }

    /// Reads a source as a table.
    pub fn from_source(source: Source, options: &ReadOptions) -> Result<Self> {
        source.check_supported()?;
        let path = source.path.clone();
        Self::parse(&path, source, options).map_err(|error| error.in_file(&path))
    }

    fn parse(
        path: &Path,
        mut source: Source,
        options: &ReadOptions,
    ) -> std::result::Result<Self, ParseError> {
        source.wait_for_first_line()?;
        let detected = if json::is_json(&source.head) { Format::Json } else { Format::Delimited };
        let format = source.format.unwrap_or(detected);
        let limit = if options.is_live {
            SampleLimit::for_live_stream(&source.head)
        } else {
            SampleLimit::FILE
        };
        let source_notes = std::mem::take(&mut source.notes);
        let archive_files = std::mem::take(&mut source.sheets);
        let encoding = source.encoding.name();
        // If `sheet` chose among an archive's files, it does not also name a table in that file.
        let sheet = options.sheet.as_deref().filter(|_| archive_files.names.len() < 2);
        let parsed = match format {
            Format::Delimited => delimited::read(source, options.separator)?,
            Format::Json => json::read(source, options, sheet, limit)?,
            Format::Arff => arff::read(source)?,
            Format::FastText => fasttext::read(source),
            Format::Rasa => rasa::read(source)?,
            Format::Workbook => workbook::read(source, sheet)?,
            Format::Lines => {
                return Err(ParseError::new(FormatError::PlainLines));
            }
        };
        let mut table = Self { encoding, ..Self::new(path, parsed, Some(format), limit, options)? };
        table.notes.splice(..0, source_notes);
        if archive_files.names.len() > 1 {
            table.sheets = archive_files;
        }
        Ok(table)
    }

    fn new(
        path: &Path,
        parsed: Parsed,
        format: Option<Format>,
        limit: SampleLimit,
        options: &ReadOptions,
    ) -> std::result::Result<Self, ParseError> {
        let Parsed { names, rows, mut notes, separator, label_columns, min_width, sheets } = parsed;
        let mut rest = rows.fuse();
        let Sample { items: mut sample, mut errors, is_complete } =
            Sample::read(&mut rest, limit, Row::byte_count)?;
        // A file's first row may be its header, without which any later error would mislead.
        let first_number = sample.first().map(|row| row.number);
        if names.is_none()
            && !options.is_live
            && let Some(error) = errors.pop_front_if(|error| error.row < first_number)
        {
            return Err(error.into_fatal());
        }
        let Header { mut names, has_header, extra_header } = match names {
            Some(names) => Header { names, has_header: true, extra_header: Vec::new() },
            None => header::extract_header(&mut sample, format, options, &mut notes),
        };
        names.resize(names.len().max(min_width), String::new());
        Ok(Self {
            path: path.into(),
            format,
            separator,
            names,
            has_header,
            extra_header,
            notes,
            sample: sample.into(),
            is_sample_complete: is_complete,
            declared_labels: label_columns,
            sample_errors: errors,
            sheets,
            encoding: encoding_rs::UTF_8.name(),
            rest: Box::new(rest),
        })
    }

    /// Returns what was detected about the file and should be shown to the user.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Returns the values that [`ReadOptions::sheet`] can take: a workbook's sheets, a zip
    /// archive's files or a JSON document's lists. It is empty for other input.
    pub fn sheet_names(&self) -> &[String] {
        &self.sheets.names
    }

    /// Returns the one of [`Self::sheet_names`] that is being read.
    pub fn sheet(&self) -> Option<&str> {
        self.sheets.selected.as_deref()
    }

    /// Returns the name of the input's encoding, such as `UTF-8` or `windows-1252`.
    pub fn encoding(&self) -> &'static str {
        self.encoding
    }

    /// As [`Self::next_row`], but skips each record that is not valid JSON and appends its number
    /// to `skipped_rows`, which the caller must report. Other errors are returned.
    pub fn next_valid_row(&mut self, skipped_rows: &mut Vec<u64>) -> Result<Option<Row>> {
        loop {
            match self.next_row() {
                Err(error)
                    if matches!(
                        *error.kind,
                        DataErrorKind::Format(
                            FormatError::InvalidJson { .. }
                                | FormatError::NotJsonObject
                                | FormatError::MixedJsonRecords
                        )
                    ) =>
                {
                    skipped_rows.push(error.get_recoverable_row().ok_or(error)?);
                }
                result => return result,
            }
        }
    }

    /// Returns the next row. After an error with a recoverable row, it can be called again.
    pub fn next_row(&mut self) -> Result<Option<Row>> {
        let next_number = self.sample.front().map_or(u64::MAX, |row| row.number);
        let error = self.sample_errors.pop_front_if(|error| error.row < Some(next_number));
        let item =
            error.map(Err).or_else(|| self.sample.pop_front().map(Ok)).or_else(|| self.rest.next());
        item.map(|row| {
            let row = row?;
            self.check_width(&row)?;
            Ok(row)
        })
        .transpose()
        .map_err(|error: ParseError| error.in_file(&self.path))
    }

    /// In a workbook a cell stays in its column. In CSV an extra cell means that the others moved.
    fn check_width(&self, row: &Row) -> std::result::Result<(), ParseError> {
        let column_count = self.names.len();
        if self.format != Some(Format::Delimited)
            || row.ends.len() <= column_count
            || row.width() <= column_count
        {
            return Ok(());
        }
        let separator = char::from(self.separator.unwrap_or(b','));
        let error = FormatError::ExtraCells { cell_count: row.width(), column_count, separator };
        Err(ParseError::recoverable(row.number, error))
    }
}
