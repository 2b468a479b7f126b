//! Accuracy of fine-tuned transformers, their heads and their students, through the command line.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use anyhow::Result;
use flate2::read::GzDecoder;
use lexmote_train::data::split::compute_text_key;
use lexmote_train::data::{Dataset, ReadOptions, read_texts};
use serde_json::Value;
use xshell::Shell;

use super::format_cells;
use crate::neural_cli::NeuralCli;
use crate::profile;
use crate::suite::Suite;

pub const MINILM_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";
const MULTILINGUAL_ENCODER: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
/// The DynaSent sentences, relative to the suite's data directory.
const DYNASENT_PATHS: &[&str] = &[
    "starter/dynasent.csv.gz",
    "starter/dynasent-r1-train.csv.gz",
    "starter/dynasent-r2-train.csv.gz",
];
const CACHE_DIRECTORY: &str = "target/teachers";

/// Each data set, its encoder with that encoder's options, and the most similar unlabelled corpora.
const DISTILLATION_CASES: [(&str, &[&str], &[&str]); 4] = [
    (
        "emotion",
        &[MINILM_ENCODER],
        &["bench/tweets/train.csv.gz", "multilabel/goemotions/train.csv.gz"],
    ),
    ("sst2", &[MINILM_ENCODER], DYNASENT_PATHS),
    ("restaurants", &[MINILM_ENCODER], DYNASENT_PATHS),
    (
        "smsa",
        &[MULTILINGUAL_ENCODER, "--epochs=2"],
        &["bench/emot/train.csv.gz", "starter/prdect-id.csv.gz"],
    ),
];

/// The options of the part `students`.
#[derive(clap::Args)]
pub struct StudentArgs {
    /// For `students`: fine-tune this encoder, such as FacebookAI/roberta-base [default: MiniLM]
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
    /// For `students`: measure only these data sets [default: all four]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = DISTILLATION_CASES.map(|case| case.0))]
    sets: Vec<String>,
}

/// Converts a JSON `fraction` to a percentage, or to NaN if it is not a number.
fn to_percent(fraction: &Value) -> f64 {
    fraction.as_f64().unwrap_or(f64::NAN) * 100.0
}

/// Compares each teacher with the default model, and with its linear and its recurrent student.
pub fn benchmark_students(sh: &Shell, suite: &Suite, arguments: &StudentArgs) -> Result<()> {
    let cli = NeuralCli::new(sh, CACHE_DIRECTORY)?;
    let mut cases = DISTILLATION_CASES.to_vec();
    cases.retain(|case| {
        arguments.sets.is_empty() || arguments.sets.iter().any(|name| name == case.0)
    });
    let mut means = [0.0; 6];
    super::print_table_header(&[
        "set",
        "teacher",
        "default model",
        "linear student",
        "recurrent student",
        "M0 instructions a byte, linear",
        "and recurrent",
    ]);
    for &(dataset, default_encoder_arguments, corpora) in &cases {
        let test = suite.read_split(dataset, "test")?;
        let unlabelled_path = cli.directory.join("unlabelled.csv");
        copy_without_test_texts(&suite.get_data_directory()?, corpora, &test, &unlabelled_path)?;

        let training_path = suite.get_split_path(dataset, "train")?;
        let validation_path = suite.get_split_path(dataset, "valid")?;
        let test_path = suite.get_split_path(dataset, "test")?;
        let build_training = |subcommand| {
            cli.build_command(subcommand).arg(&training_path).arg("--valid").arg(&validation_path)
        };
        let fine_tuning = build_training("teacher train").arg("--encoder");
        let teacher = match &arguments.encoder {
            Some(encoder) => {
                let name = format!("{dataset}-{}", encoder.replace(['/', '\\'], "-"));
                cli.train_unless_cached(&name, fine_tuning.arg(encoder))?
            }
            None => {
                cli.train_unless_cached(dataset, fine_tuning.args(default_encoder_arguments))?
            }
        };
        let train_student = |model: &str| {
            let command =
                build_training("train").args(["--model", model]).arg("--teacher").arg(&teacher);
            let command = command.arg("--unlabelled").arg(&unlabelled_path);
            cli.train_unless_cached(&format!("{model}-student.lxm"), command)
        };
        let default_model = cli.train_unless_cached("default.lxm", build_training("train"))?;
        let linear_student = train_student("default")?;
        let recurrent_student = train_student("gru")?;

        let texts: Vec<&str> = test.texts().collect();
        let measure_f1 = |model: &Path| {
            anyhow::Ok(to_percent(&cli.evaluate_tasks(model, &test_path)?[0]["macro_f1"]))
        };
        let measure_instructions = |model: &Path| {
            let measurement = profile::measure_model(sh, &sh.read_binary_file(model)?, &texts)?;
            anyhow::Ok(measurement.instructions_per_byte)
        };
        let metrics = [
            measure_f1(&teacher)?,
            measure_f1(&default_model)?,
            measure_f1(&linear_student)?,
            measure_f1(&recurrent_student)?,
            measure_instructions(&linear_student)?,
            measure_instructions(&recurrent_student)?,
        ];
        println!("| {dataset} | {} |", format_cells(metrics));
        for (mean, metric) in means.iter_mut().zip(metrics) {
            *mean += metric / cases.len() as f64;
        }
    }
    println!("| **mean** | {} |", format_cells(means));
    Ok(())
}

