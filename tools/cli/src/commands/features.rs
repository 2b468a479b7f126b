use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_train::data::read_texts;
use lexmote_train::files::AtomicFile;
use lexmote_train::lexicon::LexiconKind;
use lexmote_train::profile::{Thresholds, write_profiles};

use crate::args::{FileArgs, PreprocessingArgs, apply_recipe_overrides};
use crate::{console, interrupt, output};

/// Write each text's style counts and lexicon scores as CSV
///
/// With SentiWordNet it also writes the sentiment score (SS), the subjectivity score (ST), and the
/// label derived from them.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexmote features reviews.csv --lexicon sentiwordnet -o scores.csv"
)]
pub struct Features {
    /// One text per line, or a table in any format that train reads
    data: PathBuf,
    /// Output file [default: standard output]
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Label a text non-interpretive if its ST is at most this
    #[arg(long, value_name = "X", default_value_t = Thresholds::default().subjectivity)]
    min_subjectivity: f32,
    /// Label any other text neutral if its absolute SS is at most this
    #[arg(long, value_name = "X", default_value_t = Thresholds::default().sentiment)]
    min_sentiment: f32,
    #[command(flatten)]
    preprocessing: PreprocessingArgs,
    #[command(flatten)]
    input: FileArgs,
}

impl Features {
    pub fn run(self) -> Result<()> {
        let mut outputs =
            output::protect_inputs(self.preprocessing.list_input_paths().chain([&*self.data]))?;
        let mut file =
            self.output.as_ref().map(|path| outputs.create(path, &output::FEATURES)).transpose()?;
        let options = apply_recipe_overrides(
            self.preprocessing.build_options()?,
            &self.preprocessing.list_axes()?,
        )?;
        options.validate_for_cleaning()?;
        let thresholds =
            Thresholds { subjectivity: self.min_subjectivity, sentiment: self.min_sentiment };
        let defaults = Thresholds::default();
        let has_default_thresholds = thresholds.subjectivity == defaults.subjectivity
            && thresholds.sentiment == defaults.sentiment;
        let has_sentiwordnet =
            options.lexicons.iter().any(|lexicon| lexicon.kind() == LexiconKind::Sentiwordnet);
        ensure!(
            has_default_thresholds || has_sentiwordnet,
            "--min-subjectivity and --min-sentiment apply only with --lexicon sentiwordnet"
        );
        let rows = read_texts(&self.data, &self.input.build_read_options())?;
        let coverage = match &mut file {
            Some(file) => write_profiles(&rows, &options, thresholds, file),
            None => write_profiles(&rows, &options, thresholds, io::stdout().lock()),
        }?;
        interrupt::exit_if_signalled();
        file.map(AtomicFile::commit).transpose()?;
        for (lexicon_name, fraction) in &coverage {
            let message = format!("has {} of the words", console::format_percent(*fraction));
            console::print_notice(lexicon_name, &message);
        }
        Ok(())
    }
}
