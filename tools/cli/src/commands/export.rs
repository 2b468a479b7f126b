use std::path::PathBuf;

use anyhow::Result;
use lexmote_export::{Format, Name, Options, Sizes};
use lexmote_link::GOLDEN_TEXTS;

use crate::args::{read_golden_texts, read_model};
use crate::{console, output};

/// Write a C, Arduino or Rust library with a model, its labels, the core, an example and a test
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    lexmote export reviews.lxm --to c -o lib/reviews\n  \
    lexmote export reviews.lxm --to arduino -o ~/Arduino/libraries/ReviewsModel")]
pub struct Export {
    /// An .lxm file, or a built-in model such as en or es-topics
    model: PathBuf,
    /// The kind of library
    #[arg(long)]
    to: LibraryKind,
    /// Output directory; only the unmodified files of an earlier export are replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Prefix of the identifiers and file names, in snake case [default: from the model's file name]
    #[arg(long, value_parser = Name::parse)]
    name: Option<Name>,
    /// More golden texts for the generated test, one per line
    #[arg(long, value_name = "FILE")]
    golden: Option<PathBuf>,
    /// Include the code for every kind of model, for updates or for several models in one firmware
    #[arg(long)]
    all_models: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LibraryKind {
    /// For CMake, PlatformIO, ESP-IDF, Zephyr or a makefile
    C,
    /// For the Arduino IDE and arduino-cli
    Arduino,
    /// A no_std crate
    Rust,
}

impl Export {
    pub fn run(self) -> Result<()> {
        output::protect_inputs(self.golden.iter().chain([&self.model]))?
            .check_directory(&self.output)?;
        let model = read_model(&self.model)?;
        let extra_texts = read_golden_texts(self.golden.as_deref())?;
        let file_stem = self.model.file_stem().unwrap_or_default().to_string_lossy();
        let options = Options {
            format: match self.to {
                LibraryKind::C => Format::C,
                LibraryKind::Arduino => Format::Arduino,
                LibraryKind::Rust => Format::Rust,
            },
            name: self.name.unwrap_or_else(|| Name::from_text(&file_stem)),
            golden_texts: &GOLDEN_TEXTS.into_iter().chain(extra_texts.lines()).collect::<Vec<_>>(),
            extra_features: if self.all_models { &["all-models"] } else { &[] },
        };
        let export = lexmote_export::Export::new(&model, &options)?;
        let changes = export.write(&self.output)?;
        if !changes.removed_paths.is_empty() {
            let count = changes.removed_paths.len();
            console::print_notice("note", &format!("files of the earlier export removed: {count}"));
        }
        for path in changes.kept_paths {
            let path = self.output.join(path);
            let message = "is no longer part of the export, but was modified, so it is kept";
            console::print_notice("warning", &format!("{} {message}", path.display()));
        }
        let Sizes { model_bytes, scratch_len, ram_bytes } = export.sizes;
        Ok(console::print_lines(&[
            format!(
                "wrote {}: the library {}_model, with {model_bytes} bytes of model, {scratch_len} \
                 scratch entries and at most {ram_bytes} bytes of RAM",
                self.output.display(),
                options.name,
            ),
            format!("{} shows how to use and test it", self.output.join("README.md").display()),
        ])?)
    }
}
