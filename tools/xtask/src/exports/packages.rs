//! Builds each kind of export as its README says, and runs its example and its test on the host.

use std::path::Path;

use anyhow::{Result, ensure};
use lexmote_core::{Answer, Model};
use lexmote_export::Format;
use xshell::{Cmd, Shell, cmd};

use super::processors::{Processor, list_one_processor_per_target};
use super::{SOURCE_DIRECTORY, create_export, write_export};
use crate::cross::{self, CORTEX_M0};
use crate::setup;

const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Werror";
/// The version of SCons is the one that this PlatformIO would download.
const PYTHON_PACKAGES: [&str; 3] = ["cmake", "platformio==6.2.0", "scons==4.11.1"];
const TWO_MODEL_FIRMWARE: &str = r#"#include "tags_2_model.h"
#include "tasks_model.h"
static Tags2Classifier tags;
static TasksClassifier tasks;
int main(void) { return tags_2_init(&tags) || tasks_init(&tasks); }
"#;

/// A model, and the name under which it is exported.
type Subject<'a> = (&'a str, &'a [u8]);

pub fn check_packages(sh: &Shell, multi_task_model: &[u8], multi_label_model: &[u8]) -> Result<()> {
    let subjects = [("tasks", multi_task_model), ("tags_2", multi_label_model)];
    let python = setup::install_python_packages(sh, &PYTHON_PACKAGES)?;
    let cmake = python.with_file_name("cmake");
    let mock_directory = sh.current_dir().join(SOURCE_DIRECTORY);
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    for subject in subjects {
        check_cmake_library(sh, &cmake, subject)?;
        check_arduino_library(sh, &mock_directory, subject)?;
    }
    sh.write_file("c/src/main.c", TWO_MODEL_FIRMWARE)?;
    check_cmake_cross_builds(sh, &cmake)?;
    check_platformio_builds(sh, &python, &mock_directory)?;
    check_rust_crates(sh, &subjects)
}

fn check_cmake_library(sh: &Shell, cmake: &Path, (name, model): Subject<'_>) -> Result<()> {
    let _directory_guard = sh.push_dir(sh.create_dir(format!("c/lib/{name}"))?);
    write_export(sh, &create_export(model, Format::C, name, &[])?, &sh.current_dir())?;
    let flags = format!("-DCMAKE_C_FLAGS={WARNINGS} -std=c99");
    run_silently(cmd!(sh, "{cmake} -B build {flags}"))?;
    run_silently(cmd!(sh, "{cmake} --build build --target all test"))?;
    check_example(sh.cmd(sh.current_dir().join("build/classify")), model, "", format_percent)
}

/// Checks that CMake selects the right library for each ABI, in a project that has both exports.
fn check_cmake_cross_builds(sh: &Shell, cmake: &Path) -> Result<()> {
    let _directory_guard = sh.push_dir("c");
    sh.write_file(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\n\
         project(firmware C)\n\
         add_subdirectory(lib/tasks)\n\
         add_subdirectory(lib/tags_2)\n\
         add_executable(firmware src/main.c)\n\
         target_link_libraries(firmware PRIVATE tasks_model tags_2_model)\n\
         target_link_options(firmware PRIVATE -nostdlib LINKER:--entry=main,-z,noexecstack)\n",
    )?;
    for processor in list_one_processor_per_target() {
        let target = processor.target;
        run_silently(
            cmd!(sh, "{cmake} -B {target} -DCMAKE_SYSTEM_NAME=Generic")
                .arg("-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY")
                .arg(format!("-DCMAKE_C_COMPILER={}", processor.get_compiler()))
                .arg(format!("-DCMAKE_C_FLAGS={} -ffreestanding {WARNINGS}", processor.flags)),
        )?;
        let log = cmd!(sh, "{cmake} --build {target} --verbose").read()?;
        check_linked_target(&log, target)?;
    }
    Ok(())
}

/// Checks that PlatformIO selects the right library for each ABI, in a project that has both
/// exports. It downloads nothing: its core directory, in `mock_directory`, has a minimal platform.
fn check_platformio_builds(sh: &Shell, python: &Path, mock_directory: &Path) -> Result<()> {
    let _directory_guard = sh.push_dir("c");
    cmd!(sh, "cp -R {mock_directory}/platformio platformio").quiet().run()?;
    for processor in list_one_processor_per_target() {
        let Processor { flags, target, .. } = *processor;
        let compiler = processor.get_compiler();
        let options = format!("custom_compiler = {compiler}\ncustom_flags = {flags}");
        sh.write_file(
            "platformio.ini",
            format!("[env:{target}]\nplatform = minimal\n{options}\n"),
        )?;
        let log = cmd!(sh, "{python} -m platformio run --verbose")
            .env("PLATFORMIO_CORE_DIR", sh.current_dir().join("platformio"))
            .env("PLATFORMIO_SETTING_ENABLE_TELEMETRY", "false")
            .env("PLATFORMIO_DISABLE_UPGRADE_CHECK", "true")
            .read()?;
        check_linked_target(&log, target)?;
    }
    Ok(())
}

