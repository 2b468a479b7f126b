//! Dense features, which have a value for every text: style ratios and lexicon scores.

use lexmote_core::vector::{Counter, Normalization};

use super::counts::DocumentCounts;
use crate::lexicon::{HashedLexicon, LexiconKind, SENTIMENT, SUBJECTIVITY, ScoreFormula};

/// Identifies a running total that a device keeps while it reads a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum AccumulatorId {
    /// The index of a [`Counter`].
    Counter(usize),
    /// The index of a lexicon, and the index of one of its accumulators.
    Lexicon(usize, u16),
    /// The index of a precomputed feature, which a device cannot compute.
    Precomputed(usize),
}

impl From<Counter> for AccumulatorId {
    fn from(counter: Counter) -> Self {
        Self::Counter(counter as usize)
    }
}

/// A feature whose value is `offset` plus a normalised ratio of two accumulators.
#[derive(Clone, Debug)]
pub(crate) struct DenseFeature {
    pub(crate) name: String,
    pub(crate) normalization: Normalization,
    pub(crate) numerator: AccumulatorId,
    pub(crate) denominator: AccumulatorId,
    pub(crate) offset: f32,
}

/// The style features that are a counter divided by the word count.
const PER_WORD_RATES: [(&str, Counter); 17] = [
    ("letters-per-word", Counter::Letters),
    ("long-words", Counter::LongWords),
    ("new-words", Counter::NewWords),
    ("numbers", Counter::Numbers),
    ("emoji", Counter::Emoji),
    ("links", Counter::Links),
    ("full-stops", Counter::Periods),
    ("commas", Counter::Commas),
    ("colons", Counter::Colons),
    ("semicolons", Counter::Semicolons),
    ("question-marks", Counter::Questions),
    ("exclamation-marks", Counter::Exclamations),
    ("dashes", Counter::Dashes),
    ("quotes", Counter::Quotes),
    ("apostrophes", Counter::Apostrophes),
    ("brackets", Counter::Brackets),
    ("other-marks", Counter::OtherPunctuation),
];

impl DenseFeature {
    /// Lists the style features, the scores of `lexicons`, and the precomputed features, in that
    /// order. `length_normalization` applies to the two unbounded length features: models use the
    /// cube root, so that one long text does not dominate.
    pub(crate) fn list_all(
        lexicons: &[HashedLexicon<'_>],
        precomputed_names: &[String],
        length_normalization: Normalization,
    ) -> Vec<Self> {
        let create_ratio = |name: &str, normalization, numerator, denominator| Self {
            name: name.into(),
            normalization,
            numerator,
            denominator,
            offset: 0.0,
        };
        let word_count = AccumulatorId::from(Counter::Words);
        let mut features = vec![
            create_ratio("words", length_normalization, word_count, Counter::One.into()),
            create_ratio(
                "words-per-sentence",
                length_normalization,
                word_count,
                Counter::Sentences.into(),
            ),
        ];
        features.extend(PER_WORD_RATES.map(|(name, counter)| {
            create_ratio(name, Normalization::Plain, counter.into(), word_count)
        }));
        for (index, HashedLexicon { lexicon, .. }) in lexicons.iter().enumerate() {
            features.extend(lexicon.score_table.formulas.iter().map(|formula: &ScoreFormula| {
                Self {
                    name: match formula.name.as_str() {
                        name @ (SENTIMENT | SUBJECTIVITY)
                            if lexicon.kind() == LexiconKind::Sentiwordnet =>
                        {
                            name.into()
                        }
                        name => format!("{}:{name}", lexicon.metadata().name),
                    },
                    normalization: formula.normalization,
                    numerator: AccumulatorId::Lexicon(index, formula.numerator),
                    denominator: formula
                        .denominator
                        .map_or(Counter::KeptTokens.into(), |accumulator| {
                            AccumulatorId::Lexicon(index, accumulator)
                        }),
                    offset: formula.offset,
                }
            }));
        }
        let create_precomputed = |(index, name): (usize, &String)| {
            create_ratio(
                &format!("given:{name}"),
                Normalization::Plain,
                AccumulatorId::Precomputed(index),
                Counter::One.into(),
            )
        };
        features.extend(precomputed_names.iter().enumerate().map(create_precomputed));
        features
    }
}

/// The value of every accumulator for one row.
pub(crate) struct RowAccumulators<'a> {
    counters: &'a [u32],
    lexicons: Vec<Vec<f32>>,
    precomputed: &'a [f32],
}

impl<'a> RowAccumulators<'a> {
    /// Sums the lexicon matches of `row` for which `is_kept(lexicon_index, key_index)` holds.
    pub(crate) fn compute(
        counts: &'a DocumentCounts<'_>,
        row: usize,
        precomputed: &'a [f32],
        is_kept: impl Fn(usize, u32) -> bool,
    ) -> Self {
        let sum_matches = |(index, hashed): (usize, &HashedLexicon<'_>)| {
            let mut sums = vec![0.0; hashed.lexicon.score_table.accumulator_count];
            let matches = counts.lexicon_matches[index][row].iter();
            for &(key_index, count) in matches.filter(|&&(key_index, _)| is_kept(index, key_index))
            {
                for &(accumulator, value) in hashed.get_contributions(key_index) {
                    sums[usize::from(accumulator)] += count as f32 * value;
                }
            }
            sums
        };
        Self {
            counters: &counts.counters[row],
            lexicons: counts.lexicons.iter().enumerate().map(sum_matches).collect(),
            precomputed,
        }
    }

    pub(crate) fn get(&self, id: AccumulatorId) -> f32 {
        match id {
            AccumulatorId::Counter(counter) => self.counters[counter] as f32,
            AccumulatorId::Lexicon(lexicon, accumulator) => {
                self.lexicons[lexicon][usize::from(accumulator)]
            }
            AccumulatorId::Precomputed(column) => self.precomputed[column],
        }
    }

    /// Returns the row's unscaled value of `feature`.
    pub(crate) fn compute_feature(&self, feature: &DenseFeature) -> f32 {
        feature.offset
            + feature
                .normalization
                .apply(self.get(feature.numerator), self.get(feature.denominator))
    }
}
