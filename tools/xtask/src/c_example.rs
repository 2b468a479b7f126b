//! Builds the C example with GCC, and runs it on the emulated micro:bit.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use lexmote_core::Model;
use lexmote_device::protocol::Keys;
use lexmote_link::{Image, Key, Update};
use lexmote_train::{Options, train};
use xshell::{Shell, cmd};

use crate::cross::{self, CORTEX_M0};
use crate::{generate, profile};

/// The flash address of the example's configuration page. The offsets below are relative to it.
const CONFIG_PAGE_ADDRESS: u32 = 112 << 10;
const MODEL_OFFSET: usize = 1 << 10;
const UPDATE_OFFSET: usize = 80 << 10;

/// Checks that the example gives the host's scores initially, after an update and after a rollback.
pub fn run(sh: &Shell) -> Result<()> {
    let directory = sh.create_temp_dir()?;
    let program = directory.path().join("example.elf");
    compile_example(sh, &program)?;

    let (old_model, data) = generate::train_example_model()?;
    let new_model = train(&data, None, &Options::default())?.bytes;
    let key = Key::generate();
    let update = Update::new(&new_model, &[])?.sign(&key, None);
    let framed_update = [&(update.len() as u32).to_le_bytes(), &update[..]].concat();
    let mut flash = Image::create_config_page(
        Keys { working: key.public_key(), recovery: key.public_key() },
        None,
    );
    for (offset, bytes) in [(MODEL_OFFSET, &old_model), (UPDATE_OFFSET, &framed_update)] {
        flash.resize(offset, 0xFF);
        flash.extend(bytes);
    }
    let _directory_guard = sh.push_dir(directory.path());
    let output =
        profile::build_qemu_command(sh, &program, &flash, CONFIG_PAGE_ADDRESS)?.read_stderr()?;

    let expected: Vec<String> = [&old_model, &new_model, &old_model]
        .into_iter()
        .map(|model| compute_expected_line(model))
        .collect::<Result<_>>()?;
    ensure!(expected[0] != expected[1], "the old and the new model give identical scores");
    ensure!(
        output.lines().eq(&expected),
        "the C example printed {output:?}; expected {expected:?}"
    );
    println!("the C example gives the host's scores, through an update and a rollback");
    Ok(())
}

/// Builds the static library, and links the example with it into `program`.
fn compile_example(sh: &Shell, program: &Path) -> Result<()> {
    cross::build_cargo_command(sh, "build", "lexmote-c", CORTEX_M0)
        .args(["--locked", "--profile=firmware"])
        .run()?;
    cmd!(
        sh,
        "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -Os -std=c11 -Wall -Wextra -Werror -fanalyzer"
    )
    .args([
        "-ffreestanding",
        "-nostdlib",
        "-Wl,--gc-sections,-z,noexecstack",
        "-Itools/c-api/include",
    ])
    .args([
        "-Ttools/c-api/example/link.ld",
        "tools/c-api/example/main.c",
        "tools/c-api/example/board.c",
    ])
    .arg(cross::get_target_directory().join(CORTEX_M0).join("firmware/liblexmote.a"))
    .args(["-lgcc", "-o"])
    .arg(program)
    .run()?;
    Ok(())
}

/// Returns the line that the example should print with `model_bytes`: the label, then the scores.
fn compute_expected_line(model_bytes: &[u8]) -> Result<String> {
    let model = Model::load(model_bytes)?;
    let mut scratch = [0; 8];
    let mut classifier = model.classifier(&mut scratch)?;
    let predictions = classifier.classify("Friendly staff and delicious coffee!");
    let label = predictions.answer().ok().context("the model abstained on the test text")?.label;
    Ok(predictions.scores().iter().fold(label.into(), |line, score| format!("{line} {score}")))
}
