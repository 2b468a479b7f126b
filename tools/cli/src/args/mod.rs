//! Options that several commands have in common.

mod budget;
mod device;
mod input;
mod recipe;
mod results;
mod training;
mod transformer;
mod update;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use budget::BudgetArgs;
pub use device::{DeviceArgs, KeyArgs, resolve_flash_path};
pub use input::{DataArgs, FileArgs, LabelArgs};
use lexmote_train::OwnedModel;
use lexmote_train::inference::Predictor;
pub use recipe::{
    PreprocessingArgs, RecipeArgs, apply_recipe_overrides, get_lexicon_cache_directory,
};
pub use results::{ResultArgs, ResultFiles};
pub use training::{TrainArgs, TrainingDataArgs, read_unlabelled_files};
#[cfg(not(feature = "neural"))]
pub use transformer::NO_TRANSFORMERS_MESSAGE;
pub use transformer::TransformerArgs;
pub use update::{UpdateArgs, read_golden_texts};

/// Returns lexmote's data directory: `$LEXMOTE_HOME`, or `lexmote` in the user's data directory.
pub fn get_home_directory() -> Result<PathBuf> {
    std::env::var_os("LEXMOTE_HOME")
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_local_dir()?.join("lexmote")))
        .context("cannot determine the home directory; set LEXMOTE_HOME")
}

/// Returns the file of texts that `command` reads, or `None` for standard input.
///
/// # Errors
/// The file does not exist. The argument may then be a text, so the message says how to pass one.
pub fn find_text_file<'a>(argument: Option<&'a Path>, command: &str) -> Result<Option<&'a Path>> {
    let Some(path) = argument.filter(|&path| path != "-") else { return Ok(None) };
    let is_missing =
        path.metadata().is_err_and(|error| error.kind() != ErrorKind::PermissionDenied);
    anyhow::ensure!(
        !is_missing,
        "{}: no such file; to classify a text, pass it on standard input: \
         echo 'Lovely coffee' | lexmote {command}",
        path.display()
    );
    Ok(Some(path))
}

/// Whether `path` is a directory, and does not name a built-in model.
fn is_transformer(path: &Path) -> bool {
    path.is_dir() && lexmote_train::PretrainedModel::from_path(path).is_none()
}

/// Loads the packed model at `path`, and prints its caution, if it has one.
///
/// # Errors
/// `path` is a transformer's directory, or is not a valid model.
pub fn load_model(path: &Path) -> Result<OwnedModel> {
    anyhow::ensure!(
        !is_transformer(path),
        "{} is a directory, and this needs an .lxm file; `lexmote train --teacher` makes one from a teacher",
        path.display()
    );
    let model = OwnedModel::new(lexmote_train::files::read_model(path)?)?;
    print_caution(&model);
    Ok(model)
}

/// Returns the bytes of the model that [`load_model`] loads from `path`.
pub fn read_model(path: &Path) -> Result<Vec<u8>> {
    Ok(load_model(path)?.bytes().into())
}

/// Loads the model that a MODEL argument names: a directory as a transformer, and anything else as
/// a packed model. Prints its caution, if it has one.
pub fn load_predictor(path: &Path, transformer: &TransformerArgs) -> Result<Box<dyn Predictor>> {
    if !is_transformer(path) {
        return Ok(Box::new(load_model(path)?));
    }
    let teacher = transformer.load(path)?;
    print_caution(&teacher);
    Ok(Box::new(teacher))
}

/// Prints the accuracy warning of a personality model. Other models have none.
fn print_caution(predictor: &dyn Predictor) {
    if let Some(warning) = predictor.format_personality_warning() {
        crate::console::print_notice("caution", &warning);
    }
}
