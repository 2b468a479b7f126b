//! Estimates how often each feature occurs in future texts, including words that no row has.

use std::ops::Range;

use lexmote_core::features::FeatureKind;

use super::super::Problem;
use super::super::pruning::compute_row_sensitivities;

/// The weight of an unlabelled text, which may resemble future texts less than a labelled one does.
const UNLABELLED_WEIGHT: f32 = 0.2;

/// Returns each corpus feature's sensitivity, from the rows of `problem` and `unlabelled_rows`.
/// `vocabulary` has the features of the pretrained words, with their relative frequencies.
///
/// By the Good-Turing estimate, unseen words are together as frequent as the words that occur once.
/// The pretrained words share that frequency.
pub(super) fn estimate_sensitivities(
    problem: &Problem<'_>,
    unlabelled_rows: Range<u32>,
    vocabulary: &[(u32, f32)],
) -> Vec<f32> {
    let corpus = problem.design.corpus;
    let rows =
        (problem.rows.iter().map(|&row| (row, problem.targets.get_row_weight(row as usize))))
            .chain(unlabelled_rows.map(|row| (row, UNLABELLED_WEIGHT)));
    let mut sensitivities = compute_row_sensitivities(corpus, rows.clone());

    let mut counts = vec![0u8; corpus.feature_count()];
    for &feature in rows.flat_map(|(row, _)| &corpus.rows[row as usize]) {
        counts[feature as usize] = counts[feature as usize].saturating_add(1);
    }
    let singleton_sensitivity: f32 = (0..corpus.feature_count())
        .filter(|&feature| counts[feature] == 1 && corpus.kinds[feature] == FeatureKind::Token)
        .map(|feature| sensitivities[feature])
        .sum();
    let unseen_words = vocabulary.iter().filter(|&&(feature, _)| counts[feature as usize] == 0);
    let total_frequency: f32 = unseen_words.clone().map(|(_, frequency)| frequency).sum();
    // The floor keeps some weight on unseen words if every word of the rows repeats.
    let mean_sensitivity = sensitivities.iter().sum::<f32>() / sensitivities.len().max(1) as f32;
    let unseen_sensitivity = singleton_sensitivity.max(mean_sensitivity);
    for &(feature, frequency) in unseen_words {
        sensitivities[feature as usize] += unseen_sensitivity * frequency / total_frequency;
    }
    sensitivities
}
