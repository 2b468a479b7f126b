//! TF-IDF weighting of terms and standardisation of dense features, fitted to the training rows.

use std::sync::Arc;

use lexmote_core::vector::{Counter, Normalization};

use super::counts::DocumentCounts;
use super::dense::DenseFeature;
use super::params::{TermParams, Weighting};
use crate::linalg::SparseMatrix;
use crate::quantize::compute_tie_breaker;

/// The maximum vocabulary size, which bounds the memory of a fit.
const MAX_TERMS: usize = 300_000;

/// A column of the feature matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Column {
    /// The index of a term.
    Term(u32),
    /// The index of a dense feature.
    Dense(usize),
}

/// One input of a member, as an affine function of term values and dense features.
#[derive(Clone, Debug, Default)]
pub(crate) struct LinearExpression {
    pub(crate) offset: f32,
    /// Each term's hash and weight.
    pub(crate) terms: Vec<(u32, f32)>,
    /// Each dense feature's index and weight.
    pub(crate) dense_features: Vec<(usize, f32)>,
}

/// Each row's unscaled value of each dense feature.
pub(crate) type DenseValues = Arc<Vec<Vec<f32>>>;

/// Scales the features of any row with statistics of the training rows.
#[derive(Clone)]
pub(crate) struct FeatureScaler<'a> {
    counts: &'a DocumentCounts<'a>,
    dense_features: &'a [DenseFeature],
    /// The terms that occur in at least `min-count` training rows, by descending document frequency.
    pub(crate) terms: Vec<u32>,
    /// The multiplier of each term's count; zero if the term is not in `terms`.
    term_weights: Vec<f32>,
    is_normalized: bool,
    pub(crate) dense_values: DenseValues,
    /// Each dense feature's mean, and the multiplier of its centred value.
    dense_scaling: Vec<(f32, f32)>,
    /// The standard deviation of every dense feature after scaling.
    target_std: f32,
}

impl<'a> FeatureScaler<'a> {
    /// Fits the scaler to `rows`. `dense_input_count` is the number of dense features that a model
    /// may read; they divide `params.lexicon_weight` between them.
    pub(super) fn new(
        counts: &'a DocumentCounts<'a>,
        dense_features: &'a [DenseFeature],
        dense_values: DenseValues,
        dense_input_count: usize,
        rows: &[u32],
        params: &TermParams,
    ) -> Self {
        let frequencies =
            DocumentCounts::compute_document_frequencies(&counts.terms, counts.term_count(), rows);
        let mut terms: Vec<u32> = (0..counts.term_count() as u32)
            .filter(|&term| frequencies[term as usize] >= params.min_document_frequency)
            .collect();
        // Ties are broken by hash, because term indices depend on the held-out rows.
        terms.sort_unstable_by_key(|&term| {
            (!frequencies[term as usize], compute_tie_breaker(counts.get_term_hash(term)))
        });
        terms.truncate(MAX_TERMS);
        let is_normalized = params.weighting != Weighting::Count;
        let mut term_weights = vec![0.0; frequencies.len()];
        for &term in &terms {
            let inverse_frequency =
                (rows.len() + 1) as f32 / (frequencies[term as usize] + 1) as f32;
            term_weights[term as usize] =
                if is_normalized { libm::logf(inverse_frequency) + 1.0 } else { 1.0 };
        }
        let target_std = if terms.is_empty() {
            1.0
        } else {
            (params.lexicon_weight / dense_input_count.max(1) as f32).sqrt()
        };
        let mut scaler = Self {
            counts,
            dense_features,
            terms,
            term_weights,
            is_normalized,
            dense_values,
            dense_scaling: Vec::new(),
            target_std,
        };
        if is_normalized {
            // Rows get a mean squared norm of 1. Exact L2 normalisation would require a device to
            // store the document frequency of every word.
            let squares = rows
                .iter()
                .flat_map(|&row| scaler.compute_term_values(row))
                .map(|(_, value)| f64::from(value * value));
            let scale = (rows.len() as f64 / squares.sum::<f64>().max(1e-9)).sqrt() as f32;
            scaler.term_weights.iter_mut().for_each(|weight| *weight *= scale);
        }
        scaler.fit_dense_scaling(rows);
        scaler
    }

