//! fastText's lines: a text with `__label__name` anywhere among its words.

use std::io::BufReader;

use super::Source;
use super::row::{Parsed, Row, read_numbered_lines};
use crate::error::{FormatError, ParseError};

const LABEL_PREFIX: &str = "__label__";
const LABEL_COLUMN: usize = 1;

pub(super) fn read(source: Source) -> Parsed {
    let rows = read_numbered_lines(BufReader::new(source.into_strict_reader()))
        .map(|line| line.and_then(|(number, line)| parse_line(number, &line)));
    let names = vec!["text".into(), "label".into()];
    Parsed { label_columns: vec![LABEL_COLUMN], ..Parsed::new(Some(names), rows) }
}

fn parse_line(number: u64, line: &str) -> Result<Row, ParseError> {
    let (label_words, words): (Vec<&str>, Vec<&str>) =
        line.split_whitespace().partition(|word| word.starts_with(LABEL_PREFIX));
    let mut labels: Vec<&str> = label_words
        .iter()
        .flat_map(|word| word.split(LABEL_PREFIX).skip(1))
        .map(|label| label.trim_end_matches(','))
        .collect();
    labels.sort_unstable();
    labels.dedup();
    if let Some(label) = labels.iter().find(|label| label.contains(',')) {
        let error = FormatError::CommaInFastTextLabel { label: (*label).into() };
        return Err(ParseError::recoverable(number, error));
    }
    let mut row = Row::new(number, [words.join(" "), labels.join("\n")]);
    row.list_columns.extend((labels.len() > 1).then_some(LABEL_COLUMN));
    Ok(row)
}
