//! Compares one device's outputs with the CPU's and with those of `transformers`, then benchmarks
//! the device against PyTorch.
//!
//! Arguments: `PYTHON DEVICE ENCODER DATA ROWS`. The encoder `untrained` is BERT-base with random
//! weights, which needs no network access and no file other than `DATA`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lexmote_neural::{Device, DeviceKind, Transformer, train};
use lexmote_train::Options;
use lexmote_train::data::Dataset;
use lexmote_train::teacher::Teacher;
use lexmote_train::{FineTuningData, Step};
use serde::Deserialize;

/// The allocator that the CLI uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The number of texts whose hidden states and logits are compared.
const COMPARISON_TEXT_COUNT: usize = 16;
/// The fastest repetition is reported, because a GPU compiles its kernels during the first.
const REPETITION_COUNT: usize = 2;

/// The output of `peer.py measure`.
#[derive(Deserialize)]
struct PyTorchResults {
    versions: String,
    hidden_states: Vec<f32>,
    timings: Vec<Timing>,
}

/// The measured durations of one configuration.
#[derive(Deserialize)]
struct Timing {
    name: String,
    inference_seconds: f64,
    /// `None` if the configuration cannot train.
    training_seconds: Option<f64>,
}

/// A teacher's outputs for the comparison texts, concatenated.
struct ModelOutputs {
    hidden_states: Vec<f32>,
    logits: Vec<f32>,
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [python, device_kind, encoder, data_path, row_count] =
        arguments.try_into().ok().context("usage: peer PYTHON DEVICE ENCODER DATA ROWS")?;
    let device_kind: DeviceKind = device_kind.parse().map_err(anyhow::Error::msg)?;
    let device = Device::from_kind(device_kind)?;
    let dataset = Dataset::read(data_path, &Default::default())?;
    let examples =
        (0..dataset.len()).filter_map(|row| Some((dataset.text(row), dataset.label(row)?)));
    let dataset = Dataset::from_examples(examples.take(row_count.parse()?));
    let mut options = Options::default();
    options.recipe =
        options.recipe.with_teacher("epochs", "1")?.with_teacher("save-every", "9999")?;
    let fine_tuning_data = FineTuningData::new(&dataset, None, &options)?;
    let temp_directory = tempfile::tempdir()?;

    let texts = &fine_tuning_data.texts;
    let training_texts: Vec<&str> =
        fine_tuning_data.training_rows.iter().map(|&row| texts[row as usize]).collect();
    let comparison_texts: Vec<&str> =
        texts.iter().copied().filter(|text| text.len() < 200).take(COMPARISON_TEXT_COUNT).collect();
    let thread_count = rayon::current_num_threads();
    let job = serde_json::json!({
        "device": if device_kind == DeviceKind::Cpu { "cpu" } else { "cuda" },
        "thread_count": thread_count,
        "repetition_count": REPETITION_COUNT,
        "texts": texts,
        "training_texts": training_texts,
        "comparison_texts": comparison_texts,
    });
    std::fs::write(temp_directory.path().join("job.json"), job.to_string())?;
    let encoder = if encoder == "untrained" {
        run_python_peer(&python, "untrained", temp_directory.path())?;
        temp_directory.path().join("untrained")
    } else {
        encoder.into()
    };

    let teacher_directory = temp_directory.path().join("teacher");
    let f32_device = device.clone().with_f32_precision();
    let mut timings = Vec::new();
    for device in [&f32_device, &device] {
        timings.push(benchmark_device(device, &fine_tuning_data, &encoder, &teacher_directory)?);
    }

