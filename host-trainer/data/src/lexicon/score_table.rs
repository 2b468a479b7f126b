//! The common representation of all scoring lexicons.

use lexmote_core::vector::{Normalization, PosHint};

use super::ParseResult;
use crate::error::{LexiconError, ParseError};
use crate::ragged::RaggedArray;

/// The maximum number of categories, norms or vector components in a lexicon.
const MAX_SCORE_COUNT: usize = 4096;

/// A lexicon's entries and scores. Each entry that matches in a text adds to some accumulators, and
/// each score is a ratio of accumulators.
#[derive(Clone, Debug, Default)]
pub struct ScoreTable {
    /// Each entry's word, phrase, or prefix followed by `*`.
    pub terms: Vec<String>,
    /// The part-of-speech hint that each entry requires. Empty if the lexicon has no hints.
    pub(super) pos_hints: Vec<Option<PosHint>>,
    /// Each entry's `(accumulator, value)` pairs. Accumulator 0 counts the matches.
    pub(super) contributions: RaggedArray<(u16, f32)>,
    /// The number of accumulators.
    pub accumulator_count: usize,
    /// One formula per score. The first is the coverage: the fraction of words that match.
    pub formulas: Vec<ScoreFormula>,
}

/// Defines one score of a text as `offset + normalization(numerator, denominator)`.
#[derive(Clone, Debug)]
pub struct ScoreFormula {
    /// The score's name.
    pub name: String,
    /// The function of the numerator and the denominator.
    pub normalization: Normalization,
    /// An accumulator index.
    pub numerator: u16,
    /// An accumulator index, or `None` for the text's word count.
    pub denominator: Option<u16>,
    /// For a mean score, the mean over the lexicon. Values are stored relative to it, so a text
    /// with no match gets this score.
    pub offset: f32,
}

impl ScoreTable {
    /// Returns an empty table with the coverage and `score_names` as scores. Each is a sum divided
    /// by the text's word count.
    ///
    /// # Errors
    /// Returns an error if there are more than [`MAX_SCORE_COUNT`] names.
    pub(super) fn new(
        score_names: impl IntoIterator<Item = impl Into<String>>,
    ) -> ParseResult<Self> {
        let names: Vec<String> = ["coverage".into()]
            .into_iter()
            .chain(score_names.into_iter().map(Into::into))
            .collect();
        if names.len() > MAX_SCORE_COUNT + 1 {
            return Err(ParseError::new(LexiconError::TooManyScores { limit: MAX_SCORE_COUNT }));
        }
        let create_formula = |(name, accumulator)| ScoreFormula {
            name,
            normalization: Normalization::Plain,
            numerator: accumulator,
            denominator: None,
            offset: 0.0,
        };
        Ok(Self {
            accumulator_count: names.len(),
            formulas: names.into_iter().zip(0..).map(create_formula).collect(),
            ..Self::default()
        })
    }

    /// Appends an entry for `term`. `values` holds `(index in the score names, value)` pairs.
    pub(super) fn push_entry(
        &mut self,
        term: &str,
        values: impl IntoIterator<Item = (usize, f32)>,
    ) {
        self.terms.push(term.to_lowercase());
        let values = values.into_iter().map(|(score_index, value)| (score_index as u16 + 1, value));
        self.contributions.push([(0, 1.0)].into_iter().chain(values));
    }

    /// Converts each score but the coverage to a mean over the matches that have a value for it.
    pub(super) fn into_mean_scores(mut self) -> Self {
        let mut totals = vec![(0.0f64, 0usize); self.accumulator_count];
        for &(accumulator, value) in self.contributions.iter().flatten() {
            let (sum, count) = &mut totals[usize::from(accumulator)];
            *sum += f64::from(value);
            *count += 1;
        }
        for (formula, &(sum, count)) in self.formulas.iter_mut().zip(&totals).skip(1) {
            formula.offset = (sum / count.max(1) as f64) as f32;
            // A score with missing values needs a separate accumulator to count its matches.
            let has_missing_values = count != self.terms.len();
            formula.denominator =
                Some(if has_missing_values { self.accumulator_count as u16 } else { 0 });
            self.accumulator_count += usize::from(has_missing_values);
        }
        let center_contribution = |&(accumulator, value): &(u16, f32)| {
            let formula = &self.formulas[usize::from(accumulator)];
            let counter = formula.denominator.filter(|&counter| counter != 0);
            [(accumulator, value - formula.offset)]
                .into_iter()
                .chain(counter.map(|counter| (counter, 1.0)))
        };
        self.contributions =
            self.contributions.iter().map(|row| row.iter().flat_map(center_contribution)).collect();
        self
    }
}
