//! No output replaces an input, another output or a file of another kind.

use std::fs::{self, File};
use std::process::Command;

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;

const WRONG_KIND_MESSAGE: &str = "the existing file is not";

/// Each command that writes one file, and a valid name for that file.
const OUTPUT_COMMANDS: [(&str, &str); 14] = [
    ("train reviews.csv --model svm -o", "out.lxm"),
    ("predict model.lxm reviews.csv -o", "out.csv"),
    ("predict model.lxm reviews.csv -o", "out.jsonl"),
    ("predict model.lxm headerless.csv --no-header -o", "out.tsv"),
    ("predict model.lxm texts.txt -o", "out.txt"),
    ("predict model.lxm texts.txt --reasons -o", "reasons.txt"),
    ("eval model.lxm reviews.csv --predictions", "predictions.csv"),
    ("cv reviews.csv --model svm,sgd --folds 2 --report", "out.html"),
    ("features reviews.csv -o", "features.csv"),
    ("flash model.lxm --board microbit -o", "out.hex"),
    ("flash model.lxm --board microbit -o", "out.bin"),
    ("flash model.lxm --board pico -o", "out.uf2"),
    ("sign model.lxm -o", "out.lxu"),
    ("key --page", "page.bin"),
];

fn create_fixture() -> CliFixture {
    let fixture = CliFixture::default();
    fixture.write("texts.txt", "Lovely coffee\n\nThe soup was cold\n");
    fixture.write("headerless.csv", example::CSV.split_once('\n').unwrap().1);
    fixture.run("key");
    fixture
}

/// Asserts that `arguments` fail with `expected_message`, and leave the file `name` as it was.
#[track_caller]
fn assert_preserved(fixture: &CliFixture, arguments: &str, name: &str, expected_message: &str) {
    let original_bytes = fixture.read(name);
    fixture.assert_fails_with(arguments, expected_message);
    assert!(fixture.read(name) == original_bytes, "{arguments} changed {name}");
}

#[track_caller]
fn assert_fails_with(command: &mut Command, expected_message: &str) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    assert!(stderr.contains(expected_message), "{stderr}");
}

#[test]
fn each_command_replaces_only_an_empty_file_or_its_earlier_output() {
    let fixture = create_fixture();
    let private_key = fixture.read("home/keys/working.key");
    for (command, name) in OUTPUT_COMMANDS {
        let arguments = format!("{command} {name}");
        for content in [example::CSV.as_bytes(), &private_key] {
            fixture.write(name, content);
            assert_preserved(&fixture, &arguments, name, WRONG_KIND_MESSAGE);
        }
        fixture.write(name, "");
        fixture.run(&arguments);
        assert!(!fixture.read(name).is_empty(), "{arguments}");
        fixture.run(&arguments);
    }
    fixture.write("model.bin", example::MODEL);
    let mut flash_dump = fixture.read("out.bin");
    flash_dump.resize(256 << 10, 0xFF);
    fixture.write("dump.bin", flash_dump);
    for (command, name) in [
        ("flash model.lxm --board microbit -o", "model.bin"),
        ("flash model.lxm --board microbit -o", "dump.bin"),
        ("key --page", "out.bin"),
        ("sign model.lxm -o", "page.bin"),
        ("predict model.lxm reviews.csv -o", "predictions.csv"),
        ("features reviews.csv -o", "out.csv"),
    ] {
        assert_preserved(&fixture, &format!("{command} {name}"), name, WRONG_KIND_MESSAGE);
    }
}

#[test]
fn predict_preserves_data_that_resembles_predictions() {
    let fixture = create_fixture();
    for content in [
        "device,sequence,model,predicted,probability,unknown_reason,text,label\n",
        "text,predicted,probability,unknown_reason,corrected\nGood,negative,0.6000,,positive\n",
        "lovely\t0.9\nawful\t0.1\n",
        "positive\t0.9000\nmy notes\n",
        "{\"text\":\"Good\",\"label\":\"positive\"}\n",
    ] {
        fixture.write("data.txt", content);
        let arguments = "predict model.lxm reviews.csv -o data.txt";
        assert_preserved(&fixture, arguments, "data.txt", WRONG_KIND_MESSAGE);
    }
}

#[test]
fn input_is_preserved_under_any_name() {
    let fixture = create_fixture();
    fixture.write("recipe.toml", "model = 'svm'");
    fixture.write("moods.dic", include_str!("../../examples/lexicons/moods.dic"));
    fixture.run("predict model.lxm reviews.csv -o answers.csv");
    fs::hard_link(fixture.get_path("answers.csv"), fixture.get_path("hard.csv")).unwrap();
    for (command, name) in [
        ("key --page", "home/keys/working.key"),
        ("sign model.lxm -o", "home/keys/recovery.key"),
        ("flash model.lxm --board microbit -o", "keys.bin"),
        ("sign model.lxm --golden texts.txt -o", "texts.txt"),
        ("train reviews.csv --teacher model.lxm -o", "./model.lxm"),
        ("train reviews.csv --recipe recipe.toml -o", "recipe.toml"),
        ("features reviews.csv --lexicon liwc:moods.dic -o", "moods.dic"),
        ("predict model.lxm answers.csv -o", "hard.csv"),
    ] {
        if name == "keys.bin" {
            fs::hard_link(fixture.get_path("home/keys/working.key"), fixture.get_path(name))
                .unwrap();
        }
        assert_preserved(&fixture, &format!("{command} {name}"), name, "also an input");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("answers.csv", fixture.get_path("soft.csv")).unwrap();
        let arguments = "predict model.lxm answers.csv -o soft.csv";
        assert_preserved(&fixture, arguments, "answers.csv", "also an input");
    }
}

