//! Parses LIWC's `.dic` format: numbered categories between two `%` lines, then each term with its
//! category ids.

use rustc_hash::FxHashMap;

use super::lists::CategoriesByTerm;
use super::{LexiconWarning, NumberedLines, ParseResult, ScoreTable, is_comment};
use crate::error::{LexiconError, ParseError};

/// Parses a `.dic` file. Entries with a missing or undeclared category are reported in `warnings`.
pub(super) fn parse(
    lines: NumberedLines<'_>,
    warnings: &mut Vec<LexiconWarning>,
) -> ParseResult<ScoreTable> {
    let mut category_names = Vec::new();
    let mut index_by_id = FxHashMap::default();
    let mut percent_line_count = 0;
    let mut categories = CategoriesByTerm::default();
    let mut invalid_line_numbers = Vec::new();
    for line in lines {
        let (line_number, line) = line?;
        let mut fields = line.split_whitespace();
        match (fields.next(), fields.next()) {
            (Some("%"), None) => percent_line_count += 1,
            _ if is_comment(&line) => {}
            (Some(id), Some(name))
                if percent_line_count == 1
                    && let Ok(id) = id.parse::<u32>() =>
            {
                index_by_id.insert(id, category_names.len());
                category_names.push(name.to_owned());
            }
            _ if percent_line_count < 2 => {
                return Err(ParseError::in_row(line_number, LexiconError::InvalidLiwcCategory));
            }
            _ => {
                let (term, ids) = parse_entry(&line);
                let indices: Vec<usize> =
                    ids.iter().filter_map(|id| index_by_id.get(id).copied()).collect();
                if indices.len() < ids.len().max(1) {
                    invalid_line_numbers.push(line_number);
                }
                indices.into_iter().for_each(|category| categories.insert(&term, category));
            }
        }
    }
    if !invalid_line_numbers.is_empty() {
        warnings.push(LexiconWarning::UndeclaredCategories { line_numbers: invalid_line_numbers });
    }
    categories.into_score_table(category_names)
}

/// Returns the term and the category ids in `line`.
///
/// A conditional such as `<of>131/125` or `(02 134)125/464` yields its default, which is the last
/// id. Bracketed context in a term is removed.
fn parse_entry(line: &str) -> (String, Vec<u32>) {
    let mut stripped = String::new();
    let mut bracket_depth = 0usize;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        // A bracket that is not followed by a letter or digit is part of an emoticon.
        let may_open_bracket =
            characters.peek().is_some_and(|next| next.is_alphanumeric()) && !line.starts_with("<3");
        match character {
            '(' | '<' if may_open_bracket => bracket_depth += 1,
            ')' | '>' if bracket_depth > 0 => bracket_depth -= 1,
            _ if bracket_depth > 0 => {}
            _ => stripped.push(character),
        }
    }
    let parse_id =
        |field: &str| field.trim_end_matches(',').rsplit('/').next()?.parse::<u32>().ok();
    let fields: Vec<&str> = stripped.split_whitespace().collect();
    // The term ends at the first tab or, without one, before the trailing ids.
    let term_field_count = match stripped.trim().split_once('\t') {
        Some((term, _)) => term.split_whitespace().count(),
        None => {
            fields.iter().rposition(|field| parse_id(field).is_none()).map_or(1, |last| last + 1)
        }
    };
    let (term_fields, id_fields) = fields.split_at(term_field_count.min(fields.len()));
    let ids = id_fields.iter().flat_map(|field| field.split(',')).filter_map(parse_id);
    (term_fields.join(" "), ids.collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn parse_entry_accepts_irregular_lines() {
        for (line, expected_term, expected_ids) in [
            ("safe*\t\t\t01", "safe*", &[1][..]),
            ("civil rights\t3\t4", "civil rights", &[3, 4]),
            ("do unto others   3 4", "do unto others", &[3, 4]),
            ("catch 22\t7", "catch 22", &[7]),
            ("kind\t<of>131/125\t<of>135/126", "kind", &[125, 126]),
            ("like\t(02 134)125/464\t253", "like", &[464, 253]),
            ("(do) like*\t5", "like*", &[5]),
            (":)\t9", ":)", &[9]),
        ] {
            let expected = (expected_term.into(), expected_ids.into());
            assert_eq!(super::parse_entry(line), expected, "{line}");
        }
    }
}
