//! Profiles the core on QEMU's micro:bit, and compares its scores with the host's.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use lexmote_core::Model;
use lexmote_train::inference::CostEstimate;
use xshell::{Cmd, Shell, cmd};

use crate::cross::{self, CORTEX_M0};

/// With `-icount shift=8` an instruction takes 256 ns, and the timer ticks every 62.5 ns.
const INSTRUCTIONS_PER_TICK: f64 = 62.5 / 256.0;
/// The flash address at which the firmware crate `gauge` expects its model.
const MODEL_ADDRESS: u32 = 0x10000;

/// The cost and the outputs of classifying texts on the emulated Cortex-M0.
pub struct Measurement {
    pub instructions_per_byte: f64,
    /// The sum of the classifier's state, its scratch buffer and the peak stack.
    pub ram_bytes: usize,
    /// The program's outputs for each text. Those of `gauge` are the scores, then the probability.
    pub outputs: Vec<i32>,
}

/// Classifies `texts` with `model_bytes` on the emulated Cortex-M0.
///
/// # Errors
/// A score or probability differs from the host's, or the RAM exceeds what the model declares.
pub fn measure_model(sh: &Shell, model_bytes: &[u8], texts: &[&str]) -> Result<Measurement> {
    let model = Model::load(model_bytes)?;
    // These are the builds that `Model::device_ram` assumes.
    let feature = match model.list_cargo_features().collect::<Vec<_>>()[..] {
        [] => None,
        ["recurrent"] => Some("recurrent"),
        _ => Some("all-models"),
    };
    let program = cross::build_package_with(sh, "gauge", CORTEX_M0, feature)?.join("gauge");
    let measurement = run_program(sh, &program, model_bytes, texts)?;
    let used_ram = measurement.ram_bytes;
    let declared_ram = model.device_ram();
    ensure!(
        used_ram <= declared_ram,
        "the model uses {used_ram} bytes of RAM, but declares {declared_ram}"
    );
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch)?;
    let mut device_outputs = measurement.outputs.chunks(model.class_count() + 1);
    for text in texts {
        let predictions = classifier.classify(text);
        let probability =
            predictions.answer().map_or(0, |answer| answer.probability.per_ten_thousand());
        let expected = [predictions.scores(), &[probability.into()]].concat();
        let actual = device_outputs.next();
        ensure!(
            actual == Some(&expected),
            "{text:?}: the host's outputs are {expected:?}, but the M0's are {actual:?}"
        );
    }
    Ok(measurement)
}

/// Returns the ratio of the trainer's cost estimate for `model_bytes` on `texts` to its `measurement`.
///
/// # Errors
/// The estimate is too high or too low by more than the factor `tolerance`.
pub fn check_estimate(
    model_bytes: &[u8],
    texts: &[&str],
    measurement: &Measurement,
    tolerance: f64,
) -> Result<f64> {
    let estimated =
        CostEstimate::new(&Model::load(model_bytes)?, texts.iter().copied()).instructions_per_byte;
    let measured = measurement.instructions_per_byte;
    let ratio = estimated / measured;
    ensure!(
        (1.0 / tolerance..=tolerance).contains(&ratio),
        "the estimate is {estimated} instructions per byte, and the measurement {measured:.0}; the maximum factor between them is {tolerance}"
    );
    Ok(ratio)
}

/// Runs a `program` that is built on the `gauge` crate on `texts`, with `model_bytes` in its flash.
pub fn run_program(
    sh: &Shell,
    program: &Path,
    model_bytes: &[u8],
    texts: &[&str],
) -> Result<Measurement> {
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    let prefix_length =
        |text: &&str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    sh.write_file("texts", texts.iter().flat_map(prefix_length).collect::<Vec<_>>())?;
    build_qemu_command(sh, program, model_bytes, MODEL_ADDRESS)?.run()?;

    let bytes = sh.read_binary_file("results")?;
    let values: Vec<i32> = bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
    let (outputs, &[ticks_low, ticks_high, ram_bytes]) =
        values.split_last_chunk().context("the results file lacks the tick count and the RAM")?;
    let tick_count = f64::from(ticks_high) * 2f64.powi(32) + f64::from(ticks_low as u32);
    let text_bytes: usize = texts.iter().map(|text| text.len()).sum();
    Ok(Measurement {
        instructions_per_byte: tick_count * INSTRUCTIONS_PER_TICK / text_bytes as f64,
        ram_bytes: ram_bytes as usize,
        outputs: outputs.into(),
    })
}

/// Returns a QEMU command that runs `program` to completion on a micro:bit, with `flash_data` at
/// `address`. Writes `flash_data` to a file in the shell's current directory.
pub fn build_qemu_command<'a>(
    sh: &'a Shell,
    program: &Path,
    flash_data: &[u8],
    address: u32,
) -> Result<Cmd<'a>> {
    sh.write_file("loaded", flash_data)?;
    let loader = format!("loader,file=loaded,addr={address},force-raw=on");
    let qemu = cmd!(sh, "qemu-system-arm -M microbit -nodefaults -display none -semihosting");
    Ok(qemu.args(["-icount", "shift=8", "-device", &loader, "-kernel"]).arg(program).quiet())
}
