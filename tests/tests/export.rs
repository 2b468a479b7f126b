//! Tests `lexmote export`. `cargo xtask exports` also cross-compiles its output.

use std::process::{Command, Output};

use lexmote_tests::cli::CliFixture;

/// Compiles and runs the unit test of the C export called `model` in the directory `out`.
fn run_golden_test(cli: &CliFixture) -> Output {
    let status = Command::new("cc")
        .args(["-Iinclude", "src/model_model.c", "src/model_golden.c", "test/golden_test.c"])
        .args(["lib/x86_64-unknown-none/liblexmote.a", "-o", "golden_test"])
        .current_dir(cli.get_path("out"))
        .status();
    assert!(status.unwrap().success());
    Command::new(cli.get_path("out/golden_test")).output().unwrap()
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "needs x86-64 Linux")]
fn golden_test_passes_and_detects_different_score() {
    let cli = CliFixture::default();
    cli.write("golden.txt", "\u{feff}Cold soup\r\nLovely \"coffee\"\r\n");
    cli.run("export model.lxm --to c -o out --golden golden.txt");
    let output = run_golden_test(&cli);
    assert!(output.status.success());
    assert_eq!(output.stdout, b"0 of 13 golden texts failed\n");

    let source = cli.read_text("out/src/model_golden.c");
    let (before, after) = source.split_once("\"Cold soup\",\n        9,\n        { ").unwrap();
    let other_scores = after.split_once(',').unwrap().1;
    cli.write(
        "out/src/model_golden.c",
        format!("{before}\"Cold soup\", 9, {{ 7777,{other_scores}"),
    );
    let output = run_golden_test(&cli);
    assert!(!output.status.success());
    assert_eq!(output.stdout, b"1 of 13 golden texts failed\n");
}

#[test]
fn manifests_use_name() {
    let cli = CliFixture::default();
    cli.run("export en --to c -o c --name door_2");
    let manifest: serde_json::Value = serde_json::from_slice(&cli.read("c/library.json")).unwrap();
    assert_eq!(manifest["name"], "door-2-model");
    let script = manifest["build"]["extraScript"].as_str().unwrap();
    assert!(cli.get_path("c").join(script).is_file());
    assert!(cli.read_text("c/include/door_2_model.h").contains("DOOR_2_LABEL_POSITIVE = 2"));

    cli.write("My Door.lxm", cli.read("model.lxm"));
    cli.run("export My~Door.lxm --to arduino -o arduino");
    assert!(cli.read_text("arduino/library.properties").contains("includes=MyDoorModel.h\n"));
    assert!(cli.get_path("arduino/src/MyDoorModel.h").is_file());
}

#[test]
fn core_has_only_required_features() {
    let cli = CliFixture::default();
    cli.write("tree.lxm", include_bytes!("../fixtures/released/models/tree.lxm"));
    let read_library_len = |arguments: &str| {
        cli.run(&format!("export {arguments} --to c -o c"));
        cli.read("c/lib/thumbv6m-none-eabi/liblexmote.a").len()
    };
    assert!(read_library_len("tree.lxm") < read_library_len("tree.lxm --all-models"));

    cli.run("export tree.lxm --to rust -o rust");
    let manifest = cli.read_text("rust/Cargo.toml");
    assert!(manifest.contains("\"trees\"") && !manifest.contains("networks"), "{manifest}");
}

#[test]
fn second_export_keeps_user_files() {
    let cli = CliFixture::default();
    cli.run("export model.lxm --to c -o out");
    cli.write("out/example/classify.c", "edited");
    cli.assert_fails_with("export en --name model --to c -o out", "example/classify.c");

    let stderr = cli.run("export model.lxm --to rust -o out").1;
    assert!(stderr.contains("classify.c is no longer part of the export"), "{stderr}");
    assert_eq!(cli.read_text("out/example/classify.c"), "edited");
    assert!(!cli.get_path("out/lib").exists());
}

#[test]
fn rejects_invalid_arguments() {
    let cli = CliFixture::default();
    for (arguments, expected_message) in [
        ("reviews.csv --to c -o out", "not a lexmote model"),
        ("model.lxm --to c -o reviews.csv", "this output is a directory"),
        ("model.lxm --to c -o out --name 2nd", "invalid library name \"2nd\""),
        ("model.lxm --to c -o out --golden missing.txt", "missing.txt"),
    ] {
        cli.assert_fails_with(&format!("export {arguments}"), expected_message);
        assert!(!cli.get_path("out").exists());
    }
}
