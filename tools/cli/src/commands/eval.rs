use std::path::PathBuf;

use anyhow::Result;
use lexmote_report::{Curves, Error, Report};
use lexmote_train::Options;
use lexmote_train::evaluation::Predictions;

use crate::args::{DataArgs, ResultArgs, TransformerArgs, load_predictor};
use crate::{console, output};

/// Evaluate a model on a labelled test set
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote eval reviews.lxm test.csv --report report.html")]
pub struct Eval {
    /// An .lxm file, a built-in model such as en or es-topics, or a fine-tuned transformer's directory
    model: PathBuf,
    /// Labelled texts, in any format that train reads
    data: PathBuf,
    #[command(flatten)]
    results: ResultArgs,
    /// The model's training rows, for the report's size and learning curves [default: folds of DATA]
    #[arg(long, value_name = "DATA", requires = "report")]
    train: Option<PathBuf>,
    #[command(flatten)]
    input: DataArgs,
    #[command(flatten)]
    transformer: TransformerArgs,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let inputs = [&self.model, &self.data].into_iter().chain(&self.train);
        let files = self.results.create(&mut output::protect_inputs(inputs)?)?;
        let model = &*load_predictor(&self.model, &self.transformer)?;
        let card = model.card();
        let mut data = self.input.read_for_model(&self.data, model)?;
        let predictions =
            console::with_progress(|progress| Predictions::from_predictor(model, &data, progress))?;
        let mut training_data =
            self.train.as_ref().map(|path| self.input.read_for_model(path, model)).transpose()?;
        [&mut data]
            .into_iter()
            .chain(&mut training_data)
            .for_each(|data| data.read_numbers_as(card.tasks.iter().map(|task| &task.rule)));
        files.write_evaluation(&predictions, &data, || {
            let curves = &match model.as_model() {
                Some(packed_model) => console::with_progress(|progress| {
                    let budget = packed_model.bytes().len().max(Options::default().budget);
                    let options = Options { budget, ..Options::default() };
                    Curves::measure(training_data.as_ref(), &data, &options, progress)
                }),
                None => Err(Error::Teacher),
            };
            let title = &self.model.file_name().unwrap_or_default().to_string_lossy();
            Report { title, model, data: &data, predictions: &predictions, folds: None, curves }
                .render_html()
        })
    }
}
