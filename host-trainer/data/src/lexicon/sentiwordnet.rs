//! Parses SentiWordNet, and averages its per-sense scores for each word and part-of-speech hint.

use std::collections::BTreeMap;

use lexmote_core::vector::{Normalization, PosHint};

use super::{NumberedLines, ParseResult, ScoreTable, parse_number};
use crate::error::{LexiconError, ParseError};

/// The name of the sentiment score: the cube root of the mean of `positive³ - negative³`.
pub const SENTIMENT: &str = "SS";
/// The name of the subjectivity score: the mean of `1 - objective`.
pub const SUBJECTIVITY: &str = "ST";

/// The relative likelihood of a noun, a verb, an adjective and an adverb, given each hint.
const POS_WEIGHTS_BY_HINT: [(Option<PosHint>, [f32; 4]); 4] = [
    (None, [1.0, 1.0, 1.0, 1.0]),
    (Some(PosHint::Determiner), [1.0, 0.01, 1.0, 0.05]),
    (Some(PosHint::Subject), [0.03, 1.0, 0.01, 0.5]),
    (Some(PosHint::Degree), [0.05, 0.1, 1.0, 0.5]),
];
/// A hint gets a separate entry only if it changes a word's positive or negative score this much.
const MIN_SCORE_DIFFERENCE: f32 = 0.05;

/// Weighted sums over a word's senses in one part of speech. Sense `n` has weight `1 / n`.
#[derive(Default)]
struct SenseSums {
    weight: f32,
    positive: f32,
    negative: f32,
}

pub(super) fn parse(lines: NumberedLines<'_>) -> ParseResult<ScoreTable> {
    let mut sums_by_word = BTreeMap::<String, [SenseSums; 4]>::new();
    for line in lines {
        let (line_number, line) = line?;
        if line.starts_with('#') {
            continue;
        }
        let create_error =
            || ParseError::in_row(line_number, LexiconError::InvalidSentiWordNetLine);
        let [pos_tag, _, positive, negative, terms, ..] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            return Err(create_error());
        };
        let pos_index = match pos_tag {
            "n" => 0,
            "v" => 1,
            // `s` marks a satellite adjective.
            "a" | "s" => 2,
            "r" => 3,
            _ => return Err(create_error()),
        };
        let positive = parse_number(positive).ok_or_else(create_error)?;
        let negative = parse_number(negative).ok_or_else(create_error)?;
        for term in terms.split_whitespace().filter(|term| !term.contains('_')) {
            let (word, sense_number) = term.rsplit_once('#').ok_or_else(create_error)?;
            let weight = parse_number(sense_number).ok_or_else(create_error)?.max(1.0).recip();
            let sums = &mut sums_by_word.entry(word.into()).or_default()[pos_index];
            sums.weight += weight;
            sums.positive += weight * positive;
            sums.negative += weight * negative;
        }
    }

    let mut table = ScoreTable::new([SENTIMENT, SUBJECTIVITY, "positive", "negative"])?;
    table.formulas[1].normalization = Normalization::CubeRoot;
    for (word, sums_by_pos) in sums_by_word {
        let average_scores = |pos_weights: [f32; 4]| {
            let sum_field = |get_field: fn(&SenseSums) -> f32| {
                (sums_by_pos.iter().zip(pos_weights))
                    .map(|(sums, pos_weight)| get_field(sums) * pos_weight)
                    .sum::<f32>()
            };
            let total_weight = sum_field(|sums| sums.weight);
            [
                sum_field(|sums| sums.positive) / total_weight,
                sum_field(|sums| sums.negative) / total_weight,
            ]
        };
        let [default_positive, default_negative] = average_scores(POS_WEIGHTS_BY_HINT[0].1);
        for (pos_hint, pos_weights) in POS_WEIGHTS_BY_HINT {
            let [positive, negative] = average_scores(pos_weights);
            let difference =
                (positive - default_positive).abs().max((negative - default_negative).abs());
            if pos_hint.is_none() || difference >= MIN_SCORE_DIFFERENCE {
                let sentiment = positive * positive * positive - negative * negative * negative;
                let values = [sentiment, positive + negative, positive, negative];
                table.push_entry(
                    &word,
                    values.into_iter().enumerate().filter(|&(_, value)| value != 0.0),
                );
                table.pos_hints.push(pos_hint);
            }
        }
    }
    Ok(table)
}
