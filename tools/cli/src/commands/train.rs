use std::path::PathBuf;

use anyhow::Result;
use lexmote_train::files::OutputKind;
use lexmote_train::inference::Inspection;
use lexmote_train::train_with_progress;

use crate::args::{TrainArgs, apply_recipe_overrides};
use crate::{console, output};

/// The arguments that `train -h` shows. `train --help` shows all.
const COMMON_ARGUMENTS: [&str; 11] = [
    "data",
    "output",
    "budget",
    "board",
    "text",
    "label",
    "valid",
    "embeddings",
    "teacher",
    "recipe",
    "target_precision",
];

fn hide_uncommon_argument(argument: clap::Arg) -> clap::Arg {
    let is_common = COMMON_ARGUMENTS.contains(&argument.get_id().as_str());
    argument.hide_short_help(!is_common)
}

/// Train a model that fits a size budget
#[derive(clap::Args)]
#[command(
    mut_args = hide_uncommon_argument,
    after_help = "Examples:\n  lexmote train reviews.csv -o reviews.lxm --budget 16KiB\n  lexmote train reviews.csv -o reviews.lxm --recipe auto\n  lexmote train reviews.csv -o reviews.lxm --teacher teacher --unlabelled more.txt"
)]
pub struct Train {
    /// Output model file
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    training: TrainArgs,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let mut outputs = output::protect_inputs(self.training.list_input_paths())?;
        let file = outputs.create(&self.output, &OutputKind::MODEL)?;
        let options = apply_recipe_overrides(
            self.training.build_options()?,
            &self.training.recipe.list_axes()?,
        )?;
        options.validate()?;
        let (data, validation) = self.training.dataset.read(None)?;
        let options = self.training.add_pretrained(options, &data)?;
        let trained = console::with_progress(|progress| {
            train_with_progress(&data, validation.as_ref(), &options, progress)
        })?;
        trained.notes.iter().for_each(console::print_training_note);
        self.training.budget.board.map(|board| board.validate_model(&trained.bytes)).transpose()?;
        file.save(&trained.bytes)?;
        let texts = validation.as_ref().unwrap_or(&data).texts();
        let model = Inspection::from_model_and_texts(&trained.bytes, texts)?;
        console::print_lines(&console::format_model(&self.output, &model))?;
        console::print_next_steps(&self.output, &model, &options);
        Ok(())
    }
}
