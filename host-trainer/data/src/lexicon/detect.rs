//! Detects a lexicon's kind and delimiter from its first lines. The file name resolves ambiguity.

use super::{
    LexiconKind, NumberedLine, ParseResult, is_comment, norms, parse_number, split_fields,
};
use crate::error::{LexiconError, ParseError};

/// The number of leading lines that detection examines.
pub(super) const SAMPLE_LINE_COUNT: usize = 200;

fn skip_comments(sample: &[NumberedLine]) -> impl Iterator<Item = &str> + Clone {
    sample.iter().map(|(_, line)| line.as_str()).filter(|line| !is_comment(line))
}

/// Returns whether more than half of the non-comment lines of `sample` satisfy `predicate`.
fn majority_matches(sample: &[NumberedLine], predicate: impl Fn(&str) -> bool) -> bool {
    skip_comments(sample).filter(|line| predicate(line)).count() * 2 > skip_comments(sample).count()
}

/// Returns the first of tab, `;` and `,` that a majority of `sample` contains, or else a space.
pub(super) fn detect_delimiter(sample: &[NumberedLine]) -> char {
    let is_common = |&delimiter: &char| majority_matches(sample, |line| line.contains(delimiter));
    ['\t', ';', ','].into_iter().find(is_common).unwrap_or(' ')
}

/// Returns the kind of the lexicon that is called `file_name` and starts with `sample`.
///
/// # Errors
/// Returns an error if `sample` has no entries, or could be either slang or lemmas.
pub(super) fn detect_kind(file_name: &str, sample: &[NumberedLine]) -> ParseResult<LexiconKind> {
    let delimiter = detect_delimiter(sample);
    let first_line = skip_comments(sample)
        .next()
        .ok_or_else(|| ParseError::new(LexiconError::Empty))?
        .to_lowercase();
    let rows_match = |predicate: &dyn Fn(&[String]) -> bool| {
        majority_matches(sample, |line| predicate(&split_fields(line, delimiter)))
    };
    let is_number = |field: &String| parse_number(field).is_some();
    let has_keyword = |keywords: &[&str]| {
        keywords.iter().any(|keyword| {
            file_name.contains(keyword) || delimiter != ' ' && first_line.contains(keyword)
        })
    };
    let is_sentiwordnet_row = |row: &[String]| {
        matches!(row, [part_of_speech, id, _, _, terms, ..]
            if part_of_speech.len() == 1 && is_number(id) && terms.contains('#'))
    };
    let is_vader_row = |row: &[String]| {
        matches!(row, [_, mean, _, ratings, ..]
            if is_number(mean) && ratings.starts_with('['))
    };
    let has_header = !split_fields(&first_line, delimiter).iter().any(is_number);
    let has_liwc_marker =
        first_line.split_whitespace().next() == Some("%") && !first_line.contains(char::is_numeric);
    Ok(if has_liwc_marker {
        LexiconKind::Liwc
    } else if majority_matches(sample, norms::is_fixed_width) {
        LexiconKind::Mrc
    } else if rows_match(&is_sentiwordnet_row) {
        LexiconKind::Sentiwordnet
    } else if rows_match(&is_vader_row) {
        LexiconKind::Vader
    } else if rows_match(&|row| row.len() > 2 && row[1..].iter().all(is_number)) && !has_header {
        LexiconKind::Vectors
    } else if delimiter != ' '
        && has_header
        && !first_line.contains("weight")
        && rows_match(&|row| row.len() > 2 && row[1..].iter().any(is_number))
    {
        LexiconKind::Mrc
    } else if rows_match(&|row| row.len() > 1 && row[1..].iter().any(is_number)) {
        LexiconKind::Weights
    } else if delimiter == ' ' && has_keyword(&["stop"]) {
        LexiconKind::StopWords
    } else if has_keyword(&["lemma"]) {
        LexiconKind::Lemmas
    } else if has_keyword(&["slang", "alay", "colloquial", "contraction"]) {
        LexiconKind::Slang
    } else if delimiter == ' ' {
        LexiconKind::Words
    } else if rows_match(&|row| row.len() > 2) {
        LexiconKind::Empath
    } else {
        return Err(ParseError::new(LexiconError::AmbiguousPairs));
    })
}
