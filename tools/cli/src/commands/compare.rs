use std::path::PathBuf;

use anyhow::Result;
use lexmote_train::evaluation::{Predictions, compare};

use crate::args::{DataArgs, TransformerArgs, load_predictor};
use crate::console;

/// Test whether two models differ significantly, and list the predictions that differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote compare old.lxm new.lxm test.csv")]
pub struct Compare {
    /// The first model: an .lxm file, or a fine-tuned transformer's directory
    a: PathBuf,
    /// The second model
    b: PathBuf,
    /// Labelled texts that neither model was trained on
    data: PathBuf,
    /// Number of differing predictions to show; JSON has all of them
    #[arg(long, default_value_t = 10, value_name = "N")]
    flips: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: DataArgs,
    #[command(flatten)]
    transformer: TransformerArgs,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let model_a = load_predictor(&self.a, &self.transformer)?;
        let model_b = load_predictor(&self.b, &self.transformer)?;
        let predictors = [&*model_a, &*model_b];
        let data = self.input.read_for_model(&self.data, predictors[0])?;
        let [result_a, result_b] = predictors.map(|predictor| {
            console::with_progress(|progress| {
                Predictions::from_predictor(predictor, &data, progress)
            })
        });
        let predictions = [result_a?, result_b?];
        for (path, predictions) in [&self.a, &self.b].into_iter().zip(&predictions) {
            if let Some(warning) = predictions.describe_training_overlap() {
                console::print_notice("warning", &format!("{}: {warning}", path.display()));
            }
        }
        let comparison = compare(&predictions[0], &predictions[1], &data)?;
        console::print_result(self.json, &comparison, |comparison| {
            console::format_comparison([&self.a, &self.b], comparison, self.flips)
        })
    }
}
