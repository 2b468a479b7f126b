//! The unpruned model of a student.

use super::transfer_set::TransferSplit;
use super::warm_start::WarmStart;
use crate::calibration::Logits;
use crate::linalg::{AffineMap, Matrix};
use crate::models::hashed_linear::{Problem, Solver, Supervision, TableUpdate};
use crate::targets::Targets;

/// The distillation temperature: dividing the teacher's logits by it keeps soft targets from
/// saturating.
const TEMPERATURE: f32 = 2.0;
/// The inverse regularisation strength of the fit to the teacher's soft targets.
const SOFT_TARGET_INVERSE_REGULARIZATION: f32 = 2.0;
const EPOCH_COUNT: usize = 4;

pub(super) struct Student<'a> {
    /// The labelled rows and the added texts.
    pub(super) problem: Problem<'a>,
    /// The weights that give the teacher's logits on the rows of `problem`.
    teacher_weights: AffineMap,
    labelled_rows: &'a [u32],
    targets: &'a Targets,
    /// The prior variances for the fit to the labelled rows.
    variances: Matrix,
    row_squared_norms: Matrix,
    seed: u64,
}

impl<'a> Student<'a> {
    /// `labelled_problem` is the problem of the labelled rows alone, and `split` is for the same rows.
    /// A `warm_start` replaces the fit to soft targets.
    pub(super) fn new(
        labelled_problem: &Problem<'a>,
        warm_start: Option<&WarmStart<'_>>,
        split: &'a TransferSplit,
        max_feature_count: usize,
        seed: u64,
    ) -> Self {
        let corpus = labelled_problem.design.corpus;
        // An inherited feature may be in only one phrase.
        let max_feature_count = if warm_start.is_some() { usize::MAX } else { max_feature_count };
        let problem = Problem::new(corpus, &split.targets, &split.rows, max_feature_count);
        let teacher_weights = match warm_start {
            Some(warm_start) => warm_start.compute_weights(&problem),
            None => {
                let mut logits = Logits::from_selected_rows(&split.logits, &split.rows);
                logits.values.scale(TEMPERATURE.recip());
                problem
                    .fit(
                        Supervision::SoftTargets(&logits),
                        SOFT_TARGET_INVERSE_REGULARIZATION,
                        seed,
                    )
                    .into_scaled(TEMPERATURE)
            }
        };

        let mut index_by_feature = vec![None; corpus.feature_count()];
        for (index, &feature) in labelled_problem.features.iter().enumerate() {
            index_by_feature[feature as usize] = Some(index);
        }
        let mut variances =
            Matrix::zeros(problem.features.len(), labelled_problem.targets.output_count());
        for (index, &feature) in problem.features.iter().enumerate() {
            if let Some(labelled_index) = index_by_feature[feature as usize] {
                variances[index].copy_from_slice(&labelled_problem.variances[labelled_index]);
            }
        }
        if let Some(warm_start) = warm_start {
            warm_start.scale_variances(&problem, labelled_problem.rows.len(), &mut variances);
        }
        Self {
            row_squared_norms: Solver::compute_row_squared_norms(
                &problem.design,
                labelled_problem.rows,
                &variances,
            ),
            problem,
            teacher_weights,
            labelled_rows: &split.rows[..split.labelled_count],
            targets: labelled_problem.targets,
            variances,
            seed,
        }
    }

    /// Fits the true labels, with `teacher_weight` times the teacher's weights as the prior's mean.
    pub(super) fn fit(&self, teacher_weight: f32, inverse_regularization: f32) -> AffineMap {
        let mut weights = self.teacher_weights.clone().into_scaled(teacher_weight);
        let design = &self.problem.design;
        Solver::new(
            design,
            self.targets,
            self.labelled_rows,
            &self.variances,
            &self.row_squared_norms,
        )
        .run_epochs(
            &mut weights,
            Supervision::HardTargets,
            inverse_regularization,
            EPOCH_COUNT,
            self.seed,
        );
        weights
    }

    /// Describes `weights`, a result of [`Self::fit`], as a change to the teacher's table.
    pub(super) fn to_update<'u>(&'u self, weights: &'u AffineMap) -> TableUpdate<'u> {
        TableUpdate {
            problem: &self.problem,
            labelled_rows: self.labelled_rows,
            weights,
            teacher_weights: &self.teacher_weights,
            variances: &self.variances,
        }
    }
}
