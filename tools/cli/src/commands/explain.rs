use std::path::PathBuf;

use anyhow::Result;
use lexmote_train::inference::{choose_abstention_label, explain};

use crate::args::load_model;
use crate::console;

/// Show the words of a text that contribute most to its prediction
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexmote explain reviews.lxm \"Lovely staff, but the soup was cold\""
)]
pub struct Explain {
    /// An .lxm file, or a built-in model such as en or es-topics
    model: PathBuf,
    /// The text, in quotation marks
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Number of words to show
    #[arg(long, default_value_t = 6, value_name = "N")]
    top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let model = load_model(&self.model)?;
        let tasks = explain(&model, &self.text, self.top);
        let abstention_label =
            choose_abstention_label(model.model().tasks().flat_map(|task| task.labels()));
        console::print_result(self.json, &serde_json::json!({ "tasks": tasks }), |_| {
            console::format_explanation(&tasks, abstention_label)
        })
    }
}
