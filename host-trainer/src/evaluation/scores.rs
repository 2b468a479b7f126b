//! The metrics that `eval` and `cv` report. Scores range from 0 to 1.

use serde::Serialize;

use super::{MultiLabelScores, Predictions, RejectionScores, TaskPredictions};
use crate::metrics::{
    CalibrationBin, ConfusionMatrix, Influences, Interval, RocHistogram, compute_ratio, reliability,
};

/// A model's metrics on a data set.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// The number of rows with a text and a label.
    pub rows: usize,
    /// The estimated fraction of the rows that the model was trained on; absent if none were found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub training_overlap: Option<f64>,
    /// For a multi-label model, the metrics over all labels. Each label is one of `tasks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multi_label: Option<MultiLabelScores>,
    /// The metrics of each task.
    pub tasks: Vec<TaskEvaluation>,
}

impl Evaluation {
    /// Returns the mean accuracy of the tasks, or the subset accuracy of a multi-label model.
    pub fn compute_accuracy(&self) -> f64 {
        (self.multi_label.as_ref()).map_or_else(
            || self.compute_mean(|task| task.accuracy),
            |scores| scores.subset_accuracy,
        )
    }

    /// Returns the mean macro-F1 of the tasks, or the macro-F1 of a multi-label model's labels.
    pub fn compute_macro_f1(&self) -> f64 {
        (self.multi_label.as_ref())
            .map_or_else(|| self.compute_mean(|task| task.macro_f1), |scores| scores.macro_f1)
    }

    fn compute_mean(&self, get_metric: fn(&TaskEvaluation) -> f64) -> f64 {
        self.tasks.iter().map(get_metric).sum::<f64>() / self.tasks.len() as f64
    }

    /// Returns a warning if the model was trained on a noticeable part of the rows.
    pub fn describe_training_overlap(&self) -> Option<String> {
        self.training_overlap.map(super::predictions::describe_overlap)
    }
}

/// The metrics of one task. Every in-scope row is scored by its most probable label, even if the model
/// abstained.
#[derive(Clone, Debug, Serialize)]
pub struct TaskEvaluation {
    /// The task's name.
    pub name: String,
    /// The number of predictions: one for each labelled row and each repeat.
    pub rows: usize,
    /// The fraction of predictions that are correct.
    pub accuracy: f64,
    /// The 95% confidence interval of `accuracy`.
    pub accuracy_interval: Interval,
    /// The mean of the classes' F1.
    pub macro_f1: f64,
    /// The 95% confidence interval of `macro_f1`.
    pub macro_f1_interval: Interval,
    /// The scores of always predicting the majority class.
    pub baseline: Baseline,
    /// The fraction of predictions that are `unknown`.
    pub abstention_rate: f64,
    /// The accuracy on the rows that were answered, or `None` if there are none.
    pub answered_accuracy: Option<f64>,
    /// The metrics of rejection, for an open-set model or data with out-of-scope rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejection: Option<RejectionScores>,
    /// The expected calibration error: the mean absolute difference of confidence and accuracy.
    pub calibration_error: f64,
    /// The non-empty bins of the reliability diagram, each 0.1 wide.
    pub reliability: Vec<CalibrationBin>,
    /// The one-vs-rest ROC AUC.
    pub auc: Auc,
    /// The metrics of each class.
    pub classes: Vec<ClassScores>,
    /// The confusion matrix, in the order of `classes`.
    pub confusion: ConfusionMatrix,
}

/// The scores of a classifier that always predicts the majority class.
#[derive(Clone, Debug, Serialize)]
pub struct Baseline {
    /// The majority label.
    pub label: String,
    /// The baseline's accuracy.
    pub accuracy: f64,
    /// The baseline's macro-F1.
    pub macro_f1: f64,
}

/// Areas under ROC curves. An area is `None` without both positive and negative rows.
#[derive(Clone, Debug, Serialize)]
pub struct Auc {
    /// The micro-average, over the pooled rows of all classes.
    pub micro: Option<f64>,
    /// The mean over the classes whose area is defined.
    #[serde(rename = "macro")]
    pub macro_average: Option<f64>,
    /// The micro-averaged curve, as false and true positive rates.
    pub micro_roc: Vec<[f64; 2]>,
}

