//! The training samples of a low-rank table: perturbed texts, with the unpruned model's logits.

use std::ops::Range;

use super::super::pruning::FoldedModel;
use crate::calibration::Logits;
use crate::linalg::{Matrix, add_multiple};
use crate::ragged::RaggedArray;

/// The probability that a sample omits a word of its text: a constant, and a factor on the fraction
/// of words that no text has. Such words need stronger perturbation.
const DROPOUT_COEFFICIENTS: [f32; 2] = [0.15, 0.35];
/// The probability that a sample gains a random word, in the form of [`DROPOUT_COEFFICIENTS`].
const INSERTION_COEFFICIENTS: [f32; 2] = [0.4, 1.3];
/// The factor on the features that the table lacks. They are mostly bigrams, which dropout would
/// remove more often than words.
const RESIDUAL_FACTOR: f32 = 0.65;
/// The mean number of entries of a text in the sampling pool.
const POOL_ENTRIES_PER_TEXT: f32 = 4.0;

/// The unpruned model and its training texts, in terms of the words that the table keeps.
pub(super) struct TransferSet<'a> {
    pub(super) output_ranges: &'a [Range<usize>],
    pub(super) biases: &'a [f32],
    /// The unpruned weights: a row per word and a column per output.
    pub(super) weights: Matrix,
    /// The word indices of each text.
    texts: RaggedArray<u32>,
    /// The feature value of each text.
    values: Vec<f32>,
    /// The part of each text's logits that comes from the features that the table lacks.
    residuals: Matrix,
    /// Text indices, each repeated in proportion to its row weight.
    text_pool: Vec<u32>,
    dropout_probability: f32,
    insertion_probability: f32,
}

/// A perturbed text.
pub(super) struct Sample {
    pub(super) words: Vec<u32>,
    /// The value of each of `words`.
    pub(super) value: f32,
    /// The unpruned model's logits.
    pub(super) logits: Vec<f32>,
}

impl<'a> TransferSet<'a> {
    /// Creates the set for `words`, which are features of `model`. `logits` are those of `model` on
    /// the training texts.
    pub(super) fn new(model: &FoldedModel<'a>, words: &[u32], logits: &Logits) -> Self {
        let corpus = model.problem.design.corpus;
        let targets = model.problem.targets;
        let biases = &model.unpruned_weights.biases;
        let mut weights = Matrix::zeros(words.len(), biases.len());
        let mut word_by_feature = vec![None; corpus.feature_count()];
        for (word, &feature) in words.iter().enumerate() {
            model.fold_feature(&model.unpruned_weights.coefficients, feature, &mut weights[word]);
            word_by_feature[feature as usize] = Some(word as u32);
        }
        let rows = logits.rows.iter().map(|&row| row as usize);
        let list_words = |row: usize| {
            corpus.rows[row].iter().filter_map(|&feature| word_by_feature[feature as usize])
        };
        let texts: RaggedArray<u32> = rows.clone().map(list_words).collect();
        let values: Vec<f32> = rows.clone().map(|row| corpus.values[row]).collect();
        let mut residuals = logits.values.clone();
        for (text, &value) in values.iter().enumerate() {
            add_multiple(&mut residuals[text][..biases.len()], -1.0, biases);
            for &word in &texts[text] {
                add_multiple(&mut residuals[text], -value, &weights[word as usize]);
            }
        }
        let row_weights: Vec<f32> = rows.map(|row| targets.get_row_weight(row)).collect();
        let text_pool = build_sampling_pool(&row_weights);
        let mut is_unseen = vec![true; words.len()];
        texts.iter().flatten().for_each(|&word| is_unseen[word as usize] = false);
        let unseen_count = is_unseen.into_iter().filter(|&is_unseen| is_unseen).count();
        let compute_probability = |[constant, factor]: [f32; 2]| {
            constant + factor * unseen_count as f32 / words.len().max(1) as f32
        };
        let output_ranges = &targets.output_ranges;
        Self {
            output_ranges,
            biases,
            weights,
            texts,
            values,
            residuals,
            text_pool,
            dropout_probability: compute_probability(DROPOUT_COEFFICIENTS),
            insertion_probability: compute_probability(INSERTION_COEFFICIENTS),
        }
    }

    pub(super) fn create_sample(&self) -> Sample {
        Sample { words: Vec::new(), value: 0.0, logits: vec![0.0; self.weights.stride()] }
    }

    /// Sets `sample` to a random text with some words dropped, and perhaps one inserted.
    #[inline(always)]
    pub(super) fn draw_sample(&self, rng: &mut fastrand::Rng, sample: &mut Sample) {
        let text = self.text_pool[rng.u32(..self.text_pool.len() as u32) as usize] as usize;
        sample.value = self.values[text];
        sample.words.clear();
        sample
            .words
            .extend(self.texts[text].iter().filter(|_| rng.f32() >= self.dropout_probability));
        if rng.f32() < self.insertion_probability && self.weights.row_count() > 0 {
            sample.words.push(rng.u32(..self.weights.row_count() as u32));
        }
        sample.logits[..self.biases.len()].copy_from_slice(self.biases);
        add_multiple(&mut sample.logits, RESIDUAL_FACTOR, &self.residuals[text]);
        for &word in &sample.words {
            add_multiple(&mut sample.logits, sample.value, &self.weights[word as usize]);
        }
    }
}

/// Returns each index of `weights`, repeated in proportion to its weight, by systematic sampling.
fn build_sampling_pool(weights: &[f32]) -> Vec<u32> {
    let total_weight: f64 = weights.iter().copied().map(f64::from).sum();
    let entries_per_weight = f64::from(POOL_ENTRIES_PER_TEXT) * weights.len() as f64 / total_weight;
    let mut pool = Vec::new();
    let mut cumulative_weight = 0.0;
    for (index, &weight) in (0..).zip(weights) {
        cumulative_weight += f64::from(weight);
        pool.resize((cumulative_weight * entries_per_weight).round() as usize, index);
    }
    pool
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampling_pool_is_proportional_to_the_weights() {
        assert_eq!(build_sampling_pool(&[0.5, 1.5]), [0, 0, 1, 1, 1, 1, 1, 1]);
    }
}
