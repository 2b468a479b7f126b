//! The input of an estimator, a feature selector or a reduction.

use std::borrow::Cow;

use crate::linalg::SparseMatrix;

/// A feature matrix and the class of each of its rows.
#[derive(Clone, Debug)]
pub struct TrainingData {
    /// The feature matrix.
    pub x: SparseMatrix,
    /// The class index of each row of `x`.
    pub y: Vec<u8>,
    /// The number of classes, including any that have no rows.
    pub class_count: usize,
    /// Each row's positive weight in an estimator's loss; empty if all are 1.
    pub sample_weights: Vec<f32>,
}

impl TrainingData {
    /// Creates unweighted data from the features `x` and the classes `y`, each below `class_count`.
    pub fn new(x: SparseMatrix, y: Vec<u8>, class_count: usize) -> Self {
        Self { x, y, class_count, sample_weights: Vec::new() }
    }

    /// Returns the same rows with the features `x`.
    pub(crate) fn with_features(&self, x: SparseMatrix) -> Self {
        Self { x, y: self.y.clone(), sample_weights: self.sample_weights.clone(), ..*self }
    }

    pub(crate) fn get_sample_weight(&self, row: usize) -> f32 {
        self.sample_weights.get(row).copied().unwrap_or(1.0)
    }

    /// Returns the total sample weight of each class.
    pub(crate) fn sum_weights_per_class(&self) -> Vec<f32> {
        let mut totals = vec![0.0; self.class_count];
        for (row, &class) in self.y.iter().enumerate() {
            totals[usize::from(class)] += self.get_sample_weight(row);
        }
        totals
    }

    /// Returns the number of rows in each class.
    pub(crate) fn count_rows_per_class(&self) -> Vec<f32> {
        let mut row_counts = vec![0.0; self.class_count];
        self.y.iter().for_each(|&class| row_counts[usize::from(class)] += 1.0);
        row_counts
    }

    /// Returns each row's sample weight, scaled if `is_balanced` so that every class has the same
    /// total.
    pub(crate) fn compute_sample_weights(&self, is_balanced: bool) -> Vec<f32> {
        let totals = self.sum_weights_per_class();
        let mean_total =
            totals.iter().sum::<f32>() / totals.iter().filter(|&&total| total > 0.0).count() as f32;
        let compute_weight = |(row, &class): (usize, &u8)| {
            let class_weight =
                if is_balanced { mean_total / totals[usize::from(class)] } else { 1.0 };
            class_weight * self.get_sample_weight(row)
        };
        self.y.iter().enumerate().map(compute_weight).collect()
    }

    /// Returns the classes that need a decision function. In a binary task, class 0 always scores
    /// 0.
    pub(crate) fn get_scored_classes(&self) -> std::ops::Range<usize> {
        usize::from(self.class_count == 2)..self.class_count
    }

    pub(crate) fn select_columns(&self, columns: &[u32]) -> Self {
        self.with_features(self.x.select_columns(columns))
    }

    pub(crate) fn select_rows(&self, rows: &[usize]) -> Self {
        let y = rows.iter().map(|&row| self.y[row]).collect();
        let sample_weights =
            rows.iter().filter_map(|&row| self.sample_weights.get(row).copied()).collect();
        Self { x: self.x.select_rows(rows), y, sample_weights, ..*self }
    }

    /// Returns at most `max_row_count` evenly spaced rows.
    pub(crate) fn subsample(&self, max_row_count: usize) -> Cow<'_, Self> {
        let row_count = self.y.len();
        if row_count <= max_row_count {
            return Cow::Borrowed(self);
        }
        let rows: Vec<_> =
            (0..max_row_count).map(|index| index * row_count / max_row_count).collect();
        Cow::Owned(self.select_rows(&rows))
    }
}

/// Returns the 20 × 4 data set that the scikit-learn reference values were computed on.
#[cfg(test)]
pub(crate) fn create_reference_data() -> TrainingData {
    let compute_value =
        |row: u32, column: u32| ((row * row / 3 + row * column + column) % (column + 3)) as f32;
    let rows = (0..20).map(|row| {
        (0..4)
            .map(move |column| (column, compute_value(row, column)))
            .filter(|&(_, value)| value > 0.0)
    });
    TrainingData::new(SparseMatrix::new(4, rows), (0..20).map(|row| row % 7 % 3).collect(), 3)
}
