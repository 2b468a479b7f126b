//! `learn` skips bad rows, and replaces only a model that it saved.

use std::fs::{self, File};

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, compute_scores};

/// Returns a header and `row_count` rows, whose labels cycle through `class_count` classes.
fn create_rows(row_count: usize, class_count: usize) -> Vec<Vec<u8>> {
    let format_row = |index: usize| {
        let class = index % class_count;
        format!("This visit {index} was about topic{class},c{class}\n").into_bytes()
    };
    [b"text,label\n".to_vec()].into_iter().chain((0..row_count).map(format_row)).collect()
}

#[test]
fn bad_row_is_skipped_and_reported_by_number() {
    let long_label = format!("A long label,{}\n", "x".repeat(201));
    for (class_count, bad_row, expected_message) in [
        (2, long_label.as_bytes(), "label is 201 bytes long; the maximum is 200"),
        (255, b"One more class,extra\n", "label \"extra\" would be class 256; the maximum is 255"),
        (2, b"\"A stray quotation mark,c0\n", "quot"),
        (2, b"No label,\n", "no label"),
    ] {
        let fixture = CliFixture::default();
        let mut rows = create_rows(300, class_count);
        rows.insert(280, bad_row.into());
        fixture.write("rows.csv", rows.concat());
        let from_file = fixture.create_command("learn rows.csv -o a.lxm").output().unwrap();
        let input = File::open(fixture.get_path("rows.csv")).unwrap();
        let from_stdin = fixture.create_command("learn -o b.lxm").stdin(input).output().unwrap();
        for (output, model) in [(from_file, "a.lxm"), (from_stdin, "b.lxm")] {
            let stderr = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.success(), "{stderr}");
            let message = stderr.split_once("row 281: ").unwrap_or_default().1;
            assert!(message.contains(expected_message), "{stderr}");
            assert_eq!(fixture.run_json(&format!("inspect {model}"))["training_rows"], 300);
        }
    }
}

#[test]
fn model_that_the_stream_did_not_save_is_preserved() {
    let fixture = CliFixture::default();
    fixture.assert_fails_with("learn reviews.csv -o model.lxm", "model.lxm.state does not exist");
    assert!(fixture.read("model.lxm") == example::MODEL);
    assert!(!fixture.get_path("model.lxm.state").exists());

    fixture.run("learn reviews.csv -o live.lxm");
    fixture.run("train reviews.csv -o live.lxm --model svm");
    let trained = fixture.read("live.lxm");
    fixture.assert_fails_with("learn reviews.csv -o live.lxm", "belongs to another model");
    assert!(fixture.read("live.lxm") == trained);
}

#[test]
fn stream_resumes_with_an_outdated_or_a_missing_model() {
    let fixture = CliFixture::default();
    fixture.run("learn reviews.csv -o live.lxm");
    let first_model = fixture.read("live.lxm");
    fixture.run("learn reviews.csv -o live.lxm");
    // As after a kill between the saves of the state and of the model.
    fixture.write("live.lxm", first_model);
    assert_eq!(fixture.run_json("learn reviews.csv -o live.lxm")["rows"], 900);
    fs::remove_file(fixture.get_path("live.lxm")).unwrap();
    fixture.run("learn reviews.csv -o live.lxm");
    assert_eq!(fixture.run_json("inspect live.lxm")["training_rows"], 1200);
}

#[test]
fn stream_keeps_the_tokenizer_revision_that_it_began_with() {
    let fixture = CliFixture::default();
    fixture.write("old.lxm", include_bytes!("../fixtures/released/streams/sgd.lxm"));
    fixture.write("old.lxm.state", include_bytes!("../fixtures/released/streams/sgd.lxm.state"));
    // The second pass resumes from a state that this version wrote.
    for _ in 0..2 {
        for (name, expected) in [("old.lxm", false), ("new.lxm", true)] {
            fixture.run(&format!("learn reviews.csv -o {name} --model sgd --budget 3KiB"));
            let model = fixture.read(name);
            let folds_backtick =
                compute_scores(&model, "It isn`t good") == compute_scores(&model, "It isn't good");
            assert_eq!(folds_backtick, expected, "{name}");
        }
    }
}

#[test]
fn resumed_stream_keeps_its_star_scale() {
    let fixture = CliFixture::default();
    let format_rows = |ratings: std::ops::RangeInclusive<u32>| {
        let rows = ratings.map(|rating| format!("The visit was of kind{rating},{rating}\n"));
        format!("text,rating\n{}", rows.collect::<String>().repeat(20))
    };
    fixture.write("all.csv", format_rows(1..=10));
    fixture.write("low.csv", format_rows(1..=4));
    fixture.write("text.txt", "The visit was of kind4\n");
    fixture.run("learn all.csv -o a.lxm --stars --model naive-bayes");
    for _ in 0..2 {
        fixture.run("learn low.csv -o a.lxm --stars --model naive-bayes");
    }
    assert!(fixture.run_stdout("predict a.lxm text.txt").starts_with("negative\t"));
}

#[test]
fn every_command_rejects_model_that_board_cannot_run() {
    let fixture = CliFixture::default();
    fixture.write("rows.csv", create_rows(510, 255).concat());
    for command in
        ["train rows.csv -o a.lxm", "learn rows.csv -o a.lxm --interval 99", "cv rows.csv"]
    {
        let arguments = format!("{command} --board microbit --model naive-bayes --label label");
        fixture.assert_fails_with(&arguments, "entries of scratch, and microbit takes");
        assert!(!fixture.get_path("a.lxm").exists() && !fixture.get_path("a.lxm.state").exists());
    }
    fixture.run("learn reviews.csv -o a.lxm --board microbit");
    fixture.run("flash a.lxm --board microbit -o a.hex");
}
