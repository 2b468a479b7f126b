//! Parses word norms: the MRC database's fixed-width `mrc2.dct`, or a table of words and numbers.

use std::collections::BTreeMap;

use super::{NumberedLines, ParseResult, ScoreTable, parse_number, split_fields};
use crate::error::{LexiconError, ParseError};

/// The name and width of each numeric field of `mrc2.dct`. A value of 0 means missing.
const MRC_FIELDS: [(&str, usize); 14] = [
    ("nlet", 2),
    ("nphn", 2),
    ("nsyl", 1),
    ("kffrq", 5),
    ("kfcat", 2),
    ("kfsmp", 3),
    ("t-lfrq", 6),
    ("bfrq", 4),
    ("fam", 3),
    ("cnc", 3),
    ("img", 3),
    ("cmean", 3),
    ("pmean", 3),
    ("aoa", 3),
];
/// The total width of [`MRC_FIELDS`].
const MRC_DIGIT_COUNT: usize = 43;
/// The byte offset of the word, which follows the numeric fields and eight one-letter codes.
const MRC_WORD_OFFSET: usize = 51;

/// The sum of one word's values in one column.
struct ColumnTotal {
    column: usize,
    sum: f32,
    count: f32,
}

/// Returns whether `line` has the layout of `mrc2.dct`.
pub(super) fn is_fixed_width(line: &str) -> bool {
    line.len() > MRC_WORD_OFFSET
        && line.bytes().take(MRC_DIGIT_COUNT).all(|byte| byte.is_ascii_digit())
}

/// Returns the word and values in a line of `mrc2.dct`, or `None` if `line` has another layout.
fn parse_fixed_width_line(line: &str) -> Option<(String, Vec<Option<f32>>)> {
    let word = line.get(MRC_WORD_OFFSET..).filter(|_| is_fixed_width(line))?.split('|').next()?;
    let parse_field = |offset: &mut usize, &(_, width): &(&str, usize)| {
        *offset += width;
        Some(parse_number(&line[*offset - width..*offset]).filter(|&value| value != 0.0))
    };
    Some((word.into(), MRC_FIELDS.iter().scan(0, parse_field).collect()))
}

/// Parses norms in either format. The values of a word with several lines, such as one per part of
/// speech, are averaged.
pub(super) fn parse(lines: NumberedLines<'_>, delimiter: char) -> ParseResult<ScoreTable> {
    let mut header = Vec::new();
    let mut is_delimited = false;
    let mut totals_by_word = BTreeMap::<String, Vec<ColumnTotal>>::new();
    for line in lines {
        let (line_number, line) = line?;
        if header.is_empty() {
            is_delimited = !is_fixed_width(&line);
            if is_delimited {
                header = split_fields(&line.to_lowercase(), delimiter);
                continue;
            }
            let field_names = MRC_FIELDS.map(|(name, _)| name);
            header = ["word"].into_iter().chain(field_names).map(String::from).collect();
        }
        let (word, values) = if is_delimited {
            let fields = split_fields(&line, delimiter);
            let values = fields.iter().skip(1).map(|field| parse_number(field)).collect();
            (fields.into_iter().next().unwrap_or_default(), values)
        } else {
            parse_fixed_width_line(&line)
                .ok_or_else(|| ParseError::in_row(line_number, LexiconError::InvalidMrcLine))?
        };
        let totals = totals_by_word.entry(word.to_lowercase()).or_default();
        for (column, value) in values.into_iter().take(header.len() - 1).enumerate() {
            let Some(value) = value else { continue };
            match totals.iter_mut().find(|total| total.column == column) {
                Some(total) => {
                    total.sum += value;
                    total.count += 1.0;
                }
                None => totals.push(ColumnTotal { column, sum: value, count: 1.0 }),
            }
        }
    }
    let mut columns: Vec<usize> =
        totals_by_word.values().flatten().map(|total| total.column).collect();
    columns.sort_unstable();
    columns.dedup();
    // Stress patterns are written in digits, but are categorical.
    columns.retain(|&column| header[column + 1] != "stress");
    let mut table = ScoreTable::new(columns.iter().map(|&column| &header[column + 1]))?;
    for (word, totals) in totals_by_word.iter().filter(|(_, totals)| !totals.is_empty()) {
        let compute_mean = |total: &ColumnTotal| {
            Some((columns.binary_search(&total.column).ok()?, total.sum / total.count))
        };
        table.push_entry(word, totals.iter().filter_map(compute_mean));
    }
    Ok(table.into_mean_scores())
}
