//! Metrics match reference values, and no option leaks test labels into training.

use std::collections::BTreeSet;

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};
use lexmote_train::Options;
use lexmote_train::data::Dataset;
use lexmote_train::model_selection::{CrossValidation, Folds};
use serde_json::Value;

/// Returns the number at the JSON pointer `path` under the first task of `report`.
fn get_metric(report: &Value, path: &str) -> f64 {
    report.pointer(&format!("/tasks/0/{path}")).and_then(Value::as_f64).expect(path)
}

/// The expected values are scikit-learn 1.9's, for the table that `--predictions` writes.
#[test]
fn metrics_agree_with_scikit_learn() {
    let fixture = CliFixture::default();
    fixture.write("old.lxm", include_bytes!("../fixtures/format-1.lxm"));
    // Truncating texts to two words and corrupting some labels causes errors and tied scores.
    let rows = example::read_rows().into_iter().enumerate().map(|(row, (text, label))| {
        [
            text.split(' ').take(2).collect::<Vec<_>>().join(" "),
            if row % 7 == 0 { "neutral".into() } else { label },
        ]
    });
    fixture.write("data.csv", format_csv(b',', rows));
    let report = fixture.run_json("eval old.lxm data.csv");
    let expected = [
        ("accuracy", 0.7100000000),
        ("macro_f1", 0.7052691029),
        ("auc/macro", 0.8764800312),
        ("auc/micro", 0.8593611111),
        ("classes/0/precision", 0.6030534351),
        ("classes/1/recall", 0.6131386861),
        ("classes/2/f1", 0.6666666667),
        ("classes/1/auc", 0.8044646456),
        ("confusion/1/2", 22.0000000000),
    ];
    for (path, expected) in expected {
        assert!(
            (get_metric(&report, path) - expected).abs() < 1e-9,
            "{path}: {}",
            get_metric(&report, path)
        );
    }
}

#[test]
fn every_option_scores_at_chance_on_random_labels() {
    let fixture = CliFixture::default();
    let mut rng = fastrand::Rng::with_seed(5);
    // Each text occurs three times, once with a word appended, so a leaky split would reward
    // memorization.
    let mut rows = vec![["text", "label", "stars", "score", "author"].map(String::from)];
    for (author, (text, _)) in example::read_rows().into_iter().enumerate() {
        let class = rng.usize(..3);
        let text =
            format!("{text} {}", (0..8).map(|_| format!("w{} ", rng.u16(..))).collect::<String>());
        let label = ["a", "b", "c"][class];
        let score = class as f64 + rng.f64();
        rows.extend(["", "", "again"].map(|suffix| {
            [
                text.clone() + suffix,
                label.into(),
                (1 + 2 * class).to_string(),
                score.to_string(),
                author.to_string(),
            ]
        }));
    }
    fixture.write("data.csv", format_csv(b',', &rows));
    fixture.write("valid.csv", format_csv(b',', &rows[..200]));
    let options = [
        "--seed 1",
        "--budget 1KiB",
        "--lang id",
        "--exclude-leaks",
        "--exclude the",
        "--group author",
        "--repeats 2",
        "--valid valid.csv",
        "--board microbit",
        "--label stars --stars",
        "--label stars --classes",
        "--label score --bins 3",
    ];
    for option in options {
        let report = fixture.run_json(&format!("cv data.csv --folds 3 {option}"));
        // Three standard errors of 300 independent rows.
        assert!(
            (get_metric(&report, "accuracy") - 1.0 / 3.0).abs() < 0.085,
            "{option}: {}",
            get_metric(&report, "accuracy")
        );
        assert!((get_metric(&report, "auc/macro") - 0.5).abs() < 0.085, "{option}");
    }
}