/// Copies the texts of the files `corpora` in `directory` to `destination`, except copies of those in
/// `test`. Unrelated data sets can have a short sentence in common, and a student must not see a test row.
fn copy_without_test_texts(
    directory: &Path,
    corpora: &[&str],
    test: &Dataset,
    destination: &Path,
) -> Result<()> {
    let test_keys: HashSet<u64> = test.texts().map(compute_text_key).collect();
    let mut writer = csv::Writer::from_path(destination)?;
    writer.write_record(["text"])?;
    for corpus in corpora {
        for (_, text) in read_texts(&directory.join(corpus), &ReadOptions::default())? {
            if !test_keys.contains(&compute_text_key(&text)) {
                writer.write_record([text])?;
            }
        }
    }
    Ok(writer.flush()?)
}

/// Fine-tunes each head separately on the MBTI data, and tests it on every fifth user.
pub fn benchmark_heads(sh: &Shell, suite: &Suite) -> Result<()> {
    let cli = NeuralCli::new(sh, CACHE_DIRECTORY)?;
    let training_path = cli.directory.join("users.csv");
    let test_path = cli.directory.join("other-users.csv");
    split_users(
        &suite.get_data_directory()?.join("papers/mbti.csv.gz"),
        &training_path,
        &test_path,
    )?;
    let excluded_tokens = list_mbti_tokens().join(",");

    super::print_table_header(&[
        "head",
        "E/I",
        "N/S",
        "F/T",
        "J/P",
        "mean accuracy",
        "mean macro-F1",
    ]);
    let mut majority_baselines = Vec::new();
    for head in ["linear", "rnn", "lstm", "gru"] {
        let command = cli
            .build_command("teacher train --epochs=3 --set=batch=16 --set=sample=256")
            .arg(&training_path)
            .args(["--encoder", MINILM_ENCODER, "--heads", head])
            .args(["--exclude", &excluded_tokens]);
        let teacher = cli.train_unless_cached(head, command)?;
        let tasks = cli.evaluate_tasks(&teacher, &test_path)?;
        let format_with_interval = |task: &Value| {
            let [low, high] =
                ["low", "high"].map(|bound| to_percent(&task["accuracy_interval"][bound]));
            format!("{:.0} ({low:.0} to {high:.0})", to_percent(&task["accuracy"]))
        };
        println!("| {head} | {} |", format_task_cells(&tasks, format_with_interval));
        majority_baselines = tasks.iter().map(|task| task["baseline"].clone()).collect();
    }
    let format_accuracy = |task: &Value| format!("{:.0}", to_percent(&task["accuracy"]));
    let cells = format_task_cells(&majority_baselines, format_accuracy);
    println!("| always the commoner letter | {cells} |");
    Ok(())
}

/// Writes every fifth row of the gzipped CSV file `source` to `test_path`, and the others to
/// `training_path`.
fn split_users(source: &Path, training_path: &Path, test_path: &Path) -> Result<()> {
    let mut writers = [csv::Writer::from_path(training_path)?, csv::Writer::from_path(test_path)?];
    let mut reader = csv::Reader::from_reader(GzDecoder::new(File::open(source)?));
    let header = reader.headers()?.clone();
    writers.iter_mut().try_for_each(|writer| writer.write_record(&header))?;
    for (index, record) in reader.records().enumerate() {
        writers[usize::from(index % 5 == 4)].write_record(&record?)?;
    }
    Ok(writers.iter_mut().try_for_each(csv::Writer::flush)?)
}

/// Returns the 16 type names, such as `infp`, with their plurals and possessives. They leak the labels.
fn list_mbti_tokens() -> Vec<String> {
    let get_type_name = |bits: usize| -> String {
        let axes = ["ei", "ns", "ft", "jp"].into_iter().enumerate();
        axes.map(|(axis, letters)| &letters[bits >> axis & 1..][..1]).collect()
    };
    let names = (0..16).map(get_type_name);
    names.flat_map(|name| ["", "s", "'s"].map(|suffix| format!("{name}{suffix}"))).collect()
}

/// Formats one cell for each of `tasks`, followed by their mean accuracy and mean macro-F1.
fn format_task_cells(tasks: &[Value], format_task: impl Fn(&Value) -> String) -> String {
    let means = ["accuracy", "macro_f1"].map(|metric| {
        tasks.iter().map(|task| to_percent(&task[metric])).sum::<f64>() / tasks.len() as f64
    });
    tasks.iter().map(format_task).chain([format_cells(means)]).collect::<Vec<_>>().join(" | ")
}
