//! Renders an evaluation as one self-contained HTML page: a non-technical summary, then the
//! metrics.

use lexmote_core::Polarity;
use lexmote_train::data::{Dataset, Leak, find_leaks};
use lexmote_train::evaluation::{MultiLabelScores, Predictions, TaskEvaluation};
use lexmote_train::inference::{Inspection, Predictor};
use lexmote_train::model_selection::Folds;
use serde::Serialize;

use crate::curves::{self, Curves};
use crate::error::{Error, Result};
use crate::error_analysis::{Misclassification, TopWords, find_confident_errors, find_top_words};
use crate::templates::{get_file_name, render_page};

/// The inputs of a report.
pub struct Report<'a> {
    /// The model's display name.
    pub title: &'a str,
    /// The model; for a cross-validation, one trained on all rows.
    pub model: &'a dyn Predictor,
    /// The rows that were scored.
    pub data: &'a Dataset,
    /// The predictions for `data`.
    pub predictions: &'a Predictions,
    /// The splitting strategy, if `predictions` come from cross-validation.
    pub folds: Option<Folds>,
    /// The size and learning curves, or the error that prevented them.
    pub curves: &'a Result<Curves>,
}

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    file_name: String,
    row_count: usize,
    /// The number of folds and of repeats.
    folds: Option<[usize; 2]>,
    /// `None` for a teacher.
    model: Option<Inspection>,
    personality_warning: Option<String>,
    training_overlap: Option<String>,
    findings: Vec<String>,
    curves_description: Option<&'a str>,
    curves_error: Option<String>,
    multi_label: Option<MultiLabelScores>,
    tasks: Vec<TaskSection<'a>>,
}

#[derive(Serialize)]
struct TaskSection<'a> {
    scores: TaskEvaluation,
    /// The classes in the summary: the complaint class, then the others by descending support.
    featured_classes: Vec<usize>,
    complaint_class: Option<usize>,
    /// The most frequent errors, as count, true class and predicted class.
    misclassifications: Vec<[usize; 3]>,
    top_words: Vec<TopWords>,
    confident_errors: Vec<Misclassification>,
    curves: Option<&'a curves::TaskCurves>,
}

impl Report<'_> {
    /// Renders the page, which loads no resources and runs no script.
    ///
    /// # Errors
    /// The model is invalid, or a template fails.
    pub fn render_html(&self) -> Result<String> {
        let evaluation = self.predictions.evaluate();
        let curves = self.curves.as_ref().ok();
        let packed_model = self.model.as_model();
        let mut tasks = Vec::new();
        for (scores, predictions) in evaluation.tasks.into_iter().zip(&self.predictions.tasks) {
            let complaint_class = scores
                .classes
                .iter()
                .position(|class| Polarity::from_label(&class.label) == Some(Polarity::Negative));
            let mut featured_classes: Vec<usize> = (0..scores.classes.len())
                .filter(|&class| scores.classes[class].support > 0)
                .collect();
            featured_classes.sort_by_key(|&class| {
                (Some(class) != complaint_class, !scores.classes[class].support)
            });
            featured_classes.truncate(6);
            tasks.push(TaskSection {
                featured_classes,
                complaint_class,
                misclassifications: scores
                    .confusion
                    .list_misclassifications()
                    .into_iter()
                    .take(12)
                    .collect(),
                top_words: packed_model
                    .map_or_default(|model| find_top_words(model, self.data, predictions)),
                confident_errors: find_confident_errors(self.data, predictions),
                curves: curves.and_then(|curves| {
                    curves.find_task(&scores.name, self.predictions.tasks.len())
                }),
                scores,
            });
        }
        let describe_leak = |leak: &Leak| format!("{leak}, so it may give the label away");
        let audit = self.data.audit().findings().map(|finding| finding.describe(10));
        let page = Page {
            title: self.title,
            file_name: get_file_name(self.data),
            row_count: evaluation.rows,
            folds: self.folds.map(|folds| [folds.count, folds.repeats]),
            model: packed_model.map(|model| Inspection::from_model(model.bytes())).transpose()?,
            personality_warning: self.model.format_personality_warning(),
            training_overlap: self.predictions.describe_training_overlap(),
            findings: audit
                .chain(find_leaks(self.data).iter().take(5).map(describe_leak))
                .collect(),
            curves_description: curves.map(|curves| curves.description.as_str()),
            curves_error: self.curves.as_ref().err().map(Error::to_string),
            multi_label: evaluation.multi_label,
            tasks,
        };
        render_page("page.html", &page)
    }
}
