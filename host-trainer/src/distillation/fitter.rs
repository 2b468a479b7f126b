//! Fits a student's tables, and tunes the weight of its teacher.

use rayon::prelude::*;

use super::student::Student;
use super::transfer_set::TransferSet;
use super::warm_start::WarmStart;
use crate::calibration::Logits;
use crate::cross_fit::Split;
use crate::error::Result;
use crate::models::hashed_linear::{
    BaseTable, HyperparameterSearch, LabelFitter, PrunedTable, StorageFormat, TableFitter,
};

/// The teacher weights that are tried with the inverse regularisation tuned without a teacher.
const TEACHER_WEIGHTS: [f32; 3] = [1.0, 0.5, 0.0];
/// Inverse regularisation strengths tried when warm-starting. The value tuned without the teacher is
/// unreliable on small training sets.
const WARM_START_INVERSE_REGULARIZATIONS: [f32; 3] = [0.3, 1.0, 3.0];
/// The inverse regularisation strength for fine-tuning. It is not tuned: added rows are often the
/// teacher's mistakes, on which discarding the teacher would look best.
const FINE_TUNING_INVERSE_REGULARIZATION: f32 = 2.5;

/// How a student weighs its teacher against its labels.
#[derive(Clone, Copy)]
pub(super) struct DistillationParams {
    /// The factor on the teacher's weights in the prior's mean.
    pub(super) teacher_weight: f32,
    inverse_regularization: f32,
}

/// Fits tables to the labels, with the teacher as the prior's mean.
pub(super) struct StudentFitter<'a> {
    pub(super) labels: LabelFitter<'a>,
    pub(super) transfer_set: TransferSet<'a>,
    /// If present, replaces the fit to soft targets.
    pub(super) warm_start: Option<WarmStart<'a>>,
    pub(super) params: DistillationParams,
    /// If present, the student updates this table instead of building its own.
    pub(super) base_table: Option<BaseTable>,
}

impl TableFitter for StudentFitter<'_> {
    fn fit_tables(&self, rows: &[u32], storages: &[StorageFormat]) -> Result<Vec<PrunedTable>> {
        let Self { labels, transfer_set, warm_start, params, base_table } = self;
        let labelled_problem = labels.build_problem(rows);
        let transfer_split = transfer_set.split(rows)?;
        let student = Student::new(
            &labelled_problem,
            warm_start.as_ref(),
            &transfer_split,
            labels.max_feature_count,
            labels.seed,
        );
        let weights = student.fit(params.teacher_weight, params.inverse_regularization);
        Ok(match base_table {
            Some(table) => {
                let update = student.to_update(&weights);
                vec![table.apply(&update, params.inverse_regularization, labels.seed)]
            }
            None => labels.prune_and_refit(
                &student.problem,
                &weights,
                &transfer_set.sample_weights,
                &transfer_split.rows,
                storages,
            ),
        })
    }
}

/// Returns the parameters with the lowest loss on `splits`. A teacher weight of zero means that the
/// teacher does not help.
pub(super) fn select_params(
    labels: &LabelFitter<'_>,
    transfer_set: &TransferSet<'_>,
    warm_start: Option<&WarmStart<'_>>,
    splits: &[Split],
) -> Result<DistillationParams> {
    let targets = labels.targets;
    let with_regularization =
        |inverse_regularization| DistillationParams { teacher_weight: 1.0, inverse_regularization };
    let with_weight = |teacher_weight| DistillationParams {
        teacher_weight,
        ..with_regularization(labels.inverse_regularization)
    };
    let mut candidates = TEACHER_WEIGHTS.map(with_weight).to_vec();
    match warm_start {
        Some(warm_start) if warm_start.is_fine_tuning => {
            return Ok(with_regularization(
                FINE_TUNING_INVERSE_REGULARIZATION
                    * HyperparameterSearch::compute_class_count_factor(targets),
            ));
        }
        Some(_) => candidates.extend(WARM_START_INVERSE_REGULARIZATIONS.map(with_regularization)),
        None => {}
    }
    let predict_validation_rows = |split: &Split| {
        let labelled_problem = labels.build_problem(&split.training_rows);
        let transfer_split = transfer_set.split(&split.training_rows)?;
        let student = Student::new(
            &labelled_problem,
            warm_start,
            &transfer_split,
            labels.max_feature_count,
            labels.seed,
        );
        let predict = |params: &DistillationParams| {
            let weights = student.fit(params.teacher_weight, params.inverse_regularization);
            student.problem.design.compute_logits(&weights, &split.validation_rows)
        };
        Ok(candidates.iter().map(predict).collect::<Vec<_>>())
    };
    let logits_by_split =
        splits.par_iter().map(predict_validation_rows).collect::<Result<Vec<_>>>()?;
    let score_candidate = |(index, &params): (usize, &DistillationParams)| {
        let logits: Vec<_> = logits_by_split.iter().map(|logits| logits[index].clone()).collect();
        let tasks = 0..targets.output_ranges.len();
        let predictions = tasks.flat_map(|task| Logits::predict_classes(&logits, targets, task));
        let error_count = predictions.filter(|(expected, actual)| expected != actual).count();
        (Logits::compute_loss(&logits, targets), error_count, params)
    };
    let mut scores: Vec<_> = candidates.iter().enumerate().map(score_candidate).collect();
    scores.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Repetitive rows are predicted without any teacher, but only a warm start knows other words. So
    // it is kept unless it makes more errors.
    let (_, best_error_count, best_params) = scores[0];
    let best_taught = scores.iter().find(|(.., params)| params.teacher_weight > 0.0);
    let kept = best_taught.filter(|score| warm_start.is_some() && score.1 <= best_error_count);
    Ok(kept.map_or(best_params, |&(.., params)| params))
}
