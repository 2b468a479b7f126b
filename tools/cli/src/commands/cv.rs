use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_link::Board;
use lexmote_report::{Curves, Report, StudyDirectory, render_study_html};
use lexmote_train::data::{Dataset, Join};
use lexmote_train::model_selection::{
    Axis, CrossValidation, Folds, Grid, GridSearchResults, Run, SkippedOption,
};
use lexmote_train::{OwnedModel, train};

use crate::args::{ResultArgs, ResultFiles, TrainArgs};
use crate::{console, output};

/// Cross-validate: estimate the performance of a model trained on these texts
///
/// --folds, --share, --set and the recipe's options each take a comma-separated list. Every
/// combination is then evaluated, as a grid search.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lexmote cv reviews.csv --folds 10 --report report.html\n  \
    lexmote cv reviews.csv --model svm,forest --clean none,stop-words+stem -o study")]
pub struct Cv {
    /// Number of folds; the entire pipeline is refitted in each
    #[arg(long, default_value = "5", value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(2..=1000))]
    folds: Vec<u16>,
    /// Number of repetitions, each with a different random split
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=100))]
    repeats: u16,
    /// In each fold, train on this percentage of the rows and test on the rest
    #[arg(long, value_name = "PERCENT", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..100))]
    share: Vec<u8>,
    /// Directory for the table, plots, folds, predictions and features; a second run resumes from it
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Precomputed numeric features to add to the text features; the models are then not packed
    #[arg(long, value_name = "DATA", requires = "id", conflicts_with = "board")]
    columns: Option<PathBuf>,
    /// The id column that joins --columns to DATA
    #[arg(long, value_name = "COL", requires = "columns")]
    id: Option<String>,
    /// Select features on all rows, including test rows, to measure the bias from that leakage
    #[arg(long)]
    select_outside: bool,
    /// Allow duplicate texts in different folds, to measure the bias of a plain random split
    #[arg(long, conflicts_with = "group")]
    split_copies: bool,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    training: TrainArgs,
}

impl Cv {
    pub fn run(self) -> Result<()> {
        let axes = self.list_axes()?;
        let options = self.training.build_options()?;
        let folds = Folds {
            repeats: self.repeats.into(),
            ignores_groups: self.split_copies,
            ..Folds::default()
        };
        let run_count = Grid::new(&options, folds, &axes)?.combinations.len();
        let (files, directory) = self.reserve_outputs(run_count)?;
        let join = self.columns.clone().zip(self.id.clone()).map(|(path, id)| Join { path, id });
        let (data, validation) = self.training.dataset.read(join.as_ref())?;
        let options = self.training.add_pretrained(options, &data)?;
        let grid = Grid::new(&options, folds, &axes)?;
        self.print_warnings(&grid);
        if let Some(board) = self.training.budget.board {
            check_board(board, &grid, &data, validation.as_ref())?;
        }

        let checkpoint_directory =
            self.output.as_deref().map(StudyDirectory::get_checkpoint_directory);
        let cross_validation = CrossValidation {
            valid: validation.as_ref(),
            checkpoint_directory: checkpoint_directory.as_deref(),
            selects_on_all_rows: self.select_outside,
            ..CrossValidation::new(&data, &options)
        };
        let results = console::with_progress(|progress| {
            GridSearchResults::compute(&cross_validation, grid, progress)
        })?;
        print_fold_notes(&results);
        directory.map(|directory| directory.write(&results, &data)).transpose()?;
        let [run] = &results.runs[..] else { return files.write_grid_search(&results, &data) };
        files.write_evaluation(&run.cross_validation.predictions, &data, || match join {
            Some(_) => render_study_html(&results, &data),
            None => render_report(run, &data, validation.as_ref()),
        })
    }

    fn list_axes(&self) -> Result<Vec<Axis>> {
        let mut axes = Vec::new();
        for (key, values) in self.training.recipe.list_axes()? {
            ensure!(key != "folds" && key != "share", "`{key}` is not a recipe key; pass --{key}");
            axes.push(Axis::Recipe(key, values));
        }
        axes.push(Axis::FoldCount(self.folds.iter().copied().map(usize::from).collect()));
        if !self.share.is_empty() {
            axes.push(Axis::TrainingPercentage(self.share.clone()));
        }
        Ok(axes)
    }

    fn reserve_outputs(&self, run_count: usize) -> Result<(ResultFiles, Option<StudyDirectory>)> {
        ensure!(
            run_count == 1 || !self.results.has_predictions(),
            "a grid search has predictions for each run; pass --output DIR"
        );
        let inputs = self.training.list_input_paths().into_iter().chain(self.columns.as_deref());
        let mut outputs = output::protect_inputs(inputs)?;
        let directory = (self.output.as_ref())
            .map(|path| StudyDirectory::reserve(path, run_count, &mut outputs))
            .transpose()?;
        Ok((self.results.create(&mut outputs)?, directory))
    }

    fn print_warnings(&self, grid: &Grid) {
        for SkippedOption { name, run_numbers } in &grid.skipped_options {
            let numbers: Vec<String> = run_numbers.iter().map(usize::to_string).collect();
            let note = format!(
                "`{name}` does not apply to these runs, and is left out: {}",
                numbers.join(", ")
            );
            console::print_notice("note", &note);
        }
        if self.select_outside {
            console::print_notice(
                "warning",
                "selection sees the test rows, so these figures are too high",
            );
        }
        if self.split_copies {
            let message = "copies of test rows are trained on, so these figures may be too high";
            console::print_notice("warning", message);
        }
    }
}

/// Trains each recipe on all rows, as `train` would, and fails if `board` cannot run the model.
fn check_board(
    board: &Board,
    grid: &Grid,
    data: &Dataset,
    validation: Option<&Dataset>,
) -> Result<()> {
    for group in grid.combinations.chunk_by(|a, b| a.options.recipe == b.options.recipe) {
        board.validate_model(&train(data, validation, &group[0].options)?.bytes)?;
    }
    Ok(())
}

/// Trains the recipe of `run` on all of `data`, and returns the HTML report.
fn render_report(
    run: &Run,
    data: &Dataset,
    validation: Option<&Dataset>,
) -> lexmote_report::Result<String> {
    let bytes = train(data, validation, &run.options)?.bytes;
    Report {
        title: "a model of this data",
        model: &OwnedModel::new(bytes).map_err(lexmote_train::Error::from)?,
        data,
        predictions: &run.cross_validation.predictions,
        folds: Some(run.folds),
        curves: &console::with_progress(|progress| {
            Curves::measure(None, data, &run.options, progress)
        }),
    }
    .render_html()
}

/// Prints each note that at least two folds and a tenth of all folds produced, with their number.
fn print_fold_notes(results: &GridSearchResults) {
    let folds = results.runs.iter().flat_map(|run| &run.cross_validation.folds);
    let mut count_by_note = BTreeMap::new();
    for note in folds.clone().flat_map(|fold| &fold.notes) {
        *count_by_note.entry(crate::advice::format_training_note(note)).or_insert(0) += 1;
    }
    let fold_count = folds.count();
    let frequent_notes =
        count_by_note.into_iter().filter(|&(_, count)| count > 1 && count * 10 >= fold_count);
    for (note, count) in frequent_notes {
        if count == fold_count {
            console::print_notice("note", &note);
        } else {
            console::print_notice("note", &format!("in {count} of {fold_count} folds, {note}"));
        }
    }
}
