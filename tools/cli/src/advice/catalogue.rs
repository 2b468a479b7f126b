//! Remedies for a downloadable lexicon that is not available.

use lexmote_train::lexicon::catalogue::CatalogueError;

/// Returns the command or the flag that resolves `error`, if one does.
pub(super) fn get_advice(error: &CatalogueError) -> Option<String> {
    match error {
        CatalogueError::NotCached { name } => Some(format!("run `lexmote lexicon get {name}`")),
        CatalogueError::Request { .. } => {
            Some("fetch it elsewhere, and pass the file to --lexicon".into())
        }
        _ => None,
    }
}