#[test]
fn redirected_standard_streams_are_protected() {
    let fixture = create_fixture();
    fixture.run("predict model.lxm texts.txt -o answers.txt");
    for (command, name) in [("learn -o", "reviews.csv"), ("predict model.lxm -o", "answers.txt")] {
        let original_bytes = fixture.read(name);
        let input = File::open(fixture.get_path(name)).unwrap();
        assert_fails_with(
            fixture.create_command(&format!("{command} {name}")).stdin(input),
            "also an input",
        );
        assert_eq!(fixture.read(name), original_bytes);
    }
    let open_for_append =
        |name| File::options().append(true).create(true).open(fixture.get_path(name)).unwrap();
    let mut command = fixture.create_command("predict model.lxm texts.txt");
    assert_fails_with(command.stdout(open_for_append("texts.txt")), "also an input");
    let mut command = fixture.create_command("eval model.lxm reviews.csv --predictions both.csv");
    assert_fails_with(command.stdout(open_for_append("both.csv")), "another output");
}

#[test]
fn two_outputs_cannot_share_a_path() {
    let fixture = CliFixture::default();
    for arguments in [
        "eval model.lxm reviews.csv --report both --predictions ./both",
        "cv reviews.csv -o both --predictions both/results.csv",
    ] {
        fixture.assert_fails_with(arguments, "another output");
        assert!(!fixture.get_path("both").exists());
    }
}

#[test]
fn output_directory_is_checked_first_and_keeps_unrelated_files() {
    let fixture = CliFixture::default();
    for (command, name) in [
        ("cv reviews.csv -o a", "a/results.csv"),
        ("cv reviews.csv -o b", "b/study.html"),
        ("cv reviews.csv --model svm,sgd -o c", "c/run-2/features.csv"),
        ("man d", "d/lexmote-train.1"),
    ] {
        fixture.write(name, example::CSV);
        assert_preserved(&fixture, command, name, WRONG_KIND_MESSAGE);
        assert_eq!(fixture.get_path(&name[..1]).read_dir().unwrap().count(), 1, "{command}");
    }
    fixture.run("man pages");
    fixture.run("man pages");
}

#[test]
fn extension_that_cannot_be_written_is_an_error() {
    let fixture = create_fixture();
    for (command, name, expected_message) in [
        ("train absent.csv -o", "model.h", "valid extensions: .lxm"),
        ("learn absent.csv -o", "model.onnx", "valid extensions: .lxm"),
        ("predict model.lxm absent.csv -o", "out.parquet", "valid extensions: .csv"),
        ("predict model.lxm reviews.csv -o", "out.csv.gz", "as .gz"),
        ("predict model.lxm reviews.csv -o", "out.json", ".jsonl"),
        ("predict model.lxm reviews.csv --to csv -o", "out.jsonl", "valid extensions: .csv"),
        ("predict model.lxm texts.txt -o", "out.jsonl", ".txt or .tsv"),
        ("eval model.lxm absent.csv --report", "out.pdf", ".html"),
        ("eval model.lxm absent.csv --predictions", "out.xlsx", ".csv"),
        ("features absent.csv -o", "out.arff", ".csv"),
        ("cv absent.csv -o", "out.csv", "directory"),
        ("sign model.lxm -o", "out.hex", ".lxu"),
        ("key --page", "page.hex", ".bin"),
        ("device pull --emulate microbit", "out.xlsx", ".csv"),
    ] {
        fixture.assert_fails_with(&format!("{command} {name}"), expected_message);
        assert!(!fixture.get_path(name).exists(), "{command} {name}");
    }
    fixture.run("train reviews.csv --model svm -o MODEL.LXM.new");
    fixture.run("train reviews.csv --model svm -o model");
}

#[test]
fn missing_model_or_text_file_error_has_hint() {
    let fixture = CliFixture::default();
    for command in ["predict en", "device predict --emulate microbit"] {
        fixture.assert_fails_with(
            &format!("{command} Lovely~coffee"),
            "echo 'Lovely coffee' | lexmote",
        );
    }
    for arguments in [
        "predict xx",
        "eval xx reviews.csv",
        "compare en xx reviews.csv",
        "explain xx Lovely",
        "inspect xx",
        "sign xx -o a.lxu",
        "flash xx --board microbit -o a.hex",
        "device upload xx --emulate microbit",
    ] {
        fixture.assert_fails_with(arguments, "built-in model: en, id");
    }
}