#[test]
fn group_is_never_split_across_folds() {
    let fixture = CliFixture::default();
    let mut rng = fastrand::Rng::with_seed(2);
    let labels: Vec<bool> = (0..60).map(|_| rng.bool()).collect();
    let rows = example::read_rows().into_iter().enumerate().map(|(row, (text, _))| {
        [
            format!("{text} from sig{}x", row % 60 * 7919),
            labels[row % 60].to_string(),
            format!("a{}", row % 60),
        ]
    });
    fixture.write(
        "data.csv",
        format_csv(b',', [["text", "label", "author"].map(String::from)].into_iter().chain(rows)),
    );
    assert!(get_metric(&fixture.run_json("cv data.csv"), "accuracy") > 0.9);
    assert!(get_metric(&fixture.run_json("cv data.csv --group author"), "accuracy") < 0.7);
}

#[test]
fn training_percentage_gives_distinct_splits_of_requested_size() {
    let data = Dataset::from_examples(
        (0..100).map(|row| (format!("word{row} shared"), ["a", "b"][row % 2])),
    );
    let options = Options {
        recipe: Options::default().recipe.with("model", "naive-bayes").unwrap(),
        ..Options::default()
    };
    for (percentage, count) in [(50, 20), (37, 3), (80, 12)] {
        let folds = Folds { count, training_percentage: Some(percentage), ..Folds::default() };
        let outcome = CrossValidation { folds, ..CrossValidation::new(&data, &options) }
            .run(&|_, _| {})
            .unwrap();
        let splits: BTreeSet<_> = outcome.folds.iter().map(|fold| &fold.test_rows).collect();
        assert_eq!(splits.len(), count);
        assert!(splits.iter().all(|rows| rows.len().abs_diff(usize::from(100 - percentage)) <= 1));
    }
}

#[test]
fn compare_detects_only_significant_differences() {
    let fixture = CliFixture::default();
    fixture.write("poor.lxm", example::train_model(700));
    let comparison = fixture.run_json("compare poor.lxm model.lxm reviews.csv");
    let self_comparison = fixture.run_json("compare model.lxm model.lxm reviews.csv");
    assert!(
        comparison["tasks"][0]["accuracy"]["is_real"] == true
            && self_comparison["tasks"][0]["accuracy"]["is_real"] == false
    );
    let net_fixed_count =
        (get_metric(&comparison, "accuracy/b") - get_metric(&comparison, "accuracy/a")) * 300.0;
    assert!(
        (net_fixed_count - (get_metric(&comparison, "fixed") - get_metric(&comparison, "broken")))
            .abs()
            < 1e-6
    );
    assert!(
        comparison["tasks"][0]["flips"][0]["row"].is_u64()
            && self_comparison["tasks"][0]["flips"][0].is_null()
    );
}

#[test]
fn explanation_ranks_words_and_sums_to_margin() {
    let explanation = CliFixture::default()
        .run_json("explain model.lxm The~soup~came~and~the~waiter~was~RUDE --top 2");
    assert_eq!(explanation["tasks"][0]["words"][0]["text"], "RUDE");
    let contributions = ["words/0/score", "words/1/score", "remainder", "bias"]
        .map(|path| get_metric(&explanation, path));
    assert_eq!(contributions.iter().sum::<f64>(), get_metric(&explanation, "margin"));
}

#[test]
fn user_text_is_escaped_in_report_and_terminal() {
    let fixture = CliFixture::default();
    let rows = example::read_rows().into_iter().map(|(text, label)| {
        [
            text + " <script>alert(1)</script> \x1b[2J",
            label.replace("neutral", "<img src=x>\u{202E}"),
        ]
    });
    fixture.write("data.csv", format_csv(b',', rows));
    let (stdout, stderr) = fixture.run("cv data.csv --report report.html");
    assert!(!(stdout + &stderr).contains(['\x1b', '\u{202E}']));
    let page = fixture.read_text("report.html");
    assert!(
        page.contains("&lt;script&gt;")
            && page.contains("complaints")
            && page.matches("<svg").count() >= 4
    );
    assert!(
        !["<script", "<img", "<link", "://", "\x1b"]
            .iter()
            .any(|forbidden| page.contains(forbidden))
    );
}
