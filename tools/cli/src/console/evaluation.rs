//! Formats the results of `eval` and `cv`.

use lexmote_train::escape::format_excerpt;
use lexmote_train::evaluation::{
    ClassScores, Evaluation, MultiLabelScores, RejectionScores, TaskEvaluation,
};
use lexmote_train::metrics::Interval;

use super::{format_percent, format_table, join_sections};

/// With more classes, the most frequent errors are listed instead of the confusion matrix.
const MAX_MATRIX_CLASSES: usize = 12;
const MAX_LISTED_ERRORS: usize = 10;

pub fn format_evaluation(evaluation: &Evaluation) -> Vec<String> {
    let tasks = &evaluation.tasks;
    let warning =
        evaluation.describe_training_overlap().map(|text| vec![format!("warning: {text}")]);
    if let Some(scores) = &evaluation.multi_label {
        return join_sections(format_multi_label(scores, tasks).into_iter().chain(warning));
    }
    let accuracy = format_percent(evaluation.compute_accuracy());
    let macro_f1 = format_percent(evaluation.compute_macro_f1());
    let summary = (tasks.len() > 1).then(|| {
        vec![format!("mean of {} tasks: accuracy {accuracy}, macro-F1 {macro_f1}", tasks.len())]
    });
    join_sections(tasks.iter().map(format_task).chain(summary).chain(warning))
}

/// Formats the overall `scores`, and a row for each label, which is one of `tasks`.
fn format_multi_label(scores: &MultiLabelScores, tasks: &[TaskEvaluation]) -> [Vec<String>; 2] {
    let metrics = [
        ("micro-F1", scores.micro_f1),
        ("macro-F1", scores.macro_f1),
        ("precision, micro", scores.micro_precision),
        ("recall, micro", scores.micro_recall),
        ("subset accuracy", scores.subset_accuracy),
    ];
    let mut lines = vec![format!("{} labels: {} answers", tasks.len(), tasks[0].rows)];
    lines.extend(format_table(
        "<>",
        metrics.map(|(name, score)| [name.into(), format_percent(score)]),
    ));
    [lines, format_class_metrics(tasks.iter().map(|task| (&*task.name, &task.classes[1])))]
}

fn format_task(task: &TaskEvaluation) -> Vec<String> {
    let classes = task.classes.iter().map(|class| (&*class.label, class));
    let in_scope_tables = (task.rows > 0).then(|| {
        [format_overall_metrics(task), format_class_metrics(classes), format_confusion_matrix(task)]
    });
    let rejection = task.rejection.as_ref().map(|scores| format_rejection(scores, task.rows));
    let answer_count =
        task.rows + task.rejection.as_ref().map_or(0, |scores| scores.out_of_scope_rows);
    let mut lines = vec![format!("{}: {answer_count} answers", task.name)];
    lines.extend(join_sections(in_scope_tables.into_iter().flatten().chain(rejection)));
    lines
}

fn format_rejection(scores: &RejectionScores, in_scope_row_count: usize) -> Vec<String> {
    let format_row = |name: String, row_count: usize, score: Option<f64>| {
        [name, row_count.to_string(), score.map_or("-".into(), format_percent)]
    };
    let labels = format_excerpt(&scores.out_of_scope_labels.join(", "), 40);
    let labels = if labels.is_empty() { labels } else { format!(" ({labels})") };
    let rows = [
        [String::new(), "rows".into(), "score".into()],
        format_row(
            "in-scope accuracy, with rejections wrong".into(),
            in_scope_row_count,
            scores.in_scope_accuracy,
        ),
        format_row(
            format!("out-of-scope rejected{labels}"),
            scores.out_of_scope_rows,
            scores.out_of_scope_rejected,
        ),
    ];
    format_table("<>", rows)
}

fn format_overall_metrics(task: &TaskEvaluation) -> Vec<String> {
    let format_interval = |interval: Interval| {
        format!("{} to {}", format_percent(interval.low), format_percent(interval.high))
    };
    let rows = [
        vec![String::new(), "score".into(), "95% interval".into(), "majority baseline".into()],
        vec![
            "accuracy".into(),
            format_percent(task.accuracy),
            format_interval(task.accuracy_interval),
            format_percent(task.baseline.accuracy),
        ],
        vec![
            "macro-F1".into(),
            format_percent(task.macro_f1),
            format_interval(task.macro_f1_interval),
            format_percent(task.baseline.macro_f1),
        ],
        vec!["AUC, macro".into(), format_auc(task.auc.macro_average)],
        vec!["AUC, micro".into(), format_auc(task.auc.micro)],
        vec!["calibration error".into(), format_percent(task.calibration_error)],
        vec!["answered unknown".into(), format_percent(task.abstention_rate)],
    ];
    let answered_accuracy = task.answered_accuracy.filter(|_| task.abstention_rate > 0.0);
    let answered_row =
        answered_accuracy.map(|score| vec!["accuracy of the rest".into(), format_percent(score)]);
    format_table("<>", rows.into_iter().chain(answered_row))
}

fn format_class_metrics<'a>(
    classes: impl Iterator<Item = (&'a str, &'a ClassScores)>,
) -> Vec<String> {
    let header = ["label", "rows", "precision", "recall", "F1", "AUC"].map(String::from);
    let rows = classes.map(|(label, class)| {
        let suffix = if class.in_model { "" } else { " (not in the model)" };
        [
            format!("{}{suffix}", format_excerpt(label, 40)),
            class.support.to_string(),
            format_percent(class.precision),
            format_percent(class.recall),
            format_percent(class.f1),
            format_auc(class.auc),
        ]
    });
    format_table("<>", [header].into_iter().chain(rows))
}

fn format_auc(auc: Option<f64>) -> String {
    auc.map_or("-".into(), |auc| format!("{auc:.3}"))
}

fn format_confusion_matrix(task: &TaskEvaluation) -> Vec<String> {
    let format_label = |class: usize| format_excerpt(&task.classes[class].label, 16);
    if task.classes.len() > MAX_MATRIX_CLASSES {
        let header = ["true", "predicted", "rows"].map(String::from);
        let errors = task.confusion.list_misclassifications().into_iter().take(MAX_LISTED_ERRORS);
        let rows = errors.map(|[row_count, true_class, predicted_class]| {
            [format_label(true_class), format_label(predicted_class), row_count.to_string()]
        });
        return format_table("<<>", [header].into_iter().chain(rows));
    }
    let mut header = vec!["true \\ predicted".to_owned()];
    header.extend((0..task.classes.len()).map(format_label));
    let rows = task.confusion.0.iter().enumerate().map(|(true_class, counts)| {
        [format_label(true_class)].into_iter().chain(counts.iter().map(usize::to_string)).collect()
    });
    format_table("<>", [header].into_iter().chain(rows))
}
