//! An affine map `x W + b`: a linear model or a dimensionality reduction.

use super::matrix::Matrix;
use super::sparse::{SparseEntry, SparseMatrix};

/// The coefficients and biases of a linear model or a projection.
#[derive(Clone, Debug)]
pub struct AffineMap {
    /// One row per input feature and one column per output.
    pub(crate) coefficients: Matrix,
    pub(crate) biases: Vec<f32>,
}

/// Adds `factor * values` to `sums`, element by element (BLAS `axpy`).
#[inline(always)]
pub(crate) fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

impl AffineMap {
    pub(crate) fn zeros(input_count: usize, output_count: usize) -> Self {
        Self {
            coefficients: Matrix::zeros(input_count, output_count),
            biases: vec![0.0; output_count],
        }
    }

    /// Builds a map from each input feature's weights, `rows`, and from `biases`.
    pub(crate) fn from_rows<'r>(
        rows: impl ExactSizeIterator<Item = &'r [f32]>,
        biases: Vec<f32>,
    ) -> Self {
        let mut coefficients = Matrix::zeros(rows.len(), biases.len());
        for (index, row) in rows.enumerate() {
            coefficients[index][..biases.len()].copy_from_slice(&row[..biases.len()]);
        }
        Self { coefficients, biases }
    }

    /// Builds a map from `(output index, weights, bias)` triples. Omitted outputs are zero.
    pub(crate) fn from_outputs(
        input_count: usize,
        output_count: usize,
        outputs: impl IntoIterator<Item = (usize, Vec<f32>, f32)>,
    ) -> Self {
        let mut map = Self::zeros(input_count, output_count);
        for (output, weights, bias) in outputs {
            for (input, weight) in (0..input_count).zip(weights) {
                map.coefficients[input][output] = weight;
            }
            map.biases[output] = bias;
        }
        map
    }

    pub(crate) fn output_count(&self) -> usize {
        self.biases.len()
    }

    /// Iterates over the weights of each input feature.
    pub(crate) fn weight_rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        (0..self.coefficients.row_count())
            .map(|input| &self.coefficients[input][..self.output_count()])
    }

    /// Multiplies every coefficient and bias by `factor`.
    pub(crate) fn into_scaled(mut self, factor: f32) -> Self {
        self.coefficients.scale(factor);
        self.biases.iter_mut().for_each(|bias| *bias *= factor);
        self
    }

    /// Interpolates linearly toward `other`: a `fraction` of 0 keeps `self`, and 1 gives `other`.
    pub(crate) fn lerp(&mut self, other: &Self, fraction: f32) {
        self.coefficients.lerp(&other.coefficients, fraction);
        self.biases
            .iter_mut()
            .zip(&other.biases)
            .for_each(|(bias, target)| *bias += (target - *bias) * fraction);
    }

    /// Sets `logits` for a row that has `feature_value` at each of `active_indices`.
    pub(crate) fn compute_logits(
        &self,
        active_indices: &[u32],
        feature_value: f32,
        logits: &mut [f32],
    ) {
        self.coefficients.sum_rows(active_indices, logits);
        logits
            .iter_mut()
            .zip(&self.biases)
            .for_each(|(logit, bias)| *logit = *logit * feature_value + bias);
    }

    /// Writes the image of `row` to `outputs`.
    pub(crate) fn transform_row(&self, row: &[SparseEntry], outputs: &mut [f32]) {
        outputs.copy_from_slice(&self.biases);
        for &(column, value) in row {
            add_scaled(outputs, &self.coefficients[column as usize], value);
        }
    }

    /// Returns the image of every row of `x`.
    pub(crate) fn transform(&self, x: &SparseMatrix) -> SparseMatrix {
        let mut values = vec![0.0; x.len() * self.output_count()];
        values
            .chunks_mut(self.output_count())
            .zip(x.rows())
            .for_each(|(outputs, row)| self.transform_row(row, outputs));
        SparseMatrix::from_dense(self.output_count(), &values)
    }

    /// Returns the map that applies `self` and then `next`.
    pub(crate) fn compose(&self, next: &Self) -> Self {
        let add_image = |row: &[f32], sums: &mut [f32]| {
            for (&factor, next_row) in row.iter().zip(next.weight_rows()) {
                add_scaled(sums, next_row, factor);
            }
        };
        let mut coefficients = Matrix::zeros(self.coefficients.row_count(), next.output_count());
        self.weight_rows()
            .enumerate()
            .for_each(|(input, row)| add_image(row, &mut coefficients[input]));
        let mut biases = next.biases.clone();
        add_image(&self.biases, &mut biases);
        Self { coefficients, biases }
    }

    /// Returns each input feature's importance: the sum of the squared deviations of its weights
    /// from their mean over the outputs.
    pub(crate) fn compute_feature_importances(&self) -> impl Iterator<Item = f32> {
        self.weight_rows().map(|row| {
            let mean = row.iter().sum::<f32>() / row.len() as f32;
            row.iter().map(|weight| (weight - mean) * (weight - mean)).sum()
        })
    }
}
