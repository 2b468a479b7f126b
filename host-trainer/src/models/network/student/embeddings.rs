//! The trainable embeddings, and their sparse optimizer.

use rustc_hash::FxHashMap;

use super::corpus::WordKeys;
use super::gru::{EMBEDDING_DIM, MAX_WEIGHT};
use crate::linalg::{add_multiple, dot};
use crate::ragged::RaggedArray;

/// AdaGrad's initial sum, which keeps the steps of a word with small gradients small.
const INITIAL_SQUARED_GRADIENT: f32 = 1e-4;
/// The multiple of the identity that is added to a [`FisherMetric`] with a trace of 1.
const METRIC_RIDGE: f32 = 0.01;

/// An embedding, or its gradient.
pub(super) type Vector = [f32; EMBEDDING_DIM];

/// A token of the batch, and the gradient of its embedding.
pub(super) struct TokenGradient {
    pub(super) word: u32,
    /// The number of the word's leading rows that dropout has removed.
    pub(super) dropped_count: u8,
    pub(super) gradient: Vector,
}

/// Trainable rows. A word's embedding is the sum of its rows.
pub(super) struct EmbeddingTable {
    pub(super) rows_by_word: RaggedArray<u32>,
    pub(super) vectors: Vec<Vector>,
    /// If not empty, the forward pass reads these instead of `vectors`, which still get the gradient:
    /// a straight-through estimator.
    pub(super) quantized_vectors: Vec<Vector>,
    /// Each row's sum of squared gradients, for AdaGrad.
    squared_gradient_sums: Vec<f32>,
    /// Each row's gradient in this batch, if it has one; and the rows that have.
    gradients: Vec<Option<Vector>>,
    updated_rows: Vec<u32>,
}

impl EmbeddingTable {
    pub(super) fn new(rows_by_word: RaggedArray<u32>, vectors: Vec<Vector>) -> Self {
        Self {
            rows_by_word,
            quantized_vectors: Vec::new(),
            squared_gradient_sums: vec![INITIAL_SQUARED_GRADIENT; vectors.len()],
            gradients: vec![None; vectors.len()],
            updated_rows: Vec::new(),
            vectors,
        }
    }

    /// Returns a table of zeros with a row for each of the words' `keys`, so that words that share a
    /// prefix or a suffix learn from each other. A word's first row is its own.
    pub(super) fn from_keys(keys: &[WordKeys]) -> Self {
        let mut row_by_key = FxHashMap::default();
        let mut rows_by_word = RaggedArray::default();
        for word_keys in keys {
            rows_by_word.push(word_keys.iter().flatten().map(|&key| {
                let next_row = row_by_key.len() as u32;
                *row_by_key.entry(key).or_insert(next_row)
            }));
        }
        Self::new(rows_by_word, vec![Vector::default(); row_by_key.len()])
    }

    /// Returns the sum of `rows`.
    #[inline(always)]
    pub(super) fn sum_rows(&self, rows: &[u32]) -> Vector {
        let vectors =
            if self.quantized_vectors.is_empty() { &self.vectors } else { &self.quantized_vectors };
        let mut sum = Vector::default();
        for &row in rows {
            add_multiple(&mut sum, 1.0, &vectors[row as usize]);
        }
        sum
    }

    /// Adds the gradient of each of `tokens` to the rows that it read.
    #[inline(always)]
    pub(super) fn add_token_gradients(&mut self, tokens: &[TokenGradient]) {
        for TokenGradient { word, dropped_count, gradient } in tokens {
            for &row in &self.rows_by_word[*word as usize][usize::from(*dropped_count)..] {
                match &mut self.gradients[row as usize] {
                    Some(sum) => add_multiple(sum, 1.0, gradient),
                    empty => {
                        *empty = Some(*gradient);
                        self.updated_rows.push(row);
                    }
                }
            }
        }
    }

    /// Updates the rows that have a gradient by AdaGrad, with one step size for each row, and clears
    /// the gradients.
    #[inline(always)]
    pub(super) fn step(&mut self, learning_rate: f32) {
        for row in self.updated_rows.drain(..).map(|row| row as usize) {
            let gradient = self.gradients[row].take().unwrap_or_default();
            self.squared_gradient_sums[row] += dot(&gradient, &gradient);
            let step_size = learning_rate / self.squared_gradient_sums[row].sqrt();
            for (component, derivative) in self.vectors[row].iter_mut().zip(gradient) {
                *component = (*component - step_size * derivative).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        }
    }
}

/// A quadratic form that estimates the loss due to an error in an embedding: the mean outer product
/// of the embeddings' gradients, up to a factor.
#[derive(Clone, Default)]
pub(super) struct FisherMetric([Vector; EMBEDDING_DIM]);

impl FisherMetric {
    #[inline(always)]
    pub(super) fn add_gradient(&mut self, gradient: &Vector) {
        for (row, &factor) in self.0.iter_mut().zip(gradient) {
            add_multiple(row, factor, gradient);
        }
    }

    /// Scales the matrix to a trace of 1, and adds a multiple of the identity.
    pub(super) fn normalize(&mut self) {
        let trace: f32 = self.0.iter().enumerate().map(|(index, row)| row[index]).sum();
        for (index, row) in self.0.iter_mut().enumerate() {
            row.iter_mut().for_each(|entry| *entry /= trace.max(f32::MIN_POSITIVE));
            row[index] += METRIC_RIDGE;
        }
    }

    /// Returns the product of the matrix and `vector`.
    pub(super) fn multiply(&self, vector: &Vector) -> Vector {
        let mut product = Vector::default();
        self.0
            .iter()
            .zip(vector)
            .for_each(|(row, &factor)| add_multiple(&mut product, factor, row));
        product
    }

    pub(super) fn compute_squared_distance(&self, left: &Vector, right: &Vector) -> f32 {
        let mut difference = *left;
        add_multiple(&mut difference, -1.0, right);
        dot(&difference, &self.multiply(&difference))
    }
}

/// A weighted mean of vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct WeightedMean {
    sum: Vector,
    pub(super) weight: f32,
}

impl WeightedMean {
    pub(super) fn add(&mut self, vector: &Vector, weight: f32) {
        add_multiple(&mut self.sum, weight, vector);
        self.weight += weight;
    }

    /// Returns the mean, or zero if there is no weight.
    pub(super) fn get_mean(&self) -> Vector {
        self.sum.map(|sum| sum / self.weight.max(f32::MIN_POSITIVE))
    }
}
