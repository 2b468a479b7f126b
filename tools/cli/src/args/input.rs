//! Options for reading input files.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use lexmote_train::data::{
    ColumnNames, Dataset, Format, Join, Numbers, ReadOptions, StarScale, TaskSpec,
};
use lexmote_train::inference::Predictor;

use crate::{advice, console};

/// Overrides for the detected format of a file.
#[derive(Args)]
#[command(next_help_heading = "Input (detected from the file by default)")]
pub struct FileArgs {
    /// The text column, by name or number; repeat it to concatenate several
    #[arg(long, value_name = "COL")]
    text: Vec<String>,
    /// File format: csv, tsv, json, jsonl, arff, fasttext, rasa, xlsx, ods, or lines of plain text
    #[arg(long)]
    format: Option<Format>,
    /// Character encoding, such as utf-8, utf-16le or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Field separator: one character, or "tab"
    #[arg(long, value_name = "CHAR", value_parser = parse_separator)]
    separator: Option<u8>,
    /// The workbook's sheet, the zip archive's file or the JSON document's array
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The file has a header row
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The file has no header row
    #[arg(long)]
    no_header: bool,
}

fn parse_separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character, or \"tab\""),
    }
}

impl FileArgs {
    pub fn build_read_options(&self) -> ReadOptions {
        ReadOptions {
            text: self.text.clone(),
            format: self.format,
            encoding: self.encoding.clone(),
            separator: self.separator,
            sheet: self.sheet.clone(),
            header: (self.header || self.no_header).then_some(self.header),
            ..ReadOptions::default()
        }
    }
}

/// Options that map the values of a label column to classes.
#[derive(Args)]
pub struct LabelArgs {
    /// Labels are ratings: read 1-2 stars as negative, 3 as neutral and 4-5 as positive
    #[arg(long)]
    stars: bool,
    /// Maximum of the rating scale: 5, 10, 50 or 100
    #[arg(long, value_name = "N", requires = "stars")]
    out_of: Option<StarScale>,
    /// Treat this value as a class, although it looks like a missing value, such as null or NA
    #[arg(long, value_name = "LABEL")]
    keep_label: Vec<String>,
    /// Treat this value as a missing label, such as None or "not rated"
    #[arg(long, value_name = "LABEL", allow_negative_numbers = true)]
    drop_label: Vec<String>,
}

impl LabelArgs {
    /// Returns `options` with these arguments set.
    pub fn apply(&self, options: ReadOptions) -> ReadOptions {
        ReadOptions {
            numbers: if self.stars { Numbers::Stars } else { options.numbers },
            star_scale: self.out_of,
            keep_labels: self.keep_label.clone(),
            drop_labels: self.drop_label.clone(),
            ..options
        }
    }
}

/// Options for reading a labelled data set.
#[derive(Args)]
pub struct DataArgs {
    #[command(flatten)]
    file: FileArgs,
    /// The label column, by name or number; repeat it for several tasks
    #[arg(long, value_name = "COL")]
    label: Vec<String>,
    /// A row has any number of labels: a list in one column, or a 0/1 column for each label
    #[arg(long, conflicts_with_all = ["single_label", "stars", "bins"])]
    multi_label: bool,
    /// A row has one label in each label column, even if it looks like a list, such as a|b
    #[arg(long)]
    single_label: bool,
    /// The character between the labels in one cell; implies --multi-label [default: |]
    #[arg(long, value_name = "CHAR", conflicts_with_all = ["single_label", "stars", "bins"])]
    label_separator: Option<char>,
    /// The group column, such as an author; rows of one group stay in the same split
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    #[command(flatten)]
    labels: LabelArgs,
    /// Discretize numeric labels into this many quantile bins
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..), conflicts_with_all = ["classes", "stars"])]
    bins: Option<u8>,
    /// Treat each distinct numeric label as a class, however many there are
    #[arg(long, conflicts_with = "stars")]
    classes: bool,
    /// List every skipped or suspicious row, not just the first ten
    #[arg(long)]
    all_rows: bool,
}

impl DataArgs {
    /// Reads a data set with the precomputed columns of `join` and the row weights in
    /// `weight_column`, and prints its audit.
    pub fn read_joined(
        &self,
        path: &Path,
        preferred_columns: ColumnNames,
        join: Option<&Join>,
        weight_column: Option<&str>,
    ) -> Result<Dataset> {
        self.read_and_audit(
            path,
            &ReadOptions {
                join: join.cloned(),
                weight: weight_column.map(String::from),
                ..self.build_read_options(preferred_columns)
            },
        )
    }

    /// Reads a test set for `model`, and prints its audit. The model's column names are preferred,
    /// and each of its classes is a valid label, even one such as `null`.
    pub fn read_for_model(&self, path: &Path, model: &dyn Predictor) -> Result<Dataset> {
        let mut options = self.build_read_options(model.card().column_names());
        let list_labels =
            |task: TaskSpec| if task.is_multi_label() { vec![task.name] } else { task.labels };
        options.keep_labels.extend(model.tasks().into_iter().flat_map(list_labels));
        self.read_and_audit(path, &options)
    }

    fn build_read_options(&self, preferred_columns: ColumnNames) -> ReadOptions {
        let bins = self.bins.map(|bin_count| Numbers::Bins(bin_count.into()));
        self.labels.apply(ReadOptions {
            labels: self.label.clone(),
            multi_label: (self.multi_label || self.single_label).then_some(self.multi_label),
            label_separator: self.label_separator,
            group: self.group.clone(),
            numbers: bins.or(self.classes.then_some(Numbers::Classes)).unwrap_or_default(),
            preferred: preferred_columns,
            ..self.file.build_read_options()
        })
    }

    fn read_and_audit(&self, path: &Path, options: &ReadOptions) -> Result<Dataset> {
        let data = Dataset::read(path, options)?;
        let max_row_count = if self.all_rows { usize::MAX } else { 10 };
        let findings = data.audit().findings().map(|finding| finding.describe(max_row_count));
        console::print_notice(&path.display().to_string(), &format!("{} rows", data.len()));
        data.notes()
            .iter()
            .map(advice::format_read_note)
            .chain(findings)
            .for_each(|note| console::print_detail(&note));
        Ok(data)
    }
}
