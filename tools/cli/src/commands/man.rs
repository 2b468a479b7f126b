use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use lexmote_train::Error;
use lexmote_train::files::AtomicFile;

use crate::output;

/// Write the manual pages: lexmote.1, and one for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote man ~/.local/share/man/man1")]
pub struct Man {
    /// Output directory; created if it does not exist
    #[arg(value_name = "DIR")]
    directory: PathBuf,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let mut root = crate::Cli::command().disable_help_subcommand(true);
        root.build();
        let pages = list_pages(&root);
        let mut outputs = output::protect_inputs(None::<PathBuf>)?;
        outputs.check_directory(&self.directory)?;
        for page in &pages {
            outputs.reserve(&self.directory.join(page.get_filename()), &output::MANUAL_PAGE)?;
        }
        std::fs::create_dir_all(&self.directory)
            .map_err(|error| Error::in_file(&self.directory, error))?;
        for page in pages {
            let mut roff = Vec::new();
            page.render(&mut roff)?;
            AtomicFile::create(&self.directory.join(page.get_filename()), &[])?.save(&roff)?;
        }
        Ok(())
    }
}

/// Returns the page of `command`, and those of all commands under it.
fn list_pages(command: &clap::Command) -> Vec<clap_mangen::Man> {
    let mut pages = vec![clap_mangen::Man::new(command.clone())];
    pages.extend(command.get_subcommands().flat_map(list_pages));
    pages
}
