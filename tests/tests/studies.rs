//! Grid search with `cv`, and online learning with `learn`.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};
use serde_json::{Value, json};

fn get_accuracy(report: &Value) -> f64 {
    report["tasks"][0]["accuracy"].as_f64().unwrap()
}

#[test]
fn grid_search_runs_every_combination_exports_results_and_resumes() {
    let fixture = CliFixture::default();
    let arguments =
        "cv reviews.csv --model svm,tree --clean none,stop-words+stem --folds 3 -o study";
    let first_report = fixture.run_json(arguments);
    let runs = first_report["runs"].as_array().unwrap();
    assert_eq!(runs.len(), 4);
    assert_eq!(runs[1]["settings"], json!({"model": "svm", "clean": "stop-words+stem"}));
    assert_eq!(
        get_accuracy(&runs[2]),
        get_accuracy(&fixture.run_json("cv reviews.csv --model tree --folds 3"))
    );
    let tested_rows: BTreeSet<_> = fixture
        .read_text("study/run-1/folds.csv")
        .lines()
        .skip(1)
        .map(|row| row[2..].to_owned())
        .collect();
    assert_eq!(
        (tested_rows.len(), fixture.read_text("study/run-4/predictions.csv").lines().count()),
        (300, 301)
    );
    assert!(fixture.read_text("study/run-2/features.csv").contains(",love,positive,"));
    assert_eq!(fixture.read_text("study/results.csv").lines().count(), 5);
    assert_eq!(fixture.read_text("study/study.html").matches("<polyline").count(), 4);

    // Checkpoints store timings, so the reports are equal only if no fold ran again.
    assert_eq!(fixture.run_json(arguments), first_report);
    let mut checkpoint_paths = std::fs::read_dir(fixture.get_path("study/checkpoints"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    std::fs::remove_file(checkpoint_paths.next().unwrap()).unwrap();
    std::fs::write(checkpoint_paths.next().unwrap(), "damaged").unwrap();
    let resumed_report = fixture.run_json(arguments);
    assert!(
        resumed_report != first_report
            && (0..4).all(|run| resumed_report["runs"][run]["tasks"] == runs[run]["tasks"])
    );
    fixture.write("reviews.csv", example::CSV.replacen(",positive", ",negative", 1));
    assert_ne!(fixture.run_json(arguments)["runs"][0]["tasks"], runs[0]["tasks"]);

    fixture.assert_fails_with("cv reviews.csv --model svm,svn", "svn");
    let percentage_report = fixture.run_json("cv reviews.csv --model sgd --share 10,80 --folds 2");
    assert_eq!(
        [0, 1].map(|run| percentage_report["runs"][run]["tasks"][0]["rows"]
            .as_u64()
            .unwrap()
            .div_ceil(20)),
        [27, 6]
    );
}

#[test]
fn only_the_two_leaky_options_beat_chance_on_noise() {
    let fixture = CliFixture::default();
    let mut rng = fastrand::Rng::with_seed(2);
    let mut generate_text =
        || (0..60).map(|_| format!("w{} ", rng.u32(..1500))).collect::<String>();
    fixture.write(
        "noise.csv",
        format_csv(
            b',',
            [["text".into(), "label".into()]]
                .into_iter()
                .chain((0..200).map(|row| [generate_text(), ["a", "b"][row % 2].into()])),
        ),
    );
    let arguments = "cv noise.csv --model logistic --select chi2 --keep 100 --set terms=words";
    assert!(get_accuracy(&fixture.run_json(arguments)) < 0.6);
    assert!(get_accuracy(&fixture.run_json(&format!("{arguments} --select-outside"))) > 0.8);
    fixture.write("noise.csv", fixture.read_text("noise.csv").repeat(3));
    assert!(get_accuracy(&fixture.run_json("cv noise.csv --model svm")) < 0.6);
    assert!(get_accuracy(&fixture.run_json("cv noise.csv --model svm --split-copies")) > 0.8);
}

#[test]
fn precomputed_features_join_by_id() {
    let fixture = CliFixture::default();
    let get_label = |row: usize| row * row / 7 % 2;
    let rows = example::read_rows()
        .into_iter()
        .enumerate()
        .map(|(row, example_row)| [format!("e{row}"), example_row.0, get_label(row).to_string()]);
    fixture.write(
        "data.csv",
        format_csv(b',', [["key", "text", "label"].map(String::from)].into_iter().chain(rows)),
    );
    let format_features = |row_count: usize| {
        (0..row_count)
            .rev()
            .map(|row| format!("e{row},{}\n", get_label(row) * 3 + row % 2))
            .collect::<String>()
    };
    fixture.write("features.csv", format!("file,score\n{}", format_features(300)));
    let arguments = "cv data.csv --columns features.csv --id key --model logistic";
    assert!(get_accuracy(&fixture.run_json(arguments)) > 0.95);
    fixture.write("features.csv", format!("file,score\n{}", format_features(299)));
    fixture.assert_fails_with(arguments, "row 301: the precomputed features have no id \"e299\"");
}

/// Generates the CSV rows with the indices `rows`. One word in ten determines the label, and the
/// mapping is inverted from `drift_row` on.
fn generate_stream(rows: std::ops::Range<u64>, drift_row: u64) -> String {
    let format_row = |row: u64| {
        let mut rng = fastrand::Rng::with_seed(row);
        let is_positive = rng.bool();
        let noise = (0..9).map(|_| format!("w{} ", rng.u32(..400))).collect::<String>();
        format!(
            "{noise}{},{}\n",
            if is_positive { "lovely" } else { "awful" },
            if is_positive == (row < drift_row) { "up" } else { "down" }
        )
    };
    ["text,label\n".into()].into_iter().chain(rows.map(format_row)).collect()
}

fn get_last_report(fixture: &CliFixture, arguments: &str) -> Value {
    serde_json::from_str(fixture.run_stdout(&format!("{arguments} --json")).lines().last().unwrap())
        .unwrap()
}

#[test]
fn each_online_model_adapts_to_drift_and_resumes_exactly() {
    for model in ["sgd", "naive-bayes", "hoeffding"] {
        let fixture = CliFixture::default();
        fixture.write("all.csv", generate_stream(0..9000, 6000));
        fixture.write("first.csv", generate_stream(0..6100, 6000));
        fixture.write("rest.csv", generate_stream(6100..9000, 6000));
        let learn = |file: &str, name: &str| {
            get_last_report(
                &fixture,
                &format!("learn {file}.csv -o {name}.lxm --model {model} --budget 4K"),
            )
        };
        let single_pass_report = learn("all", "single-pass");
        let get_metric = |name: &str| single_pass_report[name].as_f64().unwrap();
        assert!(
            get_metric("recent_kappa") > 0.9
                && get_metric("accuracy") > 0.8
                && get_metric("drifts") <= 1.0,
            "{model}: {single_pass_report}"
        );
        assert!(model == "sgd" || get_metric("drifts") == 1.0);
        fixture.write("held-out.csv", generate_stream(9000..9300, 6000));
        assert!(
            get_accuracy(&fixture.run_json("eval single-pass.lxm held-out.csv")) > 0.95,
            "{model}"
        );
        assert!(fixture.read("single-pass.lxm").len() <= 4096, "{model}");
        learn("first", "resumed");
        assert_eq!(learn("rest", "resumed"), single_pass_report);
        assert!(fixture.read("resumed.lxm") == fixture.read("single-pass.lxm"), "{model}");
    }
}

#[test]
fn online_personality_model_abstains_on_short_texts() {
    let fixture = CliFixture::default();
    let essays = ["lovely soup and cake ", "rude waiter and wait "].map(|words| words.repeat(30));
    fixture.write("texts.txt", format!("lovely soup\n{}\n", essays[0]));
    for (name, column, labels, options, is_personality) in [
        ("trait", "cEXT", ["y", "n"], "", true),
        ("types", "kind", ["INTJ", "ENFP"], "", true),
        ("told", "kind", ["y", "n"], " --set personality=true", true),
        ("other", "kind", ["y", "n"], "", false),
    ] {
        let rows = (0..40).map(|index| [&essays[index % 2], labels[index % 2]]);
        fixture.write("essays.csv", format_csv(b',', [["text", column]].into_iter().chain(rows)));
        fixture.run_stdout(&format!("learn essays.csv -o {name}.lxm --label {column}{options}"));
        let (predictions, stderr) = fixture.run(&format!("predict {name}.lxm texts.txt --reasons"));
        let abstentions: Vec<_> = predictions.lines().map(|line| line.ends_with("short")).collect();
        assert_eq!(abstentions, [is_personality, false], "{name}");
        assert_eq!(stderr.contains("below 48 letters"), is_personality, "{name}: {stderr}");
    }
}

#[test]
fn idle_stream_is_checkpointed_and_resumes_after_kill() {
    let fixture = CliFixture::default();
    let mut command = fixture.create_command("learn -o live.lxm --interval 0");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input
        .write_all((generate_stream(0..7, 99) + "one,cell,too many\nno label,\n").as_bytes())
        .unwrap();
    let wait_until_saved = |row_count: u64| {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !fixture.get_path("live.lxm").exists()
            || fixture.run_json("inspect live.lxm")["training_rows"] != row_count
        {
            assert!(Instant::now() < deadline, "{row_count} rows were never saved");
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    wait_until_saved(7);
    input.write_all(b"lovely,UP\n").unwrap();
    wait_until_saved(8);
    child.kill().and_then(|()| child.wait()).unwrap();

    fixture.write("rest.csv", generate_stream(8..50, 99));
    assert_eq!(get_last_report(&fixture, "learn rest.csv -o live.lxm")["rows"], 50);
    assert_eq!(fixture.run_json("inspect live.lxm")["tasks"][0]["labels"], json!(["down", "up"]));
    fixture.assert_fails_with("learn rest.csv -o live.lxm --model hoeffding", "other settings");
    fixture.assert_fails_with(
        "learn rest.csv -o other.lxm --model forest",
        "sgd, naive-bayes or hoeffding",
    );
    fixture.write("live.lxm.state", &fixture.read("live.lxm.state")[..200]);
    fixture.assert_fails_with("learn rest.csv -o live.lxm", "damaged");
}

#[test]
fn stream_state_size_is_bounded_with_unbounded_vocabulary() {
    let mut learner = lexmote_train::stream::StreamLearner::new(&Default::default()).unwrap();
    let fixture = CliFixture::default();
    let state_sizes = [0, 1].map(|batch| {
        for row in batch * 20_000..(batch + 1) * 20_000 {
            let text =
                format!("{} a{row} b{row} c{row} d{row} e{row}", ["lovely", "awful"][row % 2]);
            learner.learn(&text, ["up", "down"][row % 2]).unwrap();
        }
        learner.save(&fixture.get_path("state")).unwrap();
        fixture.read("state").len()
    });
    assert!(
        state_sizes[1] < state_sizes[0] * 5 / 4 && learner.metrics().recent_accuracy > 0.99,
        "{state_sizes:?}"
    );
}
