//! Recognizes an earlier output of `predict`, which is all that `predict -o` may replace.
//!
//! The predictions must be the last columns. A file with a column after them, such as labels that a
//! person added or a log from `device pull`, holds data that `predict` could not write again.

use std::fs::File;
use std::io;

use lexmote_train::files::{OutputKind, read_prefix};
use serde_json::{Map, Value};

const SAMPLE_BYTES: usize = 1 << 20;
const SAMPLE_ROWS: usize = 20;

pub const PREDICT_OUTPUT: OutputKind = OutputKind {
    description: "a file of answers",
    extensions: &["csv", "tsv", "tab", "jsonl", "ndjson", "txt"],
    matches: is_prediction_file,
};

fn is_prediction_file(file: &File) -> io::Result<bool> {
    let sample = read_prefix(file, SAMPLE_BYTES)?;
    Ok(is_prediction_lines(&sample)
        || is_prediction_json(&sample)
        || b",\t;|".iter().any(|&separator| is_prediction_table(&sample, separator)))
}

/// Whether each line has a label and a probability for each task, and may end with a reason.
fn is_prediction_lines(sample: &[u8]) -> bool {
    String::from_utf8_lossy(sample).lines().take(SAMPLE_ROWS).all(|line| {
        let fields: Vec<&str> = line.split('\t').collect();
        let (predictions, reason) = fields.as_chunks::<2>();
        !predictions.is_empty()
            && predictions.iter().all(|[_, probability]| is_probability(probability))
            && reason.iter().copied().all(is_abstention_reason)
    })
}

fn is_prediction_json(sample: &[u8]) -> bool {
    let line = sample.split(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice::<Map<String, Value>>(line).is_ok_and(|record| {
        ends_with_prediction_columns(&record.keys().map(String::as_str).collect::<Vec<_>>())
    })
}

/// Whether the header ends with the prediction columns, or each row ends with a prediction.
fn is_prediction_table(sample: &[u8], separator: u8) -> bool {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(sample);
    let records: Vec<_> = reader.into_records().take(SAMPLE_ROWS).map_while(Result::ok).collect();
    let rows: Vec<Vec<&str>> = records.iter().map(|record| record.iter().collect()).collect();
    let ends_with_prediction = |row: &Vec<&str>| match row[..] {
        [.., _, _, probability, reason] => {
            is_probability(probability) && is_abstention_reason(reason)
        }
        _ => false,
    };
    rows.first().is_some_and(|first| {
        ends_with_prediction_columns(first) || rows.iter().all(ends_with_prediction)
    })
}

/// Whether `names` ends with the columns that `predict` adds. These have a suffix if there are
/// several tasks or ranks, or if the input has a column of the same name.
fn ends_with_prediction_columns(names: &[&str]) -> bool {
    let Some((last_name, names)) = names.split_last() else { return false };
    let mut names = names.iter().rev().skip_while(|name| name.starts_with("p_"));
    last_name.starts_with("unknown_reason")
        && ["probability", "predicted"]
            .iter()
            .all(|prefix| names.next().is_some_and(|name| name.starts_with(prefix)))
}

/// Whether `field` has the four decimals that `predict` writes, once or for each label of a set.
fn is_probability(field: &str) -> bool {
    field.split('|').all(|number| {
        let decimals = number.strip_prefix("0.").or(number.strip_prefix("1.")).unwrap_or_default();
        decimals.len() == 4 && decimals.bytes().all(|byte| byte.is_ascii_digit())
    })
}

fn is_abstention_reason(field: &str) -> bool {
    ["", "empty", "unfamiliar", "short", "out-of-scope", "uncertain", "no-label"].contains(&field)
}