    /// Replaces the dense values, as after pruning a lexicon, and refits their scaling to `rows`.
    pub(crate) fn replace_dense_values(&mut self, dense_values: DenseValues, rows: &[u32]) {
        self.dense_values = dense_values;
        self.fit_dense_scaling(rows);
    }

    fn fit_dense_scaling(&mut self, rows: &[u32]) {
        let mut moments = vec![(0.0f64, 0.0f64); self.dense_features.len()];
        for &row in rows {
            for ((sum, square_sum), &value) in
                moments.iter_mut().zip(&self.dense_values[row as usize])
            {
                *sum += f64::from(value);
                *square_sum += f64::from(value) * f64::from(value);
            }
        }
        let compute_scaling = |(sum, square_sum): (f64, f64)| {
            let mean = sum / rows.len() as f64;
            let mean_square = square_sum / rows.len() as f64;
            let variance = mean_square - mean * mean;
            let has_variance = variance > 1e-10 * mean_square;
            (mean as f32, if has_variance { self.target_std / variance.sqrt() as f32 } else { 0.0 })
        };
        self.dense_scaling = moments.into_iter().map(compute_scaling).collect();
    }

    /// Returns whether the dense feature at `index` varies over the training rows.
    pub(crate) fn has_variance(&self, index: usize) -> bool {
        self.dense_scaling[index].1 != 0.0
    }

    /// Returns the counter by which a device normalises a sum over terms.
    pub(crate) fn get_term_divisor(&self) -> Counter {
        if self.is_normalized { Counter::Terms } else { Counter::One }
    }

    fn compute_term_values(&self, row: u32) -> impl Iterator<Item = (u32, f32)> {
        let squared_norm =
            if self.is_normalized { self.counts.squared_term_norms[row as usize] } else { 1.0 };
        let inverse_norm = Normalization::ByRoot.apply(1.0, squared_norm);
        let compute_value = move |&(term, count): &(u32, u32)| {
            (term, count as f32 * inverse_norm * self.term_weights[term as usize])
        };
        self.counts.terms[row as usize].iter().map(compute_value)
    }

    /// Returns the scaled values of `columns` for `rows`.
    pub(crate) fn build_matrix(&self, columns: &[Column], rows: &[u32]) -> SparseMatrix {
        let mut column_by_term = vec![None; self.term_weights.len()];
        let mut dense_columns = Vec::new();
        for (&column, column_index) in columns.iter().zip(0..) {
            match column {
                Column::Term(term) => column_by_term[term as usize] = Some(column_index),
                Column::Dense(feature) => {
                    dense_columns.push((column_index, feature, self.dense_scaling[feature]))
                }
            }
        }
        let scale_row = |&row: &u32| {
            let values = &self.dense_values[row as usize];
            let term_entries = self
                .compute_term_values(row)
                .filter_map(|(term, value)| Some((column_by_term[term as usize]?, value)));
            term_entries.chain(dense_columns.iter().map(
                |&(column_index, feature, (mean, scale))| {
                    (column_index, (values[feature] - mean) * scale)
                },
            ))
        };
        SparseMatrix::new(columns.len(), rows.iter().map(scale_row))
    }

    /// Returns the display name of `column`.
    pub(crate) fn get_column_name(&self, column: Column) -> String {
        match column {
            Column::Term(term) => self.counts.format_term(term),
            Column::Dense(feature) => self.dense_features[feature].name.clone(),
        }
    }

    /// Converts `weights` over scaled columns, plus `offset`, to an equal linear expression over the
    /// unscaled values that a device computes.
    pub(crate) fn unscale_weights(
        &self,
        weights: impl IntoIterator<Item = (Column, f32)>,
        offset: f32,
    ) -> LinearExpression {
        let mut expression = LinearExpression { offset, ..LinearExpression::default() };
        for (column, weight) in weights {
            match column {
                Column::Term(term) => expression.terms.push((
                    self.counts.get_term_hash(term),
                    weight * self.term_weights[term as usize],
                )),
                Column::Dense(feature) => {
                    let (mean, scale) = self.dense_scaling[feature];
                    expression.offset +=
                        weight * scale * (self.dense_features[feature].offset - mean);
                    expression.dense_features.push((feature, weight * scale));
                }
            }
        }
        expression
    }
}
