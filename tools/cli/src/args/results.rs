//! Options for the outputs of `eval` and `cv`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lexmote_train::data::Dataset;
use lexmote_train::evaluation::Predictions;
use lexmote_train::files::{AtomicFile, OutputKind, Outputs};
use lexmote_train::model_selection::GridSearchResults;

use crate::console;

#[derive(Args)]
pub struct ResultArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a self-contained HTML report, with charts, top features and the worst misclassifications
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write each row's true label, most probable label and class probabilities
    #[arg(long, value_name = "FILE.csv")]
    predictions: Option<PathBuf>,
}

/// The open outputs that [`ResultArgs`] names.
pub struct ResultFiles {
    as_json: bool,
    report: Option<AtomicFile>,
    predictions: Option<AtomicFile>,
}

impl ResultArgs {
    pub fn has_predictions(&self) -> bool {
        self.predictions.is_some()
    }

    /// Creates the files in `outputs`, so that an invalid path fails before the evaluation starts.
    pub fn create(&self, outputs: &mut Outputs) -> Result<ResultFiles> {
        let mut create_file = |path: &Option<PathBuf>, kind| {
            path.as_ref().map(|path| outputs.create(path, kind)).transpose()
        };
        Ok(ResultFiles {
            as_json: self.json,
            report: create_file(&self.report, &OutputKind::REPORT)?,
            predictions: create_file(&self.predictions, &OutputKind::PREDICTIONS)?,
        })
    }
}

impl ResultFiles {
    /// Writes the report of a grid search on `data`, and prints its `results`.
    pub fn write_grid_search(self, results: &GridSearchResults, data: &Dataset) -> Result<()> {
        if let Some(file) = self.report {
            file.save(lexmote_report::render_study_html(results, data)?.as_bytes())?;
        }
        console::print_result(self.as_json, results, console::format_grid_search)
    }

    /// Writes `predictions` and the report from `render_report`, if requested, and prints the scores.
    pub fn write_evaluation(
        self,
        predictions: &Predictions,
        data: &Dataset,
        render_report: impl FnOnce() -> lexmote_report::Result<String>,
    ) -> Result<()> {
        if let Some(mut file) = self.predictions {
            predictions.write_csv(data, &mut file)?;
            file.commit()?;
        }
        if let Some(file) = self.report {
            file.save(render_report()?.as_bytes())?;
        }
        // Without `--json`, the formatted evaluation includes this warning.
        if let Some(warning) = predictions.describe_training_overlap().filter(|_| self.as_json) {
            console::print_notice("warning", &warning);
        }
        console::print_result(self.as_json, &predictions.evaluate(), console::format_evaluation)
    }
}
