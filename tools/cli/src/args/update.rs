//! Options for building a model update.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use lexmote_link::Update;
use lexmote_train::data::{ReadOptions, Source};

#[derive(Args)]
pub struct UpdateArgs {
    /// Allow labels that differ from those of the active model
    #[arg(long)]
    new_labels: bool,
    /// More golden texts, one per line; the device activates the model only if its scores match this host's
    #[arg(long, value_name = "FILE")]
    golden: Option<PathBuf>,
}

impl UpdateArgs {
    pub fn has_any_option(&self) -> bool {
        self.new_labels || self.golden.is_some()
    }

    pub fn get_golden_path(&self) -> Option<&Path> {
        self.golden.as_deref()
    }

    /// Builds an unsigned update that installs `model`.
    pub fn build_update(&self, model: &[u8]) -> Result<Update> {
        let golden_texts = read_golden_texts(self.get_golden_path())?;
        let mut update = Update::new(model, &golden_texts.lines().collect::<Vec<_>>())?;
        update.manifest.allows_new_labels = self.new_labels;
        Ok(update)
    }
}

/// Returns the contents of the file of golden texts at `path`, or an empty string if there is none.
pub fn read_golden_texts(path: Option<&Path>) -> Result<String> {
    let mut texts = String::new();
    if let Some(path) = path {
        Source::open(path, &ReadOptions::default())?.into_reader().read_to_string(&mut texts)?;
    }
    Ok(texts)
}
