use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use lexmote_train::teacher::TransferText;
use lexmote_train::{Options, generate_transfer_texts};

use crate::args::{PreprocessingArgs, TrainingDataArgs, TransformerArgs, read_unlabelled_files};
use crate::{console, interrupt, output};

/// Make a teacher for distillation: fine-tune a transformer, or write texts for your own model to label
#[derive(Subcommand)]
#[command(
    after_help = "Example:\n  lexmote teacher train reviews.csv --encoder sentence-transformers/all-MiniLM-L6-v2 -o teacher"
)]
pub enum Teacher {
    Train(Train),
    Texts(Texts),
}

impl Teacher {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Train(command) => command.run(),
            Self::Texts(command) => command.run(),
        }
    }
}

/// Write a transfer set for any model to label: the rows, unlabelled texts, and variants of the rows
///
/// Add a column of probabilities for each class, such as p_positive, keep the other columns, and pass
/// the table to `train --teacher`. No text copies a row of --valid.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    lexmote teacher texts reviews.csv --unlabelled more.txt -o texts.csv\n  \
    python label.py texts.csv labelled.csv\n  \
    lexmote train reviews.csv --teacher labelled.csv --model gru -o reviews.lxm")]
pub struct Texts {
    /// Output file
    #[arg(short, long, value_name = "FILE.csv")]
    output: PathBuf,
    /// Unlabelled texts like the labelled ones: lines, or a table; repeatable
    #[arg(long, value_name = "DATA")]
    unlabelled: Vec<PathBuf>,
    /// Number of texts, the rows included; a smaller number gives a subset
    #[arg(short = 'n', long, default_value_t = 100_000, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    #[command(flatten)]
    dataset: TrainingDataArgs,
}

impl Texts {
    fn run(self) -> Result<()> {
        let inputs = self.dataset.list_input_paths().chain(&self.unlabelled);
        let mut file =
            output::protect_inputs(inputs)?.create(&self.output, &output::TRANSFER_TEXTS)?;
        let (data, validation) = self.dataset.read(None)?;
        let unlabelled_texts = read_unlabelled_files(&self.unlabelled, &data)?;
        let options = self.dataset.apply(Options::default());
        let count = self.count as usize;
        let texts = generate_transfer_texts(
            &data,
            validation.as_ref(),
            &unlabelled_texts,
            count,
            &options,
        )?;
        TransferText::write_csv(&texts, &mut file)?;
        interrupt::exit_if_signalled();
        file.commit()?;
        console::print_line(&format!("{}: {} texts", self.output.display(), texts.len()))?;
        if texts.len() < count {
            console::print_notice(
                "note",
                "these rows give no more variants; --unlabelled adds texts",
            );
        }
        let advice = "add a column of probabilities for each class, named p_LABEL, and pass the table to \
            `lexmote train --teacher`";
        console::print_notice("next", advice);
        Ok(())
    }
}

/// Fine-tune BERT, DistilBERT, RoBERTa or XLM-R; the same command resumes after an interruption
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    lexmote teacher train reviews.csv --encoder sentence-transformers/all-MiniLM-L6-v2 -o teacher\n  \
    lexmote train reviews.csv --teacher teacher -o reviews.lxm\n\n\
    docs/teachers.md lists the keys for --set.")]
pub struct Train {
    /// Pretrained encoder: a name on the Hugging Face hub, or a directory
    #[arg(long, value_name = "NAME|DIR", required_unless_present = "recipe")]
    encoder: Option<PathBuf>,
    /// Output directory
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Heads to try: any of linear, rnn, lstm and gru, joined by +; each task keeps its best [default: linear]
    #[arg(long, value_name = "NAMES")]
    heads: Option<String>,
    /// Maximum number of epochs [default: 3, or up to 20 for a small data set]
    #[arg(long, value_name = "N")]
    epochs: Option<String>,
    #[command(flatten)]
    dataset: TrainingDataArgs,
    #[command(flatten)]
    preprocessing: PreprocessingArgs,
    #[command(flatten)]
    transformer: TransformerArgs,
}

#[cfg(feature = "neural")]
impl Train {
    fn run(self) -> Result<()> {
        use anyhow::Context;
        use lexmote_train::FineTuningData;

        let Self { encoder, output, heads, epochs, dataset, preprocessing, transformer } = self;
        output::protect_inputs(&encoder)?.check_directory(&output)?;
        let mut options = dataset.apply(preprocessing.build_options()?);
        let flags = [("heads", heads), ("epochs", epochs)];
        let flags = flags.into_iter().filter_map(|(key, value)| Some((key.into(), vec![value?])));
        for (key, values) in preprocessing.list_axes()?.into_iter().chain(flags) {
            let separator = if key == "posts" { "," } else { "+" };
            options.recipe = options.recipe.with_teacher(&key, &values.join(separator))?;
        }
        let (data, validation) = dataset.read(None)?;
        let fine_tuning_data = FineTuningData::new(&data, validation.as_ref(), &options)?;
        fine_tuning_data.notes.iter().for_each(console::print_training_note);
        let encoder = encoder.or(fine_tuning_data.config.encoder.clone().map(PathBuf::from));
        let encoder = encoder.context("pass --encoder")?;
        let device = transformer.select_device()?;
        let summary = console::with_progress(|progress| {
            lexmote_neural::train(&fine_tuning_data, encoder, &output, &device, progress)
        })?;
        summary
            .resumed_from_step
            .inspect(|step| console::print_notice("note", &format!("went on from step {step}")));
        Ok(console::print_lines(&console::format_fine_tuning_summary(&output, &summary))?)
    }
}

#[cfg(not(feature = "neural"))]
impl Train {
    fn run(self) -> Result<()> {
        anyhow::bail!(crate::args::NO_TRANSFORMERS_MESSAGE)
    }
}
