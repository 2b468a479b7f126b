//! Reads labelled texts one at a time, from a table that may never end.

use super::missing::LabelFilter;
use super::stars::{Rating, parse_bare_rating};
use super::table::Row;
use super::{Columns, Numbers, ReadOptions, Rule, StarScale, Table, TaskSpec};
use crate::error::{ColumnError, LabelError, ParseError, Result};
use crate::label_lists::BracketedList;
use crate::note::Note;

/// This many ratings above an inferred scale end the stream, if they are also a tenth of all.
const MIN_OUT_OF_SCALE_COUNT: usize = 2;

/// One row of a stream.
pub struct Example {
    /// The row number in the input.
    pub row_number: u64,
    /// The joined text columns.
    pub text: String,
    /// The label, after the task's rule.
    pub label: String,
}

/// An iterator over a table's examples. It can continue after an error with a recoverable row.
pub struct ExampleReader {
    table: Table,
    columns: Columns,
    task: TaskSpec,
    filter: LabelFilter,
    /// The scale of the ratings, if it came from the first rows and later ones may contradict it.
    inferred_scale: Option<StarScale>,
    rating_count: usize,
    out_of_scale_count: usize,
}

impl ExampleReader {
    /// Finds the text columns and the single label column of `table`, and the scale of its ratings.
    pub fn new(mut table: Table, options: &ReadOptions) -> Result<Self> {
        let columns = Columns::find(&mut table, options, true)?;
        let label_names = columns.get_recorded_names(&table).1;
        let [name] = &label_names[..] else {
            return Err(ParseError::new(ColumnError::SeveralStreamTasks).in_file(&table.path));
        };
        let cells = || table.sample.iter().map(|row| row.cell(columns.labels[0]));
        let filter = LabelFilter::new(cells(), options);
        let mut inferred_scale = None;
        let mut rule = Rule::Same;
        if options.numbers == Numbers::Stars {
            let labels: Vec<&str> = cells().filter(|cell| filter.accepts(cell)).collect();
            let scale = resolve_scale(&labels, name, options.star_scale)
                .map_err(|error| error.in_file(&table.path))?;
            inferred_scale = options.star_scale.is_none().then_some(scale);
            rule = Rule::from_star_scale(scale);
        }
        table.notes.extend(inferred_scale.map(|scale| Note::StreamScale { scale }));
        let task = TaskSpec { name: name.clone(), column: name.clone(), rule, labels: Vec::new() };
        Ok(Self {
            table,
            columns,
            task,
            filter,
            inferred_scale,
            rating_count: 0,
            out_of_scale_count: 0,
        })
    }

    /// The keys of the text columns' names.
    pub fn text_column_names(&self) -> Vec<String> {
        self.columns.get_recorded_names(&self.table).0
    }

    /// The label column and its rule. The list of labels is empty.
    pub fn task(&self) -> &TaskSpec {
        &self.task
    }

    /// What was detected about the input.
    pub fn notes(&self) -> &[Note] {
        self.table.notes()
    }

    fn parse_row(&mut self, row: &Row) -> std::result::Result<Example, ParseError> {
        let cell = &*row.get_label_cell(self.columns.labels[0]);
        if let Some(list) = BracketedList::parse(cell).filter(BracketedList::has_several_strings) {
            return Err(ParseError::recoverable(
                row.number,
                LabelError::SeveralLabels { labels: list.items },
            ));
        }
        let mut text = String::new();
        self.columns.append_text(row, &mut text);
        if text.is_empty() {
            return Err(ParseError::recoverable(row.number, ColumnError::EmptyText));
        } else if !self.filter.accepts(cell) {
            let error = match self.filter.describe_default(cell.trim()) {
                Some(Note::ReadAsMissing { label }) => LabelError::ReadAsMissing { label },
                _ => LabelError::Missing,
            };
            return Err(ParseError::recoverable(row.number, error));
        }
        self.check_scale(cell, row.number)?;
        let label = self.task.map_value_to_label(cell).ok_or_else(|| {
            ParseError::recoverable(
                row.number,
                self.task.create_value_error(cell, &self.task.column),
            )
        })?;
        Ok(Example { row_number: row.number, text, label })
    }

    /// Fails once the ratings show that the inferred scale is too small.
    fn check_scale(&mut self, cell: &str, row_number: u64) -> std::result::Result<(), ParseError> {
        let Some(scale) = self.inferred_scale else { return Ok(()) };
        let is_above =
            parse_bare_rating(cell).is_some_and(|value| value > f64::from(u8::from(scale)));
        self.rating_count += 1;
        self.out_of_scale_count += usize::from(is_above);
        if self.out_of_scale_count < MIN_OUT_OF_SCALE_COUNT
            || self.out_of_scale_count * 10 < self.rating_count
        {
            return Ok(());
        }
        let error = LabelError::ScaleExceeded {
            exceeding_count: self.out_of_scale_count,
            rating_count: self.rating_count,
            scale,
        };
        Err(ParseError::in_row(row_number, error))
    }
}

/// The `requested` scale, or the one that the first `labels` of the column called `name` imply.
fn resolve_scale(
    labels: &[&str],
    name: &str,
    requested: Option<StarScale>,
) -> std::result::Result<StarScale, ParseError> {
    if let [first, _, ..] = labels
        && labels.iter().all(|label| Rating::parse(label).is_none())
    {
        return Err(ParseError::new(LabelError::NotRatings {
            column: name.into(),
            example: (*first).into(),
        }));
    }
    match requested.map_or_else(|| StarScale::infer(labels.iter().copied()), Ok) {
        Ok(scale) => Ok(scale),
        // The few higher ratings are skipped as bad rows.
        Err(ambiguity) if ambiguity.is_mostly_five => Ok(StarScale::Five),
        Err(ambiguity) => {
            Err(ParseError::new(LabelError::AmbiguousScale { column: name.into(), ambiguity }))
        }
    }
}

impl Iterator for ExampleReader {
    type Item = Result<Example>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.table.next_row().transpose()? {
                Ok(row) if row.is_blank() || self.columns.is_header(&row, &self.table) => {}
                Ok(row) => {
                    return Some(
                        self.parse_row(&row).map_err(|error| error.in_file(&self.table.path)),
                    );
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