/// The metrics of one class.
#[derive(Clone, Debug, Serialize)]
pub struct ClassScores {
    /// The class's label.
    pub label: String,
    /// Whether the model has this label at all.
    pub in_model: bool,
    /// The number of rows whose true label this is.
    pub support: usize,
    /// The fraction of predictions of this class that are correct.
    pub precision: f64,
    /// The 95% confidence interval of `precision`.
    pub precision_interval: Interval,
    /// The fraction of rows of this class that are predicted correctly.
    pub recall: f64,
    /// The 95% confidence interval of `recall`.
    pub recall_interval: Interval,
    /// The harmonic mean of `precision` and `recall`.
    pub f1: f64,
    /// The area under `roc`.
    pub auc: Option<f64>,
    /// The one-vs-rest ROC curve, as false and true positive rates.
    pub roc: Vec<[f64; 2]>,
}

impl Predictions {
    /// Computes all metrics of every task.
    pub fn evaluate(&self) -> Evaluation {
        Evaluation {
            rows: self.clusters.len(),
            training_overlap: self.training_overlap,
            multi_label: self
                .tasks
                .iter()
                .any(|task| task.is_multi_label)
                .then(|| MultiLabelScores::compute(&self.tasks)),
            tasks: self.tasks.iter().map(|task| task.evaluate(&self.clusters)).collect(),
        }
    }
}

impl TaskPredictions {
    fn evaluate(&self, clusters: &[u32]) -> TaskEvaluation {
        let rows = &self.rows;
        let confusion = self.compute_confusion_matrix();
        let mut micro_roc = RocHistogram::new(std::iter::empty());
        let evaluate_class = |(class, label): (usize, &String)| {
            let roc = RocHistogram::new(
                rows.iter().map(|row| (row.probability(class), row.true_class == class)),
            );
            micro_roc.merge(&roc);
            let precision = confusion.precision(class);
            let recall = confusion.recall(class);
            let support = confusion.support(class);
            let predicted_count = confusion.predicted_count(class);
            let predicted_rows = rows.iter().filter(|row| row.predicted_class == class);
            let true_rows = rows.iter().filter(|row| row.true_class == class);
            ClassScores {
                label: label.clone(),
                in_model: class < self.model_label_count,
                support,
                precision,
                precision_interval: Influences::for_proportion(
                    predicted_rows,
                    clusters,
                    precision,
                    predicted_count,
                )
                .compute_wilson_interval(precision),
                recall,
                recall_interval: Influences::for_proportion(true_rows, clusters, recall, support)
                    .compute_wilson_interval(recall),
                f1: confusion.f1(class),
                auc: roc.compute_auc(),
                roc: roc.sample_curve(),
            }
        };
        let classes: Vec<ClassScores> =
            self.labels.iter().enumerate().map(evaluate_class).collect();
        let areas: Vec<f64> = classes.iter().filter_map(|class| class.auc).collect();
        let macro_average =
            (!areas.is_empty()).then(|| areas.iter().sum::<f64>() / areas.len() as f64);
        let accuracy = confusion.accuracy();
        let macro_f1 = confusion.macro_f1();
        let baseline = confusion.compute_majority_baseline();
        let reliability = reliability::compute_bins(rows);
        let answered_rows = rows.iter().filter(|row| !row.abstained);
        let answered_count = answered_rows.clone().count();
        TaskEvaluation {
            name: self.name.clone(),
            rows: rows.len(),
            accuracy,
            accuracy_interval: Influences::for_proportion(
                rows.iter(),
                clusters,
                accuracy,
                rows.len(),
            )
            .compute_wilson_interval(accuracy),
            macro_f1,
            macro_f1_interval: Influences::for_macro_f1(rows, clusters, &confusion)
                .compute_wilson_interval(macro_f1),
            baseline: Baseline {
                label: self.labels[confusion.find_majority_class()].clone(),
                accuracy: baseline.accuracy(),
                macro_f1: baseline.macro_f1(),
            },
            abstention_rate: compute_ratio(rows.len() - answered_count, rows.len()),
            answered_accuracy: (answered_count > 0).then(|| {
                compute_ratio(answered_rows.filter(|row| row.is_correct()).count(), answered_count)
            }),
            rejection: RejectionScores::compute(self),
            calibration_error: reliability::compute_calibration_error(&reliability),
            reliability,
            auc: Auc {
                micro: micro_roc.compute_auc(),
                macro_average,
                micro_roc: micro_roc.sample_curve(),
            },
            classes,
            confusion,
        }
    }
}
