//! A grid search's page: its table, a plot for each axis, and the features with the largest
//! weights.

use std::collections::BTreeMap;

use lexmote_train::data::Dataset;
use lexmote_train::model_selection::{GridSearchResults, Run};
use serde::Serialize;

use crate::error::Result;
use crate::templates::{get_file_name, render_page};

/// The number of series that a plot has colours for.
const MAX_SERIES: usize = 6;
const MAX_FEATURES: usize = 30;

#[derive(Serialize)]
struct Page<'a> {
    file_name: String,
    results: &'a GridSearchResults,
    plots: Vec<Plot<'a>>,
    /// The index of the most accurate run, whose features are shown.
    best_index: usize,
    /// Each task's name and top features.
    top_features: Vec<(&'a str, Vec<FeatureWeight<'a>>)>,
}

#[derive(Serialize)]
struct Plot<'a> {
    key: &'a str,
    values: Vec<&'a str>,
    /// For each combination of the other axes: its name, and the accuracy at each of `values`.
    series: Vec<(String, Vec<f64>)>,
}

#[derive(Serialize)]
struct FeatureWeight<'a> {
    name: &'a str,
    label: &'a str,
    weight: f32,
    /// The number of folds in which the feature favours `label`.
    fold_count: usize,
}

/// Renders the `results` of a grid search on `data` as one self-contained page.
///
/// # Errors
/// A template fails.
pub fn render_study_html(results: &GridSearchResults, data: &Dataset) -> Result<String> {
    let best_index = results.find_best_run();
    let plots = results.runs[0]
        .settings
        .keys()
        .enumerate()
        .map(|(axis, key)| build_plot(&results.runs, axis, key));
    let tasks = results.runs[best_index].evaluation.tasks.iter().map(|task| task.name.as_str());
    let top_features = tasks
        .map(|task| (task, find_top_features(&results.runs[best_index], task)))
        .filter(|(_, features)| !features.is_empty());
    let page = Page {
        file_name: get_file_name(data),
        results,
        plots: plots.collect(),
        best_index,
        top_features: top_features.collect(),
    };
    render_page("study.html", &page)
}

/// Plots the accuracy of `runs` against the axis `key`, whose index among the settings is `axis`.
fn build_plot<'a>(runs: &'a [Run], axis: usize, key: &'a str) -> Plot<'a> {
    let mut values = Vec::new();
    let mut series = Vec::<(String, Vec<f64>)>::new();
    for run in runs {
        let mut other_values: Vec<&str> = run.setting_values().collect();
        let value = other_values.remove(axis);
        let name = other_values.join(", ");
        match series.iter_mut().find(|(series_name, _)| *series_name == name) {
            Some((_, accuracies)) => accuracies.push(run.accuracy),
            None => series.push((name.clone(), vec![run.accuracy])),
        }
        values.extend((series[0].0 == name).then_some(value));
    }
    if series.len() > MAX_SERIES {
        let compute_mean = |index: usize| {
            series.iter().map(|(_, accuracies)| accuracies[index]).sum::<f64>()
                / series.len() as f64
        };
        let means = (0..values.len()).map(compute_mean).collect();
        series = vec![("the mean over the other settings".into(), means)];
    }
    Plot { key, values, series }
}

/// Returns the largest weights of the first member for `task`, averaged over the folds of `run`.
fn find_top_features<'a>(run: &'a Run, task: &str) -> Vec<FeatureWeight<'a>> {
    let mut totals = BTreeMap::<(&str, &str), (f32, usize)>::new();
    let features = run.cross_validation.folds.iter().flat_map(|fold| &fold.features);
    for feature in features.filter(|feature| feature.task == task && feature.member == 0) {
        if let Some((label, weight)) = &feature.top_label {
            let (mean_weight, fold_count) = totals.entry((&feature.name, label)).or_default();
            *mean_weight += weight / run.cross_validation.folds.len() as f32;
            *fold_count += 1;
        }
    }
    let mut top_features: Vec<_> = totals
        .into_iter()
        .map(|((name, label), (weight, fold_count))| FeatureWeight {
            name,
            label,
            weight,
            fold_count,
        })
        .collect();
    top_features.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    top_features.truncate(MAX_FEATURES);
    top_features.retain(|feature| feature.weight > 0.0);
    top_features
}
