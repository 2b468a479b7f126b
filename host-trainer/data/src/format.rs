//! The supported file formats.

use std::str::FromStr;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// CSV, TSV and other delimited text.
    Delimited,
    /// JSON lines, or an array.
    Json,
    /// Weka's ARFF.
    Arff,
    /// fastText's `__label__` lines.
    FastText,
    /// Rasa's NLU training data in YAML. Its JSON form is [`Self::Json`].
    Rasa,
    /// XLSX, XLS or ODS.
    Workbook,
    /// One text a line, with no labels.
    Lines,
}

impl FromStr for Format {
    type Err = &'static str;

    /// Takes a format's name or its file extension.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "csv" | "tsv" | "tab" | "psv" => Self::Delimited,
            "json" | "jsonl" | "ndjson" => Self::Json,
            "arff" => Self::Arff,
            "fasttext" => Self::FastText,
            "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Self::Workbook,
            "rasa" => Self::Rasa,
            "lines" => Self::Lines,
            _ => {
                return Err(
                    "the formats are csv, tsv, json, jsonl, arff, fasttext, rasa, xlsx, ods and lines",
                );
            }
        })
    }
}
