//! Remedies for the errors and notes of training.

use lexmote_train::Note;
use lexmote_train::error::{DatasetError, OptionsError, TeacherExposure};

/// Returns the message of `note`, followed by any remedy on the command line.
pub fn format_training_note(note: &Note) -> String {
    let advice = match note {
        Note::NoHeldOutScore(exposure) => get_exposure_advice(*exposure),
        Note::LooksLikeCommands => "to reject those, train with --recipe intent",
        Note::Background { is_fallback: true, .. } => {
            "name the language with --lang, or add rows labelled out_of_scope"
        }
        Note::PartialWarmStart(_) => {
            "keeping all needs a --budget that holds the teacher and any new labels, and no \
             --exclude of a word that it knows"
        }
        _ => return note.to_string(),
    };
    format!("{note}; {advice}")
}

pub(super) fn get_dataset_advice(error: &DatasetError) -> Option<&'static str> {
    Some(match error {
        DatasetError::UniqueLabels(_) => "add rows or check --label",
        DatasetError::LabelsTooLong { .. } => "check that --label names the right column",
        DatasetError::UnknownFavouredLabel(_) => "check --favour",
        DatasetError::NotIntents => "check --label",
        DatasetError::SingleGroup => "check --text and --group",
        DatasetError::SeenByTeacher(exposure) => get_exposure_advice(*exposure),
        _ => return None,
    })
}

pub(super) fn get_options_advice(error: &OptionsError) -> Option<&'static str> {
    Some(match error {
        OptionsError::TransformerRecipe => "pass it to `lexmote teacher train`",
        OptionsError::AssumeUnseenWithoutTeacher => "pass --teacher, or remove --assume-unseen",
        OptionsError::TeacherForOtherModel => "remove --teacher, or change --model",
        OptionsError::TextsForTableTeacher(_) => "`lexmote teacher texts` chooses a table's texts",
        OptionsError::EmbeddingsForOtherModel => "remove --embeddings",
        OptionsError::EmbeddingsWithTeacher => "remove --embeddings or --teacher",
        OptionsError::TeacherLanguageMismatch => "--lang does not apply",
        OptionsError::OddsFactorOutOfRange(_) => "check --favour",
        OptionsError::MinProbabilityOutOfRange(_) => "check --min-probability",
        OptionsError::TargetPrecisionOutOfRange(_) => "check --target-precision",
        OptionsError::UnreachablePrecision { .. } => {
            "lower --target-precision, add rows, or pass --min-probability"
        }
        OptionsError::PrecisionWithoutHeldOutRows => {
            "pass --valid with new rows, or --min-probability"
        }
        OptionsError::MissingLexicon { .. } | OptionsError::NoUsableLexicon(_) => {
            "pass --lexicon FILE, and see `lexmote lexicon list`"
        }
        _ => return None,
    })
}

fn get_exposure_advice(exposure: TeacherExposure) -> &'static str {
    match exposure {
        TeacherExposure::Conclusive => "use `lexmote eval` on other rows",
        _ => "use `lexmote eval` on other rows, or pass --assume-unseen if they are new to it",
    }
}
