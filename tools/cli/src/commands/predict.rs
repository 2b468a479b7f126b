use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use lexmote_train::OwnedModel;
use lexmote_train::data::{Finding, ReadOptions, Source, Texts, read_texts};
use lexmote_train::files::{OutputKind, read_model};
use lexmote_train::inference::{
    Detail, Predictor, ProgressPredictor, TableFormat, TablePredictor, predict_lines,
};
use lexmote_train::reviews::{find_sentiment_task, write_mentions};

use crate::args::{FileArgs, TransformerArgs, find_text_file, load_predictor};
use crate::{console, interrupt, output};

/// Classify lines of text, or the rows of a table
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 'Lovely coffee' | lexmote predict reviews.lxm\n  lexmote predict reviews.lxm new.xlsx -o labelled.csv\n  lexmote predict en reviews.txt --topics en-topics"
)]
pub struct Predict {
    /// An .lxm file, a built-in model such as en or es-topics, or a fine-tuned transformer's directory
    model: PathBuf,
    /// One text per line, or a table in any format that train reads [default: standard input]
    file: Option<PathBuf>,
    /// Output file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Output format for a table [default: from the output's extension, or else the input's format]
    #[arg(long, value_enum, ignore_case = true)]
    to: Option<OutputFormat>,
    /// Append the reason for an abstention ("unknown") to each line; a table always has that column
    #[arg(long)]
    reasons: bool,
    /// Write the K most probable labels of each task; an abstention takes the first rank
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(1..))]
    top: Option<u8>,
    /// Append the probability of every label
    #[arg(long)]
    probabilities: bool,
    /// Write the topic, polarity and clause of each topic that a line mentions, by this model: en-topics
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["to", "reasons", "top", "probabilities"])]
    topics: Option<PathBuf>,
    #[command(flatten)]
    input: FileArgs,
    #[command(flatten)]
    transformer: TransformerArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutputFormat {
    Csv,
    #[value(alias = "tab")]
    Tsv,
    #[value(alias = "json", alias = "ndjson")]
    Jsonl,
}

impl Predict {
    pub fn has_output_file(&self) -> bool {
        self.output.is_some()
    }

    pub fn run(self) -> Result<()> {
        let mut outputs = output::protect_inputs(
            [&self.model].into_iter().chain(&self.file).chain(&self.topics),
        )?;
        let Some(path) = &self.output else {
            return self.write_predictions(io::stdout().lock(), io::stdout().is_terminal());
        };
        // JSON lines are not one JSON document, so `.json` needs `--to`; so do tabs in `.csv`.
        let extensions: &[&str] = match self.to {
            Some(OutputFormat::Jsonl) => &["jsonl", "ndjson", "json", "txt"],
            Some(OutputFormat::Csv) => &["csv", "txt"],
            Some(OutputFormat::Tsv) => &["tsv", "tab", "csv", "txt"],
            None => output::PREDICT_OUTPUT.extensions,
        };
        let mut file =
            outputs.create(path, &OutputKind { extensions, ..output::PREDICT_OUTPUT })?;
        self.write_predictions(&mut file, false)?;
        // Ctrl-C also ends the program that feeds a pipe, which looks like the end of the input.
        interrupt::exit_if_signalled();
        Ok(file.commit()?)
    }

    fn write_predictions(&self, output: impl Write, is_terminal: bool) -> Result<()> {
        let model = &*load_predictor(&self.model, &self.transformer)?;
        // Only a transformer is slow enough to justify reading the file twice, to count its texts.
        let is_slow = model.as_model().is_none() && !is_terminal;
        let rows = (self.file.as_deref().filter(|path| is_slow && path.is_file()))
            .and_then(|path| read_texts(path, &self.build_read_options(model)).ok());
        let Some(text_count) = rows.map(|rows| rows.len()) else {
            return self.predict_input(model, output, is_terminal);
        };
        console::with_progress(|progress| {
            self.predict_input(
                &ProgressPredictor::new(model, text_count, progress),
                output,
                is_terminal,
            )
        })
    }

    fn build_read_options(&self, model: &dyn Predictor) -> ReadOptions {
        ReadOptions { preferred: model.card().column_names(), ..self.input.build_read_options() }
    }

    fn predict_input(
        &self,
        model: &dyn Predictor,
        output: impl Write,
        is_terminal: bool,
    ) -> Result<()> {
        let options = self.build_read_options(model);
        let command = format!("predict {}", self.model.display());
        let texts = match find_text_file(self.file.as_deref(), &command)? {
            Some(path) => Texts::open(path, &options)?,
            None => Texts::from_source(
                Source::from_stream("standard input", io::stdin(), &options)?,
                &options,
            )?,
        };
        let detail = Detail {
            top_count: self.top.map(usize::from),
            includes_probabilities: self.probabilities,
        };
        let source = match texts {
            Texts::Table(table) => {
                ensure!(
                    self.topics.is_none(),
                    "--topics is for one text per line, and this input is a table"
                );
                let predictor = TablePredictor::new(model, table, &options, detail)?;
                return self.write_table(predictor, output, is_terminal);
            }
            Texts::Lines(source) => source,
        };
        self.check_line_output()?;
        source.notes().iter().for_each(console::print_read_note);
        let Some(topics_path) = &self.topics else {
            return Ok(predict_lines(model, source, output, detail, self.reasons)?);
        };
        let sentiment_model =
            model.as_model().filter(|model| find_sentiment_task(model.model()).is_some());
        let sentiment_model = sentiment_model.with_context(|| {
            format!(
                "--topics needs an .lxm sentiment model, and {} is not one",
                self.model.display()
            )
        })?;
        let topic_model = OwnedModel::new(read_model(topics_path)?)?;
        Ok(write_mentions(sentiment_model, &topic_model, source, output)?)
    }

    /// Fails if a table format is requested for line input, whose predictions are always tab-separated.
    fn check_line_output(&self) -> Result<()> {
        const ADVICE: &str = "this input is read as lines; if it is a table, pass --format";
        ensure!(self.to.is_none(), "--to is for tables, and {ADVICE}");
        if let (Some(path), Some(OutputFormat::Csv | OutputFormat::Jsonl)) =
            (&self.output, self.get_format_from_extension())
        {
            bail!("{}: answers to lines are written as .txt or .tsv, and {ADVICE}", path.display());
        }
        Ok(())
    }

    /// Returns the format that the output's extension names.
    fn get_format_from_extension(&self) -> Option<OutputFormat> {
        clap::ValueEnum::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok()
    }

    fn write_table(
        &self,
        mut predictor: TablePredictor<'_>,
        output: impl Write,
        is_terminal: bool,
    ) -> Result<()> {
        predictor.notes().iter().for_each(console::print_read_note);
        // A CSV file keeps the input's semicolons, which its owner's spreadsheet expects.
        let keeps_semicolons =
            self.to.is_none() && predictor.format() == TableFormat::Delimited(b';');
        let format = match self.to.or(self.get_format_from_extension()) {
            Some(OutputFormat::Csv) if !keeps_semicolons => TableFormat::Delimited(b','),
            Some(OutputFormat::Tsv) => TableFormat::Delimited(b'\t'),
            Some(OutputFormat::Jsonl) => TableFormat::JsonLines,
            _ => predictor.format(),
        };
        predictor.set_format(format);
        predictor.set_terminal(is_terminal);
        predictor.write(output)?;
        if !predictor.invalid_rows().is_empty() {
            let finding = Finding { description: Finding::INVALID, rows: predictor.invalid_rows() };
            console::print_notice("note", &finding.describe(10));
        }
        Ok(())
    }
}
