//! Compares each estimator with scikit-learn's, on the same features and one thread.
//!
//! `cargo xtask bench learners` runs it with two arguments: the data directory and a Python
//! interpreter.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::lexicon::Lexicon;
use lexmote_train::models::TrainingData;
use lexmote_train::recipe::{Recipe, Selector};
use lexmote_train::{Options, compute_feature_scores, extract_training_data};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A feature set, and the estimators that are compared on it.
struct Case {
    name: &'static str,
    training_row_count: usize,
    feature_recipe: &'static str,
    /// Separated by spaces.
    model_names: &'static str,
}

const CASES: [Case; 3] = [
    Case {
        name: "all terms",
        training_row_count: 35_000,
        feature_recipe: "scores = false",
        model_names: "logistic svm naive-bayes sgd",
    },
    Case {
        name: "200 terms",
        training_row_count: 10_000,
        feature_recipe: "scores = false\nselect = 'chi2'\nkeep = 200",
        model_names: "tree bagging forest boosting rbf-svm knn",
    },
    Case {
        name: "GloVe",
        training_row_count: 10_000,
        feature_recipe: "terms = []\nreduce = 'embedding'",
        model_names: "logistic svm sgd tree bagging forest boosting rbf-svm knn",
    },
];
const TEST_ROW_COUNT: usize = 12_000;
const SELECTORS: [Selector; 3] = [Selector::Chi2, Selector::FStatistic, Selector::InformationGain];

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let [data_directory, python] = &arguments[..] else {
        return Err("run `cargo xtask bench learners`".into());
    };
    let data_directory = Path::new(data_directory);
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let tweets =
        Dataset::read(data_directory.join("bench/tweets/train.csv.gz"), &ReadOptions::default())?;
    let glove_path = data_directory.join("lexicons/glove.6B.50d.top20k.txt.gz");
    let glove = Arc::new(Lexicon::read(&glove_path, None)?);
    let mut rows: Vec<_> =
        (0..tweets.len()).filter_map(|row| Some((tweets.text(row), tweets.label(row)?))).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut rows);
    let (test_rows, training_rows) = rows.split_at(TEST_ROW_COUNT);

    println!(
        "\n| features | model | accuracy | scikit-learn's | seconds | scikit-learn's | speed |\n|{}",
        "---|".repeat(7)
    );
    for Case { name, training_row_count, feature_recipe, model_names } in CASES {
        let options = Options {
            recipe: Recipe::parse("", feature_recipe)?,
            lexicons: vec![glove.clone()],
            ..Options::default()
        };
        let [train, test] = [&training_rows[..training_row_count], test_rows]
            .map(|rows| Dataset::from_examples(rows.iter().copied()));
        let [train, test] = extract_training_data(&train, &test, &options)?;
        let work_directory = tempfile::tempdir()?;
        std::fs::write(work_directory.path().join("train"), format_svmlight(&train)?)?;
        std::fs::write(work_directory.path().join("test"), format_svmlight(&test)?)?;
        let run_baseline = |job: &str| -> Result<Vec<f64>> {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/learners.py");
            let output = Command::new(python)
                .args([script, job])
                .current_dir(&work_directory)
                .env("OMP_NUM_THREADS", "1")
                .env("OPENBLAS_NUM_THREADS", "1")
                .output()?;
            serde_json::from_slice(&output.stdout)
                .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
        };
        for model_name in model_names.split(' ') {
            let (accuracy, seconds) = benchmark_model(model_name, &train, &test)?;
            let baseline = run_baseline(model_name)?;
            let baseline_accuracy = baseline[0];
            let baseline_seconds = baseline[1];
            println!(
                "| {name} | {model_name} | {:.1} | {:.1} | {seconds:.3} | {baseline_seconds:.3} | {:.1}x |",
                accuracy * 100.0,
                baseline_accuracy * 100.0,
                baseline_seconds / seconds
            );
        }
        for selector in SELECTORS.into_iter().filter(|_| name == "200 terms") {
            let selector_name = lexmote_train::recipe::format_choice(selector);
            let feature_scores = compute_feature_scores(selector, &train).unwrap_or_default();
            let max_error = (feature_scores.into_iter().zip(run_baseline(&selector_name)?))
                .map(|(actual, expected)| (f64::from(actual) / expected - 1.0).abs())
                .fold(0.0, f64::max);
            eprintln!(
                "{selector_name}: maximum relative difference from scikit-learn is {max_error:.0e}"
            );
        }
    }
    Ok(())
}

/// Returns the accuracy of `model_name` on `test`, and its best fitting time of three, in seconds.
/// The time of `knn`, a lazy learner, includes prediction.
fn benchmark_model(
    model_name: &str,
    train: &TrainingData,
    test: &TrainingData,
) -> Result<(f64, f64)> {
    let recipe = Recipe::default().with("model", model_name)?;
    let estimator = recipe.estimator().ok_or("not a single model")?;
    let mut predictions = Vec::new();
    let mut best_seconds = f64::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        let model = estimator.fit(train, None, 0)?;
        let fit_duration = start.elapsed();
        predictions = model.predict(&test.x);
        let duration = if model_name == "knn" { start.elapsed() } else { fit_duration };
        best_seconds = best_seconds.min(duration.as_secs_f64());
    }
    let correct_count = predictions
        .iter()
        .zip(&test.y)
        .filter(|(predicted, expected)| predicted == expected)
        .count();
    Ok((correct_count as f64 / predictions.len() as f64, best_seconds))
}

fn format_svmlight(data: &TrainingData) -> Result<String> {
    let mut text = String::new();
    for (row, class) in data.y.iter().enumerate() {
        let mut entries = data.x.row(row).to_vec();
        entries.sort_by_key(|&(column, _)| column);
        write!(text, "{class}")?;
        entries.iter().try_for_each(|(column, value)| write!(text, " {column}:{value}"))?;
        text.push('\n');
    }
    Ok(text)
}
