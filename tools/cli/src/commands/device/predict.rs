//! `lexmote device predict`, whose output equals that of `lexmote predict`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_core::{Probability, Unknown};
use lexmote_device::Refusal;
use lexmote_link::{Client, DevicePrediction, DeviceTask};
use lexmote_train::data::{ReadOptions, Rule, Source, TaskSpec};
use lexmote_train::inference::{Detail, LineFormat, TaskPrediction, TextPrediction, UNKNOWN};

use crate::args::{DeviceArgs, find_text_file};
use crate::console;

/// Classify lines of text on a device, without logging them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo 'Lovely coffee' | lexmote device predict --port /dev/ttyACM0"
)]
pub struct Predict {
    /// One text per line [default: standard input]
    file: Option<PathBuf>,
    /// Append the reason for an abstention ("unknown") to each line
    #[arg(long)]
    reasons: bool,
    /// Write the K most probable labels of each task; an abstention takes the first rank
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(1..))]
    top: Option<u8>,
    /// Append the probability of every label
    #[arg(long)]
    probabilities: bool,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let source = match find_text_file(self.file.as_deref(), "device predict ...")? {
            Some(path) => Source::open(path, &ReadOptions::default())?,
            None => Source::from_stream("standard input", io::stdin(), &ReadOptions::default())?,
        };
        ensure!(
            !source.is_table(),
            "this takes one text a line; for a table, `lexmote predict` gives the same answers"
        );
        let detail = Detail {
            top_count: self.top.map(usize::from),
            includes_probabilities: self.probabilities,
        };
        self.device.with_connection(|connection| {
            let client = &mut connection.client;
            let mut lines = source.into_lines()?;
            let tasks = match client.list_tasks() {
                Err(lexmote_link::Error::Refused(Refusal::InvalidRequest))
                    if detail == Detail::default() =>
                {
                    return lines.try_for_each(|line| print_verdict(client, &line?, self.reasons));
                }
                tasks => tasks?,
            };
            let format = LineFormat::new(
                tasks.iter().flat_map(build_task_specs).collect(),
                detail,
                self.reasons,
            );
            for line in lines {
                let predictions = client.predict(line?.as_bytes(), self.top.unwrap_or(1))?;
                let mut output = Vec::new();
                format.write_line(&convert_predictions(&tasks, predictions)?, &mut output);
                io::stdout().write_all(&output)?;
            }
            Ok(())
        })
    }
}

/// Returns the trainer's description of `task`, in which each label of a multi-label task is a task.
fn build_task_specs(task: &DeviceTask) -> Vec<TaskSpec> {
    if task.is_multi_label {
        let rule = Rule::MultiLabel { separator: None };
        return task
            .labels
            .iter()
            .map(|label| TaskSpec::from_label(label, "", rule.clone()))
            .collect();
    }
    let labels = task.labels.clone();
    vec![TaskSpec { name: String::new(), column: String::new(), rule: Rule::Same, labels }]
}

/// Converts the device's `predictions` for `tasks` to one per [`build_task_specs`] entry.
fn convert_predictions(
    tasks: &[DeviceTask],
    predictions: Vec<DevicePrediction>,
) -> Result<TextPrediction> {
    let class_counts = predictions.iter().map(|prediction| prediction.probabilities.len());
    ensure!(
        class_counts.eq(tasks.iter().map(|task| task.labels.len())),
        lexmote_link::Error::Protocol
    );
    let mut converted = TextPrediction::default();
    for (task, prediction) in tasks.iter().zip(predictions) {
        let DevicePrediction { unknown, probabilities, ranked_classes, selected_classes } =
            prediction;
        if !task.is_multi_label {
            let ranked =
                ranked_classes.iter().map(|&class| (class, probabilities[class])).collect();
            converted.tasks.push(TaskPrediction { unknown, ranked, probabilities });
            continue;
        }
        let text_unknown = unknown.filter(|&reason| reason != Unknown::NoLabel);
        for (class, probability) in probabilities.into_iter().enumerate() {
            let label = converted.tasks.push_mut(TaskPrediction::default());
            label.set_label(text_unknown, probability, selected_classes.contains(&class));
        }
    }
    Ok(converted)
}

/// Prints the line for `text` from a firmware that reports only verdicts. Its models have no
/// thresholds, so a verdict has the whole answer of each of the first eight tasks.
fn print_verdict(client: &mut Client, text: &str, includes_reason: bool) -> Result<()> {
    let verdict = client.verdict(text.as_bytes())?;
    let fields = verdict.answers.iter().flat_map(|answer| match verdict.unknown_reason {
        None => [answer.label.into(), Probability::from(answer.per_ten_thousand).to_string()],
        Some(_) => [UNKNOWN.into(), Probability::ZERO.to_string()],
    });
    let reason = includes_reason.then(|| verdict.unknown_reason.unwrap_or_default().into());
    Ok(console::print_fields(fields.chain(reason))?)
}
