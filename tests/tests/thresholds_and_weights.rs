//! Training with a minimum probability, several labels a row, and row and class weights.

use lexmote_core::{Prediction, TaskKind, Unknown};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::format_csv;
use lexmote_train::data::{ClassWeights, Dataset};
use lexmote_train::error::OptionsError;
use lexmote_train::evaluation::Predictions;
use lexmote_train::inference::Inspection;
use lexmote_train::recipe::Recipe;
use lexmote_train::{Error, Note, Options, OwnedModel, Threshold, Trained, train};

/// Returns a distinct word of letters for each `index`.
fn spell_word(index: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(index as u64);
    (0..7).map(|_| rng.lowercase()).collect()
}

fn generate_noise(rng: &mut fastrand::Rng) -> String {
    [(); 4].map(|()| spell_word(1000 + rng.usize(..60))).join(" ")
}

/// Generates rows in which `lovely` and `awful` give the label 99% of the time, and `average` says
/// nothing. Each is in a third of the rows.
fn generate_reviews(row_count: usize, seed: u64) -> Vec<(String, &'static str)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let generate_row = |row: usize| {
        let (cue, positive_rate) = [("lovely", 0.99), ("awful", 0.01), ("average", 0.5)][row % 3];
        let label = if rng.f64() < positive_rate { "positive" } else { "negative" };
        (format!("{cue} {}", generate_noise(&mut rng)), label)
    };
    (0..row_count).map(generate_row).collect()
}

/// Generates rows with up to three of `label_count` labels, and the word of each.
fn generate_tagged_rows(
    row_count: usize,
    label_count: usize,
    seed: u64,
) -> Vec<(String, Vec<String>)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let generate_row = |row: usize| {
        let labels = rng.choose_multiple(0..label_count, row % 4);
        let cues: Vec<String> = labels.iter().copied().map(spell_word).collect();
        let text = format!("{} {}", cues.join(" "), generate_noise(&mut rng));
        (text, labels.iter().map(|label| format!("tag{label:03}")).collect())
    };
    (0..row_count).map(generate_row).collect()
}

