use std::path::PathBuf;

use anyhow::Result;
use lexmote_train::data::{ReadOptions, read_texts};
use lexmote_train::files::read_model;
use lexmote_train::inference::Inspection;

use crate::console;

/// Validate a model, and show its size, RAM, speed, labels and held-out scores
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexmote inspect reviews.lxm\n  lexmote inspect reviews.lxm --texts reviews.csv"
)]
pub struct Inspect {
    /// An .lxm file, or a built-in model such as en or es-topics
    model: PathBuf,
    /// Estimate the speed on these texts: lines, or a table [default: typical ASCII text]
    #[arg(long, value_name = "DATA")]
    texts: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let bytes = read_model(&self.model)?;
        let rows = self.texts.as_ref().map(|path| read_texts(path, &ReadOptions::default()));
        let rows = rows.transpose()?.unwrap_or_default();
        let inspection =
            Inspection::from_model_and_texts(&bytes, rows.iter().map(|(_, text)| text.as_str()))?;
        console::print_result(self.json, &inspection, |model| {
            console::format_model(&self.model, model)
        })
    }
}
