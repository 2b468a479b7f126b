//! Checks `lexmote export`: builds its libraries with real tools, runs them, and compares every
//! result with the host's.

mod firmware;
mod models;
mod packages;
mod processors;
mod transcript;

use std::path::Path;

use anyhow::{Context, Result};
use lexmote_export::prebuilt::Bundle;
use lexmote_export::{Export, Format, Name, Options};
use lexmote_link::GOLDEN_TEXTS;
use xshell::Shell;

use crate::setup;
use firmware::Harness;
use processors::{MAIN_PROCESSORS, OTHER_PROCESSORS, Processor};

/// The directory of the test firmware's sources.
const SOURCE_DIRECTORY: &str = "tools/xtask/exports";

pub fn run(sh: &Shell) -> Result<()> {
    setup::install_programs(sh, setup::ARM_GCC)?;
    setup::install_programs(sh, setup::RISCV_GCC)?;
    let directory = sh.create_temp_dir()?;
    let multi_task_model = models::train_multi_task_model(sh, directory.path())?;
    let multi_label_model = models::create_multi_label_model();
    let released_models = models::read_released_models(sh)?;
    check_firmware(sh, &multi_task_model, &released_models)?;
    println!("exports give the host's scores on every emulated processor");
    packages::check_packages(sh, &multi_task_model, &multi_label_model)?;
    println!("the exported CMake, Arduino and Rust libraries build and pass their tests");
    Ok(())
}

/// Runs every model family, and every prebuilt library, in QEMU.
fn check_firmware(
    sh: &Shell,
    multi_task_model: &[u8],
    released_models: &[(String, Vec<u8>)],
) -> Result<()> {
    let harness = Harness::new(sh)?;
    let mut checked_features = Vec::new();
    let mut check = |name: &str, model: &[u8], features: &[&str], processors: &[Processor]| {
        let export = create_export(model, Format::C, "subject", features)?;
        harness.check_export(name, model, &export, processors).with_context(|| name.to_owned())?;
        checked_features.push(export.features);
        anyhow::Ok(())
    };
    let all_processors = [&MAIN_PROCESSORS[..], &OTHER_PROCESSORS].concat();
    check("multi-task", multi_task_model, &[], &all_processors)?;
    for (name, model) in lexmote_tests::synthetic::list_models() {
        check(name, &model, &[], &MAIN_PROCESSORS)?;
    }
    let default_model = lexmote_tests::example::MODEL;
    check("default with all-models", default_model, &["all-models"], &MAIN_PROCESSORS)?;
    for (name, model) in released_models {
        // A kernel model uses floating point, so it depends on the processor and the ABI.
        check(
            name,
            model,
            &[],
            if name == "rbf-svm" { &all_processors } else { &MAIN_PROCESSORS },
        )?;
    }
    for variant in Bundle::load_embedded().variants {
        if !checked_features.iter().any(|features| *features == variant.features) {
            let (name, model) = models::find_most_demanding(released_models, &variant.features)?;
            let export = create_export(model, Format::C, "subject", &variant.features)?;
            let name = format!("{name} with {}", variant.features.join(" "));
            harness.check_export(&name, model, &export, &MAIN_PROCESSORS).context(name)?;
        }
    }
    Ok(())
}

fn create_export(model: &[u8], format: Format, name: &str, features: &[&str]) -> Result<Export> {
    let golden_texts = [&GOLDEN_TEXTS[..], &models::UNUSUAL_LABELS].concat();
    let name = Name::parse(name)?;
    let options = Options { format, name, golden_texts: &golden_texts, extra_features: features };
    Ok(Export::new(model, &options)?)
}

/// Writes `export` into `directory`. Unlike `Export::write`, it does not sync each file.
fn write_export(sh: &Shell, export: &Export, directory: &Path) -> Result<()> {
    Ok(export
        .files
        .iter()
        .try_for_each(|(path, bytes)| sh.write_file(directory.join(path), bytes))?)
}
