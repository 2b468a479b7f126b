//! The confusion matrix, and the metrics derived from it.

use serde::Serialize;

/// Counts of predictions, indexed by true class and then by predicted class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConfusionMatrix(pub Vec<Vec<usize>>);

impl ConfusionMatrix {
    /// Counts `pairs` of a true and a predicted class, each below `class_count`.
    pub fn from_pairs(class_count: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0; class_count]; class_count];
        pairs
            .into_iter()
            .for_each(|(true_class, predicted_class)| counts[true_class][predicted_class] += 1);
        Self(counts)
    }

    /// Returns the number of predictions.
    pub fn total(&self) -> usize {
        self.0.iter().flatten().sum()
    }

    /// Returns the number of rows whose true class is `class`.
    pub fn support(&self, class: usize) -> usize {
        self.0[class].iter().sum()
    }

    /// Returns the number of rows that are predicted as `class`.
    pub fn predicted_count(&self, class: usize) -> usize {
        self.0.iter().map(|row| row[class]).sum()
    }

    /// Returns the fraction of predictions that are correct.
    pub fn accuracy(&self) -> f64 {
        compute_ratio((0..self.0.len()).map(|class| self.0[class][class]).sum(), self.total())
    }

    /// Returns Cohen's kappa: 0 at chance agreement, and 1 at perfect agreement.
    pub fn kappa(&self) -> f64 {
        let compute_chance_agreement = |class| {
            compute_ratio(self.support(class), self.total())
                * compute_ratio(self.predicted_count(class), self.total())
        };
        let expected_accuracy: f64 = (0..self.0.len()).map(compute_chance_agreement).sum();
        if expected_accuracy < 1.0 {
            (self.accuracy() - expected_accuracy) / (1.0 - expected_accuracy)
        } else {
            0.0
        }
    }

    /// Returns the precision of `class`, or zero if it is never predicted.
    pub fn precision(&self, class: usize) -> f64 {
        compute_ratio(self.0[class][class], self.predicted_count(class))
    }

    /// Returns the recall of `class`, or zero if it has no rows.
    pub fn recall(&self, class: usize) -> f64 {
        compute_ratio(self.0[class][class], self.support(class))
    }

    /// Returns the F1 score of `class`.
    pub fn f1(&self, class: usize) -> f64 {
        compute_ratio(2 * self.0[class][class], self.support(class) + self.predicted_count(class))
    }

    /// Returns the mean F1 of the classes that are ever true or predicted, as in scikit-learn.
    pub fn macro_f1(&self) -> f64 {
        self.list_present_classes().map(|class| self.f1(class)).sum::<f64>()
            / self.list_present_classes().count().max(1) as f64
    }

    pub(crate) fn list_present_classes(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&class| self.support(class) + self.predicted_count(class) > 0)
    }

    /// Returns the non-zero off-diagonal cells as `[count, true class, predicted class]`, by
    /// descending count.
    pub fn list_misclassifications(&self) -> Vec<[usize; 3]> {
        let cells = self.0.iter().enumerate().flat_map(|(true_class, row)| {
            row.iter()
                .enumerate()
                .map(move |(predicted_class, &count)| [count, true_class, predicted_class])
        });
        let mut errors: Vec<_> = cells
            .filter(|&[count, true_class, predicted_class]| {
                count > 0 && true_class != predicted_class
            })
            .collect();
        errors.sort_by_key(|&[count, ..]| std::cmp::Reverse(count));
        errors
    }

    /// Returns the most frequent true class; on a tie, the first.
    pub fn find_majority_class(&self) -> usize {
        (0..self.0.len()).rev().max_by_key(|&class| self.support(class)).unwrap_or(0)
    }

    /// Returns the matrix of a classifier that always predicts the majority class.
    pub fn compute_majority_baseline(&self) -> Self {
        let mut baseline = Self::from_pairs(self.0.len(), []);
        let majority_class = self.find_majority_class();
        for (class, row) in baseline.0.iter_mut().enumerate() {
            row[majority_class] = self.support(class);
        }
        baseline
    }
}

/// Returns `numerator / denominator`, with a `denominator` of zero treated as one.
pub(crate) fn compute_ratio(numerator: usize, denominator: usize) -> f64 {
    numerator as f64 / denominator.max(1) as f64
}