    let compute_outputs = |device: &Device| -> Result<ModelOutputs> {
        let teacher = Transformer::open(&teacher_directory, device, &ignore_progress)?;
        let hidden_states = comparison_texts.iter().map(|text| teacher.compute_hidden_states(text));
        Ok(ModelOutputs {
            hidden_states: hidden_states.collect::<Result<Vec<_>, _>>()?.concat(),
            logits: teacher.compute_logits(&comparison_texts, &ignore_progress)?,
        })
    };
    let cpu_outputs = compute_outputs(&Device::cpu().with_f32_precision())?;
    // A GPU's matrix units may round f32 operands to a ten-bit mantissa (TF32).
    ensure_close(
        "hidden states, this device in f32 against the CPU",
        &compute_outputs(&f32_device)?.hidden_states,
        &cpu_outputs.hidden_states,
        2e-2,
    )?;
    ensure_close(
        "logits, this device in its fastest precision against the CPU",
        &compute_outputs(&device)?.logits,
        &cpu_outputs.logits,
        0.1,
    )?;
    let pytorch_results: PyTorchResults =
        serde_json::from_slice(&run_python_peer(&python, "measure", temp_directory.path())?)?;
    ensure_close(
        "hidden states, the CPU against transformers",
        &cpu_outputs.hidden_states,
        &pytorch_results.hidden_states,
        1e-4,
    )?;

    println!("\n{}, on {thread_count} threads. Texts per second:\n", pytorch_results.versions);
    println!("| | inference | training |\n|---|---|---|");
    for timing in timings.into_iter().chain(pytorch_results.timings) {
        println!(
            "| {} | {:.0} | {} |",
            timing.name,
            texts.len() as f64 / timing.inference_seconds,
            timing.training_seconds.map_or(String::new(), |seconds| format!(
                "{:.0}",
                training_texts.len() as f64 / seconds
            ))
        );
    }
    Ok(())
}

fn ignore_progress(_step: Step<'_>, _fraction: f32) {}

/// Runs `peer.py SUBCOMMAND` with the interpreter `python`, and returns its standard output.
fn run_python_peer(python: &str, subcommand: &str, working_directory: &Path) -> Result<Vec<u8>> {
    let output = Command::new(python)
        .args(["-c", include_str!("peer.py"), subcommand])
        .current_dir(working_directory)
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// Times fine-tuning `encoder` into `teacher_directory` on `device`, then inference on all texts.
fn benchmark_device(
    device: &Device,
    fine_tuning_data: &FineTuningData<'_>,
    encoder: &Path,
    teacher_directory: &Path,
) -> Result<Timing> {
    let training_seconds = measure_min_seconds(|| {
        let summary =
            train(fine_tuning_data, encoder, teacher_directory, device, &ignore_progress)?;
        Ok(summary.training_seconds)
    })?;
    let teacher = Transformer::open(teacher_directory, device, &ignore_progress)?;
    let inference_seconds = measure_min_seconds(|| {
        let start_time = Instant::now();
        teacher.compute_logits(&fine_tuning_data.texts, &ignore_progress)?;
        Ok(start_time.elapsed().as_secs_f64())
    })?;
    Ok(Timing {
        name: format!("lexmote on {device}"),
        inference_seconds,
        training_seconds: Some(training_seconds),
    })
}

/// Returns the minimum result of [`REPETITION_COUNT`] calls to `measure_seconds`.
fn measure_min_seconds(measure_seconds: impl Fn() -> Result<f64>) -> Result<f64> {
    (0..REPETITION_COUNT).try_fold(f64::MAX, |minimum, _| Ok(measure_seconds()?.min(minimum)))
}

/// Prints the maximum absolute error of `actual` under `label`, and fails if it exceeds `tolerance`
/// or if the lengths differ.
fn ensure_close(label: &str, actual: &[f32], expected: &[f32], tolerance: f32) -> Result<()> {
    let errors = actual.iter().zip(expected).map(|(actual, expected)| (actual - expected).abs());
    let max_error = errors.max_by(f32::total_cmp).context("there are no values to compare")?;
    println!("{label}: maximum absolute error {max_error:.1e}");
    ensure!(
        actual.len() == expected.len(),
        "got {} values, expected {}",
        actual.len(),
        expected.len()
    );
    ensure!(max_error <= tolerance, "error {max_error:e} exceeds the tolerance {tolerance:e}");
    Ok(())
}
