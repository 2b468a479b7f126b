//! Remedies in terms of flags and commands. The libraries' errors and diagnostics state only the
//! cause, since they do not know their front end.

mod catalogue;
mod data;
mod ensemble;
mod evaluation;
mod link;
mod recipe;
mod training;

pub use data::format_read_note;
use lexmote_train::Error;
use lexmote_train::error::{StreamError, TeacherError, TeacherTableError};
pub use training::format_training_note;

/// Returns the message of `error`, followed by any remedy on the command line.
pub fn format_error(error: &anyhow::Error) -> String {
    let trainer_error = match error.downcast_ref() {
        Some(lexmote_report::Error::Train(error)) => Some(error),
        _ => error.downcast_ref(),
    };
    let advice = (trainer_error.and_then(get_advice))
        .or_else(|| error.downcast_ref().and_then(data::get_advice))
        .or_else(|| error.downcast_ref().and_then(catalogue::get_advice))
        .or_else(|| error.downcast_ref().and_then(link::get_advice));
    match advice {
        Some(advice) => format!("{error}; {advice}"),
        None => error.to_string(),
    }
}

fn get_advice(error: &Error) -> Option<String> {
    match error {
        Error::Budget { .. } => Some("raise --budget".into()),
        Error::Evaluation(error) => evaluation::get_evaluation_advice(error).map(String::from),
        Error::ModelSelection(error) => {
            evaluation::get_model_selection_advice(error).map(String::from)
        }
        Error::Dataset { cause, .. } => training::get_dataset_advice(cause).map(String::from),
        Error::Options(error) => training::get_options_advice(error).map(String::from),
        Error::Inference(_) => Some("write JSON lines instead".into()),
        Error::Stream(StreamError::TooManyBadRows { last_error, .. }) => {
            last_error.downcast_ref().and_then(get_advice)
        }
        Error::Recipe(error) => recipe::get_advice(error),
        Error::Ensemble(error) => ensemble::get_advice(error).map(String::from),
        Error::Teacher(TeacherError::Table {
            cause: TeacherTableError::MissingColumns { .. },
            ..
        }) => Some("`lexmote predict --probabilities` writes them".into()),
        Error::NotAModel { .. } => Some("`lexmote train` makes one".into()),
        Error::InFold(error) => get_advice(error),
        Error::Input(error) => data::get_advice(error),
        _ => None,
    }
}
