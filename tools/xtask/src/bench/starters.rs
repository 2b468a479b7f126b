//! Compares the built-in models with tools that need no labels, and measures what a few labels add.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::metrics::ConfusionMatrix;
use lexmote_train::reviews::TopicExtractor;
use lexmote_train::teacher::DistillationOptions;
use lexmote_train::{Options, OwnedModel, PretrainedModel, train};
use xshell::{Shell, cmd};

use super::{format_cells, print_table_header};
use crate::setup;
use crate::starters::LANGUAGES;
use crate::starters::metrics::{
    self, LABELS, LanguageScores, compute_balanced_accuracy, count_confusions, predict_labels,
};
use crate::suite::{Suite, read_rows};

/// The passes over the public sentences that the analysis is timed on.
const TIMING_PASS_COUNT: usize = 20;
const SAMPLE_COUNT: u64 = 5;

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    print_language_scores(suite)?;
    measure_analysis_time(suite)?;
    compare_with_peers(sh, suite)?;
    measure_few_labels(suite)
}

fn print_language_scores(suite: &Suite) -> Result<()> {
    for split in ["valid", "test"] {
        print_table_header(&[&[split][..], &LanguageScores::NAMES].concat());
        for (language, scores) in LANGUAGES.iter().zip(metrics::score_languages(suite, split)?) {
            println!("| `{}` | {} |", language.code, format_cells(scores.to_array()));
        }
        println!(
            "\nOther languages and gibberish: {:.1}% get no model",
            metrics::score_rejection(split)?
        );
    }
    Ok(())
}

/// Prints the mean time to select a sentence's model and to find its mentions, on one thread.
fn measure_analysis_time(suite: &Suite) -> Result<()> {
    let selector = metrics::create_selector();
    let extractors = PretrainedModel::ALL.map(|pretrained| {
        TopicExtractor::new(&pretrained.load(), Some(&pretrained.get_topic_model().load()))
    });
    let mut rows = Vec::new();
    for language in &LANGUAGES {
        rows.extend(read_rows(&language.get_sentences_path(suite, "test")?)?);
    }
    let text_count = TIMING_PASS_COUNT * rows.len();
    let start = Instant::now();
    for [text, _] in rows.iter().cycle().take(text_count) {
        if let Some(selection) = selector.select(text) {
            black_box(extractors[selection.index].find_mentions(text, selection.language));
        }
    }
    let microseconds = start.elapsed().as_secs_f64() * 1e6 / text_count as f64;
    println!("Selection and topic mentions: {microseconds:.1} µs a sentence");
    Ok(())
}

fn compare_with_peers(sh: &Shell, suite: &Suite) -> Result<()> {
    let python = setup::install_python_packages(sh, &["vaderSentiment", "textblob"])?;
    for (language, pretrained) in LANGUAGES.iter().zip(PretrainedModel::ALL) {
        // The built-in model's confusion matrix, and for English VADER's and TextBlob's.
        let evaluate = |path| -> Result<Vec<ConfusionMatrix>> {
            let data = Dataset::read(path, &ReadOptions::default())?;
            let mut predictions = vec![predict_labels(&pretrained.load(), &data)];
            if language.code == "en" {
                let texts = serde_json::to_string(&data.texts().collect::<Vec<_>>())?;
                let peers = cmd!(sh, "{python} tools/xtask/src/bench/peers.py").stdin(texts);
                predictions.extend(serde_json::from_str::<[Vec<String>; 2]>(&peers.read()?)?);
            }
            Ok(predictions.iter().map(|labels| count_confusions(labels, &data)).collect())
        };
        print_table_header(&["set", language.code, "VADER", "TextBlob"]);
        let matrices = evaluate(language.get_comments_path("test"))?;
        print_row("kiosk comments", matrices.iter().map(format_recalls));
        for (name, path) in language.list_benchmarks(suite, "test")? {
            print_row(&name, evaluate(path)?.iter().map(compute_scores).map(format_scores));
        }
    }
    Ok(())
}

/// Prints the mean scores of models trained on small samples, without and with `en` as teacher.
fn measure_few_labels(suite: &Suite) -> Result<()> {
    let [english, ..] = PretrainedModel::ALL;
    let distillation = Arc::new(DistillationOptions::new(Arc::new(english.to_teacher())));
    print_table_header(&["set", "50 rows", "50, with `en`", "500 rows", "500, with `en`"]);
    for name in ["restaurants", "kindle", "sst2", "tweets"] {
        let training_data = suite.read_split(name, "train")?;
        let test_data = suite.read_split(name, "test")?;
        let mut cells = Vec::new();
        for row_count in [50, 500] {
            for distillation in [None, Some(distillation.clone())] {
                let options = Options { distillation, ..Options::default() };
                let mut means = [0.0; 2];
                for seed in 0..SAMPLE_COUNT {
                    let sample = draw_sample(&training_data, row_count, seed)?;
                    let model = OwnedModel::new(train(&sample, None, &options)?.bytes)?;
                    let labels = predict_labels(&model, &test_data);
                    let scores = compute_scores(&count_confusions(&labels, &test_data));
                    for (mean, score) in means.iter_mut().zip(scores) {
                        *mean += score / SAMPLE_COUNT as f64;
                    }
                }
                cells.push(format_scores(means));
            }
        }
        print_row(name, cells.into_iter());
    }
    Ok(())
}

/// Returns the mean recall of the negative and the positive class, and the macro-F1, in percent.
fn compute_scores(matrix: &ConfusionMatrix) -> [f64; 2] {
    let classes = (0..LABELS.len()).filter(|&class| matrix.support(class) > 0);
    let f1_scores: Vec<f64> = classes.map(|class| matrix.f1(class)).collect();
    let macro_f1 = f1_scores.iter().sum::<f64>() / f1_scores.len() as f64;
    [compute_balanced_accuracy(matrix), 100.0 * macro_f1]
}

fn format_scores([balanced_accuracy, macro_f1]: [f64; 2]) -> String {
    format!("{balanced_accuracy:.1} / {macro_f1:.1}")
}

/// Formats the recall of each of [`LABELS`], in percent.
fn format_recalls(matrix: &ConfusionMatrix) -> String {
    [0, 1, 2].map(|class| format!("{:.0}", 100.0 * matrix.recall(class))).join(" / ")
}

fn print_row(name: &str, cells: impl Iterator<Item = String>) {
    println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
}

/// Draws `row_count` random rows of `data`, repeating the draw until each class has two.
fn draw_sample(data: &Dataset, row_count: usize, seed: u64) -> Result<Dataset> {
    let mut random = fastrand::Rng::with_seed(seed);
    let get_label = |row: usize| data.label(row).unwrap_or_default();
    let has_label = |label: &&str| (0..data.len()).any(|row| get_label(row) == *label);
    let labels: Vec<&str> = LABELS.into_iter().filter(has_label).collect();
    let has_every_class = |rows: &Vec<usize>| {
        labels.iter().all(|&label| rows.iter().filter(|&&row| get_label(row) == label).count() > 1)
    };
    let mut draws = (0..1000).map(|_| random.choose_multiple(0..data.len(), row_count));
    let rows = draws.find(has_every_class).context("no sample has two rows of every class")?;
    Ok(Dataset::from_examples(rows.into_iter().map(|row| (data.text(row), get_label(row)))))
}