fn read_prediction<T>(trained: &Trained, text: &str, read: impl Fn(Prediction<'_>) -> T) -> T {
    let model = OwnedModel::new(trained.bytes.clone()).unwrap();
    model.with_classifier(|classifier| read(classifier.classify(text).iter().next().unwrap()))
}

fn predict_label(trained: &Trained, text: &str) -> Result<String, Unknown> {
    read_prediction(trained, text, |prediction| {
        prediction.answer().map(|answer| answer.label.into())
    })
}

fn create_options(model: &str) -> Options {
    let recipe = Recipe::default().with("model", model).unwrap();
    Options { recipe, budget: 4096, ..Options::default() }
}

#[test]
fn stored_min_probability_rejects_only_ambiguous_texts() {
    let data = Dataset::from_examples(generate_reviews(900, 1));
    for model in ["default", "logistic"] {
        let options =
            Options { threshold: Some(Threshold::MinProbability(0.8)), ..create_options(model) };
        let trained = train(&data, None, &options).unwrap();
        assert!(trained.bytes.len() <= options.budget);
        assert_eq!(predict_label(&trained, "lovely").unwrap(), "positive");
        assert_eq!(predict_label(&trained, "average"), Err(Unknown::Uncertain), "{model}");
        assert_eq!(
            Inspection::from_model(&trained.bytes).unwrap().tasks[0].min_probability,
            Some(0.8)
        );
    }
}

#[test]
fn target_precision_holds_on_new_rows() {
    let options =
        Options { threshold: Some(Threshold::TargetPrecision(0.95)), ..Options::default() };
    let trained =
        train(&Dataset::from_examples(generate_reviews(1500, 1)), None, &options).unwrap();
    let is_reported = |note: &Note| {
        matches!(note, Note::MinProbability { precision_bound: 0.95.., row_count: 1500, .. })
    };
    assert!(trained.notes.iter().any(is_reported), "{:?}", trained.notes);

    let is_correct: Vec<bool> = (generate_reviews(3000, 2).iter())
        .filter_map(|(text, label)| Some(predict_label(&trained, text).ok()? == *label))
        .collect();
    let correct_count = is_correct.iter().filter(|&&is_correct| is_correct).count();
    // Answering every row would give a precision of 0.83.
    assert!(
        correct_count as f64 >= 0.95 * is_correct.len() as f64,
        "{correct_count} of {}",
        is_correct.len()
    );
    assert!(is_correct.len() >= 1900, "{}", is_correct.len());
}

#[test]
fn target_precision_fails_on_too_few_rows_even_if_they_are_repeated() {
    let options =
        Options { threshold: Some(Threshold::TargetPrecision(0.95)), ..Options::default() };
    for repeat_count in [1, 20] {
        let rows = generate_reviews(60, 1).into_iter().cycle().take(60 * repeat_count);
        let error = train(&Dataset::from_examples(rows), None, &options).unwrap_err();
        assert!(
            matches!(error, Error::Options(OptionsError::UnreachablePrecision { .. })),
            "{error}"
        );
    }
}

#[test]
fn multi_label_model_selects_each_label_in_every_storage_format() {
    for (label_count, budget, storages) in [
        (4, 4096, &["8-bit", "4-bit"][..]),
        (12, 2048, &["4-bit", "sparse"]),
        (140, 24_000, &["sparse"]),
    ] {
        let read_rows = |seed| {
            Dataset::from_multi_label_examples(generate_tagged_rows(1600, label_count, seed))
                .unwrap()
        };
        let trained =
            train(&read_rows(1), None, &Options { budget, ..Options::default() }).unwrap();
        let inspection = Inspection::from_model(&trained.bytes).unwrap();
        assert!(
            trained.bytes.len() <= budget && storages.contains(&inspection.weights),
            "{inspection:?}"
        );
        let [task] = &inspection.tasks[..] else { panic!("{inspection:?}") };
        assert_eq!(task.label_thresholds.as_ref().unwrap().len(), label_count);

        let evaluation = Predictions::from_model(&trained.bytes, &read_rows(2)).unwrap().evaluate();
        let micro_f1 = evaluation.multi_label.unwrap().micro_f1;
        let held_out_f1 = f64::from(task.held_out.unwrap().accuracy);
        assert!(
            micro_f1 > 0.95 && (held_out_f1 - micro_f1).abs() < 0.05,
            "{label_count}: {micro_f1}, {held_out_f1}"
        );
        let text = format!("{} {} {}", spell_word(3), spell_word(1), spell_word(1000));
        let labels = read_prediction(&trained, &text, |prediction| {
            assert_eq!(prediction.task().kind(), TaskKind::MultiLabel);
            prediction.selected().map(|answer| answer.label.to_owned()).collect::<Vec<_>>()
        });
        assert_eq!(labels, ["tag001", "tag003"]);
    }
}

#[test]
fn multi_label_thresholds_follow_min_probability_and_favour() {
    let data = Dataset::from_multi_label_examples(generate_tagged_rows(200, 4, 1)).unwrap();
    let options = Options {
        threshold: Some(Threshold::MinProbability(0.5)),
        favour: vec![("tag002".into(), 3.0)],
        ..Options::default()
    };
    let inspection = Inspection::from_model(&train(&data, None, &options).unwrap().bytes).unwrap();
    assert_eq!(inspection.tasks[0].label_thresholds, Some(vec![0.5, 0.5, 0.25, 0.5]));
    assert_eq!(inspection.tasks[0].min_probability, None);
}

#[test]
fn row_weights_decide_between_conflicting_rows_in_any_unit() {
    let rows = generate_reviews(600, 1);
    for heavy_label in ["negative", "positive"] {
        let train_model = |unit: f32| {
            let get_weight = |(text, label): &(String, &str)| {
                if text.starts_with("average") && *label == heavy_label { 8.0 * unit } else { unit }
            };
            let data = Dataset::from_examples(rows.clone())
                .with_weights(rows.iter().map(get_weight).collect());
            train(&data.unwrap(), None, &Options::default()).unwrap()
        };
        let trained = train_model(1.0);
        assert_eq!(predict_label(&trained, "average").unwrap(), heavy_label);
        assert!(trained.bytes == train_model(1024.0).bytes);
    }
}

#[test]
fn class_weights_move_ambiguous_texts_to_the_heavy_class() {
    let data = Dataset::from_examples(generate_reviews(600, 1));
    for (heavy_class, label) in ["negative", "positive"].into_iter().enumerate() {
        let class_weights = Some(ClassWeights::ByLabel(vec![(label.into(), 5.0)]));
        let trained = train(&data, None, &Options { class_weights, ..Options::default() }).unwrap();
        let count_heavy = |cue: &str| {
            let texts =
                generate_reviews(300, 2).into_iter().filter(|(text, _)| text.starts_with(cue));
            texts.filter(|(text, _)| predict_label(&trained, text).unwrap() == label).count()
        };
        assert!(count_heavy("average") > 85, "{label}: {}", count_heavy("average"));
        assert!(count_heavy(["lovely", "awful"][heavy_class]) < 5);
    }
}

#[test]
fn command_line_trains_and_cross_validates_multi_label_data() {
    let fixture = CliFixture::default();
    let rows =
        generate_tagged_rows(200, 4, 1).into_iter().map(|(text, labels)| [text, labels.join("|")]);
    fixture.write(
        "tags.csv",
        format_csv(b',', [["text".into(), "tags".into()]].into_iter().chain(rows)),
    );
    let summary =
        fixture.run_stdout("train tags.csv -o tags.lxm --multi-label --class-weight tag001=2");
    assert!(
        summary.contains("multi-label, with thresholds: tag000 0.") && summary.contains("micro-F1"),
        "{summary}"
    );
    let scores = fixture.run_stdout("cv tags.csv --multi-label --target-precision 0.9");
    assert!(scores.contains("micro"), "{scores}");
    for option in ["--model svm", "--model gru"] {
        fixture.assert_fails_with(
            &format!("train tags.csv -o x.lxm --multi-label {option}"),
            "only the default model",
        );
    }
    fixture
        .assert_fails_with("train reviews.csv -o x.lxm --teacher tags.lxm", "cannot be a teacher");
}

#[test]
fn command_line_rejects_invalid_thresholds_and_class_weights() {
    let fixture = CliFixture::default();
    for (options, expected) in [
        ("--min-probability 80", "at most 1, not 80; check --min-probability"),
        ("--min-probability NaN", "not NaN"),
        ("--target-precision 1", "below 1, not 1; check --target-precision"),
        ("--target-precision 0.999", "lower --target-precision"),
        ("--class-weight balanced --class-weight negative=2", "`balanced` alone"),
        ("--class-weight spam=2", "check --class-weight"),
    ] {
        fixture.assert_fails_with(&format!("train reviews.csv -o x.lxm {options}"), expected);
    }
    let scores = fixture.run_stdout("cv reviews.csv --min-probability 0.7 --class-weight balanced");
    assert!(scores.contains("accuracy"), "{scores}");
}

#[test]
fn train_suggests_next_steps_and_short_help_omits_rare_options() {
    let fixture = CliFixture::default();
    let stderr = fixture.run("train reviews.csv -o a$b.lxm").1;
    for expected in ["lexmote predict 'a$b.lxm'", "--embeddings auto", "--teacher en"] {
        assert!(stderr.contains(expected), "{stderr}");
    }
    let stderr = fixture.run("train reviews.csv -o a.lxm --model svm").1;
    assert!(stderr.contains("lexmote eval a.lxm") && !stderr.contains("--teacher"), "{stderr}");

    let [short_help, long_help] =
        ["-h", "--help"].map(|flag| fixture.run_stdout(&format!("train {flag}")));
    assert!(
        short_help.contains("--budget <") && !short_help.contains("--encoding"),
        "{short_help}"
    );
    assert!(long_help.contains("--encoding"), "{long_help}");
}
