use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use lexmote_train::Options;
use lexmote_train::data::{Numbers, ReadOptions, Source};
use lexmote_train::files::OutputKind;
use lexmote_train::stream::{Event, Feed, StreamLearner};

use crate::args::{BudgetArgs, FileArgs, LabelArgs, RecipeArgs, apply_recipe_overrides};
use crate::{console, interrupt, output};

/// Train a model online from a stream of labelled texts
///
/// Each text is first predicted and then trained on (prequential evaluation). MODEL is always a
/// complete model file, and a second run resumes from MODEL.state.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tail -n +1 -f reviews.csv | lexmote learn -o live.lxm --model naive-bayes"
)]
pub struct Learn {
    /// CSV, TSV, JSON lines, ARFF or fastText lines [default: standard input]
    file: Option<PathBuf>,
    /// Output model file
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Number of rows between reports, and between saves
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Maximum delay between training on a row and saving the model
    #[arg(long, default_value_t = 2, value_name = "SECONDS")]
    interval: u32,
    /// Print a line of JSON for each report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    input: FileArgs,
    /// The label column, by name or number
    #[arg(long, value_name = "COL")]
    label: Option<String>,
    #[command(flatten)]
    labels: LabelArgs,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let file = self.file.as_deref().filter(|&path| path != "-");
        let feed = Feed {
            output: &self.output,
            rows_per_report: self.every,
            save_interval: Duration::from_secs(self.interval.into()),
            check_model: &|model| self.check_board(model),
            is_stop_requested: &interrupt::is_signalled,
        };
        let mut outputs =
            output::protect_inputs(self.recipe.preprocessing.list_input_paths().chain(file))?;
        outputs.create(&self.output, &OutputKind::MODEL)?;
        outputs.reserve(&feed.get_state_path(), &OutputKind::STREAM_STATE)?;
        let options = Options {
            budget: self.budget.resolve_byte_budget()?,
            ..self.recipe.preprocessing.build_options()?
        };
        let mut learner =
            StreamLearner::new(&apply_recipe_overrides(options, &self.recipe.list_axes()?)?)?;
        let read_options = self.labels.apply(ReadOptions {
            labels: self.label.iter().cloned().collect(),
            numbers: Numbers::Classes,
            is_live: file.is_none_or(|path| !path.is_file()),
            ..self.input.build_read_options()
        });
        let open_source = || match file {
            Some(path) => Source::open(path, &read_options),
            None => Source::from_stream("standard input", io::stdin(), &read_options),
        };
        Ok(feed.run(&mut learner, open_source, &read_options, |event| self.handle_event(event))?)
    }

    fn check_board(&self, model: &[u8]) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let result = self.budget.board.map_or(Ok(()), |board| board.validate_model(model));
        result.map_err(|error| crate::advice::format_error(&error.into()).into())
    }

    fn handle_event(&self, event: Event) {
        match event {
            Event::Started => interrupt::defer_exit(),
            Event::Resumed(row_count) => {
                console::print_notice("note", &format!("resuming after {row_count} rows"))
            }
            Event::Interrupted(row) => console::print_notice(
                "note",
                &format!("interrupted; saved up to row {row} of the input"),
            ),
            Event::Input(note) => console::print_read_note(&note),
            Event::Skipped(error) => {
                console::print_notice("skipped", &crate::advice::format_error(&error.into()))
            }
            Event::Drift(row) => {
                console::print_notice("drift", &format!("a fresh model took over at row {row}"))
            }
            // Learning continues even if nobody reads the reports.
            Event::Metrics(metrics) => {
                _ = console::print_result(self.json, &metrics, console::format_stream_metrics)
            }
        }
    }
}
