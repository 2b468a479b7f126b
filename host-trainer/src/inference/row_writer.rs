//! Formats a table's rows, followed by their predictions, as CSV or JSON lines.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::fields::{Field, FieldLayout};
use super::{Detail, Predictor, TextPrediction};
use crate::data::{Format, Row, Table};
use crate::escape::{escape_json_for_terminal, escape_table_cell};

type CsvWriter = csv::Writer<Vec<u8>>;

/// The output format of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// Cells with this separator. One that a spreadsheet would run as a formula gets an apostrophe in front.
    Delimited(u8),
    /// One object for each row, with its values unchanged.
    JsonLines,
}

/// Formatted rows, in memory.
pub(super) enum RowBuffer {
    Delimited(Box<CsvWriter>),
    JsonLines(Vec<u8>),
}

impl RowBuffer {
    pub(super) fn into_bytes(self) -> io::Result<Vec<u8>> {
        match self {
            Self::Delimited(writer) => writer.into_inner().map_err(csv::IntoInnerError::into_error),
            Self::JsonLines(bytes) => Ok(bytes),
        }
    }
}

pub(super) struct RowWriter {
    layout: FieldLayout,
    /// The names of the input's columns, made distinct.
    input_names: Vec<String>,
    /// The names of the appended columns, distinct from those and from each other.
    appended_names: Vec<String>,
    pub(super) format: TableFormat,
    pub(super) is_terminal: bool,
}

impl RowWriter {
    pub(super) fn new(predictor: &dyn Predictor, table: &Table, detail: Detail) -> Self {
        let layout = FieldLayout::new(predictor.tasks(), detail, str::to_owned);
        let names = table.names.iter().zip(1..).map(|(name, number)| {
            if name.is_empty() { format!("column_{number}") } else { name.clone() }
        });
        let mut input_names = make_names_unique(
            names.chain(layout.list_column_names()).chain(["unknown_reason".into()]),
        );
        let appended_names = input_names.split_off(table.names.len());
        let format = match table.format {
            Some(Format::Json) => TableFormat::JsonLines,
            _ => TableFormat::Delimited(table.separator.unwrap_or(b',')),
        };
        Self { layout, input_names, appended_names, format, is_terminal: false }
    }

    pub(super) fn detail(&self) -> Detail {
        self.layout.detail
    }

    pub(super) fn create_buffer(&self) -> RowBuffer {
        match self.format {
            TableFormat::Delimited(separator) => {
                let writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
                RowBuffer::Delimited(Box::new(writer))
            }
            TableFormat::JsonLines => RowBuffer::JsonLines(Vec::new()),
        }
    }

    /// Returns a key of the JSON `row` that delimited output would lose, because the header lacks it.
    pub(super) fn find_key_without_column<'r>(&self, row: &'r Row) -> Option<&'r str> {
        let key = row.cell(self.input_names.len());
        (row.json.is_some() && !key.is_empty() && self.format != TableFormat::JsonLines)
            .then_some(key)
    }

    /// Returns the header rows of `table`, extended by the appended columns.
    pub(super) fn format_header(&self, table: &Table) -> io::Result<Vec<u8>> {
        let mut buffer = self.create_buffer();
        if let RowBuffer::Delimited(writer) = &mut buffer {
            if table.has_header {
                let mut names = table.names.iter().chain(&self.appended_names);
                names.try_for_each(|name| self.write_cell(writer, name))?;
                writer.write_record(None::<&[u8]>)?;
            }
            for row in &table.extra_header {
                self.write_input_cells(writer, row)?;
                writer.write_record(self.appended_names.iter().map(|_| ""))?;
            }
        }
        buffer.into_bytes()
    }

    pub(super) fn write_row(
        &self,
        row: &Row,
        prediction: &TextPrediction,
        buffer: &mut RowBuffer,
    ) -> io::Result<()> {
        match buffer {
            RowBuffer::Delimited(writer) => self.write_delimited_row(row, prediction, writer),
            RowBuffer::JsonLines(bytes) => self.write_json_line(row, prediction, bytes),
        }
    }

    fn write_delimited_row(
        &self,
        row: &Row,
        prediction: &TextPrediction,
        writer: &mut CsvWriter,
    ) -> io::Result<()> {
        self.write_input_cells(writer, row)?;
        let mut write_field = |field: Field<'_>| match field {
            Field::Answer(label, probability) => {
                self.write_cell(writer, label)?;
                Ok(writer.write_field(probability.to_string())?)
            }
            Field::LabelSet(selected) => {
                let cells = self.layout.format_label_set(selected);
                cells.iter().try_for_each(|cell| self.write_cell(writer, cell))
            }
            Field::ClassProbability(_, probability) => {
                Ok(writer.write_field(probability.to_string())?)
            }
        };
        let mut result = Ok(());
        let unknown = self.layout.for_each_field(prediction, |field| {
            if result.is_ok() {
                result = write_field(field);
            }
        });
        result?;
        Ok(writer.write_record([unknown.map_or("", |reason| reason.as_str())])?)
    }

    fn write_input_cells(&self, writer: &mut CsvWriter, row: &Row) -> io::Result<()> {
        (0..self.input_names.len()).try_for_each(|column| self.write_cell(writer, row.cell(column)))
    }

    fn write_cell(&self, writer: &mut CsvWriter, cell: &str) -> io::Result<()> {
        Ok(writer.write_field(&*escape_table_cell(cell, self.is_terminal))?)
    }

    fn write_json_line(
        &self,
        row: &Row,
        prediction: &TextPrediction,
        output: &mut Vec<u8>,
    ) -> io::Result<()> {
        let mut record: Map<String, Value> = row.json.clone().unwrap_or_else(|| {
            let names = self.input_names.iter().enumerate();
            names.map(|(column, name)| (name.clone(), row.cell(column).into())).collect()
        });
        let mut values: Vec<Value> = Vec::new();
        let unknown = self.layout.for_each_field(prediction, |field| match field {
            Field::Answer(label, probability) => {
                values.extend([label.into(), probability.to_f64().into()])
            }
            Field::LabelSet(selected) => {
                values.push(selected.iter().map(|&(label, _)| label).collect());
                values.push(selected.iter().map(|(_, probability)| probability.to_f64()).collect());
            }
            Field::ClassProbability(_, probability) => values.push(probability.to_f64().into()),
        });
        values.push(unknown.map(|reason| reason.as_str()).into());
        for (name, value) in self.appended_names.iter().zip(values) {
            let mut name = name.clone();
            while record.contains_key(&name) {
                name.push('_');
            }
            record.insert(name, value);
        }
        let line = serde_json::to_string(&record)?;
        writeln!(
            output,
            "{}",
            if self.is_terminal { escape_json_for_terminal(&line) } else { line }
        )
    }
}

/// Appends `_2`, `_3` and so on to each name that an earlier one has.
fn make_names_unique(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut use_counts: FxHashMap<String, usize> = FxHashMap::default();
    let make_unique = |name: String| {
        let mut unique = name.clone();
        while use_counts.contains_key(&unique) {
            let use_count = use_counts.entry(name.clone()).or_default();
            *use_count += 1;
            unique = format!("{name}_{use_count}");
        }
        use_counts.insert(unique.clone(), 1);
        unique
    };
    names.map(make_unique).collect()
}
