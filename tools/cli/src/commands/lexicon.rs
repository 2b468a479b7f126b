use std::path::Path;

use anyhow::{Context, Result};
use lexmote_train::lexicon::catalogue::{CATALOGUE, CatalogueEntry};

use crate::args::get_lexicon_cache_directory;
use crate::console;

/// Download openly licensed lexicons from their publishers
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  lexmote lexicon get vader")]
pub enum Lexicon {
    /// List the lexicons that can be downloaded
    #[command(after_help = "Example:\n  lexmote lexicon list")]
    List,
    /// Download, verify and cache a lexicon; --lexicon then accepts its name
    #[command(after_help = "Example:\n  lexmote lexicon get empath")]
    Get {
        /// A name from `lexmote lexicon list`
        name: String,
        /// A server to use instead of GitHub, with the same paths
        #[arg(long, value_name = "URL")]
        mirror: Option<String>,
    },
}

impl Lexicon {
    pub fn run(self) -> Result<()> {
        let cache_directory = get_lexicon_cache_directory()?;
        match self {
            Self::List => print_catalogue(&cache_directory),
            Self::Get { name, mirror } => {
                download_lexicon(&name, &cache_directory, mirror.as_deref())
            }
        }
    }
}

fn print_catalogue(cache_directory: &Path) -> Result<()> {
    let format_entry = |entry: CatalogueEntry<'_>| {
        let status = if entry.get_cache_path(cache_directory).is_file() { "fetched" } else { "" };
        [entry.name, &entry.kind.to_string(), entry.credit, entry.licence, status].map(String::from)
    };
    let header = ["name", "kind", "by", "licence", ""].map(String::from);
    let rows = [header].into_iter().chain(CATALOGUE.map(format_entry));
    Ok(console::print_lines(&console::format_table("<", rows))?)
}

fn download_lexicon(name: &str, cache_directory: &Path, mirror: Option<&str>) -> Result<()> {
    let entry = CatalogueEntry::find_by_name(name).with_context(|| {
        let names = CATALOGUE.map(|entry| entry.name).join(", ");
        format!("only {names} can be fetched; pass any other to --lexicon as a file")
    })?;
    let path = entry.download(cache_directory, mirror)?;
    let attribution = format!("by {}; its licence is {}", entry.credit, entry.licence);
    console::print_notice(entry.name, &attribution);
    Ok(console::print_line(&path.display().to_string())?)
}
