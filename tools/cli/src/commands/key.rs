use std::path::PathBuf;

use anyhow::Result;
use lexmote_link::Image;
use lexmote_train::files::AtomicFile;

use crate::args::KeyArgs;
use crate::{console, output};

/// Show the owner's public keys, generating the keys if they do not exist
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote key --keys shop-keys")]
pub struct Key {
    /// Also write the configuration page, for custom firmware
    #[arg(long, value_name = "FILE.bin")]
    page: Option<PathBuf>,
    #[command(flatten)]
    keys: KeyArgs,
}

impl Key {
    pub fn run(self) -> Result<()> {
        if let Some(path) = &self.page {
            output::protect_inputs(self.keys.list_files()?)?.reserve(path, &output::CONFIG_PAGE)?;
        }
        let directory = self.keys.create_missing_keys()?;
        let keys = directory.public()?;
        if let Some(path) = &self.page {
            AtomicFile::create(path, &[])?.save(&Image::create_config_page(keys, None))?;
        }
        Ok(console::print_lines(&console::format_keys(directory.path(), &keys))?)
    }
}
