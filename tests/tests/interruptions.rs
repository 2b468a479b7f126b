//! A full disk, Ctrl-C or a kill leaves the old file as it was, and Ctrl-C saves a stream.

#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;

const SIGINT: i32 = 2;
const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;

fn count_temporary_files(fixture: &CliFixture) -> usize {
    let names = fixture.get_path(".").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with('.')).count()
}

fn send_signal(child: &Child, signal: i32) {
    let script = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

/// Sends `signal`, and asserts that it terminates `child`.
#[track_caller]
fn terminate_child(child: &mut Child, signal: i32) {
    send_signal(child, signal);
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
}

#[test]
fn full_disk_is_an_error_that_names_the_file() {
    let fixture = CliFixture::default();
    fixture.run("key");
    for (command, name) in [
        ("train reviews.csv -o", "old.lxm"),
        ("predict model.lxm reviews.csv -o", "answers.csv"),
        ("cv reviews.csv --model svm,sgd --folds 2 --report", "old.html"),
        ("eval model.lxm reviews.csv --predictions", "predictions.csv"),
        ("features reviews.csv -o", "features.csv"),
        ("flash model.lxm --board microbit -o", "old.hex"),
        ("sign model.lxm -o", "old.lxu"),
    ] {
        let arguments = format!("{command} {name}");
        fixture.run(&arguments);
        let original_bytes = fixture.read(name);
        let output = fixture.create_command_with_file_limit(2, &arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}: {stderr}");
        assert!(stderr.contains(&format!("{name}: File too large")), "{arguments}: {stderr}");
        assert!(fixture.read(name) == original_bytes, "{arguments}");
        assert_eq!(count_temporary_files(&fixture), 0, "{arguments}");
    }
}

#[test]
fn signal_in_training_keeps_the_old_model() {
    for signal in [SIGINT, SIGTERM, SIGKILL] {
        let fixture = CliFixture::default();
        let arguments = "train reviews.csv -o model.lxm --model lstm --set units=256";
        let mut child = fixture.create_command(arguments).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(stderr.next().is_some());
        terminate_child(&mut child, signal);
        assert!(fixture.read("model.lxm") == example::MODEL);
        assert_eq!(count_temporary_files(&fixture), 0);
    }
}

#[test]
fn signal_in_writing_keeps_the_old_file_and_removes_the_temporary_one() {
    const OLD_PREDICTIONS: &str = "positive\t0.9000\n";
    for (signal, closes_input) in [(SIGINT, false), (SIGINT, true), (SIGTERM, false)] {
        let fixture = CliFixture::default();
        fixture.write("answers.txt", OLD_PREDICTIONS);
        let mut command = fixture.create_command("predict model.lxm -o answers.txt --threads 1");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // Far more than a pipe and a read buffer hold, so the child has begun to write its output.
        let mut input = child.stdin.take();
        let texts = "Lovely coffee\n".repeat(200_000);
        input.as_mut().unwrap().write_all(texts.as_bytes()).unwrap();
        assert_eq!(count_temporary_files(&fixture), 1);
        send_signal(&child, signal);
        input.take_if(|_| closes_input);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(fixture.read_text("answers.txt"), OLD_PREDICTIONS);
        assert_eq!(count_temporary_files(&fixture), 0);
    }
}

#[test]
fn signal_saves_a_stream_without_a_truncated_label() {
    for (signal, closes_input) in [(SIGINT, true), (SIGTERM, false)] {
        let fixture = CliFixture::default();
        let mut command = fixture.create_command("learn -o live.lxm --interval 3600 --every 1000");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut input = child.stdin.take();
        let rows = format!("{}No label,\nLovely soup,positive\nLovely cake,posi", example::CSV);
        input.as_mut().unwrap().write_all(rows.as_bytes()).unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(stderr.any(|line| line.unwrap().contains("row 302")));
        assert!(!fixture.get_path("live.lxm").exists());
        send_signal(&child, signal);
        input.take_if(|_| closes_input);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));

        let model = fixture.run_json("inspect live.lxm");
        assert_eq!(model["training_rows"], 301);
        assert_eq!(model["tasks"][0]["labels"].as_array().unwrap().len(), 3);
        assert_eq!(count_temporary_files(&fixture), 0);
        assert_eq!(fixture.run_json("learn reviews.csv -o live.lxm")["rows"], 601);
    }
}
