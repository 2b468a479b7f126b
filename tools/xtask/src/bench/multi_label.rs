//! Multi-label accuracy on GoEmotions, compared with scikit-learn.

use anyhow::{Context, Result};
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::evaluation::Predictions;
use lexmote_train::{Options, train};
use xshell::{Shell, cmd};

use crate::setup;
use crate::suite::Suite;

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    let directory = suite.get_data_directory()?.join("multilabel/goemotions");
    let paths = ["train", "valid", "test"].map(|split| directory.join(format!("{split}.csv.gz")));
    let read_options = ReadOptions { multi_label: Some(true), ..ReadOptions::default() };
    let training_data = Dataset::read(&paths[0], &read_options)?;
    let validation_data = Dataset::read(&paths[1], &read_options)?;
    let test_data = Dataset::read(&paths[2], &read_options)?;
    super::print_table_header(&["model", "size", "micro F1", "macro F1"]);
    for budget in [8 << 10, 32 << 10] {
        let options = Options { budget, ..Options::default() };
        let model = train(&training_data, Some(&validation_data), &options)?.bytes;
        let evaluation = Predictions::from_model(&model, &test_data)?.evaluate();
        let scores = evaluation.multi_label.context("the model is not multi-label")?;
        let cells = super::format_cells([scores.micro_f1 * 100.0, scores.macro_f1 * 100.0]);
        println!("| lexmote | {} KiB | {cells} |", budget >> 10);
    }
    let python = setup::install_python_packages(sh, &["scikit-learn"])?;
    Ok(cmd!(sh, "{python} tools/xtask/src/bench/multi_label.py {paths...}").quiet().run()?)
}
