//! Remedies for an invalid recipe.

use lexmote_train::error::{KeyRequirement, RecipeError};

pub(super) fn get_advice(error: &RecipeError) -> Option<String> {
    match error {
        RecipeError::InapplicableKey { requirement: Some(requirement), .. } => match requirement {
            KeyRequirement::Models(names) => Some(format!("pass --model {}", names.join("|"))),
            KeyRequirement::NamedModel => Some("pass --model logistic, or another model".into()),
            _ => None,
        },
        RecipeError::NoStemmer { .. } => Some("select one with --lang".into()),
        _ => None,
    }
}
