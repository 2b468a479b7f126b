//! Parses word vectors in GloVe's text format and in word2vec's text and binary formats.

use std::io::{BufRead, Read};

use super::{LexiconWarning, NumberedLines, ParseResult, ScoreTable, parse_number};
use crate::error::{LexiconError, ParseError};

/// Later words are ignored: the files are sorted by frequency, and no model can store more.
const MAX_WORD_COUNT: usize = 100_000;
const MAX_WORD_BYTES: u64 = 1000;

/// Returns an empty table with one score per vector component, named from `1` to `dimension`.
fn create_table(dimension: usize) -> ParseResult<ScoreTable> {
    ScoreTable::new((1..=dimension.min(1 << 16)).map(|component| component.to_string()))
}

/// Returns whether `table` has reached [`MAX_WORD_COUNT`], and if so appends to `warnings`.
fn warn_if_full(table: &ScoreTable, warnings: &mut Vec<LexiconWarning>) -> bool {
    let is_full = table.terms.len() == MAX_WORD_COUNT;
    warnings.extend(is_full.then_some(LexiconWarning::Truncated { word_count: MAX_WORD_COUNT }));
    is_full
}

/// Parses word2vec's first line as `(word count, dimension)`.
fn parse_header(line: &str) -> Option<(usize, usize)> {
    let (word_count, dimension) = line.trim().split_once(' ')?;
    word_count.parse().ok().zip(dimension.parse().ok())
}

pub(super) fn parse_text(
    lines: NumberedLines<'_>,
    warnings: &mut Vec<LexiconWarning>,
) -> ParseResult<ScoreTable> {
    let mut table = ScoreTable::default();
    for line in lines {
        let (line_number, line) = line?;
        let fields: Vec<&str> = line.split([' ', '\t']).filter(|field| !field.is_empty()).collect();
        let is_first_line = table.accumulator_count == 0;
        if is_first_line {
            let header = parse_header(&line);
            table = create_table(header.map_or(fields.len() - 1, |(_, dimension)| dimension))?;
            if header.is_some() {
                continue;
            }
        }
        if warn_if_full(&table, warnings) {
            break;
        }
        let dimension = table.accumulator_count - 1;
        // The vector is taken from the end, because some of GloVe's words contain spaces.
        let (word_fields, value_fields) = fields.split_at(fields.len().saturating_sub(dimension));
        let values: Option<Vec<f32>> =
            value_fields.iter().map(|field| parse_number(field)).collect();
        let Some(values) = values.filter(|values| values.len() == dimension) else {
            return Err(ParseError::in_row(line_number, LexiconError::InvalidVector { dimension }));
        };
        table.push_entry(&word_fields.join(" "), values.into_iter().enumerate());
    }
    Ok(table.into_mean_scores())
}

pub(super) fn parse_binary(
    mut reader: impl BufRead,
    warnings: &mut Vec<LexiconWarning>,
) -> ParseResult<ScoreTable> {
    let read_field = |reader: &mut dyn BufRead, terminator: u8| -> ParseResult<String> {
        let mut bytes = Vec::new();
        reader.take(MAX_WORD_BYTES).read_until(terminator, &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).trim().into())
    };
    let (word_count, dimension) = parse_header(&read_field(&mut reader, b'\n')?)
        .ok_or_else(|| ParseError::new(LexiconError::InvalidWord2VecHeader))?;
    let mut table = create_table(dimension)?;
    let mut vector_bytes = vec![0; dimension * 4];
    for index in 0..word_count {
        if warn_if_full(&table, warnings) {
            break;
        }
        let word = read_field(&mut reader, b' ')?;
        let create_error = || {
            ParseError::new(LexiconError::CorruptWord2Vec { word_number: index + 1, word_count })
        };
        reader.read_exact(&mut vector_bytes).map_err(|_| create_error())?;
        let values = vector_bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        if !values.clone().all(|value| value.abs() < 1e12) {
            return Err(create_error());
        }
        table.push_entry(&word.replace('_', " "), values.enumerate());
    }
    Ok(table.into_mean_scores())
}
