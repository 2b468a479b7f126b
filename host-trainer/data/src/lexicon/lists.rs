//! Parsers for line-based lists of words, weights, categories and word pairs.

use std::collections::BTreeMap;

use super::{
    NumberedLine, NumberedLines, ParseResult, ScoreTable, is_comment, parse_number, split_fields,
};
use crate::error::{LexiconError, ParseError};

/// Values of the first field that identify a header line.
const HEADER_NAMES: [&str; 7] = ["word", "words", "term", "kata", "slang", "lemma", "token"];

/// Maps each lowercase term to the indices of its categories.
#[derive(Default)]
pub(super) struct CategoriesByTerm(BTreeMap<String, Vec<usize>>);

impl CategoriesByTerm {
    pub(super) fn insert(&mut self, term: &str, category: usize) {
        let categories = self.0.entry(term.to_lowercase()).or_default();
        if !categories.contains(&category) {
            categories.push(category);
        }
    }

    pub(super) fn into_score_table(self, category_names: Vec<String>) -> ParseResult<ScoreTable> {
        let mut table = ScoreTable::new(category_names)?;
        for (term, categories) in self.0 {
            table.push_entry(&term, categories.into_iter().map(|category| (category, 1.0)));
        }
        Ok(table)
    }
}

fn skip_comments(lines: NumberedLines<'_>) -> impl Iterator<Item = ParseResult<NumberedLine>> {
    lines.filter(|line| !line.as_ref().is_ok_and(|(_, text)| is_comment(text)))
}

/// Parses one word per line.
pub(super) fn parse_words(lines: NumberedLines<'_>) -> ParseResult<Vec<String>> {
    skip_comments(lines).map(|line| line.map(|(_, word)| word)).collect()
}

/// Parses one word per line into a single category, named `share`.
pub(super) fn parse_single_category(lines: NumberedLines<'_>) -> ParseResult<ScoreTable> {
    let mut categories = CategoriesByTerm::default();
    parse_words(lines)?.iter().for_each(|word| categories.insert(word, 0));
    categories.into_score_table(vec!["share".into()])
}

/// Parses Empath's format: a category name and its terms on each line, with underscores in phrases.
pub(super) fn parse_categories(
    lines: NumberedLines<'_>,
    delimiter: char,
) -> ParseResult<ScoreTable> {
    let mut category_names = Vec::new();
    let mut categories = CategoriesByTerm::default();
    for line in skip_comments(lines) {
        let (_, line) = line?;
        let mut fields =
            split_fields(&line, delimiter).into_iter().filter(|field| !field.is_empty());
        let Some(name) = fields.next() else { continue };
        fields.for_each(|term| categories.insert(&term.replace('_', " "), category_names.len()));
        category_names.push(name);
    }
    categories.into_score_table(category_names)
}

/// Parses a term and its weight on each line. The weights of a repeated term are averaged.
pub(super) fn parse_weights(lines: NumberedLines<'_>, delimiter: char) -> ParseResult<ScoreTable> {
    let mut totals_by_term = BTreeMap::<String, (f32, f32)>::new();
    for (line, index) in skip_comments(lines).zip(0..) {
        let (line_number, line) = line?;
        let fields = split_fields(&line, delimiter);
        let weight_index = if delimiter == ' ' { fields.len().max(2) - 1 } else { 1 };
        match fields.get(weight_index).and_then(|field| parse_number(field)) {
            Some(weight) => {
                let term = fields[..weight_index].join(" ").to_lowercase();
                let (sum, count) = totals_by_term.entry(term).or_default();
                *sum += weight;
                *count += 1.0;
            }
            None if index == 0 || fields.iter().all(String::is_empty) => {}
            None => {
                return Err(ParseError::in_row(line_number, LexiconError::MissingWeight));
            }
        }
    }
    let mut table = ScoreTable::new(["score", "positive", "negative"])?;
    for (term, (sum, count)) in totals_by_term {
        let weight = sum / count;
        table.push_entry(&term, [(0, weight), (if weight > 0.0 { 1 } else { 2 }, weight.abs())]);
    }
    Ok(table)
}

/// Parses two terms on each line, after an optional header. Pairs with an empty term are skipped.
pub(super) fn parse_pairs(
    lines: NumberedLines<'_>,
    delimiter: char,
) -> ParseResult<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for (line, index) in skip_comments(lines).zip(0..) {
        let (line_number, line) = line?;
        match &split_fields(&line, delimiter)[..] {
            [first, ..] if index == 0 && HEADER_NAMES.contains(&first.to_lowercase().as_str()) => {}
            [first, rest @ ..] if delimiter == ' ' && !rest.is_empty() => {
                pairs.push((first.clone(), rest.join(" ")))
            }
            [first, second, ..] => pairs.push((first.clone(), second.clone())),
            _ => {
                return Err(ParseError::in_row(line_number, LexiconError::MissingField));
            }
        }
    }
    pairs.retain(|(first, second)| !first.is_empty() && !second.is_empty());
    Ok(pairs)
}
