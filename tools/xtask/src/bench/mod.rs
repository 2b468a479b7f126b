//! The benchmarks behind every published figure. Each part prints a Markdown table.

mod accuracy;
mod baseline;
mod boards;
mod commands;
mod few_labels;
mod intents;
mod kiosk;
mod multi_label;
mod peer_accuracy;
mod robustness;
mod scale;
mod spark;
mod speed;
mod starters;
mod suggest;
mod synthetic;
pub mod teachers;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Cmd, Shell, cmd};

use crate::release_build::build_lexmote;
use crate::suite::Suite;

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    /// Macro-F1 on the test files, and the same models on a Cortex-M0
    Accuracy,
    /// The macro-F1 of scikit-learn and fastText on the same files
    Peers,
    /// Micro and macro F1 on GoEmotions, compared with scikit-learn
    MultiLabel,
    /// The default model on unusual data, compared with scikit-learn
    #[value(name = "strains")]
    Robustness,
    /// train, predict, eval and learn, compared with fastText and Vowpal Wabbit
    Speed,
    /// Every command, recipe and reader, on three input sizes
    Commands,
    /// Training on half a million rows, and on five million
    Scale,
    /// predict under Spark's `pipe`
    Spark,
    /// Each board's firmware, and a plain C classifier
    Boards,
    /// The built-in models, compared with VADER and TextBlob; and what a few labels add to one
    Starters,
    /// Macro-F1 with pretrained embeddings, compared with scikit-learn and model2vec
    FewLabels,
    /// The time of training with pretrained embeddings, compared with model2vec
    EmbeddingSpeed,
    /// Rows that `suggest` selects, compared with random rows
    Suggest,
    /// `--recipe intent` on 30 intents of CLINC150, compared with scikit-learn and model2vec
    Intents,
    /// The web kiosk, with a million reviews
    Kiosk,
    /// Each learner and selector, compared with scikit-learn's
    Learners,
    /// Transformers and their linear and recurrent students, on the test files
    Students,
    /// A transformer's four heads, on MBTI
    Heads,
    /// A transformer on the CPU, compared with PyTorch
    Transformers,
}

pub fn run(
    sh: &Shell,
    suite: &Suite,
    parts: &[Part],
    student_arguments: &teachers::StudentArgs,
) -> Result<()> {
    for part in if parts.is_empty() { Part::value_variants() } else { parts } {
        match part {
            Part::Accuracy => accuracy::run(sh, suite)?,
            Part::Peers => peer_accuracy::run(sh, suite)?,
            Part::MultiLabel => multi_label::run(sh, suite)?,
            Part::Speed => speed::run(sh, suite)?,
            Part::Robustness => robustness::run(sh, suite)?,
            Part::Commands => commands::run(sh, suite)?,
            Part::Scale => scale::run(sh, suite)?,
            Part::Spark => spark::run(sh, suite)?,
            Part::Boards => boards::run(sh, suite)?,
            Part::Starters => starters::run(sh, suite)?,
            Part::FewLabels => few_labels::run(sh, suite)?,
            Part::EmbeddingSpeed => few_labels::measure_training_time(sh, suite)?,
            Part::Suggest => suggest::run(suite)?,
            Part::Intents => intents::run(sh, suite)?,
            Part::Kiosk => kiosk::run(sh, suite)?,
            Part::Students => teachers::benchmark_students(sh, suite, student_arguments)?,
            Part::Heads => teachers::benchmark_heads(sh, suite)?,
            Part::Transformers => {
                let data = suite.get_split_path("tweets", "train")?;
                crate::neural::benchmark_device(sh, "cpu", teachers::MINILM_ENCODER, &data, 1000)?;
            }
            Part::Learners => {
                let root = suite.get_data_directory()?;
                let python = crate::setup::install_python_packages(sh, &["scikit-learn"])?;
                cmd!(
                    sh,
                    "cargo bench -q --locked -p lexmote-train --bench learners -- {root} {python}"
                )
                .quiet()
                .run()?;
            }
        }
    }
    Ok(())
}

/// Formats `values` with one decimal, as cells of a Markdown table.
fn format_cells<const N: usize>(values: [f64; N]) -> String {
    values.map(|value| format!("{value:.1}")).join(" | ")
}

/// Prints the header of a Markdown table whose columns have these `names`.
fn print_table_header(names: &[&str]) {
    println!("\n| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()));
}

/// Runs `command` with its output redirected to files, and returns its wall-clock time in seconds.
fn measure_seconds(sh: &Shell, command: Cmd<'_>) -> Result<f64> {
    let mut command = std::process::Command::from(command);
    let create_file = |name| std::fs::File::create(sh.current_dir().join(name));
    command.stdout(create_file("output")?).stderr(create_file("errors")?);
    let start = Instant::now();
    anyhow::ensure!(command.status()?.success(), "{command:?}: {}", sh.read_file("errors")?);
    Ok(start.elapsed().as_secs_f64())
}

/// Runs `program` with the space-separated `arguments` under GNU time. Returns its wall-clock time in
/// seconds, and its peak memory in MiB.
fn measure_time_and_memory(sh: &Shell, program: &Path, arguments: &str) -> Result<(f64, u64)> {
    let seconds =
        measure_seconds(sh, cmd!(sh, "time -f %M -o peak {program}").args(arguments.split(' ')))?;
    Ok((seconds, sh.read_file("peak")?.trim().parse::<u64>()? >> 10))
}
