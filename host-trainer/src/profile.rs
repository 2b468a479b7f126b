//! Exports each text's style features and lexicon scores as CSV.

use std::io::{self, Write};

use lexmote_core::vector::{Counter, Normalization, TermSettings};
use rayon::prelude::*;

use crate::Language;
use crate::error::{Error, Result};
use crate::escape::escape_spreadsheet_cell;
use crate::feature_extraction::{
    AccumulatorId, DenseFeature, DocumentCounts, FeatureConfig, RowAccumulators,
};
use crate::lexicon::{HashedLexicon, Lexicon, SENTIMENT, SUBJECTIVITY, get_function_words};
use crate::pipeline::Options;
use crate::preprocessing::{Cleaner, NegatorSet};
use crate::recipe::NonInterpretive;

/// The number of rows that are formatted in parallel at a time.
const BATCH_SIZE: usize = 4096;

/// The thresholds that map SentiWordNet's subjectivity (ST) and sentiment (SS) scores to a label.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// A text whose subjectivity is at most this is non-interpretive.
    pub subjectivity: f32,
    /// Any other text is neutral if the magnitude of its sentiment is at most this.
    pub sentiment: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { subjectivity: 0.05, sentiment: 0.1 }
    }
}

impl Thresholds {
    fn classify(self, sentiment: f32, subjectivity: f32) -> &'static str {
        match sentiment {
            _ if subjectivity <= self.subjectivity => NonInterpretive::LABEL,
            _ if sentiment.abs() <= self.sentiment => "neutral",
            0.0.. => "positive",
            _ => "negative",
        }
    }
}

/// Writes one CSV record for each row number and text in `rows`, cleaned as the recipe of `options`
/// specifies. Returns the name of each supplied scoring lexicon, and the fraction of words that it
/// covers.
///
/// # Errors
/// The recipe's cleaning cannot be configured, or writing to `output` fails.
pub fn write_profiles(
    rows: &[(u64, String)],
    options: &Options,
    thresholds: Thresholds,
    output: impl Write,
) -> Result<Vec<(String, f32)>> {
    let texts: Vec<&str> = rows.iter().map(|(_, text)| text.as_str()).collect();
    let supplied_lexicons: Vec<&Lexicon> = options.lexicons.iter().map(AsRef::as_ref).collect();
    let languages =
        Language::resolve(&options.languages, &texts, options.recipe.fallback_language())?;
    let cleaner = Cleaner::new(
        &options.recipe.text().cleaning,
        &supplied_lexicons,
        &languages,
        &texts,
        usize::MAX,
    )?;
    let features = FeatureConfig {
        sub_word_lengths: 0,
        negators: NegatorSet::default(),
        cleaner: cleaner.into(),
    };
    let settings = features.settings();
    let built_in = get_function_words(&languages);
    let scoring = built_in
        .into_par_iter()
        .chain(supplied_lexicons)
        .filter(|lexicon| lexicon.kind().has_scores());
    let lexicons = scoring.map(|lexicon| HashedLexicon::new(lexicon, &settings.cleaning)).collect();
    let counts = DocumentCounts::new(&texts, &settings, TermSettings::default(), lexicons);
    let dense_features = DenseFeature::list_all(&counts.lexicons, &[], Normalization::Plain);
    let [sentiment, subjectivity] = [SENTIMENT, SUBJECTIVITY]
        .map(|name| dense_features.iter().find(|feature| feature.name == name));
    let label_features = sentiment.zip(subjectivity);

    let format_row = |index: usize| {
        let accumulators = RowAccumulators::compute(&counts, index, &[], |_, _| true);
        let label = label_features.map(|(sentiment, subjectivity)| {
            thresholds
                .classify(
                    accumulators.compute_feature(sentiment),
                    accumulators.compute_feature(subjectivity),
                )
                .to_owned()
        });
        let format_value = |feature: &DenseFeature| match feature.denominator {
            // A mean over zero matched words is undefined.
            AccumulatorId::Lexicon(..) if accumulators.get(feature.denominator) == 0.0 => {
                String::new()
            }
            _ => (accumulators.compute_feature(feature) + 0.0).to_string(),
        };
        let leading_cells =
            [rows[index].0.to_string(), escape_spreadsheet_cell(texts[index]).into_owned()];
        let cells: Vec<_> = leading_cells
            .into_iter()
            .chain(label)
            .chain(dense_features.iter().map(format_value))
            .collect();
        let match_counts: Vec<f32> = (0..counts.lexicons.len())
            .map(|lexicon| accumulators.get(AccumulatorId::Lexicon(lexicon, 0)))
            .collect();
        (cells, match_counts)
    };
    let mut match_totals = vec![0.0; counts.lexicons.len()];
    let write_rows = || -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        let names = ["row", "text"]
            .into_iter()
            .chain(label_features.map(|_| "lexicon_label"))
            .chain(dense_features.iter().map(|feature| &*feature.name));
        writer.write_record(names.map(|name| escape_spreadsheet_cell(name).into_owned()))?;
        for start in (0..rows.len()).step_by(BATCH_SIZE) {
            let batch = start..rows.len().min(start + BATCH_SIZE);
            for (cells, match_counts) in batch.into_par_iter().map(format_row).collect::<Vec<_>>() {
                writer.write_record(cells)?;
                match_totals
                    .iter_mut()
                    .zip(match_counts)
                    .for_each(|(total, count)| *total += f64::from(count));
            }
        }
        writer.flush()
    };
    write_rows().map_err(Error::Output)?;
    let word_count: f64 = counts
        .counters
        .iter()
        .map(|counters| f64::from(counters[Counter::KeptTokens as usize]))
        .sum();
    let compute_coverage = |(hashed, match_total): (&HashedLexicon<'_>, f64)| {
        (hashed.lexicon.metadata().name.clone(), (match_total / word_count.max(1.0)) as f32)
    };
    Ok(counts
        .lexicons
        .iter()
        .zip(match_totals)
        .skip(built_in.iter().len())
        .map(compute_coverage)
        .collect())
}
