//! The rows that have a label for one task.

use crate::linalg::SparseMatrix;
use crate::targets::Targets;
use crate::training_data::TrainingData;

pub(super) struct TaskRows {
    pub(super) task: usize,
    pub(super) class_count: usize,
    rows: Vec<u32>,
    /// The class of each of `rows`.
    classes: Vec<u8>,
    /// The product of each row's weight and any explicit class weight.
    sample_weights: Vec<f32>,
}

impl TaskRows {
    /// Selects those of `rows` that have a label for `task`.
    pub(super) fn new(targets: &Targets, task: usize, rows: &[u32]) -> Self {
        let (rows, classes): (Vec<u32>, Vec<u8>) = rows
            .iter()
            .filter_map(|&row| Some((row, targets.classes[task][row as usize]?)))
            .unzip();
        let outputs = &targets.output_ranges[task];
        let class_weights =
            targets.class_weights.as_ref().map(|_| targets.compute_class_weights(&rows));
        let compute_weight = |(&row, &class): (&u32, &u8)| {
            let output = outputs.start + usize::from(class);
            targets.get_row_weight(row as usize)
                * class_weights.as_ref().map_or(1.0, |weights| weights[output])
        };
        let sample_weights = rows.iter().zip(&classes).map(compute_weight).collect();
        Self { task, class_count: outputs.len(), rows, classes, sample_weights }
    }

    /// Returns the labels, with the features that `build_matrix` returns for the row indices.
    pub(super) fn to_training_data(
        &self,
        build_matrix: impl Fn(&[u32]) -> SparseMatrix,
    ) -> TrainingData {
        TrainingData {
            x: build_matrix(&self.rows),
            y: self.classes.clone(),
            class_count: self.class_count,
            sample_weights: self.sample_weights.clone(),
        }
    }
}