fn check_linked_target(build_log: &str, target: &str) -> Result<()> {
    let library = format!("lib/{target}/liblexmote.a");
    ensure!(build_log.contains(&library), "the build did not link {library}: {build_log}");
    Ok(())
}

/// Builds the sketch against the `Arduino.h` in `mock_directory`, and the unit test.
fn check_arduino_library(
    sh: &Shell,
    mock_directory: &Path,
    (name, model): Subject<'_>,
) -> Result<()> {
    let _directory_guard = sh.push_dir(sh.create_dir(format!("arduino/{name}"))?);
    write_export(sh, &create_export(model, Format::Arduino, name, &[])?, &sh.current_dir())?;
    let warnings = WARNINGS.split(' ');
    run_silently(cmd!(sh, "cc -Isrc -c src/{name}_model.c src/{name}_golden.c"))?;
    let objects =
        [&format!("{name}_model.o"), &format!("{name}_golden.o"), "extras/test/liblexmote.a"];
    run_silently(cmd!(sh, "cc -Isrc extras/test/golden_test.c {objects...} -o golden_test"))?;
    run_silently(sh.cmd(sh.current_dir().join("golden_test")))?;
    run_silently(
        cmd!(sh, "c++ -std=gnu++11 {warnings...} -Isrc -I{mock_directory} -o sketch")
            .args(["-xc++", "examples/Classify/Classify.ino", "-xnone"])
            .args(objects),
    )?;
    check_example(sh.cmd(sh.current_dir().join("sketch")), model, "Type a text.\n", |answer| {
        format!("{:.2}", f32::from(answer.probability.per_ten_thousand()) / 10_000.0)
    })
}

/// Builds the crates as members of one workspace, as in a firmware that has both models.
fn check_rust_crates(sh: &Shell, subjects: &[Subject<'_>]) -> Result<()> {
    let _directory_guard = sh.push_dir(sh.create_dir("rust")?);
    let names: Vec<&str> = subjects.iter().map(|(name, _)| *name).collect();
    for &(name, model) in subjects {
        write_export(sh, &create_export(model, Format::Rust, name, &[])?, Path::new(name))?;
    }
    let dependencies: String = names
        .iter()
        .map(|name| format!("{}-model.path = '{name}'\n", name.replace('_', "-")))
        .collect();
    let package = "[package]\nname = 'firmware'\nedition = '2024'\n";
    sh.write_file("Cargo.toml", format!("{package}[dependencies]\n{dependencies}"))?;
    sh.write_file("src/lib.rs", "#![no_std]\n")?;
    cross::build_cargo_command(sh, "check", "firmware", CORTEX_M0).run()?;
    for &(name, model) in subjects {
        let _directory_guard = sh.push_dir(name);
        let build_cargo_command = |subcommand: &str| {
            let output_directory = crate::get_workspace_root().join("target/exports");
            cmd!(sh, "cargo {subcommand} -q --target-dir {output_directory}")
                .env("RUSTFLAGS", "-Dwarnings")
        };
        run_silently(build_cargo_command("test"))?;
        let example = build_cargo_command("run").arg("--example=classify");
        check_example(example, model, "", format_percent)?;
    }
    Ok(())
}

/// Runs `command`, and includes its standard output only in an error.
fn run_silently(command: Cmd<'_>) -> Result<()> {
    let description = command.to_string();
    let output = command.ignore_status().output()?;
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "`{description}` failed: {log}");
    Ok(())
}

fn format_percent(answer: &Answer<'_>) -> String {
    format!("{}%", answer.probability.percent())
}

/// Checks that `example` prints `greeting`, then each task's labels for each example review.
fn check_example(
    example: Cmd<'_>,
    model_bytes: &[u8],
    greeting: &str,
    format_probability: fn(&Answer<'_>) -> String,
) -> Result<()> {
    let model = Model::load(model_bytes)?;
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch)?;
    let mut input = String::new();
    let mut expected = greeting.to_owned();
    for (text, _) in lexmote_tests::example::read_rows() {
        input += &format!("{text}\n");
        for prediction in classifier.classify(text).iter() {
            let labels = prediction
                .selected_by_rank()
                .map(|answer| format!("{} {}", answer.label, format_probability(&answer)));
            expected += &match prediction.unknown() {
                Some(reason) => format!("unknown ({reason})\n"),
                None => labels.collect::<Vec<_>>().join(", ") + "\n",
            };
        }
    }
    let description = example.to_string();
    let actual = example.stdin(input).read()? + "\n";
    let mismatch =
        actual.lines().zip(expected.lines()).find(|(actual, expected)| actual != expected);
    ensure!(actual == expected, "`{description}` differs from the host; first: {mismatch:?}");
    Ok(())
}
