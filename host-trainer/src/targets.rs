//! The class labels of a multi-task data set.

use std::ops::Range;

/// Keeps the normalisation finite for a task that has no rows.
const MIN_TOTAL_WEIGHT: f32 = 1e-6;

use lexmote_data::split::Strata;

/// Each row's class in each task. The model's *outputs* are the classes of all tasks, concatenated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    /// The range of each task's outputs.
    pub(crate) output_ranges: Vec<Range<usize>>,
    /// Indexed by task and then by row; `None` where the row has no label for the task.
    pub(crate) classes: Vec<Vec<Option<u8>>>,
    /// Whether each task is one label of multi-label data: absent, or present.
    pub(crate) is_multi_label: bool,
    /// Each row's weight. A row beyond the end has weight 1.
    pub(crate) row_weights: Vec<f32>,
    /// The user's weight for each output, which replaces the default class weights.
    pub(crate) class_weights: Option<Vec<f32>>,
}

impl Targets {
    /// Creates targets from each task's class count and its class for each row.
    pub(crate) fn new(
        class_counts: impl IntoIterator<Item = usize>,
        classes: Vec<Vec<Option<u8>>>,
    ) -> Self {
        let allocate_range =
            |end: &mut usize, count| Some(std::mem::replace(end, *end + count)..*end);
        Self {
            output_ranges: class_counts.into_iter().scan(0, allocate_range).collect(),
            classes,
            ..Self::default()
        }
    }

    /// Returns the targets of `rows`, reindexed from 0.
    pub(crate) fn select_rows(&self, rows: &[u32]) -> Self {
        let select =
            |classes: &Vec<Option<u8>>| rows.iter().map(|&row| classes[row as usize]).collect();
        Self {
            output_ranges: self.output_ranges.clone(),
            classes: self.classes.iter().map(select).collect(),
            is_multi_label: self.is_multi_label,
            row_weights: rows.iter().map(|&row| self.get_row_weight(row as usize)).collect(),
            class_weights: self.class_weights.clone(),
        }
    }

    pub(crate) fn output_count(&self) -> usize {
        self.output_ranges.last().map_or(0, |outputs| outputs.end)
    }

    /// Returns the number of classes in a model file. Multi-label data has a hidden class, followed
    /// by one for each label.
    pub(crate) fn count_stored_classes(&self) -> usize {
        if self.is_multi_label { 1 + self.output_ranges.len() } else { self.output_count() }
    }

    /// Iterates over the outputs that a model file stores. Of a multi-label task it stores only the
    /// label's presence, relative to its absence.
    pub(crate) fn list_stored_outputs(&self) -> impl Iterator<Item = usize> {
        (0..self.output_count()).filter(|output| !self.is_multi_label || output % 2 == 1)
    }

    /// Returns the class in a model file that holds the weights of `output`.
    pub(crate) fn get_stored_class(&self, output: usize) -> usize {
        if self.is_multi_label { 1 + output / 2 } else { output }
    }

    pub(crate) fn get_row_weight(&self, row: usize) -> f32 {
        self.row_weights.get(row).copied().unwrap_or(1.0)
    }

    /// Returns the output range and the true output of each task for which `row` has a label.
    pub(crate) fn get_true_outputs(
        &self,
        row: usize,
    ) -> impl Iterator<Item = (Range<usize>, usize)> {
        (self.output_ranges.iter().zip(&self.classes)).filter_map(move |(outputs, classes)| {
            Some((outputs.clone(), outputs.start + usize::from(classes[row]?)))
        })
    }

    /// Returns, for each output, the total weight of the `rows` in its class.
    pub(crate) fn count_rows_by_class(&self, rows: &[u32]) -> Vec<f32> {
        let mut counts = vec![0.0; self.output_count()];
        for row in rows.iter().map(|&row| row as usize) {
            self.get_true_outputs(row)
                .for_each(|(_, output)| counts[output] += self.get_row_weight(row));
        }
        counts
    }

    /// Returns each output's class weight: the user's, or else the inverse square root of its
    /// frequency in `rows`; normalised to a mean of 1 over those rows.
    pub(crate) fn compute_class_weights(&self, rows: &[u32]) -> Vec<f32> {
        let counts = self.count_rows_by_class(rows);
        let mut weights: Vec<f32> = self
            .class_weights
            .clone()
            .unwrap_or_else(|| counts.iter().map(|count| count.max(1.0).sqrt().recip()).collect());
        let min_total = if self.class_weights.is_some() { MIN_TOTAL_WEIGHT } else { 1.0 };
        for outputs in &self.output_ranges {
            let row_count: f32 = counts[outputs.clone()].iter().sum();
            let total_weight: f32 =
                outputs.clone().map(|output| counts[output] * weights[output]).sum();
            weights[outputs.clone()]
                .iter_mut()
                .for_each(|weight| *weight *= row_count.max(1.0) / total_weight.max(min_total));
        }
        weights
    }
}

impl Strata for Targets {
    fn stratum_count(&self) -> usize {
        self.output_count()
    }

    fn get_strata(&self, row: usize) -> impl Iterator<Item = usize> {
        self.get_true_outputs(row).map(|(_, output)| output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: [u32; 5] = [0, 1, 2, 3, 4];

    fn create_targets() -> Targets {
        Targets::new([2], vec![[0, 0, 0, 0, 1].map(Some).into()])
    }

    #[test]
    fn default_class_weights_are_inverse_square_roots_with_mean_one() {
        // 1/2 and 1, times 5 rows over a total weight of 3.
        assert_eq!(create_targets().compute_class_weights(&ROWS), [5.0 / 6.0, 5.0 / 3.0]);
    }

    #[test]
    fn explicit_class_weights_keep_their_ratio() {
        let targets = Targets { class_weights: Some(vec![1.0, 6.0]), ..create_targets() };
        assert_eq!(targets.compute_class_weights(&ROWS), [0.5, 3.0]);
    }

    #[test]
    fn row_weights_count_as_repeated_rows() {
        let targets = Targets { row_weights: vec![1.0, 1.0, 1.0, 1.0, 4.0], ..create_targets() };
        assert_eq!(targets.compute_class_weights(&ROWS), [1.0, 1.0]);
        assert_eq!(targets.select_rows(&[4, 0]).count_rows_by_class(&[0, 1]), [1.0, 4.0]);
    }
}
