//! Copies a table, and appends the predictions to each row.

use std::io::Write;

use rayon::prelude::*;

use super::row_writer::{RowWriter, TableFormat};
use super::{Detail, Predictor};
use crate::data::{Columns, Note, ReadOptions, Row, Table};
use crate::error::{Error, InferenceError, Result};

/// The approximate size of the rows that are held at once.
const BATCH_BYTES: usize = 1 << 19;
/// The number of rows that one thread takes at a time.
const CHUNK_ROW_COUNT: usize = 128;

/// Appends a label and a probability for each task, and the reason for any abstention, to every row.
pub struct TablePredictor<'a> {
    predictor: &'a dyn Predictor,
    table: Table,
    columns: Columns,
    writer: RowWriter,
    invalid_rows: Vec<u64>,
}

impl<'a> TablePredictor<'a> {
    /// Finds the text columns of `table`. The output is JSON lines for JSON, and otherwise CSV.
    ///
    /// # Errors
    /// The text columns are missing or ambiguous.
    pub fn new(
        predictor: &'a dyn Predictor,
        mut table: Table,
        options: &ReadOptions,
        detail: Detail,
    ) -> Result<Self> {
        let columns = Columns::find(&mut table, options, false)?;
        let writer = RowWriter::new(predictor, &table, detail);
        Ok(Self { predictor, table, columns, writer, invalid_rows: Vec::new() })
    }

    /// Returns the notes on how the file is read.
    pub fn notes(&self) -> &[Note] {
        self.table.notes()
    }

    /// Returns the numbers of the records that [`Self::write`] skipped because they are not valid JSON.
    pub fn invalid_rows(&self) -> &[u64] {
        &self.invalid_rows
    }

    /// Returns the output format.
    pub fn format(&self) -> TableFormat {
        self.writer.format
    }

    /// Sets the output format.
    pub fn set_format(&mut self, format: TableFormat) {
        self.writer.format = format;
    }

    /// Sets whether control characters are replaced, because a terminal shows the output.
    pub fn set_terminal(&mut self, is_terminal: bool) {
        self.writer.is_terminal = is_terminal;
    }

    /// Reads the remaining rows, and writes each to `output` with its predictions.
    ///
    /// # Errors
    /// A row cannot be read, the predictor fails, or writing to `output` fails.
    pub fn write(&mut self, mut output: impl Write) -> Result<()> {
        let Self { predictor, table, columns, writer, invalid_rows } = self;
        let header = writer.format_header(table).map_err(Error::Output)?;
        output.write_all(&header).map_err(Error::Output)?;
        let mut batch = read_batch(table, writer, invalid_rows)?;
        while !batch.is_empty() {
            let predict_batch = || {
                batch
                    .par_chunks(predictor.choose_batch_size(CHUNK_ROW_COUNT, batch.len()))
                    .map(|rows| predict_rows(*predictor, columns, writer, rows))
                    .collect::<Result<Vec<_>>>()
            };
            let (chunks, next_batch) =
                rayon::join(predict_batch, || read_batch(table, writer, invalid_rows));
            output.write_all(&chunks?.concat()).map_err(Error::Output)?;
            batch = next_batch?;
        }
        output.flush().map_err(Error::Output)
    }
}

fn read_batch(
    table: &mut Table,
    writer: &RowWriter,
    invalid_rows: &mut Vec<u64>,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut byte_count = 0;
    while byte_count < BATCH_BYTES
        && let Some(row) = table.next_valid_row(invalid_rows)?
    {
        if let Some(key) = writer.find_key_without_column(&row) {
            let path = table.path.clone();
            return Err(InferenceError::KeyWithoutColumn {
                path,
                row: row.number,
                key: key.into(),
            }
            .into());
        }
        byte_count += row.byte_count() + size_of::<Row>();
        rows.push(row);
    }
    Ok(rows)
}

/// Returns the formatted output for `rows`.
fn predict_rows(
    predictor: &dyn Predictor,
    columns: &Columns,
    writer: &RowWriter,
    rows: &[Row],
) -> Result<Vec<u8>> {
    let mut concatenated = String::new();
    let append_text = |row| {
        let start = concatenated.len();
        columns.append_text(row, &mut concatenated);
        start..concatenated.len()
    };
    let ranges: Vec<_> = rows.iter().map(append_text).collect();
    let texts: Vec<&str> = ranges.into_iter().map(|range| &concatenated[range]).collect();
    let mut buffer = writer.create_buffer();
    predictor.predict(&texts, writer.detail(), &|_, _| {}, &mut |index, prediction| {
        writer.write_row(&rows[index], prediction, &mut buffer).map_err(Error::Output)
    })?;
    buffer.into_bytes().map_err(Error::Output)
}
