//! The benchmark suite: the public data sets on which accuracy is measured.

use std::borrow::Borrow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::evaluation::{Predictions, TaskEvaluation};
use lexmote_train::{Options, train};

pub const DATASETS: [&str; 8] =
    ["restaurants", "kindle", "tweets", "emotion", "irony", "sst2", "smsa", "emot"];

#[derive(clap::Args)]
pub struct Suite {
    /// Directory of the public data, with the subdirectories bench, papers and lexicons
    #[arg(long, value_name = "DIR", default_value = "../shared/data", global = true)]
    data: PathBuf,
}

impl Suite {
    /// Returns the absolute path of `--data`, or an error if it is not a directory.
    pub fn get_data_directory(&self) -> Result<PathBuf> {
        ensure!(self.data.is_dir(), "{} is missing; see docs/benchmarks.md", self.data.display());
        Ok(std::path::absolute(&self.data)?)
    }

    /// Returns the file of one `split` of `dataset`: `train`, `valid` or `test`.
    pub fn get_split_path(&self, dataset: &str, split: &str) -> Result<PathBuf> {
        Ok(self.get_data_directory()?.join(format!("bench/{dataset}/{split}.csv.gz")))
    }

    /// Reads one `split` of `dataset`: `train`, `valid` or `test`.
    pub fn read_split(&self, dataset: &str, split: &str) -> Result<Dataset> {
        Ok(Dataset::read(self.get_split_path(dataset, split)?, &ReadOptions::default())?)
    }

    /// Trains a model of at most `budget` bytes on `dataset`, with otherwise default options.
    pub fn train_model(
        &self,
        dataset: &str,
        budget: usize,
        validation: Option<&Dataset>,
    ) -> Result<Vec<u8>> {
        let options = Options { budget, ..Options::default() };
        Ok(train(&self.read_split(dataset, "train")?, validation, &options)?.bytes)
    }
}

/// A text and its label.
pub type Row = [String; 2];

/// Reads the rows of the data file at `path`. A missing label becomes the empty string.
pub fn read_rows(path: &Path) -> Result<Vec<Row>> {
    let data = Dataset::read(path, &ReadOptions::default())?;
    let get_row =
        |index| [data.text(index), data.label(index).unwrap_or_default()].map(String::from);
    Ok((0..data.len()).map(get_row).collect())
}

/// Writes `rows` to `path` as CSV, with the header `text,label`.
pub fn write_rows(path: &Path, rows: impl IntoIterator<Item: Borrow<Row>>) -> Result<()> {
    let mut writer = csv::Writer::from_path(path)?;
    writer.write_record(["text", "label"])?;
    rows.into_iter().try_for_each(|row| writer.write_record(row.borrow()))?;
    Ok(writer.flush()?)
}

/// Evaluates the first task of the packed `model` on `data`.
pub fn evaluate_model(model: &[u8], data: &Dataset) -> Result<TaskEvaluation> {
    Ok(Predictions::from_model(model, data)?.evaluate().tasks.remove(0))
}
