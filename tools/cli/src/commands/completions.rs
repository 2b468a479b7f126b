use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;

/// Print a shell completion script
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  source <(lexmote completions bash)\n  lexmote completions fish > ~/.config/fish/completions/lexmote.fish"
)]
pub struct Completions {
    /// The shell to generate it for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // Buffered, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "lexmote", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
